"""Keys that are narrowed to a part of the house."""

import pytest

from postern.core.actions import ActionRequest, ActionScope, ActionStatus
from postern.core.limits import LimitRule, Limits
from postern.core.objects.home import ENTITY
from postern.core.renames import Renames
from postern.core.visibility import visible
from tests.providers.home_assistant.home import (
    AREAS,
    DOWN,
    ENTRIES,
    Home,
    adding,
    edited,
    real_only,
    simulated_only,
    state,
)
from tests.support.clock import eventually

OUTSIDE = "outside the key's limits"
BED, KITCHEN, GARAGE = "light.bed_light", "light.kitchen_lights", "cover.garage_door"
GROUP, MEMBERS = "lock.side_entrances", ["lock.openable_lock", "lock.poorly_installed_door"]


def rules(**fields):
    return {f"home:{field}": values for field, values in fields.items()}


async def narrowed(home, only=None, without=None):
    limits = {"only": rules(**only or {}), "except": rules(**without or {})}
    name = f"agent{len(vars(home).setdefault('others', []))}"
    home.others.append(name)
    agent = await home.gateway.agent(name, ["home"], limits=limits)
    return Home(home.gateway, agent, home.proxy, home.token)


async def seen(home):
    return {row["entity_id"] for row in await home.rows()}


def prepare(home, action, scope=None, **params):
    source = home.gateway.parts.manager.states[home.connection_id].child.actor.source
    return source.prepare(ActionRequest(f"home.{action}", params, "r", 5, None, None, scope=scope))


async def test_a_child_switches_the_lights_of_one_room_and_knows_of_nothing_else(home):
    child = await narrowed(home, {"area": ["bedroom"], "domain": ["light"]})
    (row,) = await child.rows()
    assert (row["entity_id"], row["floor"], row["labels"]) == (BED, "First Floor", ["Quiet"])
    actions = await child.actions()
    assert set(actions) == {"light.toggle", "light.turn_off", "light.turn_on"}
    assert all(each["target"] == {"entity_ids": [BED], "count": 1} for each in actions.values())
    for target in {"domain": "light"}, {"name": "light"}:
        assert (await child.invoke("light.turn_off", **target))["ok"]
    refused = [
        await child.invoke("cover.open_cover", entity_id=GARAGE),
        await child.invoke("light.turn_on", area="Kitchen"),
        await child.invoke("light.turn_on", entity_id=BED, extra={"of": KITCHEN}),
        await child.invoke("light.turn_on", area="Attic"),
    ]
    assert [each["detail"].removesuffix("; nothing was sent") for each in refused] == [
        "'home.cover.open_cover' is not in the catalogue. Domains: light",
        "no match for area 'Kitchen'. Known areas: Bedroom",
        f"no match for '{KITCHEN}' in 'extra': give entity ids",
        "no match for area 'Attic'. Known areas: Bedroom",
    ]
    assert home.targets_sent == [[BED], [BED]]
    assert (await home.reasons())[2:] == [OUTSIDE, OUTSIDE, OUTSIDE, "no match"]


async def test_a_group_exists_only_with_all_of_its_members(home):
    whole = await narrowed(home, {"entity_id": [GROUP, *MEMBERS]})
    part = await narrowed(home, {"entity_id": [GROUP, MEMBERS[0]]})
    assert (await seen(whole), await seen(part)) == ({GROUP, *MEMBERS}, {MEMBERS[0]})
    assert "lock.unlock" in await whole.actions(entity_id=GROUP)
    assert not (await part.invoke("lock.unlock", entity_id=GROUP))["ok"]
    assert home.targets_sent == []


async def test_a_group_goes_and_comes_back_with_a_member_that_is_moved(unconnected, owner):
    lamp = "light.ceiling_lights"
    await unconnected.connect(adding({"get_states": [state("light.a", "A", group_entities=lamp)]}))
    agent = await narrowed(unconnected, without={"area": ["Kitchen"]})
    assert "light.a" in await seen(agent)
    async with edited(owner, "entity", lamp, {"area_id": "living_room"}, {"area_id": "kitchen"}):
        await unconnected.shows(entity_id=lamp, area="Kitchen")
        assert "light.a" not in await seen(agent)
    await agent.shows(entity_id="light.a")


@simulated_only
async def test_no_row_names_a_hidden_entity(unconnected):
    inner, outer = state("light.inner", "Inner"), state("light.outer", "Outer")
    inner["attributes"]["entity_id"] = [KITCHEN, "light.outer"]
    outer["attributes"]["entity_id"] = [BED, "light.inner"]
    naming = [inner, outer, state("person.a", "A", device_trackers=[{"id": KITCHEN}])]
    plain = state("person.b", "B", source=BED, site="example.org")
    await unconnected.connect(adding({"get_states": [*naming, plain]}))
    agent = await narrowed(unconnected, without={"area": ["Kitchen"], "domain": ["cover"]})
    hidden = {each for each in await seen(unconnected) - await seen(agent) if "cover" not in each}
    assert hidden == {KITCHEN, "light.inner", "light.outer", "person.a"}


@real_only
async def test_a_script_or_scene_runs_only_if_it_is_named(home):
    script, scene = "script.good_night", "scene.firmware_scene"
    broad = await narrowed(home, without={"area": ["Kitchen"]})
    named = await narrowed(home, {"entity_id": [script, scene]})
    assert not (await broad.invoke("script.turn_on", entity_id=script))["ok"]
    assert not (await broad.invoke("automation.trigger", domain="automation"))["ok"]
    for agent in broad, named:
        for action in "script.good_night", "scene.apply", "scene.create":
            assert not (await agent.invoke(action, entities={}))["ok"]
    assert (await named.invoke("script.turn_on", domain="script"))["ok"]
    assert home.targets_sent == [[script]]
    assert "scene.turn_on" in await named.actions()
    assert await seen(named) == {script}


@simulated_only
async def test_the_answer_of_the_house_names_no_hidden_entity(home):
    def fail(request, message):
        error = {"message": f"{BED} needs\n{GARAGE}."}
        is_call = request and request["type"] == "call_service"
        return message | {"success": False, "error": error} if is_call else message

    agent = await narrowed(home, {"domain": ["light"]})
    home.proxy.rewrite = fail
    details = [(await e.invoke("light.turn_on", entity_id=BED))["detail"] for e in (agent, home)]
    assert details == [f"{BED} needs\n[redacted].", f"{BED} needs\n{GARAGE}."]


async def test_a_key_that_hides_the_connection_has_no_house(home):
    agent = await narrowed(home, without={"connection_id": [home.connection_id]})
    assert await agent.actions() == {}
    assert (await agent.invoke("light.turn_on", entity_id=BED))["detail"] == DOWN
    assert await home.reasons() == [OUTSIDE]


@pytest.mark.parametrize(
    ("field", "key", "name", "column"),
    [
        ("area", "bedroom", "Bedroom", "area"),
        ("floor", "first_floor", "First Floor", "floor"),
        ("label", "quiet", "Quiet", "labels"),
    ],
)
async def test_a_rename_widens_no_key(home, owner, field, key, name, column):
    inside = await narrowed(home, {field: [name]})
    outside = await narrowed(home, without={field: [name]})
    async with edited(owner, field, key, {"name": name}, {"name": "Other"}):
        await home.shows(entity_id=BED, **{column: {"contains": "Other"}})
        assert await seen(inside) == {BED}
        assert {BED, KITCHEN} & await seen(outside) == {KITCHEN}


@simulated_only
async def test_a_name_that_was_left_by_a_rename_does_not_bring_in_a_second_area(home, owner):
    inside = await narrowed(home, {"area": ["Bedroom"]})
    await owner.result("config/area_registry/update", area_id="bedroom", name="Other")
    await home.shows(entity_id=BED, area="Other")
    assert BED in await seen(inside)
    (rule,) = (rule for each in home.gateway.parts.keyring.all() for rule in each.limits.only)
    renames = home.gateway.parts.services.names.renames
    (connection_id,) = renames.connections(rule)
    assert renames.names(rule, connection_id, hides=False) == {"other"}


@real_only
async def test_an_entity_stays_hidden_under_a_new_id(home, owner):
    agent = await narrowed(home, without={"entity_id": [BED]})
    async with edited(owner, "entity", BED, {"new_entity_id": BED}, {"new_entity_id": "light.x"}):
        await home.shows(entity_id="light.x", area="Bedroom")
        assert {"light.x", KITCHEN} & await seen(agent) == {KITCHEN}
    await home.shows(entity_id=BED, area="Bedroom")


@simulated_only
async def test_names_swapped_while_postern_was_off_widen_no_key(home, owner):
    inside = await narrowed(home, {"area": ["Bedroom"]})
    outside = await narrowed(home, without={"area": ["Bedroom"]})
    await home.gateway.stop()
    for area_id, name in ("bedroom", "Kitchen"), ("kitchen", "Bedroom"):
        await owner.result("config/area_registry/update", area_id=area_id, name=name)
    await home.gateway.start()
    await home.shows(entity_id=BED, area="Kitchen")
    assert KITCHEN not in await seen(inside)
    assert {BED, GARAGE} & await seen(outside) == {GARAGE}


@simulated_only
@pytest.mark.parametrize(
    ("command", "field"),
    [(AREAS, "area"), (ENTRIES, "entity_id"), ("config/label_registry/list", "label")],
)
async def test_a_withheld_registry_hides_everything_from_a_key_that_needs_it(
    unconnected, command, field
):
    def refuse(request, message):
        return message | {"success": False} if request and request["type"] == command else message

    await unconnected.connect(refuse)
    agent = await narrowed(unconnected, without={field: ["a.b"]})
    assert (await seen(agent), await agent.actions()) == (set(), {})
    assert BED in await seen(await narrowed(unconnected, {"domain": ["light"]}))


@simulated_only
async def test_a_new_entity_is_hidden_until_its_entry_has_come(home, simulated):
    agent = await narrowed(home, without={"area": ["Kitchen"]})
    home.proxy.rewrite = lambda asked, told: None if asked and asked["type"] == ENTRIES else told
    simulated._home.set_state("light.new", "on")
    await home.shows(entity_id="light.new")
    assert {"light.new", BED} & await seen(agent) == {BED}
    home.proxy.rewrite = None
    home.proxy.cut()
    await home.reconnect()
    await agent.shows(entity_id="light.new")


@simulated_only
async def test_a_prepared_action_is_refused_once_its_targets_have_changed(home, owner, simulated):
    limits = Limits(only=frozenset({LimitRule("home", "label", "security")}))
    scope = ActionScope(limits, lambda: visible(limits, ENTITY, Renames()))
    door = prepare(home, "cover.open_cover", scope, entity_id=GARAGE)
    group = prepare(home, "lock.unlock", entity_id=GROUP)
    assert (door.recheck(), group.recheck()) == (None, None)
    assert [each["entity_id"] for each in group.describe_targets()] == [GROUP, *MEMBERS]
    simulated._home.set_state(GROUP, None, entity_id=[*MEMBERS, "lock.front_door"])
    await owner.result("config/entity_registry/update", entity_id=GARAGE, labels=[])
    await eventually(door.recheck)
    assert door.recheck().status is ActionStatus.OUTSIDE_LIMITS
    assert "members changed" in group.recheck().detail


@real_only
async def test_which_actions_are_risky(unconnected):
    covers = state("cover.all", "All", supported_features=255)
    covers["attributes"]["entity_id"] = ["cover.hall_window", GARAGE]
    entrances = [
        state(f"cover.{kind}", kind, supported_features=3, device_class=kind)
        for kind in ("gate", "door")
    ]
    await unconnected.connect(adding({"get_states": [covers, *entrances]}))
    alarm = "alarm_control_panel"
    for risky, service, entity_id, data in [
        (True, "unlock", GROUP, {}),
        (True, "open", MEMBERS[0], {}),
        (False, "lock", GROUP, {}),
        (True, "toggle", GARAGE, {}),
        (True, "open_cover", "cover.gate", {}),
        (True, "open_cover", "cover.door", {}),
        (False, "close_cover", GARAGE, {}),
        (False, "open_cover", "cover.hall_window", {}),
        (True, "open_cover_tilt", "cover.all", {}),
        (True, "set_cover_position", "cover.all", {"position": 1}),
        (False, "set_cover_position", "cover.all", {"position": 0}),
        (True, "open_valve", "valve.orchard", {}),
        (False, "close_valve", "valve.orchard", {}),
        (True, "alarm_disarm", f"{alarm}.security", {}),
        (False, "alarm_arm_away", f"{alarm}.security", {}),
        (True, "turn_on", "script.good_night", {}),
        (True, "turn_on", "scene.firmware_scene", {}),
        (True, "turn_off", "automation.auto_update", {}),
        (True, "press", "input_button.doorbell", {}),
        (False, "toggle", BED, {}),
    ]:
        action = f"{entity_id.partition('.')[0]}.{service}"
        assert prepare(unconnected, action, entity_id=entity_id, **data).risky is risky, action


@simulated_only
async def test_limits_that_together_leave_no_device_are_warned_of(home):
    only = {"home:area": ["Bedroom"], "home:entity_id": [KITCHEN]}
    await home.gateway.key("empty", ["home"], limits={"only": only})
    review = await home.gateway.admin("GET", "/admin/keys/empty/limits")
    assert review["warnings"] == ["no device matches all of these limits, so it sees none"]


def shown_as(*entity_ids):
    """Adds these entities, and behind each a switch of the same name."""
    switches = {each: f"switch.{each.partition('.')[2]}" for each in entity_ids}
    entries = [
        {"entity_id": each, "options": {"switch_as_x": {"entity_id": switch}}}
        for each, switch in switches.items()
    ]
    entries += [{"entity_id": each} for each in switches.values()]
    states = [state(each["entity_id"], each["entity_id"]) for each in entries]
    return adding({ENTRIES: entries, "get_states": states})


@simulated_only
async def test_the_switch_behind_a_lock_is_risky_and_is_hidden_with_it(unconnected):
    await unconnected.connect(shown_as("lock.strike", "light.lamp"))
    for risky, action, entity_id in [
        (True, "switch.turn_on", "switch.strike"),
        (True, "switch.turn_off", "switch.strike"),
        (True, "lock.unlock", "lock.strike"),
        (False, "lock.lock", "lock.strike"),
        (False, "switch.turn_on", "switch.lamp"),
    ]:
        assert prepare(unconnected, action, entity_id=entity_id).risky is risky, action
    agent = await narrowed(unconnected, without={"domain": ["lock"]})
    assert {"switch.strike", "switch.lamp", "light.lamp"} - await seen(agent) == {"switch.strike"}
    assert not (await agent.invoke("switch.turn_on", entity_id="switch.strike"))["ok"]
    assert (unconnected.targets_sent, await unconnected.reasons()) == ([], [OUTSIDE])


@simulated_only
@pytest.mark.parametrize("selector", ["target", "device", "floor", "label"])
async def test_a_parameter_that_reaches_unnamed_entities_is_refused(unconnected, selector):
    def with_field(request, message):
        if request and request["type"] == "get_services":
            message["result"]["light"]["turn_on"]["fields"]["like"] = {"selector": {selector: {}}}
        return message

    await unconnected.connect(with_field)
    agent = await narrowed(unconnected, {"domain": ["light"]})
    answer = await agent.invoke("light.turn_on", entity_id=BED, like="a1b2")
    assert answer["detail"] == "a key with limits cannot give 'like'; nothing was sent"
    assert unconnected.targets_sent == []
    await unconnected.invoke("light.turn_on", entity_id=BED, like="a1b2")
    assert unconnected.targets_sent == [[BED]]


@simulated_only
async def test_a_repeat_names_no_target_that_has_since_been_hidden(home, gateway):
    agent = await narrowed(home)
    params = {"domain": "light"}
    call = {"action_id": "home.light.turn_on", "params": params, "idempotency_key": "k"}
    first = await agent.agent.call("invoke_action", **call)
    assert {BED, KITCHEN} <= {each["entity_id"] for each in first["targets"]}
    limits = {"only": rules(area=["Bedroom"])}
    await gateway.admin("PUT", "/admin/keys/agent0/limits", {"limits": limits})
    repeat = await (await gateway.session(agent.agent.key)).call("invoke_action", **call)
    assert (repeat["ok"], repeat["repeated"], len(home.targets_sent)) == (True, True, 1)
    assert repeat["targets"] == [{"entity_id": BED, "state": "on", "attributes": {}}]
