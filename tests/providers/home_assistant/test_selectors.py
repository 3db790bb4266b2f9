"""Floors, labels and aliases as targets, what an action changed, and what the catalogue offers."""

from tests.providers.home_assistant.home import adding, edited, real_only, state
from tests.providers.home_assistant.test_limits import narrowed
from tests.support.clock import eventually

BED, KITCHEN, CEILING = "light.bed_light", "light.kitchen_lights", "light.ceiling_lights"


async def reached(home, **target):
    answer = await home.invoke("light.turn_on", **target)
    return {each["entity_id"] for each in answer["targets"]} or answer["detail"]


async def test_floors_labels_lists_and_aliases_select(unconnected, house):
    home = unconnected
    home.token = getattr(house, "user_token", house.token)
    await home.connect()
    for target, wanted in [
        ({"floor": "ground floor"}, {KITCHEN, CEILING}),
        ({"floor": "upstairs"}, {BED}),
        ({"floor": ["Upstairs", "Downstairs"]}, {BED, KITCHEN, CEILING}),
        ({"floor": "Downstairs", "area": ["Kitchen", "Bedroom"]}, {KITCHEN}),
        ({"area": ["sitting room", "Master"]}, {CEILING, BED}),
        ({"label": "quiet"}, {BED}),
        ({"name": "the reading lamp"}, {BED}),
        ({"name": "upstairs light"}, {BED}),
    ]:
        assert await reached(home, **target) == wanted, target
    assert all(call["service_data"] == {} for call in home.proxy.service_calls)
    assert (await home.actions(floor="Upstairs"))["light.toggle"]["target"]["entity_ids"] == [BED]
    assert {action["domain"] for action in (await home.actions(label="Security")).values()} == {
        "cover"
    }


async def test_a_new_alias_is_followed_by_asking_for_that_entity_alone(home, owner):
    async with edited(owner, "entity", KITCHEN, {"aliases": []}, {"aliases": ["Worktop"]}):

        async def matches():
            return await reached(home, name="worktop") == {KITCHEN}

        await eventually(matches)
        asked = [each for each in home.proxy.sent if each["type"].endswith("get_entries")]
        assert asked[-1]["entity_ids"] == [KITCHEN]
        assert await reached(home, name="reading lamp") == {BED}


async def test_a_narrowed_key_knows_only_its_own_floors_labels_and_aliases(home):
    cook = await narrowed(home, {"area": ["Kitchen"]})
    assert await reached(cook, floor="Downstairs") == {KITCHEN}
    for target, said in [
        ({"floor": "Upstairs"}, "no match for floor 'Upstairs'. Known floors: Ground Floor;"),
        ({"area": "Upstairs"}, "no match for area 'Upstairs'. Known areas: Kitchen;"),
        (
            {"area": ["Kitchen", "Sitting room"]},
            "no match for area 'Sitting room'. Known areas: Kitchen;",
        ),
        ({"label": "Quiet"}, "no match for label 'Quiet'. Known labels: none;"),
        ({"name": "Reading lamp"}, f"no match for name 'Reading lamp'. Candidates: {KITCHEN} ("),
    ]:
        assert (await reached(cook, **target)).startswith(said)
    assert await cook.actions(floor="Upstairs") == {}


async def test_targets_hold_the_attributes_that_changed_and_the_ledger_does_not(home):
    answers = [
        await home.invoke("climate.set_temperature", entity_id="climate.hvac", temperature=degrees)
        for degrees in (19, 21, 21)
    ]
    assert [each["targets"][0]["attributes"] for each in answers[1:]] == [{"temperature": 21}, {}]
    (target,) = (await home.gateway.ledger(tool="invoke_action"))[0]["targets"]
    assert set(target) == {"entity_id", "state"}


@real_only
async def test_a_script_s_fields_are_listed_and_can_be_given(home):
    (variables,) = (await home.actions(domain="script"))["script.turn_on"]["params"]
    assert variables["fields"] == {
        "script.announce": [
            {"name": "message", "type": "string", "required": True},
            {"name": "volume", "type": "number", "required": False, "min": 0, "max": 10},
        ]
    }
    await home.invoke("script.turn_on", name="announce", variables={"message": "Dinner"})
    await home.shows(entity_id="input_text.note", state="Dinner")
    other = await narrowed(home, {"entity_id": ["script.good_night"]})
    assert (await other.actions())["script.turn_on"]["params"][0]["fields"] == {}


@real_only
async def test_a_service_is_not_offered_to_an_entity_that_lacks_its_feature(unconnected):
    home = unconnected
    bare = [state(f"{domain}.bare", "Bare") for domain in ("fan", "vacuum", "water_heater")]
    await home.connect(adding({"get_states": bare}))
    for each in bare:
        assert await home.actions(entity_id=each["entity_id"]) == {}
    offered = await home.actions()
    assert {"fan.toggle", "vacuum.clean_spot", "water_heater.turn_on"} <= offered.keys()
    assert "runs over 30 s reads 'unknown" in offered["automation.trigger"]["description"]
