"""Answers an aggregate from an object's daily rollups, where they hold all that it asks for."""

from collections.abc import Iterable

from postern.core.objects import Field, ObjectType
from postern.core.query.where import Filter

COUNT = "coalesce(sum(samples), 0)"
_OF_VALUE = {
    "count": "coalesce(sum(valued), 0)",
    "sum": "iif(sum(valued), sum(total), NULL)",
    "avg": "sum(total) / sum(valued)",
    "min": "min(least)",
    "max": "max(greatest)",
}
_OF_TIME = {
    "count": COUNT,
    "min": "strftime('%Y-%m-%dT%H:%M:%SZ', min(first_start), 'unixepoch')",
    "max": "strftime('%Y-%m-%dT%H:%M:%SZ', max(last_start), 'unixepoch')",
}


def table_of(obj: ObjectType) -> str:
    return obj.table.replace("records_", "rollup_")


def serve(obj: ObjectType, rows: Filter) -> bool:
    """Tells whether a filter takes each rollup's rows all or none."""
    known, where = {obj.primary_time.name, *obj.rolled_up_by}, rows.conditions
    return bool(obj.rolled_up_by) and not where.splits_days and where.fields <= known


def value_sql(
    obj: ObjectType, rows: Filter, function: str, field: Field | None, group_by: Iterable[str]
) -> str | None:
    """Gives the SQL for a group's value, or None if the rows themselves must be read."""
    time = obj.primary_time.name
    if not serve(obj, rows):
        return None
    for name in group_by:
        by_days = name.startswith(f"{time}:") and name != f"{time}:hour"
        if not (by_days or name in obj.rolled_up_by):
            return None
    if field is None:
        return COUNT
    return {"value": _OF_VALUE, time: _OF_TIME}.get(field.name, {}).get(function)
