"""Queues an actor's messages, up to a limit. Only the event loop may use a mailbox."""

import asyncio
from collections import deque
from typing import Any, Protocol

from pykka import ActorDeadError, Future

from actors.messages import Control


class MailboxFull(Exception):
    pass


class Envelope(Protocol):
    """Carries a message and the future for its answer. pykka creates these."""

    message: Any
    reply_to: Future[Any] | None


class Mailbox:
    """Counts a message until it is answered, so that the limit covers slow calls too."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.depth = 0
        self.handled = 0
        self.refused = 0
        self.closed = False
        self._envelopes: deque[Envelope] = deque()
        self._reader: asyncio.Future[None] | None = None

    def put(self, envelope: Envelope, /) -> None:
        if self.closed:
            raise ActorDeadError("the actor has stopped")
        if self.depth >= self.capacity and not isinstance(envelope.message, Control):
            self.refused += 1
            raise MailboxFull(f"{self.capacity} calls are already waiting")
        self.depth += 1
        self._envelopes.append(envelope)
        self._wake_reader()

    def get(self) -> Any:
        return self._envelopes.popleft()

    def empty(self) -> bool:
        return not self._envelopes

    def done(self) -> None:
        """Frees the place of one message that `get` returned."""
        self.depth -= 1
        self.handled += 1

    def close(self) -> None:
        self.closed = True
        self._wake_reader()

    def changed(self) -> asyncio.Future[None]:
        """Returns a future that resolves at the next message, or when the mailbox closes."""
        # Asking for the running loop is a system call, so the last future's loop is used again.
        loop = self._reader.get_loop() if self._reader else asyncio.get_running_loop()
        self._reader = loop.create_future()
        return self._reader

    def _wake_reader(self) -> None:
        if self._reader is not None and not self._reader.done():
            self._reader.set_result(None)
