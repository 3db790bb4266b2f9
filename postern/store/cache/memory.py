"""Holds the state of the house in a table that never touches the disk."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from postern.core.objects import OBJECTS
from postern.core.records import Record, record_id
from postern.core.visibility import Condition, EntityTies
from postern.store.cache import writes
from postern.store.cache.clock import create_clock_tables, set_change_time, set_zone_offsets
from postern.store.cache.encoding import encode
from postern.store.cache.reader import CacheReader, Connect
from postern.store.cache.ties import TieStore, keep_no_lists

_HOME = OBJECTS["home"]
# Longer than on disk: moving to a thread means copying the whole table first.
INLINE_SECONDS = 0.025

Skipped = list[tuple[str, str]]


class MemoryCache(CacheReader):
    """Reads and writes `home`, on the loop thread only. A write returns the records it left out."""

    def __init__(self, zone: ZoneInfo, now: Callable[[], float] = time.time, **limits: Any) -> None:
        from postern.store.cache.schema import create_record_tables  # Slow, and no worker needs it.

        conn = sqlite3.connect(":memory:", isolation_level=None)
        conn.execute("PRAGMA temp_store = MEMORY")
        create_record_tables(conn, [_HOME])
        self._ties = TieStore(conn)
        create_clock_tables(conn)
        set_zone_offsets(conn, zone)
        super().__init__(conn, **{"inline_seconds": INLINE_SECONDS, **limits})
        self._zone, self._now = zone, now
        self.loaded = False

    def replace_all(self, connection_id: str, records: Iterable[Record]) -> Skipped:
        batch = encode(records, connection_id, self._zone)
        with self._conn:
            self._conn.execute("BEGIN")
            self._conn.execute(f"DELETE FROM {_HOME.table}")
            self._ties.clear()
            set_change_time(self._conn, self._now())
            writes.upsert(self._conn, batch)
        self.loaded = True
        return batch.skipped

    def upsert(self, connection_id: str, records: Iterable[Record]) -> Skipped:
        batch = encode(records, connection_id, self._zone)
        set_change_time(self._conn, self._now())
        writes.upsert(self._conn, batch)
        return batch.skipped

    def delete(self, connection_id: str, source_ids: Iterable[str]) -> int:
        ids = [(record_id(connection_id, _HOME.key, each),) for each in source_ids]
        return self._conn.executemany(f"DELETE FROM {_HOME.table} WHERE id = ?", ids).rowcount

    def set_ties(self, entity_id: str, ties: EntityTies) -> None:
        self._ties.replace(entity_id, ties)

    def reachable(self, visible: Condition) -> set[str]:
        return self._ties.reachable(visible)

    def clear(self) -> None:
        """Deletes the rows. Their ties stay, as a running source may store them again."""
        self._conn.execute(f"DELETE FROM {_HOME.table}")
        self.loaded = False

    def _connector(self) -> Connect:
        return partial(_open_snapshot, self._conn.serialize())


@contextmanager
def _open_snapshot(snapshot: bytes) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(":memory:")) as conn:
        conn.deserialize(snapshot)
        keep_no_lists(conn)
        yield conn
