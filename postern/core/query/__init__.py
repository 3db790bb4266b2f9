"""The query compiler: a tool's arguments become SQL, and that SQL's rows become the answer."""

import time
from collections.abc import Mapping
from typing import Any, Protocol
from zoneinfo import ZoneInfo

from postern.core.objects import ObjectType
from postern.core.query.groups import GroupsPlan
from postern.core.query.page import MAX_CHARACTERS, Page
from postern.core.query.rows import RecordPlan, RowsPlan
from postern.core.query.where import Filter
from postern.core.row_access import RowAccess, full_access
from postern.core.visibility import Condition, in_shown_account

__all__ = ["Plan", "RecordPlan", "plan_other_case", "plan_query", "plan_record"]


class Plan(Protocol):
    sql: str
    params: tuple[Any, ...]
    filter: Filter

    def matched(self, rows: list[tuple[Any, ...]]) -> bool:
        """Tells from the rows that `sql` gave whether any record matched."""

    def answer(self, rows: list[tuple[Any, ...]]) -> dict[str, Any]:
        """Makes the result from the rows that `sql` gave, less freshness and warnings."""


def plan_query(
    obj: ObjectType,
    arguments: Mapping[str, Any],
    zone: ZoneInfo,
    access: RowAccess | None = None,
    now: float | None = None,
    characters: int = MAX_CHARACTERS,
) -> Plan:
    """Compiles a query whose arguments have the right JSON types, or raises `BadArguments`.

    Relative dates count from `now`. With no `limit`, the page stops before `characters`.
    """
    rows = Filter(obj, arguments, zone, access or full_access(obj), now or time.time())
    plan = GroupsPlan if "aggregate" in arguments else RowsPlan
    return plan(obj, arguments, rows, Page(arguments, characters))


def plan_other_case(
    obj: ObjectType, arguments: Mapping[str, Any], zone: ZoneInfo, access: RowAccess, now: float
) -> tuple[list[str], Condition] | None:
    """Compiles a read of one row that would match in another letter case, unless none could.

    Gives the names of the fields that it selects, and the statement.
    """
    rows = Filter(obj, arguments, zone, access._replace(allowed=None), now, any_case=True)
    if not (columns := ", ".join(field.column for field in rows.conditions.loosened.values())):
        return None
    sql = f"SELECT {columns} FROM {rows.source} WHERE {rows.sql} LIMIT 1"
    return list(rows.conditions.loosened), Condition(sql, tuple(rows.params))


def plan_record(obj: ObjectType, record_id: str, allowed: Condition | None = None) -> RecordPlan:
    """Compiles the read of one whole record, whose answer raises `NotFound` if there is none."""
    return RecordPlan(obj, record_id, allowed or in_shown_account(obj))
