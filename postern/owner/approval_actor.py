"""Holds the actions that wait for the owner, and ends each wait exactly once."""

import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

import anyio

from actors.clock import Clock
from actors.messages import Ask, Control
from actors.runtime import Actor
from postern import tokens
from postern.core.actions import ActionResult, ActionStatus, ApprovalRequest, not_sent
from postern.core.errors import Conflict, NotFound

MOST_FOR_EACH_AGENT = 5
ENDINGS_KEPT = 100
# Nothing announces a hang-up or an expiry, so each request's objection is asked this often.
# It is also asked at every decision and just before the send.
CHECK_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class EndedApproval:
    """Remembers how a wait ended, so that a late decision can be told."""

    id: str
    link_digest: str
    agent: str
    action_id: str
    at: float
    refusal: ActionResult | None
    """None if it was approved."""


@dataclass(eq=False)
class PendingApproval:
    id: str
    link_digest: str
    request: ApprovalRequest
    expires_at: float
    ending: EndedApproval | None = None
    ended: anyio.Event = field(default_factory=anyio.Event)


@dataclass(frozen=True, slots=True)
class AwaitApproval(Ask[ActionResult | None]):
    """Is answered with None for an approval, or else with the agent's answer."""

    request: ApprovalRequest


@dataclass(frozen=True, slots=True)
class FindApproval(Ask[PendingApproval]):
    link_digest: str


@dataclass(frozen=True, slots=True)
class Decide(Ask[PendingApproval], Control):
    """Ends a wait, or raises `NotFound` or `Conflict` if that has ended already."""

    id: str
    approve: bool


class ApprovalActor(Actor):
    """Keeps nothing on disk: a stop or a crash cancels every request."""

    # Each waiting request also holds a place in its connection's mailbox, which is twice this.
    capacity = 512

    def __init__(self, clock: Clock, announce: Callable[[PendingApproval, str], None]) -> None:
        super().__init__("approvals", clock)
        self._announce = announce
        self._pending: dict[str, PendingApproval] = {}
        self.endings: deque[EndedApproval] = deque(maxlen=ENDINGS_KEPT)

    def waiting(self) -> list[PendingApproval]:
        """Lists what can still be approved, oldest first. It changes nothing, so anyone may ask."""
        return [each for each in self._pending.values() if self._refusal(each.request) is None]

    def on_receive(self, message: Any) -> Any:
        match message:
            case AwaitApproval(request):
                return self._add(request)
            case FindApproval(digest):
                return self._find(lambda each: each.link_digest == digest)
            case Decide(approval_id, approve):
                pending = self._find(lambda each: each.id == approval_id)
                self._end(pending, None if approve else _refused(ActionStatus.DENIED))
                return pending
        return super().on_receive(message)

    def stop(self) -> None:
        super().stop()
        for pending in list(self._pending.values()):
            self._check(pending)

    def _add(self, request: ApprovalRequest) -> ActionResult | Awaitable[ActionResult | None]:
        if (refusal := self._refusal(request)) is not None:
            return refusal
        others = [each for each in self._pending.values() if each.request.agent is request.agent]
        for each in others:
            self._check(each)
        if sum(each.ending is None for each in others) >= MOST_FOR_EACH_AGENT:
            why = f"{MOST_FOR_EACH_AGENT} of this agent's actions are already waiting for the owner"
            return not_sent(why, ActionStatus.NOT_ASKED)
        link = tokens.mint(tokens.APPROVAL_LINK)
        expires_at = self.clock.now() + request.deadline - self.clock.monotonic()
        pending = PendingApproval(secrets.token_hex(4), tokens.digest(link), request, expires_at)
        self._announce(pending, link)
        self._pending[pending.id] = pending
        self.log.info("approval.asked", **_log_fields(pending))
        return self._wait(pending)

    async def _wait(self, pending: PendingApproval) -> ActionResult | None:
        while pending.ending is None:
            left = pending.request.deadline - self.clock.monotonic()
            with self.clock.move_on_after(min(left, CHECK_SECONDS)):
                await pending.ended.wait()
            self._check(pending)
        return pending.ending.refusal

    def _find(self, matches: Callable[[PendingApproval | EndedApproval], bool]) -> PendingApproval:
        if (pending := next(filter(matches, self._pending.values()), None)) is not None:
            self._check(pending)
            if pending.ending is None:
                return pending
        if (ended := next(filter(matches, self.endings), None)) is None:
            raise NotFound("no such request is waiting, so nothing was sent now")
        if ended.refusal is None:
            raise Conflict("this request was approved already, so it was not sent again")
        raise Conflict(f"this request is over: {ended.refusal.detail}")

    def _refusal(self, request: ApprovalRequest) -> ActionResult | None:
        """Gives the agent's answer if the request can no longer be approved."""
        why = request.objection() if self.accepting else "Postern was stopping or restarting"
        if why is not None:
            return not_sent(why, ActionStatus.CANCELLED)
        late = self.clock.monotonic() >= request.deadline
        return _refused(ActionStatus.TIMED_OUT) if late else None

    def _check(self, pending: PendingApproval) -> None:
        if pending.ending is None and (refusal := self._refusal(pending.request)) is not None:
            self._end(pending, refusal)

    def _end(self, pending: PendingApproval, refusal: ActionResult | None) -> None:
        request, now = self._pending.pop(pending.id).request, self.clock.now()
        pending.ending = EndedApproval(
            pending.id, pending.link_digest, request.agent.name, request.action_id, now, refusal
        )
        self.endings.appendleft(pending.ending)
        pending.ended.set()
        how = "approved" if refusal is None else refusal.detail
        self.log.info("approval.ended", **_log_fields(pending), how=how)


def _refused(status: ActionStatus) -> ActionResult:
    return not_sent(status.value, status)


def _log_fields(pending: PendingApproval) -> dict[str, str]:
    request = pending.request
    return {"id": pending.id, "agent": request.agent.name, "request_id": request.request_id}
