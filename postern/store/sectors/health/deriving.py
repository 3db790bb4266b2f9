"""Derives the figures, sleep and workouts of the marked days. It runs in a worker, and reads."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from postern.core.limits import NO_LIMITS, Limits
from postern.core.objects import ObjectType
from postern.core.objects.health import DAILY, SAMPLE, SLEEP_SESSION, WORKOUT
from postern.core.records import Record
from postern.core.times import utc_text
from postern.formats.health.model import ANDROID, SLEEP_METRICS, Reading
from postern.store.cache import Batch, CopyRank, encode, row_id
from postern.store.database import AMONG, json_list, read_only
from postern.store.sectors.health import dirty_days, sleep, workouts
from postern.store.sectors.health.daily import daily_records
from postern.store.sectors.views import batch_in_view, in_view

_DAY = timedelta(days=1)
_RANKS_AT_ONCE = 2_000
_SLEEP_REACH = 2
"""How many days away a stage can move a session's end, or turn a night into a nap."""


@dataclass(frozen=True, slots=True)
class Derived:
    """Holds one metric's new rows, a batch for each connection, and the marks to clear."""

    object: str
    batches: Sequence[Batch] = ()
    ranks: Sequence[CopyRank] = ()
    gone: Mapping[str, list[str]] = field(default_factory=dict)
    """The ids of the rows that no sample supports now, by connection."""
    tokens: list[int] = field(default_factory=list)
    ranked_in: str = ""
    """The view whose own ranks of workouts these are, if they are not the household's."""


class _HealthView(NamedTuple):
    name: str
    """It is empty for the household."""
    shows_connection: Callable[[str], bool]


class _Copy(NamedTuple):
    record: Record
    group: str
    rank: int


def derive_days(store_path: Path, zone: ZoneInfo, views: Mapping[str, Limits]) -> Iterator[Derived]:
    """Derives sleep and workouts for each view too. Daily figures have ranked copies instead."""
    with read_only(store_path) as conn:
        for metric, dirty in dirty_days.marked(conn).items():
            if metric in (WORKOUT.key, sleep.SCOPE):
                obj, derive = (
                    (WORKOUT, _workouts) if metric == WORKOUT.key else (SLEEP_SESSION, _sleep)
                )
                for view, limits in {"": NO_LIMITS, **views}.items():
                    is_shown = cache(partial(limits.shows_connection, "health"))
                    yield from derive(conn, dirty.days, zone, _HealthView(view, is_shown))
                yield Derived(obj.key, tokens=dirty.tokens)  # Only once every view has its rows.
            else:
                copies = _daily(conn, metric, dirty.days, zone)
                stored = _stored(conn, DAILY, metric, dirty.days)
                yield replace(_replacing(DAILY, stored, copies, zone), tokens=dirty.tokens)


def _replacing(
    obj: ObjectType,
    stored: set[tuple[str, str]],
    copies: Iterable[_Copy],
    zone: ZoneInfo,
    view: str = "",
) -> Derived:
    """Encodes the rows that take the place of the stored ones."""
    records, ranks = defaultdict(list), []
    for record, group, rank in copies:
        connection_id = record.raw["connection_id"]
        records[connection_id].append(record)
        id_ = in_view(view, row_id(obj, connection_id, record.source_id))
        ranks.append(CopyRank(id_, connection_id, group, rank))
    batches = [encode(own, connection_id, zone) for connection_id, own in records.items()]
    gone = defaultdict(list)
    for id_, connection_id in stored - {each[:2] for each in ranks}:
        gone[connection_id].append(id_)
    if view:
        batches = [batch_in_view(view, each) for each in batches]
    return Derived(obj.key, batches, ranks, gone)


def _stored(
    conn: sqlite3.Connection, obj: ObjectType, scope: str, days: Collection[date]
) -> set[tuple[str, str]]:
    """Reads the id and the connection of each row that is stored for these days."""
    column = "metric_type" if obj is DAILY else "+_scope"
    sql = f"SELECT id, connection_id FROM {obj.table} WHERE {column} = ? AND "
    sql += f"{obj.fields['day'].column} {AMONG}"
    return set(conn.execute(sql, (scope, json_list(map(str, days)))))


def _runs(days: Collection[date]) -> Iterator[tuple[date, date]]:
    """Yields the first and last of each run of days.

    Near runs are joined, to be read in one pass.
    """
    first, *later = sorted(days)
    last = first
    for day in later:
        if day - last > dirty_days.LONGEST_SAMPLE:
            yield first, last
            first = day
        last = day
    yield first, last


def _readings(
    conn: sqlite3.Connection, metric: str, first: date, last: date, zone: ZoneInfo
) -> Iterator[Reading]:
    """Returns the readings that touch these days, earliest first."""
    bounds = (first - dirty_days.LONGEST_SAMPLE, last + _DAY, first)
    raw = f"(SELECT raw FROM {SAMPLE.table} WHERE _row = samples._row)"
    is_food = metric.startswith("dietary_")
    repeat = f"coalesce(json_extract({raw}, '$.repeat'), 0)" if is_food else "0"
    summary = f"iif(aggregation IS NULL, NULL, {raw})" if metric in SLEEP_METRICS else "NULL"
    rows = conn.execute(
        "SELECT start, start + coalesce(seconds, 0) AS end, value, coalesce(source, ''), "
        f"connection_id, aggregation, unit, samples.metric_type, {repeat}, {summary}, "
        f"id_head || source_id GLOB '{ANDROID}*' FROM samples CROSS JOIN sample_kinds USING (kind) "
        "WHERE samples.metric_type = ? AND start >= ? AND start < ? AND end >= ? "
        "AND value IS NOT NULL ORDER BY start",
        (metric, *(_midnight(each, zone) for each in bounds)),
    )
    return map(Reading._make, rows)


def _midnight(day: date, zone: ZoneInfo) -> int:
    return int(datetime.combine(day, time(), zone).timestamp())


def _daily(
    conn: sqlite3.Connection, metric: str, days: Collection[date], zone: ZoneInfo
) -> Iterator[_Copy]:
    """Yields each day's figures, holding only one day's readings at a time."""
    longest = dirty_days.LONGEST_SAMPLE.total_seconds()
    for day, last in _runs(days):
        readings = _readings(conn, metric, day, last, zone)
        held: list[Reading] = []
        while day <= last:
            low, high = _midnight(day, zone), _midnight(day + _DAY, zone)
            held = [each for each in held if each.end >= low]
            if not held or held[-1].start < high:
                for each in readings:
                    if each.end - each.start <= longest:
                        held.append(each)
                        if each.start >= high:
                            break
            if day in days:
                for rank, record in enumerate(daily_records(metric, day, (low, high), held)):
                    yield _Copy(record, record.source_id, rank)
            day += _DAY


def _sleep(
    conn: sqlite3.Connection, marked: Collection[date], zone: ZoneInfo, view: _HealthView
) -> Iterator[Derived]:
    """Derives the sessions that end on these days, or near them."""
    days = {day + n * _DAY for day in marked for n in range(-_SLEEP_REACH, _SLEEP_REACH + 1)}
    copies: list[_Copy] = []
    for first, last in _runs(days):
        span = first - _SLEEP_REACH * _DAY, last + _SLEEP_REACH * _DAY
        stages = (each for name in SLEEP_METRICS for each in _readings(conn, name, *span, zone))
        shown = (each for each in stages if view.shows_connection(each.connection_id))
        for ranked in sleep.sessions(shown, zone):
            group = ranked[0][0].source_id
            for rank, own in enumerate(ranked):
                ending = (each for each in own if each.fields["ended_at"].date() in days)
                copies += (_Copy(each, group, rank) for each in ending)
    stored = _stored(conn, SLEEP_SESSION, in_view(view.name, sleep.SCOPE), days)
    yield _replacing(SLEEP_SESSION, stored, copies, zone, view.name)


def _workouts(
    conn: sqlite3.Connection, marked: Collection[date], zone: ZoneInfo, view: _HealthView
) -> Iterator[Derived]:
    """Ranks the workouts of the marked days, and those that overlap them."""
    sql = (
        "SELECT id, connection_id, coalesce(source, ''), coalesce(sport, ''), start, "
        "max(coalesce(CAST(strftime('%s', ended_at) AS INT), start), start + 1), "
        "distance_meters NOT NULL, "
        "(energy_kcal NOT NULL) + (avg_heart_rate NOT NULL) + (max_heart_rate NOT NULL) "
        f"FROM (SELECT *, CAST(strftime('%s', started_at) AS INT) AS start FROM {WORKOUT.table}) "
        "WHERE started_at >= ? AND started_at < ? ORDER BY started_at"
    )
    ranks: list[CopyRank] = []
    for first, last in _runs(marked):
        low, high = _midnight(first, zone), _midnight(last + _DAY, zone)
        bounds = first - dirty_days.LONGEST_SAMPLE, last + dirty_days.LONGEST_SAMPLE
        rows = conn.execute(sql, [utc_text(each, zone) for each in bounds])
        found = map(workouts.Workout._make, rows)
        shown = (each for each in found if view.shows_connection(each.connection_id))
        for chain in workouts.overlapping(shown):
            if any(each.start < high and each.end >= low for each in chain):
                ranks += workouts.ranks(chain)
            if len(ranks) >= _RANKS_AT_ONCE:
                yield Derived(WORKOUT.key, ranks=ranks, ranked_in=view.name)
                ranks = []
    yield Derived(WORKOUT.key, ranks=ranks, ranked_in=view.name)
