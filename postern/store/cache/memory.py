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

_HOME = OBJECTS["home"]
# Longer than on disk: moving to a thread means copying the whole table first.
INLINE_SECONDS = 0.025

_TIES = """
CREATE TABLE home_links (source TEXT, target TEXT, is_member INTEGER, PRIMARY KEY (source, target));
CREATE INDEX home_links_target ON home_links (target);
CREATE TABLE home_uncertain (source TEXT, field TEXT, PRIMARY KEY (source, field));
"""

Skipped = list[tuple[str, str]]


class MemoryCache(CacheReader):
    """Reads and writes `home`, on the loop thread only. A write returns the records it left out."""

    def __init__(self, zone: ZoneInfo, now: Callable[[], float] = time.time, **limits: Any) -> None:
        from postern.store.cache.schema import create_record_tables  # Slow, and no worker needs it.

        conn = sqlite3.connect(":memory:", isolation_level=None)
        conn.execute("PRAGMA temp_store = MEMORY")
        create_record_tables(conn, [_HOME])
        conn.executescript(_TIES)
        create_clock_tables(conn)
        set_zone_offsets(conn, zone)
        super().__init__(conn, **{"inline_seconds": INLINE_SECONDS, **limits})
        self._zone, self._now = zone, now
        self.loaded = False

    def replace_all(self, connection_id: str, records: Iterable[Record]) -> Skipped:
        batch = encode(records, connection_id, self._zone)
        with self._conn:
            self._conn.execute("BEGIN")
            for table in _HOME.table, "home_links", "home_uncertain":
                self._conn.execute(f"DELETE FROM {table}")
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
        links = [(entity_id, each, each in ties.members) for each in ties.members | ties.mentions]
        fields = [(entity_id, field) for field in ties.uncertain]
        self._conn.execute("DELETE FROM home_links WHERE source = ?", (entity_id,))
        self._conn.execute("DELETE FROM home_uncertain WHERE source = ?", (entity_id,))
        self._conn.executemany("INSERT INTO home_links VALUES (?, ?, ?)", links)
        self._conn.executemany("INSERT INTO home_uncertain VALUES (?, ?)", fields)

    def reachable(self, visible: Condition) -> set[str]:
        """Gives the ids that meet the condition, with scenes judged apart from what they set.

        A scene's row would name those entities, but running it does not.
        """
        links = "SELECT * FROM main.home_links WHERE source NOT GLOB 'scene.*'"
        sql = (
            f"WITH home_links AS ({links}) SELECT entity_id FROM {_HOME.table} WHERE {visible.sql}"
        )
        return {entity_id for (entity_id,) in self._conn.execute(sql, visible.params)}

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
        yield conn
