"""Events' texts are stored once, and what is near in time is found without reading the history."""

import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from postern.core.limits import LimitRule, Limits
from postern.core.objects.calendar import OCCURRENCE
from postern.core.query import events, plan_query
from postern.core.records import SERIES, Changes, Listing, Record
from postern.core.renames import Renames
from postern.core.row_access import row_access
from postern.formats.calendar.parse import read_calendar
from postern.store.cache import encode, rezone
from postern.store.imports.summary import ImportSummary
from postern.store.sectors import SECTOR_STORES
from postern.store.sectors.base import Destination
from postern.store.sectors.calendar import _due_connections
from postern.store.viewer import Viewer
from tests.store.cache.support import Records

STORE = SECTOR_STORES["calendar"]
NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
WORK = Limits(only=frozenset({LimitRule("calendar", "calendar_name", "work")}))
BOTH = Limits(only=WORK.only | {LimitRule("calendar", "calendar_name", "home")})
TODAY = OCCURRENCE.examples[0]["where"]


def write(records, rows, connection_id="c1", **changes):
    to = Destination(None, connection_id, records.zone, 0)
    for encoded in STORE.encode(Changes(rows, **changes), to):
        counts = STORE.commit(records.conn, connection_id, encoded)
    return counts


def ask(records, arguments, limits=None):
    """Gives the answer, and the steps that it took."""
    access = row_access(limits or Limits(), OCCURRENCE, Renames())
    plan = plan_query(OCCURRENCE, arguments, records.zone, access, NOW.timestamp())
    steps = []
    records.conn.set_progress_handler(lambda: steps.append(1), 10)
    rows = records.conn.execute(plan.sql, plan.params).fetchall()
    records.conn.set_progress_handler(None, 0)
    return plan.answer(rows), len(steps) * 10


def count(records, table):
    return records.conn.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def series(summary, days=5):
    starts = (NOW + day * DAY for day in range(days))
    return [
        Record("calendar", f"s#{at:%FT%TZ}", {"starts_at": at, "summary": summary}, summary, "s")
        for at in starts
    ]


def test_a_text_is_stored_once_and_goes_with_its_last_row():
    with Records() as records:
        batch = encode(series("Quokka"), "c1", records.zone)
        assert b"Quokka" not in batch.rows["calendar"]
        assert write(records, series("Quokka")) == (5, 0, 0)
        assert write(records, series("Quokka")) == (0, 0, 5)
        assert count(records, "events") == 1
        assert write(records, series("Wombat", 2)) == (0, 2, 0)
        assert write(records, series("Wombat")[2:] + series("Quokka", 2)) == (0, 5, 0)
        assert records.found("calendar", search="quokka") == [e.source_id for e in series("", 2)]
        assert write(records, series("Wombat")) == (0, 2, 3)
        assert count(records, "events") == 1
        assert count(records, "records_calendar_fts('quokka')") == 0
        write(records, [], listings=[Listing("calendar", "s", ())])
        assert count(records, "events") == count(records, "event_raws") == 0
        assert count(records, "records_calendar_fts('wombat')") == 0


def test_ids_from_the_source_stay_when_the_zone_moves_a_row():
    floating, ids = NOW.replace(tzinfo=None), ["s", "s#", "É", "sÉ", f"s#{NOW:%FT%TZ}"]
    with Records() as records:
        rows = [Record("calendar", each, {"starts_at": floating}, None, "s") for each in ids]
        days = {"starts_at": date(2026, 3, 2), "ends_at": date(2026, 3, 3)}
        write(records, [*rows, Record("calendar", "day", days)])
        records.zone = ZoneInfo("Asia/Tokyo")
        rezone(records.conn, records.zone, [OCCURRENCE])
        assert records.found("calendar", where={"starts_at": "2026-03-02T03:00Z"}) == sorted(ids)
        assert records.record("calendar", "day")["ends_at"] == "2026-03-02T15:00:00Z"
        assert records.groups("calendar", fn="count", groupBy=["starts_at:day"]) == [
            ("2026-03-02", 6)
        ]


def test_every_answer_is_that_of_reading_all_rows(monkeypatch):
    rng = random.Random(1)
    lengths = [-9_000_000, 0, 3600, 9_999, 10_000, 10_001, 86_400, 99_999, 100_000, 10**7, 10**10]
    words = ["common", "common", "common both", "both", "Zoë", "東京都", "commoner"]

    def row(number):
        start = NOW + timedelta(seconds=rng.choice([3600, 10_000]) * rng.randrange(-60, 60))
        end = start + timedelta(seconds=rng.choice(lengths))
        fields = {
            "starts_at": None if number % 50 == 0 else start,
            "ends_at": None if number % 31 == 0 else end,
            "summary": "rare" if number % 97 == 0 else rng.choice(words),
            "calendar_name": rng.choice(["Work", "Home"]),
            "busy": rng.random() < 0.7,
        }
        return Record("calendar", str(number), fields, {"uid": f"u{number}"})

    def condition(depth=0):
        if depth < 2 and rng.random() < 0.3:
            inner = [condition(depth + 1) | condition(depth + 1) for _ in range(2)]
            return rng.choice([{"or": inner}, {"or": inner}, {"not": inner[0]}])
        at = f"{NOW + timedelta(seconds=rng.choice([3600, 10_000]) * rng.randrange(-9, 9)):%FT%TZ}"
        value = rng.choice([at, at, "today", "-2d"])
        tests = [{each: value} for each in ("gt", "gte", "gt", "gte", "lt", "lte", "eq", "neq")]
        test = rng.choice([*tests, None, {"in": [value, rng.choice([None, "tomorrow"])]}])
        name = rng.choice(["starts_at", "starts_local", "ends_at", "ends_local", "ends_at"])
        return rng.choice([*[{name: test}] * 8, {"busy": True}, {"calendar_name": "Work"}])

    def pages(arguments, limits):
        found = [ask(records, arguments, limits)[0]]
        while len(found) < 3 and (cursor := found[-1].get("next_cursor")):
            following = {name: each for name, each in arguments.items() if name != "offset"}
            found.append(ask(records, following | {"cursor": cursor}, limits)[0])
        return found

    monkeypatch.setattr(events, "_NEAR", 4)
    monkeypatch.setattr(events, "_FEW_EVENTS", 100)
    monkeypatch.setattr(events, "_USUAL_RANGE", 100)
    monkeypatch.setattr(events, "_SHORT_RANGE", 40_000)
    with Records() as records:
        write(records, map(row, range(400)))
        write(records, map(row, range(60)), "c2")
        answered = 0
        for _ in range(200):
            arguments = {"where": condition() | condition(), "limit": rng.choice([1, 3, 200])}
            arguments["search"] = rng.choice(["", "", "", "rare", "京都", "zoe", *words[:3]])
            order = {"field": rng.choice(["starts_at", "ends_at"]), "dir": "desc"}
            by_day = {"fn": "count", "groupBy": ["starts_at:day"]}
            arguments |= rng.choice(
                [{}, {"offset": 2}, {"orderBy": [order]}, {"aggregate": by_day}]
            )
            limits = rng.choice([None, WORK, BOTH])
            found = pages(arguments, limits)
            with monkeypatch.context() as plain:
                plain.setattr(events.EventFinder, "may_help", lambda *_: False)
                assert found == pages(arguments, limits), arguments
            answered += found[0]["count"] > 0
        assert answered > 100


def history(days):
    """Eight events a day, a tenth of them in the future, and a few that last for years."""
    for number in range(-days * 8 * 9 // 10, days * 8 // 10):
        at = NOW + number * 3 * HOUR
        fields = {
            "starts_at": at,
            "ends_at": at + (DAY if number % 8 == 0 else HOUR),
            "summary": "dentist" if number in (-9, 30) else f"call {number}",
            "calendar_name": "Home" if number % 2 else "Work",
            "location": "clinic" if number == 30 or (number < 0 and number % 80 == 0) else None,
            "busy": True,
        }
        yield Record("calendar", str(number), fields, scope=str(number))
    for years in (1, 10):
        times = {"starts_at": NOW - years * 360 * DAY, "ends_at": NOW + 9 * DAY}
        yield Record("calendar", f"{years} years", times | {"calendar_name": "Work"})


@pytest.fixture(scope="module")
def sizes():
    with Records() as small, Records() as large:
        write(small, history(80))
        write(large, history(800))
        yield small, large


NEXT = {"starts_at": {"gte": "today"}}
UNDER_WAY = {"ends_at": {"gte": f"{NOW:%FT%TZ}"}}
OVERLAP = {"starts_at": {"lt": "tomorrow"}, "ends_at": {"gt": "todayT00:00"}}


@pytest.mark.parametrize("limits", [None, WORK, BOTH])
@pytest.mark.parametrize(
    "arguments",
    [
        {"where": TODAY},
        {"where": TODAY, "limit": 2},
        {"where": TODAY, "search": "call"},
        {"where": TODAY, "aggregate": {"fn": "count", "groupBy": ["calendar_name"]}},
        {"where": OVERLAP | {"busy": True, "calendar_name": "Work"}},
        {"where": OVERLAP, "orderBy": [{"field": "ends_at"}], "limit": 2},
        {"where": OVERLAP, "aggregate": {"fn": "count", "groupBy": ["busy"]}},
        {"where": UNDER_WAY, "limit": 5},
        {"where": UNDER_WAY | {"busy": True}, "limit": 1},
        {"where": UNDER_WAY, "search": "call", "limit": 1},
        {"where": NEXT, "search": "call", "limit": 1},
        {"where": NEXT, "search": "dentist", "limit": 1},
        {"search": "dentist"},
        {"search": "call", "orderBy": [{"field": "starts_at", "dir": "desc"}], "limit": 1},
    ],
    ids=str,
)
def test_what_is_near_costs_the_same_at_ten_times_the_rows(sizes, arguments, limits):
    def cost(records):
        answer, steps = ask(records, arguments, limits)
        assert answer["count"]
        if cursor := answer.get("next_cursor"):
            steps += ask(records, arguments | {"cursor": cursor}, limits)[1]
        return steps

    small, large = map(cost, sizes)
    assert large < 1.2 * small + 200  # The larger full-text index has a few more segments.


def test_a_word_that_is_mostly_in_the_past_is_not_sought_row_by_row(sizes):
    arguments = {"where": NEXT, "search": "clinic", "limit": 1}
    (_, small), (answer, large) = (ask(records, arguments) for records in sizes)
    assert [row["summary"] for row in answer["rows"]] == ["dentist"]
    assert large < 4 * small


def calendar_file(name, numbers, summary="Choir"):
    event = (
        "BEGIN:VEVENT\nUID:u{}\nDTSTART;VALUE=DATE:20260302\nRRULE:FREQ=YEARLY\n"
        f"SUMMARY:{summary}\nEND:VEVENT\n"
    )
    events = "".join(map(event.format, numbers))
    return f"BEGIN:VCALENDAR\nX-WR-CALNAME:{name}\n{events}END:VCALENDAR\n".encode()


def test_a_small_write_and_its_warnings_cost_the_same_at_ten_times_the_rows(tmp_path):
    def cost(size):
        def store(text, connection_id="c1", **changes):
            to = Destination(path, connection_id, records.zone, NOW.timestamp())
            for each in STORE.encode(Changes(read_calendar(text).series, **changes), to):
                STORE.commit(records.conn, connection_id, each)
                ImportSummary().add_written(records.conn, "calendar", connection_id, each)

        with Records(path=(path := tmp_path / f"{size}.db")) as records:
            records.conn.execute("PRAGMA synchronous = OFF")
            store(calendar_file("Work", range(size)))
            steps = []
            records.conn.set_progress_handler(lambda: steps.append(1), 10)
            store(calendar_file("Work", [1, 2, -1], "Band"), deleted={SERIES: ["u3"]})
            store(calendar_file("Work", [1, 2, -1], "Band"))
            store(calendar_file("Home", [1]), "c2")
            assert not _due_connections(records.conn, records.zone, NOW.timestamp())
            for limits in (Limits(), WORK):
                assert STORE.warnings(records.conn, Viewer(records.conn, limits), records.zone)
            return len(steps)

    assert cost(600) < 1.1 * cost(60)
