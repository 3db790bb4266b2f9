"""Reads the cache without holding up the loop: in line if quick, or else again on a thread."""

import asyncio
import marshal
import os
import sqlite3
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from time import perf_counter, thread_time
from typing import Any

import anyio

from postern.core.errors import BadArguments, Unavailable
from postern.core.services import FirstRows
from postern.core.shares import LARGE_REPLY_BYTES, Shares, unread_replies
from postern.store.cache.fair_limiter import FairLimiter

INLINE_SECONDS = 0.002
LIMIT_SECONDS = 5.0
THREADS = 2
"""This limit and `MAX_WAITING` apply to each agent."""
MAX_WAITING = 512
WAIT_SECONDS = 15.0

# What is left of the in-line budget for an agent whose slow reads are piling up.
_BACKLOG_FRACTION = 0.1
# The budget is CPU time, which stands still while a slow disk holds up the loop.
_STALL_SECONDS = 0.1
_UNMETERED_FRACTION = 0.25
_STEPS_BETWEEN_CLOCK_CHECKS = 2_000
_STEPS_BETWEEN_STOP_CHECKS = 20_000_000
_ROWS_BETWEEN_SIZE_CHECKS = 32
_LOCK_WAIT_SECONDS = 2.0
_THREAD_STATEMENTS = 8

Rows = list[tuple[Any, ...]]
Connect = Callable[[], AbstractContextManager[sqlite3.Connection]]


class CacheReader(ABC):
    """Runs reads, from the loop thread only. A subclass says how a thread gets its connection."""

    loaded = True

    def __init__(
        self,
        conn: sqlite3.Connection,
        *,
        inline_seconds: float = INLINE_SECONDS,
        limit_seconds: float = LIMIT_SECONDS,
        threads: int = THREADS,
        max_waiting: int = MAX_WAITING,
        wait_seconds: float = WAIT_SECONDS,
        unread: Shares | None = None,
    ) -> None:
        self._conn = conn
        self._inline_seconds = inline_seconds
        self._limit_seconds = limit_seconds
        self._unread = unread or unread_replies()
        self._limiter = FairLimiter(threads, max_waiting, wait_seconds, self._unread)
        # Not the shared pool: a thread cannot take back the priority that it gave up.
        self._pool = ThreadPoolExecutor(self._limiter.threads, "reader", _lower_priority)
        self._slow: set[_SlowRead] = set()
        self._reading_for: str | None = None
        self._deadlines: tuple[float, float] | None = None
        self._began = 0.0
        self._closed = False
        conn.set_progress_handler(self._overran, _STEPS_BETWEEN_CLOCK_CHECKS)

    def read(
        self, sql: str, params: Sequence[Any], agent: str = "", most_bytes: int | None = None
    ) -> Rows | Awaitable[Rows]:
        """Returns the rows, or an awaitable for them if the read is slow.

        While too many replies are unread, a large read counts as slow, and so waits its turn.
        """
        self._check_open()
        self._reading_for, self._began = agent, perf_counter()
        try:
            if not self._unread.full:
                return _fetch(self._conn.execute(sql, params), most_bytes)
            rows = _fetch(self._conn.execute(sql, params), LARGE_REPLY_BYTES)
            if not isinstance(rows, FirstRows) and _size(rows) <= LARGE_REPLY_BYTES:
                return rows
        except sqlite3.OperationalError:
            pass  # Out of time, or locked. Any other fault recurs on the thread and is told there.
        finally:
            self._reading_for = self._deadlines = None
        self._limiter.join(agent)
        return self._read_slowly(_SlowRead(sql, params, most_bytes), agent)

    def statistics(self) -> dict[str, int]:
        """Counts the slow reads that wait for a thread, and those that have one."""
        return self._limiter.statistics()

    def close(self) -> None:
        self._closed = True
        for read in self._slow:
            read.stop()
        self._pool.shutdown(wait=False)
        self._conn.close()

    @abstractmethod
    def _connector(self) -> Connect:
        """Returns a function that a reader thread calls for its connection. Runs on the loop."""

    def _overran(self) -> bool:
        """Tells whether an in-line read is over its budget.

        Reading the CPU clock is a system call, so a light read never gets that far.
        """
        if self._reading_for is None:
            return False
        if self._deadlines is None:
            budget, wall = self._inline_seconds, perf_counter()
            if self._limiter.would_wait(self._reading_for):
                budget *= _BACKLOG_FRACTION
            if wall - self._began < budget * _UNMETERED_FRACTION:
                return False
            budget *= 1 - _UNMETERED_FRACTION
            self._deadlines = thread_time() + budget, wall + budget + _STALL_SECONDS
        return thread_time() >= self._deadlines[0] or perf_counter() >= self._deadlines[1]

    def _check_open(self) -> None:
        if self._closed:
            raise Unavailable("the cache is closing: try again shortly")

    async def _read_slowly(self, read: "_SlowRead", agent: str) -> Rows:
        self._slow.add(read)
        try:
            async with self._limiter.turn(agent):
                self._check_open()
                with anyio.move_on_after(self._limit_seconds):
                    return await asyncio.wrap_future(self._pool.submit(read.run, self._connector()))
        except sqlite3.OperationalError as error:
            self._check_open()
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
                raise  # A fault in our SQL, not a state of the store.
            raise Unavailable(f"the cache cannot be read ({error}): try again shortly") from error
        finally:
            read.stop()
            self._slow.remove(read)
        raise BadArguments(
            f"the query was stopped after {self._limit_seconds:g} s: narrow it with a time range "
            "or an exact match in where, use search in place of contains, or group by less"
        )


class DiskCache(CacheReader):
    """Reads a store that exists and is migrated. `limits` are those of `CacheReader`."""

    def __init__(self, path: Path | str, **limits: Any) -> None:
        self._uri = Path(path).absolute().as_uri() + "?mode=ro"
        # A larger page cache than SQLite's 2 MB slows scattered reads, and every write empties it.
        conn = sqlite3.connect(self._uri, uri=True, timeout=0, isolation_level=None)
        super().__init__(conn, **limits)
        self._spare: list[sqlite3.Connection] = []
        self._spare_lock = threading.Lock()

    def close(self) -> None:
        super().close()
        with self._spare_lock:
            while self._spare:
                self._spare.pop().close()

    def _connector(self) -> Connect:
        return self._lend

    @contextmanager
    def _lend(self) -> Iterator[sqlite3.Connection]:
        """Reuses the threads' connections, as a new one takes 3 ms to read the schema."""
        with self._spare_lock:
            conn = self._spare.pop() if self._spare else self._connect_thread()
        with ExitStack() as unless_kept:
            unless_kept.callback(conn.close)
            yield conn
            conn.execute("PRAGMA shrink_memory")
            with self._spare_lock:
                if not self._closed:
                    self._spare.append(conn)
                    unless_kept.pop_all()

    def _connect_thread(self) -> sqlite3.Connection:
        return sqlite3.connect(
            self._uri,
            uri=True,
            timeout=_LOCK_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=_THREAD_STATEMENTS,
        )


def _fetch(cursor: sqlite3.Cursor, most_bytes: int | None) -> Rows:
    if most_bytes is None:
        return cursor.fetchall()
    rows = batch = cursor.fetchmany(_ROWS_BETWEEN_SIZE_CHECKS)
    size = 0
    while len(batch) == _ROWS_BETWEEN_SIZE_CHECKS:
        if (size := size + _size(batch)) > most_bytes:
            cursor.close()
            return FirstRows(rows)
        batch = cursor.fetchmany(_ROWS_BETWEEN_SIZE_CHECKS)
        rows += batch
    return rows


def _size(rows: Rows) -> int:
    """Estimates the rows' bytes, in the quickest way that takes all of SQLite's types."""
    return len(marshal.dumps(rows))


def _lower_priority() -> None:
    if sys.platform == "linux":  # Elsewhere this would lower the whole process.
        with suppress(OSError):
            os.nice(10)


class _SlowRead:
    """Runs one statement on a thread's connection, which the loop can interrupt."""

    def __init__(self, sql: str, params: Sequence[Any], most_bytes: int | None) -> None:
        self._sql = sql
        self._params = params
        self._most_bytes = most_bytes
        self._lock = threading.Lock()  # Interrupting a connection as it closes is unsafe.
        self._conn: sqlite3.Connection | None = None
        self._stopped = False

    def run(self, connect: Connect) -> Rows:
        with connect() as conn:
            # SQLite forgets an interrupt that comes just before the statement starts.
            conn.set_progress_handler(lambda: self._stopped, _STEPS_BETWEEN_STOP_CHECKS)
            with self._lock:
                self._conn = conn
            try:
                return _fetch(conn.execute(self._sql, self._params), self._most_bytes)
            finally:
                with self._lock:
                    self._conn = None
                conn.set_progress_handler(None, 0)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._conn is not None:
                self._conn.interrupt()
