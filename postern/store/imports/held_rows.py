"""Records which rows each mail or health import held, and takes an import out again.

A row stays while any import holds it. An import that changes a row keeps an image of it as it was.
When that import is undone, the image passes to the next import that holds the row, and with none it
is written back.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from operator import or_
from zoneinfo import ZoneInfo

import orjson

from postern.core.objects import OBJECTS, ObjectType
from postern.core.objects.health import SAMPLE
from postern.core.objects.mail import MESSAGE
from postern.core.objects.passages import MISSING_BIT, TABLE, of_field
from postern.store.cache import Counts
from postern.store.database import AMONG, json_list
from postern.store.imports.history import BEFORE_HISTORY
from postern.store.imports.images import batch_of, image_sql
from postern.store.imports.summary import ImportSummary, row_numbers
from postern.store.sectors import SECTOR_STORES
from postern.store.sectors.base import Encoded
from postern.store.sectors.mail.passages import EncodedText

BLOCK_ROWS = 2_048
"""How many row numbers share a bitmap, and are undone in one transaction. It is a stored format."""


class HeldRows:
    """Writes or undoes one import, a transaction at each call."""

    def __init__(self, seq: int, connection_id: str, sector: str) -> None:
        self._seq, self._connection_id, self._store = seq, connection_id, SECTOR_STORES[sector]

    def commit(self, conn: sqlite3.Connection, encoded: Encoded, summary: ImportSummary) -> Counts:
        selections = self._store.selections(encoded)
        highest = {key: _highest(conn, OBJECTS[key]) for key in selections}
        if MESSAGE.key in selections:
            self._keep_texts(conn, encoded.extra or ())
        changeable = [*encoded.batch.rows, *([SAMPLE.key] if encoded.changes.overwrite else [])]
        with (
            self._keeping_images(conn, selections.keys() & changeable),
            summary.watching_labels(conn, encoded),
        ):
            counts = self._store.commit(conn, self._connection_id, encoded)
        for key, selection in selections.items():
            obj = OBJECTS[key]
            rows: Iterable[int] = range(highest[key] + 1, _highest(conn, obj) + 1)
            if counts.updated or counts.unchanged:
                rows = row_numbers(conn, obj, self._connection_id, selection)
            summary.add(conn, obj, rows)
            for block, bits in _bitmaps(rows).items():
                self._hold(conn, key, block, bits, highest[key])
        return counts

    @contextmanager
    def _keeping_images(self, conn: sqlite3.Connection, keys: set[str]) -> Iterator[None]:
        """Keeps the image of each row that is overwritten. Only an upsert sets `raw`."""
        for number, obj in enumerate(OBJECTS[key] for key in keys):
            place = f"{self._seq}, '{obj.key}', old._row, ''"
            conn.execute(
                f"CREATE TEMP TRIGGER keep_image_{number} BEFORE UPDATE OF raw "
                f"ON {obj.written_table} WHEN NOT EXISTS (SELECT 1 FROM import_images WHERE "
                f"(seq, object, row, part) = ({place})) BEGIN INSERT INTO import_images "
                f"SELECT {place}, connection_id, {image_sql(obj, 'stored')} "
                f"FROM {obj.table} AS stored WHERE _row = old._row; END"
            )
        yield  # After a failure, the rollback drops the triggers.
        for number in range(len(keys)):
            conn.execute(f"DROP TRIGGER keep_image_{number}")

    def _keep_texts(self, conn: sqlite3.Connection, texts: Iterable[EncodedText]) -> None:
        for field in MISSING_BIT:
            passages = (
                "SELECT json_group_array(json_array(start, attachment, text, caseless, words)) "
                f"FROM {TABLE} WHERE {of_field(field, 'mail._row')}"
            )
            conn.execute(
                "INSERT OR IGNORE INTO import_images SELECT ?, ?, _row, ?, connection_id, "
                f"json_array(mail.id, {field}_digest, json(({passages}))) "
                f"FROM json_each(?) AS new CROSS JOIN {MESSAGE.table} AS mail ON mail.id = new.key "
                f"JOIN mail_text ON message = _row WHERE {field}_digest != new.value",
                (
                    *(self._seq, MESSAGE.key, field),
                    orjson.dumps({e.id: e.digest for e in texts if e.field == field}).decode(),
                ),
            )

    def _hold(self, conn: sqlite3.Connection, key: str, block: int, bits: int, top: int) -> None:
        """Notes held rows. One that was there, up to number `top`, and has no holder is older."""
        holders = _holders(conn, key, block)
        were_there = (1 << min(max(top + 1 - block * BLOCK_ROWS, 0), BLOCK_ROWS)) - 1
        older = bits & were_there & ~_union(holders.values())
        for seq, more in ((self._seq, bits), (BEFORE_HISTORY, older)):
            if more:
                data = (holders.get(seq, 0) | more).to_bytes(BLOCK_ROWS // 8, "little")
                row = (key, block, seq, self._connection_id, data.rstrip(b"\0"))
                conn.execute("INSERT OR REPLACE INTO import_rows VALUES (?, ?, ?, ?, ?)", row)

    def undo_some(self, conn: sqlite3.Connection, zone: ZoneInfo) -> bool:
        """Takes the import out of one block of rows, and tells whether there was one."""
        sql = "SELECT object, block FROM import_rows WHERE seq = ? LIMIT 1"
        if not (found := conn.execute(sql, (self._seq,)).fetchall()):
            return False
        (key, block), first = found[0], found[0][1] * BLOCK_ROWS
        obj, holders = OBJECTS[key], _holders(conn, key, block)
        own = holders.pop(self._seq)
        later = {seq: bits for seq, bits in holders.items() if seq > self._seq}
        shared = own & _union(bits for seq, bits in holders.items() if seq < self._seq)
        for seq, bits in later.items():
            self._pass_on(conn, key, seq, _rows(own & bits, first), _rows(shared & bits, first))
            own &= ~bits
        self._restore(conn, obj, _rows(own & shared, first), zone)
        self._store.delete_where(conn, obj, f"_row {AMONG}", [_rows(own & ~shared, first)])
        place = (self._seq, key)
        conn.execute(
            "DELETE FROM import_images WHERE seq = ? AND object = ? AND row >= ? AND row < ?",
            (*place, first, first + BLOCK_ROWS),
        )
        conn.execute(
            "DELETE FROM import_rows WHERE seq = ? AND object = ? AND block = ?", (*place, block)
        )
        return True

    def _pass_on(self, conn: sqlite3.Connection, key: str, to: int, rows: str, shared: str) -> None:
        """Hands rows to their next holder. `shared` are those that an earlier one holds too."""
        images = f"import_images WHERE seq = ? AND object = ? AND row {AMONG}"
        conn.execute(f"DELETE FROM {images} AND row NOT {AMONG}", (to, key, rows, shared))
        conn.execute(
            "INSERT OR REPLACE INTO import_images "
            f"SELECT ?, object, row, part, connection_id, image FROM {images} AND row {AMONG}",
            (to, self._seq, key, rows, shared),
        )

    def _restore(
        self, conn: sqlite3.Connection, obj: ObjectType, rows: str, zone: ZoneInfo
    ) -> None:
        sql = f"SELECT part, image FROM import_images WHERE seq = ? AND object = ? AND row {AMONG}"
        images, texts = [], []
        for part, image in conn.execute(sql, (self._seq, obj.key, rows)).fetchall():
            if part:
                id_, digest, passages = orjson.loads(image)
                texts.append(EncodedText(id_, part, digest, orjson.dumps(passages)))
            else:
                images.append(image)
        if images or texts:
            encoded = Encoded(batch_of(obj, images, zone), texts)
            self._store.upsert(conn, self._connection_id, encoded)


def _highest(conn: sqlite3.Connection, obj: ObjectType) -> int:
    return int(
        conn.execute(f"SELECT coalesce(max(_row), 0) FROM {obj.written_table}").fetchone()[0]
    )


def _holders(conn: sqlite3.Connection, key: str, block: int) -> dict[int, int]:
    """Reads a block's bitmaps, by import and in their order."""
    sql = "SELECT seq, bits FROM import_rows WHERE object = ? AND block = ? ORDER BY seq"
    return {seq: int.from_bytes(bits, "little") for seq, bits in conn.execute(sql, (key, block))}


def _bitmaps(rows: Iterable[int]) -> dict[int, int]:
    blocks = defaultdict[int, int](int)
    if isinstance(rows, range):  # A loop over each new row would keep the GIL from calls.
        first = rows.start
        while first < rows.stop:
            block, place = divmod(first, BLOCK_ROWS)
            count = min(rows.stop - first, BLOCK_ROWS - place)
            blocks[block] = ((1 << count) - 1) << place
            first += count
        return blocks
    for row in rows:
        blocks[row // BLOCK_ROWS] |= 1 << row % BLOCK_ROWS
    return blocks


def _rows(bits: int, first: int) -> str:
    return json_list(first + at for at in range(bits.bit_length()) if bits >> at & 1)


def _union(bitmaps: Iterable[int]) -> int:
    return reduce(or_, bitmaps, 0)
