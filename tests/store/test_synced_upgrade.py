"""A folder that the first release had synced carries on as it would have, from where it was."""

import base64
import json
import re
import sqlite3
from contextlib import closing

import pytest

from postern.core.objects import OBJECTS
from postern.datadir import DataDir
from postern.store.backup_crypto import EncryptedBackup
from postern.store.restoring import restore
from postern.store.sectors.mail import filling
from postern.store.vault import Vault
from tests.store import kept, synced
from tests.store.test_released_answers import differences
from tests.support.clock import eventually
from tests.support.console import open_console
from tests.support.gateway import AgentSession, ToolError

FACTS = json.loads((synced.FOLDER / "facts.json").read_text())


def from_dump(path):
    kept.load(synced.FOLDER, path)


def from_backup(path):
    with (synced.FOLDER / "folder.backup").open("rb") as file:
        restore(EncryptedBackup(file, kept.PASSPHRASE), DataDir(path), None, FACTS["now"])


def move_to_ports(path, ports):
    """Points the stored addresses at this run's stand-ins, and changes nothing else."""
    new_ports = dict(zip(FACTS["ports"], ports, strict=True))

    def moved(text):
        return re.sub(r"(?<=127\.0\.0\.1:)\d+", lambda port: new_ports[port[0]], text)

    vault = Vault(base64.b64decode(kept.MASTER_KEY))
    with closing(sqlite3.connect(path / "postern.db")) as conn, conn:
        conn.create_function("moved", 1, moved)
        conn.execute("UPDATE connections SET config = moved(config)")
        for table in {"source_state", "sync_state"}.intersection(kept.tables(conn)):
            conn.execute(f"UPDATE {table} SET value = moved(value)")
        sealed = conn.execute("SELECT DISTINCT credential FROM connections WHERE mode = 'poll'")
        for (name,) in sealed.fetchall():
            vault.put(conn, name, moved(vault.get(conn, name).decode()).encode())


@pytest.fixture
async def sources(request, tmp_path, dovecot):
    getattr(request, "param", from_dump)(path := tmp_path / "data")
    async with synced.open_sources(path, dovecot) as opened:
        opened.remember(FACTS)
        move_to_ports(path, opened.ports())
        opened.gateway.clock.jump(FACTS["now"] - opened.gateway.clock.now())
        opened.session = AgentSession(opened.gateway, FACTS["key"], FACTS["session_id"])
        yield opened


def unworded(answers):
    """Keeps the dates and the ids of each warning, since its wording is free to change.

    It orders the accounts by id, since the release sorted `adam` after `Zoë`.
    """
    answers = answers | {"accounts": sorted(answers["accounts"], key=lambda each: each["id"])}
    pages = {key: page for key, page in answers.items() if key in OBJECTS}
    facts = re.compile(r"\d{4}-\d\d-\d\d|\b[a-z2-7]{24}\b")
    return answers | {
        key: {**page, "warnings": sorted(map(facts.findall, page["warnings"]))}
        for key, page in pages.items()
    }


@pytest.mark.parametrize("sources", [from_dump, from_backup], indirect=True)
async def test_it_answers_as_the_release_did_and_asks_each_source_only_for_news(sources):
    await sources.gateway.start()
    async for stage, answers in synced.carry_on(sources, sources.session, FACTS):
        then = FACTS["answers"][stage]
        assert differences(unworded(then), unworded(answers)) == [], stage
        assert answers["reachable"] == then["reachable"]

    fetched = re.findall(rb"UID FETCH (\S+) \(.*BODY", sources.imap.sent)
    # The messages that were stored are read once more, for the fields that they lack.
    assert set(b",".join(fetched).split(b",")) == {b"1", b"2", b"3"}
    for server, new in ((sources.caldav, "new.ics"), (sources.carddav, "new.vcf")):
        asked = [each for each in server.asked() if each.what in ("multiget", "GET")]
        assert [each.hrefs for each in asked] == [[f"/1/card/{new}"]]
    assert set(sources.ics.served) == {304}
    listings = [url for url in sources.google.requests if url.name in ("events", "connections")]
    assert {(url.name, url.query.get("syncToken")) for url in listings} == {
        # The release kept no free time, addresses or notes, so Google is asked for all once.
        ("events", None),
        ("connections", None),
    }
    deltas = [url for url in sources.graph.asked if url.name == "delta"]
    assert {url.parts[-3] for url in deltas} == {"in/=", "bin", "sub", "cal", "team", "club"}
    assert [url for url in deltas if not {"$deltatoken", "$skiptoken"} & set(url.query)] == []
    assert [body.get("cursor") for body in sources.plaid.requests["/transactions/sync"]] == ["2"]
    ((_, poll),) = sources.bridge.requests
    assert int(poll["start-date"]) > FACTS["now"] - 30 * synced.DAY


async def test_stored_rows_gain_the_later_fields_from_their_raw(sources):
    card = "BEGIN:VCARD\nNICKNAME:Émi\nNOTE:Has our key\nADR:;;1 Elm St;Leeds\nEND:VCARD"
    event = "BEGIN:VEVENT\nUID:a@google.com\nTRANSP:TRANSPARENT\nDESCRIPTION:<b>Hi</b>\nEND:VEVENT"
    leave(sources, "UPDATE records_contacts SET raw = json_quote(?) WHERE raw GLOB '\"*'", card)
    twins = "id IN (SELECT min(id) FROM records_calendar WHERE raw GLOB '\"*' AND NOT is_recurring"
    twins += " GROUP BY connection_id)"
    leave(sources, f"UPDATE records_calendar SET raw = json_quote(?) WHERE {twins}", event)
    await sources.gateway.start()
    for sector in ("calendar", "contacts", "health"):
        await sources.gateway.parts.manager.deriver.derive(sector)
    rows = sources.session.rows
    found = await rows("contacts", search="emi key leeds", where={"nickname": {"contains": "émi"}})
    assert {(row["note"], *row["addresses"]) for row in found} == {
        ("Has our key", "1 Elm St, Leeds")
    }
    assert [row["busy"] for row in await rows("calendar", where={"description": "Hi"})] == [False]
    assert await rows("calendar", where={"busy": None}) == []


async def test_stored_transactions_gain_a_payee_and_a_kind(sources):
    await sources.gateway.start()
    await sources.gateway.parts.manager.deriver.derive("finance")  # Waits for that of the start.
    rows = await sources.session.rows("finance.transaction")
    assert rows
    for row in rows:
        assert row["payee"].split()[0].lower() in f"{row['description']} {row['merchant']}".lower()
        assert (row["kind"] == "spending") == row["amount"].startswith("-")


async def test_a_spent_quota_stays_spent(sources):
    with closing(sqlite3.connect(sources.gateway.folder.store)) as conn, conn:
        # The status has its own note of the wait, which would hide the loss of the quota.
        conn.execute("UPDATE connections SET health = json_set(health, '$.not_before', NULL)")
    await sources.gateway.start()
    outcome = await sources.gateway.sync(FACTS["simplefin"])
    assert "requests are used up" in outcome["error"]
    assert sources.bridge.requests == []


async def test_an_imported_series_goes_on_past_the_horizon_that_it_had(sources):
    async def occurrences():
        where = {"summary": "imported-monthly"}
        return {row["id"] for row in await sources.session.rows("calendar", where=where)}

    rows = FACTS["answers"]["opened"]["calendar"]["rows"]
    before = {row["id"] for row in rows if row["summary"] == "imported-monthly"}
    sources.gateway.clock.jump(90 * synced.DAY)
    await sources.gateway.start()
    sources.session = await sources.gateway.session(FACTS["key"])

    async def has_grown():
        return await occurrences() > before

    await eventually(has_grown)
    assert len(await occurrences()) == len(before) + 3


def leave(sources, sql, *params):
    """Adds what the release wrote only now and then, in the form in which it wrote it."""
    with closing(sqlite3.connect(sources.gateway.folder.store)) as conn, conn:
        assert conn.execute(sql, params).rowcount


STATE = "INSERT OR REPLACE INTO source_state VALUES (?, ?, ?)"


async def test_an_unfinished_import_and_a_cut_series_are_still_reported(sources):
    leave(sources, STATE, "import-finance", "unfinished:" + "0" * 64, '"März: Giro.csv"')
    leave(
        sources, STATE, "import-calendar", "series-cut:imported-monthly", '"2027-01-05T09:00:00Z"'
    )
    await sources.gateway.start()
    listed = (await sources.session.call("describe_context"))["connections"]
    (imported,) = [each for each in listed if each["connection_id"] == "import-finance"]
    assert "März: Giro.csv is unfinished" in imported["freshness"]["error"]["message"]
    await sources.gateway.parts.manager.deriver.derive("calendar")
    warnings = (await sources.session.call("query", sector="calendar"))["warnings"]
    assert any("missing from 2027-01-05T09:00:00Z on" in each for each in warnings)


@pytest.mark.parametrize(
    "undone",
    [
        ("", "health:dirty:2026-03-012026-03-02step_count", "-7"),
        ("", "health:zone", '"UTC"'),
        ("", "health:holder:health-removed", "true"),
    ],
    ids=["marked days", "a change of zone", "a removal"],
)
async def test_health_figures_that_were_behind_catch_up(sources, undone):
    # Hidden rows would have every day derived again.
    leave(sources, "DELETE FROM source_state WHERE name GLOB 'hidden:*'")
    leave(sources, "UPDATE records_health_daily SET value = 1")
    leave(sources, STATE, *undone)
    await sources.gateway.start()
    await sources.gateway.parts.manager.deriver.derive("health")
    assert sorted(row["value"] for row in await sources.session.rows("health.daily")) == [70, 2000]


async def test_an_account_that_was_hidden_shows_on_no_surface(sources):
    await (gateway := sources.gateway).start()
    opened, later = FACTS["answers"]["opened"], FACTS["answers"]["synced"]
    hidden = {each["id"] for each in opened["accounts"] if each["hidden"]}
    async with open_console(gateway) as console:
        for key in ("finance.account", "finance.transaction", "finance.holding"):
            rows = [r for r in later[key]["rows"] if r.get("account_id", r["id"]) in hidden]
            assert rows
            for row in rows:
                for tool in ("get_record", "fetch_live"):
                    with pytest.raises(ToolError, match="has the id"):
                        await sources.session.call(tool, sector=key, id=row["id"])
            either = {"or": [{"id": row["id"]} for row in rows]}
            assert await sources.session.rows(key, where=either) == []
            exported = (await gateway.admin("GET", f"/admin/records?name={key}"))["lines"]
            for text in (exported, (await console.get(f"/data/{key}")).text):
                assert all(row["id"] in text for row in opened[key]["rows"])
                assert not any(row["id"] in text for row in rows)


async def test_stored_mail_gets_the_fields_that_its_raw_holds(sources, monkeypatch):
    monkeypatch.setattr(filling, "ROWS_AT_ONCE", 2)
    raw = {
        "headers": {"cc": "Zoë <ZOE@example.org>", "list-id": "<club.example.org>"},
        "attachments": [{"filename": "Fees.pdf"}, {"filename": None}],
    }
    leave(
        sources,
        "UPDATE records_mail SET connection_id = 'import-mail', folder_name = 'Inbox, Starred', "
        "message_id_header = '<1@example.org>', subject = 'twice', raw = ? WHERE _row IN (3, 5)",
        json.dumps(raw),
    )
    await sources.gateway.start()
    await sources.gateway.parts.manager.deriver.derive("mail")
    (row,) = await sources.session.rows("mail", where={"cc_addresses": {"contains": "zoe@"}})
    fields = ("cc_addresses", "is_bulk", "is_answered", "is_flagged", "attachment_names")
    assert [row[each] for each in fields] == [["zoe@example.org"], True, False, True, ["Fees.pdf"]]
    assert await sources.session.rows("mail", where={"cc_addresses": None, "is_answered": False})


async def test_limits_go_by_the_labels_of_stored_mail_before_and_after_it_is_filled(
    sources, monkeypatch
):
    relabel = (
        "UPDATE records_mail SET message_id_header = ?1, subject = ?1, "
        "folder_name = 'Tax, Ärzte, EU', folder_name__caseless = 'tax, ärzte, eu' WHERE _row = ?2"
    )
    leave(sources, relabel, "a", 3)
    leave(sources, relabel, "b", 5)
    leave(sources, "UPDATE records_mail SET connection_id = 'import-mail' WHERE _row = 3")
    labels = json.dumps({"labels": ["Tax", "Ärzte, EU"]})
    leave(sources, "UPDATE records_mail SET raw = ? WHERE _row = 5", labels)
    with monkeypatch.context() as patch:
        patch.setattr(filling, "last_unfilled", lambda conn: 0)
        await (gateway := sources.gateway).start()
        keys = {
            name: await gateway.agent(name, ["mail"], limits={kind: {"mail:folder_name": [label]}})
            for name, kind, label in (
                ("tax", "only", "tax"),
                ("eu", "only", "eu"),
                ("no-doctors", "except", "Ärzte, EU"),
            )
        }

        async def seen(name):
            rows = await keys[name].rows("mail", where={"subject": {"in": ["a", "b"]}})
            return sorted(row["subject"] for row in rows)

        assert (await seen("tax"), await seen("no-doctors")) == (["a", "b"], [])
    await gateway.parts.manager.deriver.derive("mail")
    assert (await seen("tax"), await seen("no-doctors")) == (["a", "b"], [])
    assert await seen("eu") == ["a"]  # Only the imported message's labels were kept as one text.

    async def warnings(name):
        return (await gateway.admin("GET", f"/admin/keys/{name}/limits"))["warnings"]

    (warning,) = await warnings("eu")
    assert "at commas, so 'eu' may match a part of another label" in warning
    await gateway.parts.store.execute("DELETE FROM records_mail WHERE _row = 5")
    assert await warnings("no-doctors") == []
    imported_again = "UPDATE records_mail SET raw = json_set(raw, '$.draft', json('false'))"
    await gateway.parts.store.execute(imported_again)
    assert await warnings("eu") == []


async def test_a_mailbox_connected_before_keeps_no_text_until_it_is_asked_to(sources):
    await sources.gateway.start()
    connections = sources.gateway.parts.connections
    states = sources.gateway.parts.manager.in_sector("mail")
    (imap,) = [each.connection.id for each in states if each.connection.provider == "imap"]
    options = connections.get(imap)["options"]
    assert (options["bodies"], options["attachments"]) == (0, 0)
    asked = {"where": {"connection_id": imap}, "select": ["body"]}
    page = await sources.session.call("query", sector="mail", **asked)
    assert {row["body"] for row in page["rows"]} == {None}
    assert any(f"body is not cached for {imap}" in each for each in page["warnings"])
    await connections.configure(imap, {"bodies": "1"})

    async def fetched():
        return {row["body"] for row in await sources.session.rows("mail", **asked)} == {
            "Some text."
        }

    await eventually(fetched)
