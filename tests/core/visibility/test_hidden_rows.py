"""A limited key gets the answers of a gateway that never held the rows that are hidden from it.

`home` lives in another cache, and is tested against a real Home Assistant.
"""

import random
from contextlib import asynccontextmanager

import pytest

from actors.connection import Schedule
from postern.core import views
from postern.core.query import events, newest
from postern.core.records import Changes
from postern.core.row_access import RowAccess, full_access, row_access
from postern.core.tools import reads
from postern.core.tools.tool import Call
from postern.core.visibility import Condition
from postern.sync.connector import Connector, FormField, VerifiedAccount
from postern.sync.source import Source
from tests.core.visibility import households
from tests.core.visibility.households import KEYS, SECTORS
from tests.support.clock import ManualClock
from tests.support.gateway import GatewayUnderTest, ToolError

pytestmark = pytest.mark.anyio

ACCOUNTS = ("a", "b", "c")


@asynccontextmanager
async def gateway_of(path, clock, sectors, records_for):
    """Serves one connection for each account and each of its `sectors`."""

    async def check(form):
        return VerifiedAccount(
            form["username"], form["username"], sectors=sectors[form["username"]]
        )

    class Generated(Source):
        def __init__(self, context):
            super().__init__(context)
            self.schedule = Schedule(context.interval, min_gap=0)

        async def sync(self):
            records = records_for(self.context.sector, self.context.connection_id)
            await self.writer.write(Changes(records))

        async def fetch(self, record):
            return {"body": f"all of {record['id']}"}

    form = (FormField("username", "Name"),)
    connector = Connector(
        "made", "Made", SECTORS, "poll", (), form, check, Generated, interval=3600
    )
    gateway = GatewayUnderTest(path, {}, {"made": connector})
    gateway.clock = clock
    try:
        await gateway.start()
        gateway.ids = {
            account: dict(zip(own, await gateway.connect("made", username=account), strict=True))
            for account, own in sectors.items()
            if own
        }
        yield gateway
    finally:
        await gateway.stop()


@asynccontextmanager
async def twins(path, seed, limits_for):
    """Yields the calls to make, a limited agent, and an agent whose gateway has only its rows."""
    rng, clock = random.Random(seed), ManualClock()

    def everything(sector, id_):
        return list(households.RECORDS[sector](random.Random(f"{seed} {id_}"), id_))

    def allowed(sector, id_):
        records = everything(sector, id_)
        return [
            each
            for each in records
            if households.allows(limits, sector, households.names_of(each, id_, records))
        ]

    every = dict.fromkeys(ACCOUNTS, SECTORS)
    async with gateway_of(path / "whole", clock, every, everything) as whole:
        limits = limits_for(rng, {s: [whole.ids[each][s] for each in ACCOUNTS] for s in SECTORS})
        sectors = {
            account: tuple(
                s
                for s, id_ in ids.items()
                if households.allows(limits, s, {"connection_id": [id_]})
            )
            for account, ids in whole.ids.items()
        }
        async with gateway_of(path / "part", clock, sectors, allowed) as part:
            calls = await calls_about(rng, await whole.agent("all", SECTORS))
            limited = await whole.agent("a", SECTORS, limits=limits)
            yield calls, limited, await part.agent("a", SECTORS)


async def calls_about(rng, unlimited):
    calls = [("describe_context", {}), ("get_schema", {})]
    calls += [("query", {"sector": key, "limit": 500}) for key in KEYS]
    for key in KEYS:
        rows = await unlimited.rows(key, limit=500)
        calls += [("query", households.query(rng, key, rows)) for _ in range(8)]
        calls += [
            (tool, {"sector": key, "id": row["id"]})
            for tool in ("get_record", "fetch_live")
            for row in rng.sample(rows, 3)
        ]
    return calls + [("fetch_live", {"sector": sector}) for sector in SECTORS]


async def over_mcp(agent, tool, arguments):
    try:
        return await agent.call(tool, **arguments)
    except ToolError as error:
        return {"error": str(error)}


async def over_mirror(agent, tool, arguments):
    paths = {
        "describe_context": "context",
        "get_schema": "schema",
        "get_record": "records/{sector}/{id}",
    }
    if tool in paths:
        answer = await agent.gateway.rest(
            "GET", "/api/" + paths[tool].format(**arguments), agent.key
        )
    else:
        answer = await agent.gateway.rest("POST", f"/api/{tool}", agent.key, arguments)
    return answer.json | {"status": answer.status}


async def pages(edge, agent, tool, arguments):
    found = [await edge(agent, tool, arguments)]
    while cursor := found[-1].get("next_cursor"):
        found.append(await edge(agent, tool, arguments | {"cursor": cursor}))
    # The one thing that is meant to differ: a key is told that it has limits.
    if tool == "describe_context":
        del found[0]["limits"]
    return found


async def compare(calls, limited, twin, edges=(over_mcp, over_mirror)):
    """Returns the answers, which are the same for both agents."""
    answers = []
    for tool, arguments in calls:
        for edge in edges:
            got = await pages(edge, limited, tool, arguments)
            assert got == await pages(edge, twin, tool, arguments), (tool, arguments)
            answers += got
    return answers


@pytest.mark.parametrize("seed", range(6))
async def test_hidden_rows_change_no_answer(tmp_path, seed):
    async with twins(tmp_path, seed, households.limits) as (calls, limited, twin):
        answers = await compare(calls, limited, twin)
    assert sum(bool(each.get("rows") or each.get("groups")) for each in answers) > 40
    assert sum("record has the id" in each.get("error", "") for each in answers) > 10


@pytest.mark.parametrize("seed", range(2))
async def test_hidden_rows_change_no_search_that_takes_a_shortcut(tmp_path, seed, monkeypatch):
    # With such bounds, a small household is read as a large one is.
    for name, value in {"FEW": 2, "SMALLEST_WINDOW": 2, "RUN_COST": 0.1}.items():
        monkeypatch.setattr(newest, name, value)
    for name, value in {"_NEAR": 2, "_FEW_EVENTS": 2}.items():
        monkeypatch.setattr(events, name, value)
    searches = [
        {"sector": "mail", "select": ["body", "is_answered"]},
        {"sector": "mail", "where": {"folder": "inbox"}},
        {"sector": "calendar"},
        {"sector": "calendar", "where": {"ends_at": {"gt": "2026-03-03"}}},
        {"sector": "finance.transaction", "where": {"kind": "spending"}},
    ]
    calls = [
        ("query", each | {"search": word, "limit": 2})
        for each in searches
        for word in households.WORDS
    ]
    async with twins(tmp_path, seed, households.limits) as (_, limited, twin):
        answers = await compare(calls, limited, twin, [over_mcp])
    assert any(row.get("body") for each in answers for row in each["rows"])


def one_of_each(rng, ids):
    only = {
        "mail:folder_name": ["work", "FAMÍLIA"],
        "mail:folder": ["inbox", "other"],
        "health:connection_id": ids["health"][:2],
        "health:metric_type": ["step_count", "sleep", "workout"],
        "finance:account": ["work", "strasse"],
    }
    return {"only": only, "except": {"calendar:calendar_name": ["família"]}}


def rewritten(old, new):
    """Breaks the predicate by an edit to its SQL."""

    def broken(call, obj):
        access = row_access(call.caller.agent.limits, obj, call.services.names.renames)
        sql, params = access.visible
        return RowAccess(Condition(sql.replace(old, new), params), access.allowed)

    return "row_access", broken


def rewritten_by_folder(old, new):
    """Breaks the form of the predicate that reads mail from the list of folders."""

    def broken(call, obj):
        access = row_access(call.caller.agent.limits, obj, call.services.names.renames)
        if access.by_folder is None:
            return access
        sql, params = access.by_folder.visible
        return access._replace(by_folder=RowAccess(Condition(sql.replace(old, new), params)))

    return "row_access", broken


FAULTS = {
    "no predicate": ("row_access", lambda call, obj: full_access(obj)),
    "every connection": ("connections", lambda call, sector: call.services.sources.views(sector)),
    "fields are ORed": rewritten(") AND (", ") OR ("),
    "except hides nulls": rewritten("IS NOT 1", "= 0"),
    "only ASCII is folded": rewritten("calendar_name__caseless", "NULL"),
    "labels are not looked at": rewritten("labels__caseless IS NULL", "1"),
    "accounts go by id alone": rewritten("coalesce(name__caseless, lower(name))", "id"),
    "sleep has no samples": rewritten("GLOB 'sleep_*'", "= 'sleep'"),
    "only the best copy": rewritten("OR NOT EXISTS", "OR 0 AND EXISTS"),
    "a message with two labels is two rows": rewritten_by_folder("name < _folder", "0"),
    "every copy": rewritten("_copy_rank = 0", "1"),
    "a hidden event joins two": rewritten("coalesce(records_calendar._distinct_from, '')", "''"),
}
DERIVED_FOR_A_KEY = (
    *("mail", "finance.transaction", "finance.recurring"),
    *("health.sleep_session", "health.workout"),
)


async def test_the_comparison_catches_a_broken_predicate(tmp_path, monkeypatch):
    async with twins(tmp_path, 1, one_of_each) as (calls, limited, twin):
        await compare(calls, limited, twin, [over_mcp])
        missed = []
        for name, fault in FAULTS.items():
            with monkeypatch.context() as patch:
                patch.setattr(Call, fault[0], only_if_limited(*fault))
                try:
                    await compare(calls, limited, twin, [over_mcp])
                except AssertionError:
                    continue
            missed.append(name)
        for key in DERIVED_FOR_A_KEY:
            with monkeypatch.context() as patch:
                patch.setattr(reads, "shadow", with_stored_values(key))
                own = [each for each in calls if each[1].get("sector") == key]
                with pytest.raises(AssertionError):
                    await compare(own, limited, twin, [over_mcp])
    assert missed == []


def only_if_limited(method, broken):
    """Leaves the twin's gateway, which is in the same process, as it is."""
    sound = getattr(Call, method)
    return lambda call, what: (broken if call.caller.agent.limits.narrowed else sound)(call, what)


def with_stored_values(key):
    """Gives a limited key the household's derived values of one object."""
    return lambda limits, obj, *rest: None if obj.key == key else views.shadow(limits, obj, *rest)
