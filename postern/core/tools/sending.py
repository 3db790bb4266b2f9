"""Takes one call of invoke_action to its source, by way of the owner if its key must ask."""

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import Any

import anyio
import orjson

from postern.core.actions import (
    ACTION_SECONDS,
    APPROVAL_SECONDS,
    UNKNOWN,
    ActionRequest,
    ActionResult,
    ActionScope,
    ActionStatus,
    ApprovalRequest,
    not_sent,
    without_password,
)
from postern.core.ledger import IdempotencyKey
from postern.core.redaction import redacted
from postern.core.tools.tool import Call

# The owner is shown the parameters whole, so that padding cannot hide one.
MAX_SHOWN_BYTES = 64 << 10


class ActionAttempt:
    """Gives the source's actor what it needs of a call, and is run at most once."""

    def __init__(self, call: Call, key: IdempotencyKey | None, scope: ActionScope | None) -> None:
        self._call, self._key, self._scope = call, key, scope
        self._arrived = call.services.clock.monotonic()
        self._asked = False
        self._ended = anyio.Event()
        self._result = ActionResult(ActionStatus.UNKNOWN, UNKNOWN)

    async def run(self) -> ActionResult:
        call = self._call
        assert call.sector is not None
        request = ActionRequest(
            action_id=call.arguments["action_id"],
            params=call.arguments.get("params", {}),
            request_id=call.caller.request_id,
            deadline=self._arrived + ACTION_SECONDS,
            objection=self._objection,
            note_intent=self._note_intent,
            note_no_password=call.note_no_password,
            scope=self._scope,
            limits=call.caller.agent.limits,
            ask_owner=self._ask_owner,
        )
        try:
            self._result = await call.services.sources.invoke(call.sector, request)
        finally:
            self._ended.set()
        return self._result

    async def _note_intent(self, entity_ids: Sequence[str] = ()) -> None:
        call = self._call
        call.targets = [{"entity_id": each, "state": None} for each in entity_ids]
        call.reason = "Postern stopped before the answer"
        note, call.reason = call.row()._replace(outcome="unknown"), None
        began = perf_counter()
        call.intent = await call.services.ledger.note_intent(note, self._key)
        call.intent_seconds = perf_counter() - began

    def _objection(self) -> str | None:
        caller = self._call.caller
        if not self._call.services.keyring.admits(caller.agent):
            return "the key was revoked, changed or expired while the action was queued"
        if caller.signed_out():
            return "the sign-in was ended while the action was queued"
        if caller.hung_up():
            return "the caller had hung up"
        if self._asked and (why := caller.withdrawn()) is not None:
            return why
        return "the call was interrupted" if self._ended.is_set() else None

    async def _ask_owner(
        self, targets: Sequence[Mapping[str, Any]], can_send: Callable[[], bool]
    ) -> ActionResult | None:
        call, self._asked = self._call, True
        assert call.sector is not None
        shown = {"params": {}, **call.arguments}
        if len(orjson.dumps(shown["params"])) > MAX_SHOWN_BYTES:
            why = f"the owner can be shown at most {MAX_SHOWN_BYTES >> 10} KiB of parameters"
            return not_sent(why, ActionStatus.NOT_ASKED)
        request = ApprovalRequest(
            agent=call.caller.agent,
            sector=call.sector,
            action_id=call.arguments["action_id"],
            params=redacted(without_password(shown) if call.may_set_password else shown)["params"],
            targets=targets,
            request_id=call.caller.request_id,
            deadline=self._arrived + APPROVAL_SECONDS,
            objection=lambda: self._objection() if can_send() else "the connection went down",
            result=self._final_result,
        )
        began = perf_counter()
        try:
            refusal = await call.services.approver.ask(request)
        finally:
            call.owner_seconds = perf_counter() - began
        call.approved = refusal is None
        return refusal

    async def _final_result(self) -> ActionResult:
        await self._ended.wait()
        return self._result
