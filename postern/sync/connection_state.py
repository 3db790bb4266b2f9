"""Holds what outlives a connection's actor: its row, its status and its writer."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import structlog

from actors.connection_status import ConnectionStatus, Failure
from actors.runtime import Actor
from actors.supervisor import Child
from postern.core.freshness import ConnectionView, state_of
from postern.store.connections import Connection
from postern.sync.connector import Connector
from postern.sync.writer import RecordWriter

log = structlog.get_logger()


@dataclass(eq=False)
class ConnectionState:
    connection: Connection
    status: ConnectionStatus
    """Changed only through `report`."""
    connector: Connector | None
    writer: RecordWriter
    derive_failures: Mapping[str, Failure]
    on_change: Callable[["ConnectionState"], None]
    child: Child[Actor] | None = None
    started: asyncio.Event = field(default_factory=asyncio.Event)
    """Clear from when the connection is halted until it runs again or is removed."""
    listed: bool = True
    """False for a sector's import connection until its first file has a row to store."""
    importing: str | None = None
    """The name of the file that is being imported."""
    _view: tuple[object, ConnectionView] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._logged_state = state_of(self.view(), self.writer.clock.now())

    @property
    def receives(self) -> bool:
        """Tells whether its data arrives by a push or an import, rather than by a sync."""
        return self.connection.mode == "import" or bool(self.connector and self.connector.receive)

    def report(self, status: ConnectionStatus) -> None:
        """Takes a new status, and has it saved if more than its activity changed."""
        before, self.status = self.status, status
        self.log_freshness()
        # Saving every time that a busy source is heard from would wear the disk.
        if replace(before, last_heard_at=status.last_heard_at, syncing=status.syncing) != status:
            self.on_change(self)

    def needs_owner(self, message: str) -> None:
        """Shows a fault on our side. The next start tries again, unless a login was refused."""
        retried = self.status.refusal is None
        failure = Failure(message, self.writer.clock.now(), needs_owner=True, retried=retried)
        self.report(replace(self.status, failure=failure, syncing=False, next_sync_at=None))

    def view(self) -> ConnectionView:
        """Describes the connection, with its sector's deriving failure unless its own is as bad."""
        parts = self.connection, self.status, self.derive_failures.get(self.connection.sector)
        if self._view is None or self._view[0] != parts:  # Every query asks, and it seldom changes.
            self._view = parts, self._describe(*parts)
        return self._view[1]

    def _describe(
        self, row: Connection, status: ConnectionStatus, deriving: Failure | None
    ) -> ConnectionView:
        if deriving and not (status.failure and status.failure.needs_owner >= deriving.needs_owner):
            status = replace(status, failure=deriving)
        return row.view(status, can_be_asked=self.connector is None or not self.receives)

    def log_freshness(self) -> None:
        """Logs the freshness state if it has changed since it was last logged."""
        view = self.view()
        state, failure = state_of(view, self.writer.clock.now()), view.status.failure
        if self.listed and state != self._logged_state:
            write = log.warning if state in ("error", "unreachable", "stale") else log.info
            write(
                "connection.freshness",
                connection_id=self.connection.id,
                state=state,
                was=self._logged_state,
                error=failure and failure.message,
            )
            self._logged_state = state
