"""What the tools need from the rest of the gateway."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar
from zoneinfo import ZoneInfo

from actors.clock import Clock
from actors.connection_status import SyncOutcome
from actors.messages import is_pending
from postern.core.actions import ActionFilter, ActionRequest, ActionResult, ApprovalRequest
from postern.core.agents import Keyring
from postern.core.freshness import ConnectionView
from postern.core.ledger import Ledger
from postern.core.limits import Limits
from postern.core.objects import ObjectType
from postern.core.records import Notice
from postern.core.renames import Renames
from postern.core.times import Period

T = TypeVar("T")
U = TypeVar("U")

# Most reads finish in line, and a coroutine with a task to run it would cost more than the read.
MaybeAwaitable: TypeAlias = T | Awaitable[T]


def then(value: MaybeAwaitable[T], step: Callable[[T], MaybeAwaitable[U]]) -> MaybeAwaitable[U]:
    """Applies `step` now if the value is here, and otherwise once it is."""
    return _later(value, step) if is_pending(value) else step(value)


async def _later(pending: Awaitable[T], step: Callable[[T], MaybeAwaitable[U]]) -> U:
    return await settled(step(await pending))


async def settled(value: MaybeAwaitable[T]) -> T:
    return await value if is_pending(value) else value


class FirstRows(list[tuple[Any, ...]]):
    """The rows of a read that stopped early, because they were already too large."""


class Reader(Protocol):
    loaded: bool
    """False while a cache that is kept only in memory has yet to be filled."""

    def read(
        self, sql: str, params: Sequence[Any], agent: str, most_bytes: int | None = None
    ) -> MaybeAwaitable[list[tuple[Any, ...]]]:
        """Runs a query.

        Slow ones queue by `agent`, and past `most_bytes` it may give `FirstRows`.
        """


class NoticeBoard(Protocol):
    def about(self, obj: ObjectType, limits: Limits, renames: Renames) -> Sequence[Notice]: ...


class RenameLog(Protocol):
    renames: Renames


class Sources(Protocol):
    def views(self, sector: str) -> list[ConnectionView]: ...

    async def sync(self, connection_id: str, agent: str) -> SyncOutcome: ...

    async def fetch(
        self, connection_id: str, record: Mapping[str, Any], agent: str, period: Period | None
    ) -> Mapping[str, Any]:
        """Refreshes the cached record, and returns the fields that are never cached."""

    async def actions(self, sector: str, wanted: ActionFilter) -> list[dict[str, Any]]: ...

    async def invoke(self, sector: str, request: ActionRequest) -> ActionResult: ...


class Approver(Protocol):
    async def ask(self, request: ApprovalRequest) -> ActionResult | None:
        """Waits for the owner. Returns None for an approval, or else the agent's answer."""


@dataclass(frozen=True, slots=True)
class Services:
    clock: Clock
    zone: ZoneInfo
    keyring: Keyring
    ledger: Ledger
    sources: Sources
    notices: NoticeBoard
    names: RenameLog
    readers: Mapping[str, Reader]
    """By sector."""
    approver: Approver
    await_view: Callable[[str, str], MaybeAwaitable[None]]
    """Waits until a sector's view of this name can be read, or raises `Unavailable`."""
