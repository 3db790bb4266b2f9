"""Limits on a key, through the tools and the mirror."""

import pytest

from postern.core.limits import LimitRule, Limits
from tests.owner.undo.files import undo
from tests.support.gateway import AdminError, ToolError

pytestmark = pytest.mark.anyio


def calendar(name, *titles):
    events = "".join(
        f"BEGIN:VEVENT\nUID:{each}\nSUMMARY:{each}\nDTSTART:20260302T090000Z\nEND:VEVENT\n"
        for each in titles
    )
    return f"BEGIN:VCALENDAR\nVERSION:2.0\nX-WR-CALNAME:{name}\n{events}END:VCALENDAR\n"


def mbox(**labels):
    return "".join(
        f"From a@example.org Mon Mar  2 09:00:00 2026\nMessage-ID: <{subject}@example.org>\n"
        f"From: {subject}@example.org\nSubject: {subject}\nX-Gmail-Labels: {names}\n\nText\n\n"
        for subject, names in labels.items()
    )


@pytest.fixture
async def household(gateway):
    for name, *titles in (("Work", "standup"), ("Família", "dentist"), ("Club", "choir")):
        await gateway.import_file(calendar(name, *titles), f"{name}.ics")
    await gateway.import_file(mbox(a="Inbox,Work", b="Work", c="Inbox,Workshop"), "mail.mbox")
    for account, amount in (("Shop", "-2.80"), ("Private", "-100.00")):
        statement = f"Date,Description,Amount\n2026-03-02,{account} things,{amount}\n"
        await gateway.import_file(statement, "bank.csv", account=account, currency="EUR")
    return gateway


async def seen(agent, key, field):
    return sorted(row[field] for row in await agent.rows(key))


async def limit(gateway, name, limits):
    return await gateway.admin("PUT", f"/admin/keys/{name}/limits", {"limits": limits})


@pytest.mark.parametrize(
    ("limits", "titles"),
    [
        ({"only": {"calendar:calendar_name": ["work"]}}, ["standup"]),
        ({"only": {"calendar:calendar_name": ["WORK", "FAMÍLIA"]}}, ["dentist", "standup"]),
        ({"except": {"calendar:calendar_name": ["família"]}}, ["choir", "standup"]),
        (
            {
                "only": {"calendar:calendar_name": ["Work", "Club"]},
                "except": {"calendar:calendar_name": ["Club"]},
            },
            ["standup"],
        ),
        ({"only": {"calendar:calendar_name": ["Work"], "calendar:connection_id": ["x"]}}, []),
        ({"only": {"calendar:calendar_name": ["' OR 1 --"]}}, []),
        ({"only": {"mail:folder": ["sent"]}}, ["choir", "dentist", "standup"]),
    ],
)
async def test_values_are_ored_fields_are_anded_and_except_wins(household, limits, titles):
    agent = await household.agent("a", ["calendar"], limits=limits)
    assert await seen(agent, "calendar", "summary") == titles


@pytest.mark.parametrize(("kind", "subjects"), [("only", ["a", "b"]), ("except", ["c"])])
async def test_a_folder_name_matches_each_of_gmails_labels_whole(household, kind, subjects):
    agent = await household.agent("a", ["mail"], limits={kind: {"mail:folder_name": ["work"]}})
    assert await seen(agent, "mail", "subject") == subjects


@pytest.mark.parametrize(
    ("kind", "label", "subjects"),
    [
        ("only", "Clients", ["b", "c"]),
        ("only", "EU", ["c"]),
        ("only", "ärzte, eu", ["d"]),
        ("only", "Clients, EU", ["a"]),
        ("except", "Clients", ["a", "d"]),
        ("except", "Clients, EU", ["b", "c", "d"]),
        ("except", "Ärzte, EU", ["a", "b", "c"]),
    ],
)
async def test_a_label_with_a_comma_is_one_label(gateway, kind, label, subjects):
    labels = mbox(a='Inbox,"Clients, EU"', b="Clients", c="Clients,EU", d='"Ärzte, EU"')
    await gateway.import_file(labels, "mail.mbox")
    agent = await gateway.agent("a", ["mail"], limits={kind: {"mail:folder_name": [label]}})
    assert await seen(agent, "mail", "subject") == subjects
    found = await agent.rows("mail", search="text", select=["subject"])
    assert sorted(row["subject"] for row in found) == subjects


@pytest.mark.parametrize("header", ["", "X-Gmail-Labels:\n"])
async def test_a_file_that_takes_labels_off_says_so_and_its_advice_works(gateway, header):
    takeout = mbox(a="Inbox,Private", b="Inbox")
    plain = takeout.replace("X-Gmail-Labels: Inbox,Private\n", header)
    await gateway.import_file(takeout, "takeout.mbox")
    agent = await gateway.agent("a", ["mail"], limits={"except": {"mail:folder_name": ["Private"]}})
    for options in {"dry_run": "1"}, {}:
        (warning,) = (await gateway.import_report(plain, "plain.mbox", **options))["warnings"]
        assert "takes Gmail's labels off 1 stored message, so a key's limits may hide" in warning
    assert (await gateway.import_report(takeout, "takeout.mbox"))["warnings"] == []
    assert await seen(agent, "mail", "subject") == ["b"]


async def test_a_value_that_a_rename_has_emptied_says_so_and_the_advice_works(household):
    async def limit(name):
        limits = {"only": {"calendar:calendar_name": [name]}}
        answer = await household.admin("PUT", "/admin/keys/a/limits", {"limits": limits})
        return await seen(await household.session(key), "calendar", "summary"), answer["warnings"]

    key = await household.key("a", ["calendar"])
    await limit("Work")
    report = await household.import_report(calendar("Job", "standup"), "job.ics")
    await undo(household, report)
    titles, (warning,) = await limit("Work")
    assert titles == []
    assert "shows nothing since a rename" in warning
    assert "to calendar:calendar_name=none, and then to this value again" in warning
    assert (await limit("none"))[0] == []
    assert await limit("Work") == (["standup"], [])


async def test_an_account_is_named_by_its_name_or_its_id(household):
    shop = next(a for a in await household.admin("GET", "/admin/accounts") if a["name"] == "Shop")
    for name, value in (("a", "shop"), ("b", shop["id"])):
        limits = {"only": {"finance:account": [value]}}
        agent = await household.agent(name, ["finance"], limits=limits)
        total = await agent.call(
            "query", sector="finance.transaction", aggregate={"fn": "sum", "field": "amount"}
        )
        assert [group["value"] for group in total["groups"]] == ["-2.80"]
        assert await seen(agent, "finance.account", "name") == ["Shop"]
        summary = (await household.admin("GET", f"/admin/keys/{name}/limits"))["summary"]
        assert summary.lower() == "it can read only the account 'shop'. it cannot act."


async def test_a_hidden_record_answers_as_a_missing_one_and_the_ledger_knows_better(household):
    (row,) = await (await household.agent("all", ["calendar"])).rows("calendar", search="dentist")
    limits = {"only": {"calendar:calendar_name": ["Work"]}}
    key = await household.key("a", ["calendar"], limits=limits)
    answers = [
        await household.rest("GET", f"/api/records/calendar/{each}", key)
        for each in (row["id"], "missing")
    ]
    assert [answer.status for answer in answers] == [404, 404]
    assert answers[0].json["error"].replace(row["id"], "missing") == answers[1].json["error"]
    missing, hidden = await household.ledger(agent="a")
    assert (hidden["decision"], hidden["reason"]) == ("deny", "outside the key's limits")
    assert (missing["decision"], missing["outcome"]) == ("allow", "error")


async def test_a_read_only_key_is_refused_every_action(gateway):
    agent = await gateway.agent("a", ["home"], limits={"read_only": True})
    with pytest.raises(ToolError, match=r"^access denied: read-only$"):
        await agent.call("invoke_action", action_id="home.light.turn_on", nonsense=1)
    with pytest.raises(ToolError, match=r"^access denied: mail$"):
        await agent.call("invoke_action", action_id="mail.x.y")
    assert [row["decision"] for row in await gateway.ledger(agent="a")] == ["deny", "deny"]


async def test_the_context_tells_of_limits_but_not_their_values(household):
    limits = {"ask": "all", "except": {"mail:connection_id": ["import-mail"], "home:area": ["X"]}}
    agent = await household.agent("a", ["mail", "calendar"], limits=limits)
    context = await agent.call("describe_context")
    assert context["limits"] == {"read_only": False, "ask": "all", "narrowed": ["mail"]}
    assert [each["connection_id"] for each in context["connections"]] == ["import-calendar"]
    assert (await agent.call("query", sector="mail"))["freshness"] is None
    with pytest.raises(ToolError, match="no active connection for sector 'mail'"):
        await agent.call("fetch_live", sector="mail")


async def test_new_limits_end_sessions_and_outlast_a_restart(household):
    agent = await household.agent("a", ["calendar"])
    await limit(household, "a", {"only": {"calendar:calendar_name": ["Work"]}})
    assert not await agent.is_open()
    await household.restart()
    assert await seen(await household.session(agent.key), "calendar", "summary") == ["standup"]
    await limit(household, "a", {})
    assert len(await (await household.session(agent.key)).rows("calendar")) == 3


async def test_a_value_that_matches_nothing_is_saved_with_a_warning(household):
    await household.key("a", ["calendar"])
    review = await limit(household, "a", {"except": {"calendar:calendar_name": ["Famly", "Club"]}})
    assert review["limits"]["except"] == {"calendar:calendar_name": ["Club", "Famly"]}
    (warning,) = review["warnings"]
    assert warning.startswith("calendar:calendar_name='Famly' matches nothing now")


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"only": {"home:room": ["a"]}}, "unknown limit on home 'room'"),
        ({"only": {"house:area": ["a"]}}, "unknown sector 'house'"),
        ({"except": {"home:area": []}}, "needs one or more values"),
        ({"only": {"home:area": [" "]}}, "needs one or more values"),
        ({"ask": "sometimes"}, "Known: risky, all"),
        ({"readonly": True}, "Did you mean 'read_only'"),
    ],
)
async def test_a_limit_that_cannot_be_read_makes_no_key(gateway, limits, message):
    with pytest.raises(AdminError, match=message):
        await gateway.key("a", ["home"], limits=limits)
    assert await gateway.admin("GET", "/admin/keys") == []


def test_while_an_edit_is_being_saved_only_what_both_sets_of_limits_allow_is_left():
    a, b, c = (LimitRule("home", "area", name) for name in "abc")
    light = LimitRule("home", "domain", "light")
    old = Limits(False, "all", frozenset({a, b}), frozenset({c}))
    assert old.within(Limits(True, "risky", frozenset({b, c, light}))) == Limits(
        True, "all", frozenset({b, light}), frozenset({c})
    )
    assert old.within(Limits(only=frozenset({c}))).only == {LimitRule("home", "area", "")}
