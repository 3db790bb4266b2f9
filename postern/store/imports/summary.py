"""Sums up the rows of one file as they are stored, for the report of its import."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import orjson

from postern.core.objects import OBJECTS, Kind, ObjectType
from postern.core.objects.finance import ACCOUNT, HOLDING, TRANSACTION
from postern.core.objects.mail import MESSAGE
from postern.core.reading import SAMPLE_ROWS
from postern.store.cache.tables import stored_fields
from postern.store.database import AMONG, json_list
from postern.store.sectors import SECTOR_STORES
from postern.store.sectors.base import Encoded, Selection

# Their times say when they were last updated, and not what the file covers.
_UNDATED = (ACCOUNT.key, HOLDING.key, "contacts")


@dataclass
class ImportSummary:
    first_day: str | None = None
    last_day: str | None = None
    money: dict[str | None, tuple[int, int]] = field(default_factory=dict)
    """What came in and what went out, in millionths, by currency."""
    rows: list[dict[str, Any]] = field(default_factory=list)
    """The first few, without their derived and bulky fields."""
    unlabelled: int = 0
    """How many stored messages lost their labels to a copy that has none."""

    @contextmanager
    def watching_labels(self, conn: sqlite3.Connection, encoded: Encoded) -> Iterator[None]:
        """Counts the messages that lose their labels while this batch is written."""
        if MESSAGE.key not in encoded.batch.rows:
            yield
            return
        labelled = f"SELECT json_group_array(_row) FROM {MESSAGE.table} WHERE id {AMONG}"
        ids = json_list(encoded.batch.ids(MESSAGE.key))
        rows = conn.execute(f"{labelled} AND labels__caseless NOT NULL", (ids,)).fetchone()
        yield
        lost = f"{MESSAGE.table} WHERE _row {AMONG} AND labels__caseless IS NULL"
        self.unlabelled += conn.execute(f"SELECT count(*) FROM {lost}", rows).fetchone()[0]

    def add_written(
        self, conn: sqlite3.Connection, sector: str, connection_id: str, encoded: Encoded
    ) -> None:
        for key, selection in SECTOR_STORES[sector].selections(encoded).items():
            self.add(conn, OBJECTS[key], row_numbers(conn, OBJECTS[key], connection_id, selection))

    def add(self, conn: sqlite3.Connection, obj: ObjectType, numbers: Iterable[int]) -> None:
        if obj is ACCOUNT:
            return
        rows, given = f"FROM {obj.table} WHERE _row {AMONG}", json_list(numbers)
        if len(self.rows) < SAMPLE_ROWS:
            self.rows += _first_rows(conn, obj, rows, given, SAMPLE_ROWS - len(self.rows))
        if obj.key not in _UNDATED:
            time = obj.primary_time
            day = time.day_column if time.kind is Kind.INSTANT else time.column
            found = conn.execute(f"SELECT min({day}), max({day}) {rows}", (given,)).fetchone()
            days = [each for each in (*found, self.first_day, self.last_day) if each]
            self.first_day, self.last_day = min(days, default=None), max(days, default=None)
        if obj is TRANSACTION:
            sql = f"SELECT currency, amount {rows} AND amount NOT NULL"
            sql = f"SELECT json_group_array(json_array(currency, amount)) FROM ({sql})"
            # Python adds them, since SQLite's sum fails past 64 bits.
            for currency, amount in orjson.loads(conn.execute(sql, (given,)).fetchone()[0]):
                came, went = self.money.get(currency, (0, 0))
                self.money[currency] = (came + max(amount, 0), went - min(amount, 0))


def row_numbers(
    conn: sqlite3.Connection, obj: ObjectType, connection_id: str, selection: Selection
) -> list[int]:
    sql = f"SELECT json_group_array(_row) FROM {obj.table} WHERE {selection.where}"
    (text,) = conn.execute(sql, selection.params(connection_id)).fetchone()
    return list(orjson.loads(text))


def _first_rows(
    conn: sqlite3.Connection, obj: ObjectType, rows: str, given: str, count: int
) -> list[dict[str, Any]]:
    fields = [each for each in stored_fields(obj) if not (each.derived or each.bulky)]
    cells = {each.name: each.shown_column for each in fields}
    if obj.primary_time.kind is Kind.INSTANT and obj.key not in _UNDATED:
        cells = {"day": obj.primary_time.day_column, **cells}
    sql = f"SELECT {', '.join(cells.values())} {rows} ORDER BY _row LIMIT ?"
    found = [dict(zip(cells, row, strict=True)) for row in conn.execute(sql, (given, count))]
    for row in found:
        for each in fields:
            if row[each.name] is not None and each.kind in (Kind.BOOLEAN, Kind.LIST):
                read = bool if each.kind is Kind.BOOLEAN else orjson.loads
                row[each.name] = read(row[each.name])
    return found
