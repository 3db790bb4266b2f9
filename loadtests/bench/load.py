"""Queries as fast as a server will answer them."""

import asyncio
import itertools
import math
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from time import perf_counter

from loadtests.bench.client import Connection, connected
from loadtests.bench.report import Round, alternate, print_rounds
from loadtests.bench.servers import Server
from loadtests.bench.sizes import Sizes
from loadtests.usage import usage


async def metered(server: Server, work: Awaitable[list[float]], *other_pids: int) -> Round:
    """`work` gives each call's latency. The CPU is read once the ledger holds every call."""
    rows, before, began = server.ledger_rows(), usage(server.pid, *other_pids), perf_counter()
    latencies = await work
    seconds = perf_counter() - began
    await server.settle(rows + len(latencies))
    after = usage(server.pid, *other_pids)
    return Round(latencies, seconds, after.cpu_seconds - before.cpu_seconds, after.mib)


async def _ask(server: Server, connection: Connection, session: str) -> float:
    """Asks the next question, checks its answer, and gives its latency."""
    question, sent = next(server.questions), perf_counter()
    page = await connection.call(session, "query", question.arguments)
    latency = perf_counter() - sent
    question.check(page)
    return latency


async def saturate(
    server: Server, connections: int, *, seconds: float = math.inf, calls: int | None = None
) -> Round:
    latencies: list[float] = []
    sessions = itertools.islice(itertools.cycle(server.sessions), calls)

    async def caller(deadline: float) -> None:
        async with connected(server.url, server.key) as connection:
            for session in sessions:
                is_last = perf_counter() > deadline
                latencies.append(await _ask(server, connection, session))
                if is_last:
                    return

    async def work() -> list[float]:
        await asyncio.gather(*(caller(perf_counter() + seconds) for _ in range(connections)))
        return latencies

    return await metered(server, work())


async def race(servers: Sequence[Server], sizes: Sizes) -> list[list[Round]]:
    """Each server's rounds, after a warm-up that is not counted."""
    for server in servers:
        await saturate(server, sizes.connections, calls=sizes.warm_calls)
    one_round = partial(saturate, connections=sizes.connections, seconds=sizes.round_seconds)
    sides = {server.name: partial(one_round, server) for server in servers}
    return list((await alternate(sides, sizes.rounds)).values())


async def interleave(servers: Sequence[Server], sizes: Sizes) -> list[list[Round]]:
    """Each server's rounds, when they take turns of a tenth of a second within every round.

    The machine's speed drifts by more than a narrow target allows, but hardly between such turns.
    """
    for server in servers:
        await saturate(server, sizes.connections, calls=sizes.warm_calls)
    rounds: dict[str, list[Round]] = {server.name: [] for server in servers}
    async with AsyncExitStack() as stack:
        sides = []
        for server in servers:
            opening = (connected(server.url, server.key) for _ in range(sizes.connections))
            sides.append((server, [await stack.enter_async_context(each) for each in opening]))
        for _ in range(sizes.rounds):
            due = {server.pid: server.ledger_rows() for server in servers}
            turns: dict[str, list[Round]] = {name: [] for name in rounds}
            for _ in range(sizes.turns_a_round):
                sides.reverse()
                for server, connections in sides:
                    turns[server.name].append(await _turn(server, connections, sizes.calls_a_turn))
                    due[server.pid] += sizes.calls_a_turn
            for server in servers:
                await server.settle(due[server.pid])
                rounds[server.name].append(Round.total(turns[server.name]))
    print_rounds(rounds)
    return list(rounds.values())


async def _turn(server: Server, connections: list[Connection], calls: int) -> Round:
    async def caller(connection: Connection, sessions: Iterator[str]) -> list[float]:
        return [await _ask(server, connection, session) for session in sessions]

    sessions = itertools.islice(itertools.cycle(server.sessions), calls)
    before, began = usage(server.pid), perf_counter()
    answered = await asyncio.gather(*(caller(each, sessions) for each in connections))
    seconds, after = perf_counter() - began, usage(server.pid)
    latencies = list(itertools.chain(*answered))
    return Round(latencies, seconds, after.cpu_seconds - before.cpu_seconds, after.mib)
