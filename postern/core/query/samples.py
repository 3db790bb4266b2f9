"""Adds a condition that changes no page of samples, and spares SQLite most of the rows."""

from collections.abc import Sequence
from typing import Any

from postern.core.objects.health import SAMPLE
from postern.core.query import rollups
from postern.core.query.cursors import SortKey
from postern.core.query.where import Filter

_TIME = SAMPLE.sort_column(SAMPLE.primary_time)

Where = tuple[str, Sequence[Any]]


def narrowed(rows: Filter, where: Where, order: SortKey, last: int, *, resumes: bool) -> Where:
    """Narrows the condition of a page that is sorted by `order` and ends at offset `last`."""
    metric = SAMPLE.fields["metric_type"].column
    if order.column == _TIME and metric in rows.sql and not rows.fixes(metric):
        return _up_to_last_time(where, order.descending, last)
    if order.column == "value" and not resumes and rollups.serve(SAMPLE, rows):
        return _in_extreme_days(where, order.descending, last)
    return where


def _up_to_last_time(where: Where, descending: bool, last: int) -> Where:
    """Bounds a page of several metrics by the time of its last row.

    SQLite reads only the first rows of each value in a list if the index gives the whole order.
    This one lacks the id, to save disk, so the bound is found by time alone.
    """
    sql, params = where
    order, test, none = ("DESC", ">=", -(2**62)) if descending else ("ASC", "<=", 2**62)
    time = f"SELECT {_TIME} FROM {SAMPLE.table} WHERE {sql} ORDER BY 1 {order} LIMIT 1 OFFSET ?"
    return f"{_TIME} {test} coalesce(({time}), {none}) AND {sql}", [*params, last, *params]


def _in_extreme_days(where: Where, descending: bool, last: int) -> Where:
    """Keeps to the days whose highest, or lowest, values are enough to fill the page."""
    sql, params = where
    extreme, order, worse = ("greatest", "DESC", "<") if descending else ("least", "ASC", ">")
    days = f"FROM {rollups.table_of(SAMPLE)} WHERE {sql}"
    bound = f"SELECT {extreme} {days} ORDER BY 1 {order} NULLS LAST LIMIT 1 OFFSET ?"
    found = (
        f"SELECT _row FROM (SELECT * {days} AND ({extreme} {worse} ({bound})) IS NOT 1) AS days "
        f"CROSS JOIN {SAMPLE.packed_in} AS own ON own.metric_type IS days.metric_type "
        "AND start BETWEEN first_start AND last_start AND own.kind = days.kind"
    )
    return f"_row IN ({found})", [*params, *params, last]
