"""The common queries cost the same at any size and depth: counted in SQLite's steps, not timed."""

from datetime import UTC, datetime, timedelta

import pytest

from postern.core.limits import LimitRule, Limits
from postern.core.objects import OBJECTS
from postern.core.query import plan_query
from postern.core.records import Record, record_id
from postern.core.renames import Rename, Renames, name_digest
from postern.core.row_access import row_access
from tests.store.cache.support import TRANSACTION, Records

RANGE = {"gte": "2026-01-01", "lt": "2027-01-01T00:00:00Z"}
TIMES = [datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=hour) for hour in range(4000)]


@pytest.fixture(scope="module")
def year():
    with Records() as records:
        records.add(
            TRANSACTION, *({"posted_at": at, "account_id": "ab"[at.hour % 2]} for at in TIMES)
        )
        records.add("calendar", *({"starts_at": at} for at in TIMES))
        yield records


@pytest.mark.parametrize(
    ("key", "where"),
    [
        (TRANSACTION, {}),
        (TRANSACTION, {"account_id": "a"}),
        (TRANSACTION, {"connection_id": "c1"}),
        (TRANSACTION, {"posted_at": RANGE}),
        (TRANSACTION, {"account_id": "a", "posted_at": {"gte": "2026-01-01"}}),
        (TRANSACTION, {"posted_on": {"gte": "2026-01-01", "lte": "2026-05-01"}}),
        (TRANSACTION, {"account_id": "a", "posted_at": RANGE}),
        ("calendar", {"starts_at": RANGE}),
    ],
)
def test_a_page_is_read_from_an_index_with_no_sort(year, key, where):
    def cost(**arguments):
        plan = plan_query(OBJECTS[key], {"where": where, "limit": 20, **arguments}, year.zone)
        explained = str(year.conn.execute(f"EXPLAIN QUERY PLAN {plan.sql}", plan.params).fetchall())
        assert "USING INDEX" in explained
        assert "TEMP B-TREE" not in explained
        year.conn.execute(plan.sql, plan.params).fetchall()  # SQLite 3.41 counts compiling too.
        steps = []
        year.conn.set_progress_handler(lambda: steps.append(1), 10)
        assert len(year.conn.execute(plan.sql, plan.params).fetchall()) == 21
        year.conn.set_progress_handler(None, 0)
        return len(steps) * 10

    deep = year.query(key, where=where, offset=1800, limit=1)["next_cursor"]
    assert cost() < 1500
    assert cost(cursor=deep) < 1500


def name_of(number):
    return "Rare" if number % 100 == 0 else "Usual" if number % 2 else "Other"


@pytest.fixture(scope="module")
def named():
    names = ["Rare", "Usual", "Other"]
    accounts = {n: record_id("c1", "finance.account", str(i)) for i, n in enumerate(names)}
    rows = [(at, name_of(number), str(number // 3)) for number, at in enumerate(TIMES)]
    with Records() as records:
        records.add("finance.account", *({"name": name} for name in names))
        records.add(TRANSACTION, *({"posted_at": t, "account_id": accounts[n]} for t, n, _ in rows))
        records.add("calendar", *({"starts_at": t, "calendar_name": n} for t, n, _ in rows))
        mail = [
            {"received_at": t, "folder": n.lower(), "folder_name": n, "thread_id": k, "subject": k}
            for t, n, k in rows
        ]
        records.add("mail", *mail)
        labelled = [each | {"labels": ["Inbox", f"{each['folder_name']} label"]} for each in mail]
        records.write((Record("mail", str(n), e) for n, e in enumerate(labelled)), "import-mail")
        yield records


def limited(records, key, field, values, arguments, renames=()):
    """Gives the number of rows that a limited key reads, and the steps that it takes."""
    obj = OBJECTS[key]
    limits = Limits(only=frozenset(LimitRule(obj.sector, field, each) for each in values))
    access = row_access(limits, obj, Renames(renames))
    plan = plan_query(obj, {"limit": 20, **arguments}, records.zone, access)
    steps = []
    records.conn.set_progress_handler(lambda: steps.append(1), 10)
    rows = records.conn.execute(plan.sql, plan.params).fetchall()
    records.conn.set_progress_handler(None, 0)
    return len(rows), len(steps) * 10, plan.answer(rows)["next_cursor"]


@pytest.mark.parametrize("values", [["rare"], ["usual"], ["rare", "usual"]])
@pytest.mark.parametrize(
    ("key", "field", "suffix"),
    [
        (TRANSACTION, "account", ""),
        ("calendar", "calendar_name", ""),
        ("mail", "folder", ""),
        ("mail", "folder_name", ""),
        ("mail", "folder_name", " label"),
    ],
)
def test_a_limited_keys_page_costs_the_same_however_rare_its_rows(
    named, key, field, suffix, values
):
    values = [each + suffix for each in values]
    in_range = {"where": {OBJECTS[key].primary_time.name: RANGE}}
    rename = Rename("c1", f"{OBJECTS[key].sector}:{field}", name_digest("x"), "y", True)
    for arguments, renames in (({}, ()), (in_range, ()), ({}, (rename,))):
        count, steps, cursor = limited(named, key, field, values, arguments, renames)
        assert count == 21
        assert steps < 4000 * len(values)
        count, steps, _ = limited(named, key, field, values, {**arguments, "cursor": cursor})
        assert count >= 20
        assert steps < 4000 * len(values)


@pytest.mark.parametrize("field", ["folder", "folder_name"])
@pytest.mark.parametrize("arguments", [{"where": {"thread_id": "7"}}, {"search": "7"}])
def test_a_limit_does_not_turn_a_lookup_into_a_walk_through_the_folder(named, field, arguments):
    count, steps, _ = limited(named, "mail", field, ["usual"], arguments)
    assert count == (4 if field == "folder" else 2)
    assert steps < 1000


@pytest.mark.parametrize("field", ["folder", "folder_name"])
def test_a_key_with_the_most_values_that_it_may_have_is_served(named, field):
    values = ["rare", *map(str, range(499))]
    assert limited(named, "mail", field, values, {"search": "0"})[0] == (
        2 if field == "folder" else 1
    )
    assert limited(named, "mail", field, values, {})[0] == 21
