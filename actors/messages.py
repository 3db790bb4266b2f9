"""Defines the kinds of message, each a frozen dataclass, and the reply to an ask."""

import asyncio
import sys
from collections.abc import Awaitable, Generator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pykka

if TYPE_CHECKING:
    from typing_extensions import TypeIs

T = TypeVar("T")
Answer = TypeVar("Answer", covariant=True)


class Ask(Generic[Answer]):
    """Marks a message whose sender waits for an answer of that type."""

    __slots__ = ()


class Control:
    """Marks a message that a full mailbox still takes.

    Outside callers must be unable to flood it.
    """

    __slots__ = ()


def is_pending(value: object) -> "TypeIs[Awaitable[Any]]":
    """Tells whether a value is awaitable, far more cheaply than `inspect.isawaitable`."""
    return hasattr(value, "__await__")


class Reply(pykka.Future[T]):
    """Holds the answer to an ask. pykka's own future would block the loop when awaited."""

    def __init__(self) -> None:
        super().__init__()
        self._future: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    def get(self, *, timeout: float | None = None) -> T:
        if not self._future.done():
            raise RuntimeError("waiting here would block the event loop: await the reply")
        answer: T = self._future.result()
        return answer

    def set(self, value: T | None = None) -> None:
        if not self._future.done():  # An asker that gave up has cancelled it.
            self._future.set_result(value)

    def set_exception(self, exc_info: Any = None) -> None:
        error = (exc_info or sys.exc_info())[1]
        assert error is not None
        self.fail(error)

    @property
    def abandoned(self) -> bool:
        return self._future.cancelled()

    def fail(self, error: BaseException) -> None:
        if not self._future.done():
            self._future.set_exception(error)

    def __await__(self) -> Generator[Any, None, T]:
        return self._future.__await__()
