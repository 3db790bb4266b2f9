"""A ledger row before it is written, and the way that rows reach the writer."""

import random
from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from postern.core.agents import Agent

# A request id is no secret, so it is not worth a system call.
_IDS = random.Random()

Via = Literal["mcp", "rest", "stdio", "oauth", "owner"]
Outcome = Literal["ok", "error", "unknown"]

IDEMPOTENCY_SECONDS = 24 * 3600


class Entry(NamedTuple):
    at: float
    agent: str | None
    via: Via
    tool: str
    sector: str | None
    args: str
    """JSON, from `ledger_args`."""
    decision: Literal["allow", "deny"]
    reason: str | None
    outcome: Outcome | None
    result_count: int | None
    duration_ms: float | None
    request_id: str
    intent: int | None = None
    """The note of intent that this row replaces."""
    targets: str | None = None
    """For an action, JSON: each entity that it was sent to, with its state afterwards."""


class IdempotencyKey(NamedTuple):
    agent_id: str
    key: str
    request: str
    """The action and its parameters, spelt the same way each time."""


class SentAction(NamedTuple):
    """The action that was sent under an idempotency key."""

    same_request: bool
    at: float
    outcome: Outcome
    targets: str


class Ledger(Protocol):
    @property
    def full(self) -> bool: ...

    def record(self, entry: Entry) -> None: ...

    def record_folded(self, entry: Entry) -> bool:
        """Records a refusal that anyone can cause. Returns False if it was only counted."""

    async def note_intent(self, entry: Entry, key: IdempotencyKey | None = None) -> int:
        """Commits the row that stands if the process dies. Raises `Unavailable`."""

    async def sent_under(self, key: IdempotencyKey) -> SentAction | None:
        """Finds the action that used this key in the last 24 hours. Raises `Unavailable`."""


class Caller(NamedTuple):
    agent: Agent
    via: Via
    request_id: str
    received: float
    """When the request arrived, on the performance counter."""
    session: str | None = None
    hung_up: Callable[[], bool] = lambda: False
    """Whether the client has closed its connection, so that it would never hear the answer."""
    signed_out: Callable[[], bool] = lambda: False
    """Whether the sign-in that its access token came from has been ended."""
    withdrawn: Callable[[], str | None] = lambda: None
    """Gives the reason once the client has cancelled the call or its session has ended."""


def new_request_id() -> str:
    return _IDS.getrandbits(64).to_bytes(8).hex()
