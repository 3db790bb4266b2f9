"""How fresh a connection is. Every surface gets its answer from `freshness_of`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from actors.connection_status import ConnectionStatus
from postern.core.times import format_instant

Mode = Literal["poll", "push", "import"]

STATES_WORST_FIRST = ("error", "unreachable", "stale", "syncing", "never_synced", "paused", "ok")
LEAST_POLL_LATENESS = 600
SILENCE_ALLOWED = {"push": 48 * 3600, "import": 35 * 86_400}
GENERAL_FAILURE = "the source could not be read in full; the owner can see why"
"""Stands for a source's own words, which may name what is outside a key's limits."""


class ConnectionView(NamedTuple):
    """A connection at one moment."""

    id: str
    provider: str
    sector: str
    label: str
    mode: Mode
    interval: float | None
    paused: bool
    status: ConnectionStatus
    can_be_asked: bool = True
    """False where data only ever arrives unasked, so there is nothing to sync."""

    def with_general_failure(self) -> "ConnectionView":
        if (failure := self.status.failure) is None:
            return self
        general = replace(failure, message=GENERAL_FAILURE)
        return self._replace(status=replace(self.status, failure=general))


def state_of(connection: ConnectionView, now: float) -> str:
    status = connection.status
    if status.failure is not None and status.failure.needs_owner:
        return "error"
    if status.failure is not None and not connection.paused:  # Paused, nothing is being retried.
        return "unreachable"
    if status.last_heard_at is not None and now - status.last_heard_at >= _silence_allowed(
        connection
    ):
        return "stale"
    if status.syncing:
        return "syncing"
    if status.last_synced_at is None:
        return "never_synced"
    return "paused" if connection.paused else "ok"


def _silence_allowed(connection: ConnectionView) -> float:
    """Gives how long the source may stay silent before its rows count as stale."""
    if connection.interval is None:
        return SILENCE_ALLOWED.get(connection.mode, math.inf)
    return connection.interval + max(connection.interval / 2, LEAST_POLL_LATENESS)


def freshness_of(connection: ConnectionView, now: float) -> dict[str, Any]:
    status, failure = connection.status, connection.status.failure
    return {
        "state": state_of(connection, now),
        "last_heard_at": format_instant(status.last_heard_at),
        "next_expected_at": None if connection.paused else format_instant(status.next_sync_at),
        "error": failure and {"message": failure.message, "since": format_instant(failure.since)},
    }


def worst_freshness(connections: Sequence[ConnectionView], now: float) -> dict[str, Any] | None:
    """Gives the freshness of a sector's rows, which is that of its worst connection.

    One that has never been heard from says nothing of the others' rows, unless it is broken,
    syncing or paused: then rows are missing, so its state shows.
    """
    if len(connections) == 1:
        (only,) = connections
        return _summary(state_of(only, now), only.status.last_heard_at)
    oldest = min(filter(None, (each.status.last_heard_at for each in connections)), default=0)
    ranked = []
    for each in connections:
        state, heard = state_of(each, now), each.status.last_heard_at
        if state == "never_synced" and heard is None and oldest:
            if not each.paused:
                continue
            state = "paused"
        ranked.append((STATES_WORST_FIRST.index(state), heard or oldest))
    if not ranked:
        return None
    rank, heard = min(ranked)
    return _summary(STATES_WORST_FIRST[rank], heard)


def _summary(state: str, heard: float | None) -> dict[str, Any]:
    return {"state": state, "last_heard_at": format_instant(heard or None)}


def describe_connection(connection: ConnectionView, now: float) -> dict[str, Any]:
    freshness = freshness_of(connection, now)
    status = "error" if freshness["state"] == "error" else "active"
    return {
        "connection_id": connection.id,
        "provider": connection.provider,
        "sector": connection.sector,
        "label": connection.label,
        "status": "paused" if connection.paused else status,
        "mode": connection.mode,
        "last_synced_at": format_instant(connection.status.last_synced_at),
        "freshness": freshness,
    }
