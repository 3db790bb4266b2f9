import os
import sqlite3
import sys
import time
from contextlib import closing

import anyio
import pytest

from postern.core.errors import BadArguments, Unavailable
from postern.core.objects import OBJECTS
from postern.core.query import plan_query
from postern.core.records import Record
from postern.store.cache import DiskCache, MemoryCache, reader
from postern.store.cache.reader import CacheReader
from tests.store.cache.support import LONDON, Records

COUNT_TO = (
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
    "SELECT count(i) FROM n"
)
ENDLESS = (COUNT_TO, (10**12,))


def lamp(number, state="off"):
    return Record("home", str(number), {"name": f"Lamp {number}", "state": state})


def plan(**arguments):
    planned = plan_query(OBJECTS["home"], arguments, LONDON)
    return planned.sql, planned.params


@pytest.fixture
def store(tmp_path):
    with Records(path=tmp_path / "a #1?.db") as records:
        yield records, tmp_path / "a #1?.db"


def test_a_quick_read_is_answered_in_line_and_sees_each_commit(store):
    records, path = store
    with closing(DiskCache(path, inline_seconds=60)) as cache:
        assert cache.read(*plan(aggregate={"fn": "count"})) == [(0, 0)]
        records.write([lamp(1)])
        assert cache.read(*plan(aggregate={"fn": "count"})) == [(1, 1)]


async def test_a_read_that_overruns_is_run_again_on_a_thread(store):
    records, path = store
    records.write(map(lamp, range(1000)))
    with closing(DiskCache(path, inline_seconds=0)) as cache:
        assert await cache.read(*plan(aggregate={"fn": "count"})) == [(1000, 1000)]


async def test_slow_reads_reuse_a_connection_that_sees_each_commit(store, monkeypatch):
    records, path = store
    records.write(map(lamp, range(1000)))
    opened, connect = [], sqlite3.connect

    def noted(*args, **options):
        opened.append(connect(*args, **options))
        return opened[-1]

    with closing(DiskCache(path, inline_seconds=0)) as cache:
        monkeypatch.setattr(sqlite3, "connect", noted)
        for count in (1000, 1001, 1002):
            assert await cache.read(*plan(aggregate={"fn": "count"})) == [(count, count)]
            records.write([lamp(count)])
        assert records.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
    (conn,) = opened
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        conn.execute("SELECT 1")


async def test_a_read_past_the_limit_is_stopped_and_told_how_to_narrow(store):
    with (
        closing(DiskCache(store[1], limit_seconds=0.05)) as cache,
        pytest.raises(BadArguments, match=r"stopped after 0\.05 s: narrow it"),
    ):
        await cache.read(*ENDLESS)


async def test_the_queue_is_bounded_and_a_cancelled_read_frees_its_place(store):
    with closing(DiskCache(store[1], inline_seconds=0, threads=1, max_waiting=1)) as cache:
        async with anyio.create_task_group() as tasks:
            for _ in range(2):
                tasks.start_soon(lambda: cache.read(*ENDLESS))
            await anyio.wait_all_tasks_blocked()
            with pytest.raises(Unavailable, match="too many slow queries"):
                await cache.read(*ENDLESS)
            assert cache.read("SELECT 1", ()) == [(1,)]
            tasks.cancel_scope.cancel()
        assert await cache.read(COUNT_TO, (5000,)) == [(5000,)]


async def test_closing_stops_the_reads_under_way(store):
    cache = DiskCache(store[1], threads=1, limit_seconds=60)

    async def refused():
        with pytest.raises(Unavailable, match="closing"):
            await cache.read(*ENDLESS)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(refused)
        tasks.start_soon(refused)
        await anyio.wait_all_tasks_blocked()
        cache.close()
    await refused()


async def test_the_house_is_read_from_a_snapshot_and_its_writes_have_no_budget():
    on = plan(search="lamp", where={"state": "on"}, aggregate={"fn": "count"})
    with closing(MemoryCache(LONDON, inline_seconds=0)) as cache:
        cache.upsert("c1", [lamp("gone", "on")])
        assert cache.replace_all("c1", map(lamp, range(5000))) == []
        assert await cache.read(*on) == [(0, 0)]
        cache.upsert("c1", [lamp(1, "on"), lamp(2, "on")])
        assert cache.delete("c1", ["2"]) == 1
        assert await cache.read(*on) == [(1, 1)]
        cache.clear()
        assert cache.read("SELECT id FROM records_home", ()) == []


class Probed(CacheReader):
    """Its SQL can call `probe()`, in line and on a thread."""

    def __init__(self, probe, **limits):
        self._probe = probe
        super().__init__(self._connect(), **limits)

    def _connector(self):
        return lambda: closing(self._connect())

    def _connect(self):
        conn = sqlite3.connect(":memory:")
        conn.create_function("probe", 0, self._probe)
        return conn


PROBED = COUNT_TO.replace("count(i)", "max(probe())")


async def test_agents_take_turns_and_one_agents_full_line_refuses_no_other(store):
    order = []

    async def note(agent, pending):
        await pending
        order.append(agent)

    with closing(DiskCache(store[1], inline_seconds=0, threads=1, max_waiting=9)) as cache:
        agents = ["a"] * 10 + ["b"] * 10
        reads = [(agent, cache.read(COUNT_TO, (20_000,), agent)) for agent in agents]
        with pytest.raises(Unavailable, match="too many slow queries of this agent"):
            cache.read(*ENDLESS, "a")
        reads.append(("c", cache.read(COUNT_TO, (1000,), "c")))
        async with anyio.create_task_group() as tasks:
            for read in reads:
                tasks.start_soon(note, *read)
    assert order.index("c") < 10


async def test_the_wait_for_a_turn_is_bounded(store):
    with closing(DiskCache(store[1], threads=1, wait_seconds=0.05)) as cache:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(lambda: cache.read(*ENDLESS))
            await anyio.wait_all_tasks_blocked()
            with pytest.raises(Unavailable, match=r"waited 0\.05 s .* send fewer"):
                await cache.read(*ENDLESS)
            tasks.cancel_scope.cancel()


async def test_an_agent_with_a_backlog_gets_less_of_the_loop(monkeypatch):
    steps = []
    monkeypatch.setattr(reader, "thread_time", lambda: len(steps))
    monkeypatch.setattr(reader, "perf_counter", lambda: len(steps))
    with closing(Probed(lambda: steps.append(1), inline_seconds=2000, threads=1)) as cache:
        first = cache.read(PROBED, (5000,), "a")
        whole = len(steps)
        second = cache.read(PROBED, (5000,), "a")
        assert len(steps) - whole < whole / 4
        assert cache.read(PROBED, (1000,), "b") == [(None,)]
        await first
        await second


def test_time_off_the_processor_is_not_charged_to_a_read(monkeypatch):
    naps = [0.05] + [0] * 300
    monkeypatch.setattr(reader, "_STALL_SECONDS", 60)

    def nap():
        if naps and (seconds := naps.pop()):
            time.sleep(seconds)

    with closing(Probed(nap, inline_seconds=0.025)) as cache:
        assert cache.read(PROBED, (600,)) == [(None,)]
    assert not naps


async def test_only_the_reader_threads_lose_priority():
    own = os.nice(0)
    with closing(Probed(lambda: os.nice(0), inline_seconds=0)) as cache:
        lowered = min(own + 10, 19) if sys.platform == "linux" else own
        assert await cache.read(PROBED, (1000,)) == [(lowered,)]
    assert os.nice(0) == own
