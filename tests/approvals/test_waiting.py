"""Which calls wait, what the owner is shown of them, and who can end the wait."""

from tests.approvals.asking import DENIED, DOOR, TOO_LATE, UNLOCK, cancellation

APPROVED = ("allow", "ok", "approved by the owner")


async def test_an_approval_sends_what_was_shown_and_both_have_rows(asking, gateway):
    call, request = await asking.ask(params={"name": "front door", "code": "4711"})
    assert list(request) == ["id", "agent", "action_id", "params", "targets", "expires_at"]
    assert (request["agent"], request["action_id"]) == ("butler", "home.lock.unlock")
    assert request["params"] == {"name": "front door", "code": "[redacted]"}
    assert [each["entity_id"] for each in request["targets"]] == [DOOR]
    assert asking.proxy.service_calls == []

    decided, answer = await asking.decide(request), await call
    assert (decided["ok"], answer["ok"], decided["targets"]) == (True, True, answer["targets"])
    (sent,) = asking.proxy.service_calls
    assert (sent["target"], sent["service_data"]) == ({"entity_id": [DOOR]}, {"code": "4711"})
    action, decision = (await gateway.ledger())[:2]
    assert await asking.actions_in_ledger() == [APPROVED]
    assert (decision["tool"], decision["via"]) == ("approvals.approve", "owner")
    assert decision["args"]["request_id"] == action["request_id"]


async def test_a_key_that_asks_for_risky_actions_locks_a_door_unasked(asking, gateway):
    careful = await gateway.agent("careful", ["home"], limits={"ask": "risky"})
    locked = await careful.call("invoke_action", **UNLOCK | {"action_id": "home.lock.lock"})
    call, request = await asking.ask(careful)
    await asking.decide(request, "deny")
    assert (locked["ok"], (await call)["detail"]) == (True, DENIED)
    assert [each["service"] for each in asking.proxy.service_calls] == ["lock"]


async def test_a_cancellation_reaches_only_the_call_that_it_names(asking, gateway):
    call, request = await asking.ask()
    for id_ in (2, "1", [1], None):
        assert (await asking.agent.post(cancellation(id_))).status == 202
    await (await gateway.session(asking.agent.key)).post(cancellation(1))
    await asking.decide(request)
    assert (await call)["ok"]


async def test_a_device_that_joins_the_selection_meanwhile_is_not_reached(asking):
    def one_more_lock(request, message):
        if request and request["type"] == "get_states":
            door = next(each for each in message["result"] if each["entity_id"] == DOOR)
            message["result"].append({**door, "entity_id": "lock.vault"})
        return message

    call, request = await asking.ask(params={"domain": "lock"})
    asking.proxy.rewrite = one_more_lock
    await asking.gateway.sync(asking.connection_id)
    await asking.shows(entity_id="lock.vault")
    await asking.decide(request)
    await call
    assert asking.targets_sent == [[each["entity_id"] for each in request["targets"]]]
    assert "lock.vault" not in asking.targets_sent[0]


async def test_five_may_wait_for_each_agent_and_hold_up_no_other_call(asking, gateway):
    waiting = [await asking.ask() for _ in range(5)]
    sixth = await asking.invoke("lock.unlock", entity_id=DOOR)
    assert (sixth["ok"], "already waiting" in sixth["detail"]) == (False, True)
    assert await asking.rows(entity_id=DOOR)
    free = await gateway.agent("free", ["home"])
    assert (await free.call("invoke_action", **UNLOCK))["ok"]
    waiting.append(await asking.ask(await gateway.agent("other", ["home"], limits={"ask": "all"})))
    await asking.decide(waiting[0][1], "deny")
    waiting.append(await asking.ask())
    await gateway.clock.advance(45)
    assert [(await call)["detail"] for call, _ in waiting] == [DENIED, *[TOO_LATE] * 6]
    assert len(asking.proxy.service_calls) == 1


async def test_parameters_are_shown_whole_or_the_owner_is_not_asked(asking):
    params = {"entity_id": DOOR, "padding": ["x" * 100] * 600, "last": 1}
    call, request = await asking.ask(params=params)
    assert request["params"] == params
    await asking.decide(request, "deny")
    await call
    answer = await asking.invoke("lock.unlock", entity_id=DOOR, padding="x" * 66_000)
    assert (
        answer["detail"] == "the owner can be shown at most 64 KiB of parameters; nothing was sent"
    )


async def test_no_agent_key_lists_or_decides(asking, gateway):
    call, request = await asking.ask()
    for method, path in (("GET", ""), ("POST", f"/{request['id']}/approve")):
        answer = await gateway.rest(method, f"/admin/approvals{path}", asking.agent.key)
        assert answer.status == 401
    await asking.decide(request, "deny")
    assert (await call)["detail"] == DENIED
