"""An approval sends once, and nothing is sent after the agent has its answer or has given up."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
import anyio
import pytest

from tests.approvals.asking import DENIED, DOOR, TOO_LATE, UNLOCK, cancellation, in_both_houses
from tests.edges.bridge.hosted import ORIGIN, Hosted
from tests.edges.test_sessionless import REVISION, send
from tests.faults.test_crashes import Poison
from tests.providers.home_assistant.home import edited, is_call
from tests.rig.client import house_client
from tests.support.clock import eventually
from tests.support.gateway import AdminError, bearer

pytestmark = in_both_houses

CANCELLED = ("deny", None, "cancelled before a decision")
LIGHT = "light.kitchen_lights"
LIGHT_THE_KITCHEN = {"action_id": "home.light.turn_on", "params": {"area": "Kitchen"}}


async def assert_over(asking, request):
    assert await asking.waiting() == []
    with pytest.raises(AdminError, match="nothing was sent"):
        await asking.decide(request)
    assert await asking.sends() == []


async def test_a_denial_is_final(asking, gateway):
    call, request = await asking.ask()
    await asking.decide(request, "deny")
    assert await call == {"ok": False, "detail": DENIED, "targets": []}
    await assert_over(asking, request)
    assert await asking.actions_in_ledger() == [("deny", None, "denied by the owner")]
    assert len(await gateway.ledger(tool="approvals.deny")) == 1


async def test_an_approval_in_the_last_second_has_a_new_send_deadline(asking, gateway):
    call, request = await asking.ask()
    gateway.clock.jump(44.9)
    assert (await asking.decide(request))["ok"]
    assert (await call)["ok"]
    assert await asking.sends() == [[DOOR]]


@pytest.mark.parametrize("timer_fires_first", [True, False])
async def test_an_approval_at_45_seconds_is_too_late(asking, gateway, timer_fires_first):
    call, request = await asking.ask()
    if timer_fires_first:
        await gateway.clock.advance(45)
        await call
    else:
        gateway.clock.jump(45)
    await assert_over(asking, request)
    assert (await call)["detail"] == TOO_LATE
    assert await asking.actions_in_ledger() == [("deny", None, "not approved in time")]


async def test_of_many_decisions_at_once_one_counts(asking, gateway):
    call, request = await asking.ask()
    decisions = [asking.decide(request) for _ in range(8)]
    results = await asyncio.gather(*decisions, return_exceptions=True)
    refused = [str(each) for each in results if isinstance(each, AdminError)]
    assert refused == ["this request was approved already, so it was not sent again"] * 7
    assert (await call)["ok"]
    assert await asking.sends() == [[DOOR]]
    assert len(await gateway.ledger(tool="approvals.approve")) == 1


MISHAPS = {
    "revoked": lambda it: it.gateway.admin("POST", "/admin/keys/butler/revoke"),
    "rotated": lambda it: it.gateway.admin("POST", "/admin/keys/butler/rotate"),
    "deleted": lambda it: it.gateway.admin("DELETE", "/admin/keys/butler"),
    "freed": lambda it: it.gateway.admin("PUT", "/admin/keys/butler/limits", {"limits": {}}),
    "cancelled": lambda it: it.agent.post(cancellation(1)),
    "session ended": lambda it: it.gateway.request("DELETE", it.gateway.mcp_url, it.agent.headers),
    "paused": lambda it: it.gateway.admin("POST", f"/admin/connections/{it.connection_id}/pause"),
}


@pytest.mark.parametrize("mishap", MISHAPS)
async def test_a_mishap_cancels_the_request(asking, gateway, mishap):
    call, request = await asking.ask()
    await MISHAPS[mishap](asking)
    assert await asking.waiting() == []
    await gateway.clock.advance(0.25)
    assert (await call)["detail"].endswith("; nothing was sent")
    await assert_over(asking, request)
    assert await asking.actions_in_ledger() == [CANCELLED]


@pytest.mark.parametrize("mishap", ["revoked", "cancelled", "session ended"])
async def test_a_mishap_between_the_approval_and_the_send_stops_it(
    asking, gateway, monkeypatch, mishap
):
    note_intent = gateway.parts.ledger.note_intent

    async def slowly(*args):
        await MISHAPS[mishap](asking)
        return await note_intent(*args)

    monkeypatch.setattr(gateway.parts.ledger, "note_intent", slowly)
    call, request = await asking.ask()
    decided = await asking.decide(request)
    assert not decided["ok"]
    assert "nothing was sent" in decided["summary"]
    assert (await call)["detail"] == decided["detail"]
    assert await asking.sends() == []
    row = ("allow", "error", "not sent (approved by the owner)")
    assert await asking.actions_in_ledger() == [row]


async def test_an_expiry_cancels_it(asking, gateway):
    brief = await gateway.agent("brief", ["home"], "10s", {"ask": "all"})
    call, request = await asking.ask(brief)
    gateway.clock.jump(10)
    await assert_over(asking, request)
    assert "expired" in (await call)["detail"]


async def test_a_hang_up_cancels_it(asking):
    call, request = await asking.ask()
    call.cancel()

    async def gone():
        return not await asking.waiting()

    await eventually(gone)
    await assert_over(asking, request)
    assert await eventually(asking.actions_in_ledger) == [CANCELLED]


async def test_an_ended_sign_in_cancels_it(asking, gateway):
    await gateway.restart(MCP_PUBLIC_URL=ORIGIN)
    await asking.becomes("ok")
    hosted = Hosted(gateway)
    await hosted.register()
    tokens = await hosted.sign_in(asking.agent.key)
    call, request = await asking.ask(await gateway.session(tokens["access_token"]))
    await hosted.post("/revoke", token=tokens["refresh_token"], client_id=hosted.id)
    await assert_over(asking, request)
    assert "sign-in was ended" in (await call)["detail"]


async def test_a_lost_link_to_the_house_cancels_it(asking):
    call, request = await asking.ask()
    asking.proxy.cut()
    await asking.becomes("unreachable")
    await assert_over(asking, request)
    assert (await call)["detail"] == "the connection went down; nothing was sent"


async def test_a_call_with_no_session_can_be_cancelled(asking, gateway):
    key, params = asking.agent.key, {"name": "invoke_action", "arguments": UNLOCK}
    call, request = await asking.asked_by(send(gateway, key, params=params))
    await gateway.mcp(cancellation(7), {**bearer(key), "MCP-Protocol-Version": REVISION})
    await assert_over(asking, request)
    assert "cancelled the call" in json.dumps((await call).json)


@pytest.mark.parametrize("victim", ["approvals", "connection", "session", "sessions"])
async def test_a_crash_cancels_it_and_the_next_request_works(asking, gateway, victim):
    call, request = await asking.ask()
    parts = gateway.parts
    actor = {
        "approvals": parts.approvals.child.actor,
        "connection": parts.manager.states[asking.connection_id].child.actor,
        "session": next(iter(parts.session_supervisor.actor._table.live.values())),
        "sessions": parts.session_supervisor.actor,
    }[victim]
    actor.tell(Poison())
    await gateway.clock.advance(0.25)
    assert (await call)["detail"].endswith("; nothing was sent")
    await actor.exited()
    await asking.becomes("ok")
    await assert_over(asking, request)

    await eventually(asking.actions)
    call, request = await asking.ask()
    await asking.decide(request)
    assert (await call)["ok"]
    assert await asking.sends() == [[DOOR]]


async def test_a_restart_cancels_it_without_the_clock_moving(asking, gateway):
    async with aiohttp.ClientSession() as gateway.http:  # This one outlives the gateway.
        call, request = await asking.ask()
        await gateway.restart()
        assert (await call)["detail"] == "Postern was stopping or restarting; nothing was sent"
    await asking.becomes("ok")
    await assert_over(asking, request)
    assert await asking.actions_in_ledger() == [CANCELLED]


@asynccontextmanager
async def moved(asking, light, area):
    """Moves a light's device to an area, and waits until the gateway has seen it."""
    async with house_client(asking.house.url, asking.house.token) as owner:
        entries = await owner.result("config/entity_registry/list")
        (id_,) = (each["device_id"] for each in entries if each["entity_id"] == light)
        devices = await owner.result("config/device_registry/list")
        (before,) = (each["area_id"] for each in devices if each["id"] == id_)
        async with edited(owner, "device", id_, {"area_id": before}, {"area_id": area.lower()}):
            await asking.shows(entity_id=light, area=area)
            yield


@pytest.mark.parametrize(("light", "area"), [("light.bed_light", "Kitchen"), (LIGHT, "Hall")])
async def test_a_move_into_or_out_of_the_area_changes_no_target(asking, light, area):
    call, request = await asking.ask(**LIGHT_THE_KITCHEN)
    assert [each["entity_id"] for each in request["targets"]] == [LIGHT]
    async with moved(asking, light, area):
        await asking.decide(request)
        assert (await call)["ok"]
    assert await asking.sends() == [[LIGHT]]


async def test_a_device_that_leaves_the_keys_limits_meanwhile_is_not_reached(asking, gateway):
    limits = {"ask": "all", "only": {"home:area": ["Kitchen"]}}
    cook = await gateway.agent("cook", ["home"], limits=limits)
    call, request = await asking.ask(cook, **LIGHT_THE_KITCHEN)
    async with moved(asking, LIGHT, "Hall"):
        assert "could no longer be sent" in (await asking.decide(request))["summary"]
        assert (await call)["detail"] == f"no match any more for {LIGHT}; nothing was sent"
    assert await asking.sends() == []


async def test_a_group_that_gains_a_member_meanwhile_is_not_acted_on(asking):
    group = "lock.side_entrances"

    def with_the_door(request, message):
        if request and request["type"] == "get_states":
            found = next(each for each in message["result"] if each["entity_id"] == group)
            # The real house lists a group's members under both names.
            for name in found["attributes"].keys() & {"entity_id", "group_entities"}:
                found["attributes"][name].append(DOOR)
        return message

    call, request = await asking.ask(params={"entity_id": group})
    assert DOOR not in [each["entity_id"] for each in request["targets"]]
    asking.proxy.rewrite = with_the_door
    await asking.gateway.sync(asking.connection_id)
    assert "could no longer be sent" in (await asking.decide(request))["summary"]
    detail = "a group's members changed while the action waited; nothing was sent"
    assert ((await call)["detail"], await asking.sends()) == (detail, [])


async def test_an_approved_action_that_gets_no_answer_is_reported_as_unknown(asking, gateway):
    call, request = await asking.ask()
    asking.proxy.rewrite = lambda request, message: (
        None if request and is_call(request) else message
    )
    deciding = asyncio.ensure_future(asking.decide(request))
    await eventually(asking.sends)
    asking.proxy.cut()
    assert "may have happened" in (await deciding)["summary"]
    assert (await call)["detail"] == "unknown — not retried"
    assert await asking.sends() == [[DOOR]]


async def first_and_repeat(asking):
    first, request = await asking.ask(idempotency_key="k")
    other = await asking.gateway.session(asking.agent.key)
    asking.gateway.clock.jump(40)
    repeat = asyncio.ensure_future(other.call("invoke_action", **UNLOCK, idempotency_key="k"))
    live = asking.gateway.parts.session_supervisor.actor._table.live
    await eventually(lambda: sum(each.busy for each in live.values()) == 2)
    await anyio.lowlevel.checkpoint()
    assert await asking.waiting() == [request]
    return first, request, repeat


async def test_a_repeat_shares_the_approval(asking):
    first, request, repeat = await first_and_repeat(asking)
    await asking.decide(request)
    assert ((await first)["ok"], (await repeat)["ok"], (await repeat)["repeated"]) == (True,) * 3
    assert await asking.sends() == [[DOOR]]


@pytest.mark.parametrize("detail", [DENIED, TOO_LATE])
async def test_a_repeat_shares_the_refusal_and_a_later_call_asks_afresh(asking, gateway, detail):
    first, request, repeat = await first_and_repeat(asking)
    await (asking.decide(request, "deny") if detail == DENIED else gateway.clock.advance(5))
    assert [(await first)["detail"], (await repeat)["detail"]] == [detail, detail]
    await assert_over(asking, request)
    later, request = await asking.ask(idempotency_key="k")
    await asking.decide(request)
    assert (await later)["ok"]
    assert await asking.sends() == [[DOOR]]


async def test_a_repeat_asks_by_itself_once_the_first_is_cancelled(asking, gateway):
    first, _, repeat = await first_and_repeat(asking)
    await asking.agent.post(cancellation(1))
    await gateway.clock.advance(0.25)
    assert not (await first)["ok"]
    (request,) = await eventually(asking.waiting)
    gateway.clock.jump(40)
    await asking.decide(request)
    assert (await repeat)["ok"]
    assert await asking.sends() == [[DOOR]]
