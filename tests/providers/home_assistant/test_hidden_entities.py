"""A limited key gets the answers of a house that never had the entities hidden from it."""

import random

import pytest

from postern.demo.house import SimulatedHouse
from postern.demo.house.entities import standard_entities
from tests.core.visibility.test_hidden_rows import over_mcp, over_mirror
from tests.providers.home_assistant.home import Home, simulated_only
from tests.providers.home_assistant.test_limits import BED, GARAGE, KITCHEN, MEMBERS, narrowed, seen
from tests.support.gateway import open_gateway

FIELDS = ["entity_id", "name", "domain", "area", "floor", "state"]


def random_query(pick, rows):
    row, field = pick.choice(rows), pick.choice(FIELDS)
    value = row[field] and pick.choice([str, str.upper])(row[field])
    where = pick.choice([{}, {field: value}, {field: {"neq": value}}, {"not": {field: value}}])
    asked = {"sector": "home", "where": where}
    if pick.random() < 0.3:
        asked["search"] = row["name"].split()[-1]
    if pick.random() < 0.4:
        return asked | {"aggregate": {"fn": "count", "groupBy": [pick.choice(FIELDS)]}}
    page = {"limit": pick.randint(1, 3), "offset": pick.randint(0, 1)}
    return asked | page | {"select": [*FIELDS, "labels"], "orderBy": [{"field": "entity_id"}]}


def comparable(answer):
    """Leaves out what rests on the two houses' addresses, and on when each was connected."""
    rows = [row | {"id": None} for row in answer.get("rows", ())]
    return answer | {"rows": rows, "next_cursor": None, "freshness": answer["freshness"]["state"]}


@simulated_only
@pytest.mark.parametrize(
    ("only", "without", "kept"),
    [
        ({"area": ["Bedroom"], "domain": ["light"]}, {}, {BED}),
        (
            {"floor": ["Ground Floor"]},
            {"domain": ["climate"]},
            {KITCHEN, "light.ceiling_lights", "cover.kitchen_window"},
        ),
        ({"label": ["Quiet", "Security"]}, {}, {BED, GARAGE}),
        ({"domain": ["lock"]}, {"entity_id": MEMBERS}, {"lock.front_door", "lock.kitchen_door"}),
    ],
)
async def test_answers_equal_those_of_a_house_without_the_hidden_entities(
    home, tmp_path, only, without, kept
):
    everything, pick = standard_entities(), random.Random(13)
    few = [each for each in everything if each.entity_id in kept]
    actions = [*await home.actions(), "light.nope", "update.install"]
    actions = [each for each in actions if not each.startswith(("lock.", "cover.toggle"))]
    actions += ["lock.open"]  # The others would wait for the lock to turn.
    domains = {each.partition(".")[0] for each in kept}
    actions += [each for each in actions if each.partition(".")[0] in domains] * 12
    values = {
        "entity_id": [each.entity_id for each in everything] + sorted(kept) * 8,
        "name": [each.name for each in everything] + ["light", "door", "window", "kitchen"] * 6,
        "area": ["Kitchen", "Master", "Hall", "Living Room", "Attic"],
        "domain": sorted(domains | {"switch"}),
    }
    agent = await narrowed(home, only, without)
    assert await seen(agent) == kept
    async with SimulatedHouse(0, few) as house, open_gateway(tmp_path / "few") as gateway:
        for area_id in house._home.areas.keys() - set(map(house._home.area_of, kept)):
            house._home.delete_area({"area_id": area_id})
        await gateway.connect_house(house.url, house.token)
        other = Home(gateway, await gateway.agent("free", ["home"]), None, None)
        for _ in range(100):
            keys = pick.sample(sorted(values), pick.choice([0, 1, 1, 1, 2]))
            params = {key: pick.choice(values[key]) for key in keys}
            action = pick.choice(actions)
            answers = [await each.invoke(action, **params) for each in (agent, other)]
            for answer in answers:
                if answer["ok"]:
                    del answer["detail"]["context"]["id"]
            assert answers[0] == answers[1], (action, params)
            params.pop("name", None)
            assert await agent.actions(**params) == await other.actions(**params), params
        everyone = await home.rows()
        for _ in range(40):
            asked = random_query(pick, everyone)
            for edge in (over_mcp, over_mirror):
                answers = [await edge(each.agent, "query", asked) for each in (agent, other)]
                assert comparable(answers[0]) == comparable(answers[1]), asked
        for row in (each for each in everyone if each["entity_id"] not in kept):
            for tool, id_ in (("get_record", row["id"]), ("fetch_live", row["entity_id"])):
                for edge in (over_mcp, over_mirror):
                    asked = {"sector": "home", "id": id_}
                    answers = [await edge(each.agent, tool, asked) for each in (agent, other)]
                    assert "error" in answers[0]
                    assert answers[0] == answers[1], (tool, row["entity_id"])
