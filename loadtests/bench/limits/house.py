"""A large house in a real Home Assistant, and the keys that see a part of it."""

import itertools
from collections.abc import Iterator

from loadtests.bench.client import WrongAnswer, connected
from loadtests.bench.dataset import PAGE, STRIDE, Question
from loadtests.bench.limits.case import Case
from tests.rig.home_assistant import RealHouse

LIGHTS = [f"light.added_{number:04}" for number in range(1_100)]
GROUP_SIZE = 10


async def add_lights(house: RealHouse) -> None:
    """Adds them to the demo's devices. Every eleventh is a group of the ten after it."""
    async with connected(house.url, house.token) as connection:
        for number, light in enumerate(LIGHTS):
            is_group = number % (GROUP_SIZE + 1) == 0
            members = {"entity_id": LIGHTS[number + 1 :][:GROUP_SIZE]} if is_group else {}
            state = {"state": "on", "attributes": {"brightness": 128, **members}}
            if (
                reply := await connection.http("POST", f"/api/states/{light}", state)
            ).status != 201:
                raise WrongAnswer(f"the house refused {light}: {reply.body[:300]!r}")


def _in_the_bedroom() -> Iterator[Question]:
    arguments = {"sector": "home", "where": {"area": "Bedroom", "domain": "light"}}
    return itertools.repeat(Question(arguments, ["light.bed_light"], "entity_id"))


def _pages_of_lights() -> Iterator[Question]:
    for turn in itertools.count():
        page = LIGHTS[turn * STRIDE % (len(LIGHTS) - PAGE) :][:PAGE]
        where, order = {"entity_id": {"gte": page[0]}}, [{"field": "entity_id"}]
        arguments = {"sector": "home", "where": where, "orderBy": order, "limit": PAGE}
        yield Question(arguments, page, "entity_id")


def cases() -> Iterator[Case]:
    child = "--only", "home:area=Bedroom", "--only", "home:domain=light"
    yield Case("the lights of one room", "home", child, _in_the_bedroom(), _in_the_bedroom())
    no_locks = "--except", "home:domain=lock"
    yield Case("the house less its locks", "home", no_locks, _pages_of_lights(), _pages_of_lights())
