"""Queues each agent's slow reads for the reader threads."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import anyio

from postern.core.errors import Unavailable
from postern.core.shares import Shares


@dataclass(slots=True)
class _AgentQueue:
    share: anyio.Semaphore
    length: int = 0


class FairLimiter:
    """Shares the reader threads between agents, so that one agent's backlog delays only itself.

    Each agent has a queue, and only the first `share` reads in it compete for a thread. They also
    wait while the agent has more than its part of the `unread` replies.
    """

    def __init__(self, share: int, max_waiting: int, wait_seconds: float, unread: Shares) -> None:
        self._unread = unread
        self.threads = share + 1  # So no agent can hold them all.
        self._share = share
        self._max_length = share + max_waiting
        self._wait_seconds = wait_seconds
        self._free = anyio.Semaphore(self.threads)
        self._queues: dict[str, _AgentQueue] = {}

    def statistics(self) -> dict[str, int]:
        joined = sum(queue.length for queue in self._queues.values())
        running = self.threads - self._free.value
        return {"waiting": joined - running, "running": running}

    def would_wait(self, agent: str) -> bool:
        return agent in self._queues and self._queues[agent].length >= self._share

    def join(self, agent: str) -> None:
        """Takes a place at once, so that the rest of a burst sees it. `turn` gives it back."""
        if (queue := self._queues.get(agent)) is None:
            queue = self._queues[agent] = _AgentQueue(anyio.Semaphore(self._share))
        if queue.length >= self._max_length:
            raise Unavailable(
                "too many slow queries of this agent are waiting: wait for their answers, "
                "or narrow this one"
            )
        queue.length += 1

    @asynccontextmanager
    async def turn(self, agent: str) -> AsyncIterator[None]:
        queue = self._queues[agent]
        try:
            async with AsyncExitStack() as held:
                with anyio.move_on_after(self._wait_seconds) as waiting:
                    await held.enter_async_context(queue.share)
                    await self._unread.wait_for_room(agent)
                    await held.enter_async_context(self._free)
                if waiting.cancelled_caught and not self._unread.has_room(agent):
                    raise Unavailable(
                        f"the query waited {self._wait_seconds:g} s for this agent's earlier "
                        "replies to be read, and was not run: read them, or close their connections"
                    )
                if waiting.cancelled_caught:
                    raise Unavailable(
                        f"the query waited {self._wait_seconds:g} s behind other slow queries and "
                        "was not run: send fewer at once, or narrow it"
                    )
                yield
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[agent]
