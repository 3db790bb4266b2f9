"""Failures that a caller is told about. Each message names the cause and the fix."""

import difflib
from collections.abc import Iterable
from typing import Self

from postern.core.reading import FileReading


class PosternError(Exception):
    """A failure whose message, "cause; fix", is safe to show, log and write in the ledger.

    `field` names the input at fault, so that a form can show the error beside it. `page_fix`
    replaces `fix` in the Console, where a command or a flag would be of no use.
    """

    def __init__(
        self,
        cause: str,
        fix: str | None = None,
        *,
        field: str | None = None,
        page_fix: str | None = None,
    ) -> None:
        super().__init__(f"{cause}; {fix}" if fix else cause)
        self.cause, self.fix, self.field, self.page_fix = cause, fix, field, page_fix

    def for_page(self) -> str:
        return f"{self.cause}; {fix}" if (fix := self.page_fix or self.fix) else self.cause

    def about(self, field: str | None) -> Self:
        self.field = field
        return self

    def in_file(self, name: str) -> Self:
        """Puts a file's name before the message. A page shows the name by itself."""
        self.args = (f"{name}: {self}",)
        return self


class BadArguments(PosternError):
    reading: FileReading | None = None
    """For a refused table, its header and first rows, so that a page can offer its columns."""

    def reworded(self, cause: str) -> "BadArguments":
        """Gives the same refusal with another cause."""
        error = BadArguments(cause, self.fix, field=self.field, page_fix=self.page_fix)
        error.reading = self.reading
        return error


class NotFound(PosternError):
    pass


class OutsideLimits(NotFound):
    """A thing that exists, but not for this key. Only the ledger may tell it from `NotFound`."""


class Conflict(PosternError):
    """The request is well formed, but clashes with what is stored."""


class SourceFailed(PosternError):
    pass


class FailureWithheld(SourceFailed):
    """A source's failure in general words. Only the ledger gets `reason`, the source's own."""

    reason = ""


class Unavailable(PosternError):
    """Postern itself cannot serve just now: a full mailbox, a full disk, a ledger backlog."""


class Denied(PosternError):
    """A good key that lacks the sector."""

    def __init__(self, what: str) -> None:
        super().__init__(f"access denied: {what}")


class KeyRefused(Denied):
    """A key that is unknown, revoked or expired."""


def counted(count: int, noun: str) -> str:
    """Gives a number with its noun, as in "1 call" and "1,200 calls"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def quoted(value: object, limit: int = 80) -> str:
    """Quotes a caller's text, short and on one line, to repeat in a message."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "…")


def unknown_name(kind: str, name: object, known: Iterable[str]) -> str:
    """Words the error for a name that does not exist: the nearest one, then all of them."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name)[:80].lower(), names, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return f"unknown {kind} {quoted(name)}.{hint} Known: {', '.join(names) or 'none'}"
