import re
from datetime import UTC, datetime, timedelta

import pytest

from postern.providers import presets
from postern.providers.imap import source, syncing
from tests.providers.imap.wire import imitate_gmail
from tests.rig.dovecot import message
from tests.support.clock import eventually
from tests.support.gateway import ToolError


@pytest.fixture
def connect(gateway, account, wire):
    async def connected(**form):
        (made,) = await gateway.connect("imap", **{**account.form, "url": wire.url, **form})
        return made

    return connected


async def by_subject(agent, field="folder"):
    return {row["subject"]: row[field] for row in await agent.rows("mail", limit=500)}


async def fetch_only(agent):
    (row,) = await agent.rows("mail")
    return (await agent.call("fetch_live", sector="mail", id=row["id"]))["record"]


async def test_a_message_is_cached_and_read_but_never_marked(account, wire, agent, connect):
    mail = message("Mieterhöhung", references="<root@x> <next@x>", cc="Bo <BO@example.org>")
    mail.set_content(f"<style>{'p{} ' * 5000}</style><p>Grüße</p><p>Ada</p>", "html", cte="base64")
    mail.add_attachment(b"x" * 5700, "application", "pdf", filename="Verträge.pdf")
    account.deliver(mail)
    await connect()
    (row,) = await agent.rows("mail")
    assert (row["subject"], row["snippet"]) == ("Mieterhöhung", "Grüße Ada")
    assert row["to_addresses"] == ["owner@example.org", "bo@example.org"]
    assert (row["has_attachments"], row["is_read"], row["from_name"]) == (True, False, "Ada")
    record = await fetch_only(agent)
    assert record["body"] == "Grüße\n\nAda"
    pdf = {"filename": "Verträge.pdf", "content_type": "application/pdf", "size": 5700}
    assert record["attachments"] == [pdf]
    assert b"EXAMINE" in wire.sent
    assert b"BODY.PEEK" in wire.sent
    assert not re.search(rb"STORE \d|SELECT|BODY\[|RFC822", wire.sent)
    with account.client() as client:
        assert client.folder_status("INBOX")[b"UNSEEN"] == 1


async def test_folders_have_roles_and_may_vanish(gateway, account, agent, connect):
    roles = {"Büro": "other", "Outgoing post": "sent", "Gelöschte Elemente": "trash"}
    roles |= {"Clients/Sent": "other", "Archive/2024": "archive", "2024": "other"}
    for name in roles:
        account.deliver(name, folder=name)
    made = await connect()
    assert await by_subject(agent) == roles
    assert await by_subject(agent, "folder_name") == {name: name for name in roles}
    with account.client() as client:
        client.delete_folder("Büro")
    await gateway.sync(made)
    assert roles.keys() - await by_subject(agent) == {"Büro"}


@pytest.mark.parametrize("condstore", [True, False])
async def test_changes_arrive_and_no_change_costs_little(
    gateway, account, wire, agent, connect, condstore
):
    if not condstore:
        wire.to_client = lambda line: line.replace(b" CONDSTORE", b"")
    account.deliver(*(f"filler {n}" for n in range(60)), "one", "two", "three", "four")
    made = await connect(bodies="0", attachments="0")  # So only the sync is on the wire.
    assert len(await by_subject(agent)) == 64
    first = len(wire.received)
    wire.forget()
    assert (await gateway.sync(made))["error"] is None
    assert b"FETCH" not in wire.sent
    assert len(wire.received) < min(3000, first / 10)

    account.flag("one", "\\Seen")
    await gateway.sync(made)
    assert (await by_subject(agent, "is_read"))["one"] is True
    assert (b"CHANGEDSINCE" in wire.sent) == condstore
    account.delete("two")
    account.flag("three", "\\Deleted")
    account.deliver("five")
    await gateway.sync(made)
    assert {each for each in await by_subject(agent) if " " not in each} == {"one", "four", "five"}


async def test_a_new_uidvalidity_never_gives_another_message(account, agent, connect):
    account.deliver("old", folder="Work")
    await connect()
    with account.client() as client:
        client.delete_folder("Work")
    account.deliver("new", folder="Work")
    with pytest.raises(ToolError):
        await fetch_only(agent)
    assert list(await by_subject(agent)) == ["new"]


async def test_the_window_widens_narrows_and_moves(gateway, account, agent, connect):
    for days in (1, 100, 400):
        account.deliver(str(days), days_ago=days)
    made = await connect()
    assert list(await by_subject(agent)) == ["1", "100"]
    for days, warned in ((500, True), (50, False)):
        since = (datetime.now(UTC) - timedelta(days)).date().isoformat()
        page = await agent.call("query", sector="mail", where={"received_at": {"gte": since}})
        assert ("warnings" in page) == warned
    for days, kept in (("500", ["1", "100", "400"]), ("30", ["1"])):
        options = {"options": {"window_days": days}}
        await gateway.admin("PATCH", f"/admin/connections/{made}", options)
        await gateway.sync(made)
        assert list(await by_subject(agent)) == kept
    gateway.clock.jump(40 * 86_400)
    await gateway.sync(made)
    assert await (await gateway.agent("later", ["mail"])).rows("mail") == []


async def test_a_broken_backfill_resumes(gateway, account, wire, agent, connect, monkeypatch):
    monkeypatch.setattr(syncing, "BATCH_MESSAGES", 2)
    account.deliver(*"abcd")
    wire.intercept = lambda line: b"FETCH 2,1 " in line and b"NO [OVERQUOTA] Enough"
    made = await connect()
    assert set(await by_subject(agent)) == {"c", "d"}
    wire.forget()
    await gateway.sync(made)
    assert set(await by_subject(agent)) == set("abcd")
    assert b"FETCH 4,3" not in wire.sent


async def test_one_bad_message_is_skipped_and_tried_again(gateway, account, wire, agent, connect):
    account.deliver(*"abc")
    wire.to_client = lambda line: (
        line.replace(b"BODYSTRUCTURE", b"X") if line.startswith(b"* 2 FETCH") else line
    )
    made = await connect()
    assert set(await by_subject(agent)) == {"a", "c"}
    wire.to_client = bytes
    await gateway.sync(made)
    assert set(await by_subject(agent)) == set("abc")


async def test_quirks_are_borne_but_a_missing_body_is_an_error(account, wire, agent, connect):
    account.deliver("a")
    wire.to_client = lambda line: b"* -1 FETCH (UID 9)\r\n" * line.startswith(b"* 1 FETCH") + line
    await connect()
    assert (await fetch_only(agent))["body"] == "Some text."
    wire.to_server = lambda line: re.sub(rb"BODY.PEEK\[1\]<.*>", b"UID", line)
    with pytest.raises(ToolError, match="sent no body"):
        await fetch_only(agent)


async def test_idle_brings_new_mail_and_ends_at_a_stop(gateway, account, wire, agent, connect):
    wire.idle = True
    await connect()
    await eventually(lambda: b"+ idling" in wire.received)
    account.deliver("news")
    assert list(await eventually(lambda: by_subject(agent))) == ["news"]
    wire.forget()
    await gateway.clock.advance(source.IDLE_SECONDS)
    await eventually(lambda: b"+ idling" in wire.received)
    await gateway.stop()
    await eventually(lambda: not wire.open_links)


async def test_gmail_rows_follow_labels_and_moves(gateway, account, wire, agent, monkeypatch):
    imitate_gmail(wire)
    monkeypatch.setattr(presets, "GMAIL_URL", wire.url)
    largest = str(2**64 - 1)
    account.deliver("a", folder="Alle", flags=[f"id{largest}", "label-Inbox"])
    account.deliver("a")
    account.deliver(folder="Eimer")
    (made,) = await gateway.connect("gmail", username=account.username, secret=account.password)
    (row,) = await agent.rows("mail")
    assert (row["folder"], row["thread_id"], row["source_object_id"]) == ("inbox", "99", largest)
    assert (await agent.rows("mail", select=["labels"]))[0]["labels"] == ["Inbox"]
    account.flag("a", f"id{largest}", "own-Tax", folder="Alle")
    await gateway.sync(made)
    assert await by_subject(agent) == {"a": "archive"}
    assert (await agent.rows("mail", select=["labels"]))[0]["labels"] == ["Tax"]
    account.delete("a", "Alle")
    account.deliver("a", folder="Eimer", flags=[f"id{largest}"])
    moved = await fetch_only(agent)
    assert (moved["id"], moved["folder"], moved["body"]) == (row["id"], "trash", "Some text.")
