"""Plans that answer with records."""

from collections.abc import Mapping, Sequence
from typing import Any

from postern.core.errors import NotFound, OutsideLimits, quoted
from postern.core.objects import ObjectType
from postern.core.objects.health import SAMPLE
from postern.core.objects.model import CHANGED_AT
from postern.core.query.cursors import Position, after, read_cursor, write_cursor
from postern.core.query.excerpts import MATCH
from postern.core.query.page import Page
from postern.core.query.samples import narrowed
from postern.core.query.shape import shape_for, whole_record
from postern.core.query.where import Filter
from postern.core.spreadsheet import csv_line
from postern.core.text import storable
from postern.core.visibility import Condition, in_shown_account

# One this short fits in the room that a page leaves round its rows.
_SHORT_CURSOR = 200


class RowsPlan:
    __slots__ = ("_obj", "_page", "_shape", "filter", "params", "position", "sql")

    def __init__(
        self, obj: ObjectType, arguments: Mapping[str, Any], rows: Filter, page: Page
    ) -> None:
        self._obj = obj
        self.filter = rows
        self._shape = shape = shape_for(obj, arguments)
        self._page = page
        cursor = arguments.get("cursor")
        self.position = read_cursor(self._query(), cursor, shape.keys) if cursor else None
        self.sql, self.params = self.statement(rows)

    def statement(self, rows: Filter) -> Condition:
        """Compiles the read of this page from its filter, or from one that has the same rows."""
        shape, page = self._shape, self._page
        params: Sequence[Any] = rows.params
        source, where = rows.source, rows.sql
        if rows.events:
            where, params = rows.events.page(shape, self.wanted, self.position)
        elif self.position or shape.has_passages or rows.folders:
            whole = Condition(where, tuple(params))
            parts = self._resume(rows, self.position) if self.position else [whole]
            if rows.folders or not self.position:
                source, parts = self._obj.table, [self._first(rows, each) for each in parts]
            union = f" UNION ALL SELECT {shape.columns} FROM {source} WHERE "
            where = union.join(each.sql for each in parts)
            params = [param for each in parts for param in each.params]
        if self._obj is SAMPLE:
            order, last = shape.keys[0], page.offset + page.limit
            where, params = narrowed(
                rows, (where, params), order, last, resumes=bool(self.position)
            )
        sql = (
            f"SELECT {shape.columns} FROM {source} WHERE {where} "
            f"ORDER BY {shape.order} LIMIT ? OFFSET ?"
        )
        # The one row too many tells whether there are more.
        return Condition(sql, (*params, page.limit + 1, page.offset))

    def is_full(self, rows: list[tuple[Any, ...]]) -> bool:
        return len(self._page.cut(rows)) < len(rows)

    @property
    def wanted(self) -> int:
        """How many rows the statement must find, with those that it skips."""
        return int(self._page.offset + self._page.limit + 1)

    @property
    def descends(self) -> bool:
        return self._shape.keys[0].descending

    def first_key(self, row: tuple[Any, ...]) -> Any:
        return row[self._shape.key_positions[0]]

    def matched(self, rows: list[tuple[Any, ...]]) -> bool:
        return bool(rows)

    def ids(self, rows: list[tuple[Any, ...]]) -> list[str]:
        return [row[0] for row in self._page.cut(rows)]

    def answer(
        self, rows: list[tuple[Any, ...]], excerpts: Mapping[str, str] | None = None
    ) -> dict[str, Any]:
        page, header = self._page, self._shape.names
        records = self._shape.records(page.cut(rows))
        if excerpts is not None:
            header = (*header, MATCH.name)
            for record in records:
                record[MATCH.name] = excerpts.get(record["id"])
        del records[page.how_many_fit(records, self._as_csv) :]
        cursor = self._cursor(rows, len(records))
        # Sorting by long text makes a long cursor, which is part of the page too.
        while cursor and len(cursor) > _SHORT_CURSOR:
            if (fit := page.how_many_fit(records, self._as_csv, len(cursor))) == len(records):
                break
            del records[fit:]
            cursor = self._cursor(rows, len(records))
        return {
            "sector": self._obj.sector,
            "object": self._obj.key,
            "count": len(records),
            "has_more": cursor is not None,
            "next_cursor": cursor,
            **page.body("rows", records, header, self._as_csv),
        }

    def _as_csv(self, record: dict[str, Any]) -> str:
        return csv_line((field.kind for field in (*self._shape.fields, MATCH)), record.values())

    def _query(self) -> object:
        """Gives what tells this query's cursors from another's."""
        return (self._obj.key, *self.filter.asked(), self._shape.order_in_cursors)

    def _cursor(self, rows: list[tuple[Any, ...]], shown: int) -> str | None:
        if shown == len(rows):
            return None
        last = rows[shown - 1]
        return write_cursor(self._query(), [last[index] for index in self._shape.key_positions])

    def _first(self, rows: Filter, test: Condition) -> Condition:
        """Matches the first rows that meet `test`, which are found before any column is read.

        Otherwise SQLite would put together each match's long text before it sorts, and would read
        several folders whole.
        """
        order, params = self._shape.order, (*test.params, self.wanted)
        where = f"_folder = listed.value AND {test.sql}" if rows.folders else test.sql
        first = f"SELECT _row FROM {rows.source} WHERE {where} ORDER BY {order} LIMIT ?"
        if rows.folders:
            listed = "(SELECT value FROM json_each(?)) AS listed"  # It has an `id` of its own.
            each = f"{listed} CROSS JOIN {self._obj.table} ON _row IN ({first})"
            first = f"SELECT _row FROM {each} ORDER BY {order} LIMIT ?"
            params = (rows.folders, *params, self.wanted)
        return Condition(f"_row IN ({first})", params)

    def _resume(self, rows: Filter, position: Position) -> list[Condition]:
        """Gives the conditions for the rows after a cursor. No row meets two of them."""
        obj, shape = self._obj, self._shape
        later, params = after(shape.keys, position)
        rest = Condition(f"{later} AND {rows.sql}", (*params, *rows.params))
        column, descending = shape.keys[0]
        is_poll = column == obj.sort_column(CHANGED_AT) and rows.bounds(CHANGED_AT.name)
        if position[0] is None or not (is_poll or column == obj.sort_column(obj.primary_time)):
            return [rest]
        # The cursor's bound comes first, because SQLite seeks by the first of two like bounds.
        bound = f"{column} {'<=' if descending else '>='} ?"
        timed = Condition(f"{bound} AND {rest.sql}", (position[0], *rest.params))
        # A sample always has a time.
        if obj is SAMPLE or is_poll or rows.bounds(obj.primary_time.name):
            return [timed]
        # An index cannot seek to "later, or null", so the two are read apart and merged.
        return [timed, Condition(f"{column} IS NULL AND {rows.sql}", tuple(rows.params))]


class RecordPlan:
    """Reads a row by its id, even a lesser copy. Of copies that share the id, it takes the best."""

    def __init__(self, obj: ObjectType, record_id: str, allowed: Condition) -> None:
        self._obj = obj
        self._shape = whole_record(obj)
        self._id = storable(record_id)
        # The two last columns tell whether a key with no limits sees a row, and whether this does.
        tests = f"{in_shown_account(obj).sql}, {allowed.sql}"
        order = " ORDER BY _copy_rank" if obj.has_copies else ""
        self.sql = f"SELECT {self._shape.columns}, {tests} FROM {obj.table} WHERE id = ?{order}"
        self.params: tuple[Any, ...] = (*allowed.params, self._id)

    def answer(self, rows: list[tuple[Any, ...]]) -> dict[str, Any]:
        if not (shown := [row for row in rows if row[-1]]):
            raise (OutsideLimits if any(row[-2] for row in rows) else NotFound)(
                f"no {self._obj.key} record has the id {quoted(self._id)}: "
                "use the `id` of a row from query"
            )
        return self._shape.records(shown)[0]
