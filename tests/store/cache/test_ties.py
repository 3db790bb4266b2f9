"""The lists that are kept of the entities that their ties hide."""

from contextlib import closing
from random import Random
from zoneinfo import ZoneInfo

import pytest

from postern.core.limits import LimitRule, Limits
from postern.core.objects.home import ENTITY
from postern.core.records import Record
from postern.core.renames import Renames
from postern.core.services import settled
from postern.core.visibility import NO_TIES, EntityTies, visible
from postern.store.cache.memory import MemoryCache

IDS = [*(f"light.l{number}" for number in range(6)), "scene.evening"]
FIELDS = ("area", "floor", "label")


class House:
    """Changes a cache at random, and knows from plain sets what a key may see of it."""

    def __init__(self, cache, random):
        self.cache, self.random, self.places, self.ties = cache, random, {}, {}

    def record(self, entity_id):
        area, floor, label = self.places[entity_id].values()
        fields = {"entity_id": entity_id, "area": area, "floor": floor, "labels": [label]}
        return Record("home", entity_id, {**fields, "state": str(self.random.random())})

    def change(self):
        random = self.random
        entity_id, kind = random.choice(IDS), random.randrange(12)
        if kind < 7:
            place = self.places.setdefault(entity_id, dict.fromkeys(FIELDS, "open"))
            place[random.choice(FIELDS)] = random.choice(["open", "open", "hidden"])
            self.cache.upsert("c", [self.record(entity_id)])
        elif kind < 10:
            members, mentions = ({*random.sample(IDS, random.randrange(2))} for _ in range(2))
            uncertain = random.choice([(), (), (), ("area",)])
            self.ties[entity_id] = EntityTies(members, mentions - members, uncertain)
            self.cache.set_ties(entity_id, self.ties[entity_id])
        elif kind == 10:
            self.places.pop(entity_id, None)
            self.cache.delete("c", [entity_id])
        elif random.random() < 0.3:
            self.ties = {}
            self.cache.replace_all("c", map(self.record, self.places))

    def inside(self, field, *, with_scenes):
        outside = {each for each, place in self.places.items() if place[field] == "hidden"}
        for _ in IDS:
            for each in IDS:
                members, mentions, uncertain = self.ties.get(each, NO_TIES)
                is_tied = (members | mentions) & outside or members - self.places.keys()
                if field in uncertain or (is_tied and (with_scenes or "scene" not in each)):
                    outside.add(each)
        return self.places.keys() - outside


@pytest.mark.parametrize("inline_seconds", [60, 0], ids=["in line", "on a copy"])
async def test_no_kept_list_outlives_a_change(inline_seconds, monkeypatch):
    monkeypatch.setattr("postern.store.cache.reader._STEPS_BETWEEN_CLOCK_CHECKS", 20)
    with closing(MemoryCache(ZoneInfo("UTC"), inline_seconds=inline_seconds)) as cache:
        house = House(cache, Random(1))
        for _ in range(400):
            house.change()
            for field in FIELDS:
                limits = Limits(excepted=frozenset({LimitRule("home", field, "hidden")}))
                shown = visible(limits, ENTITY, Renames())
                sql = f"SELECT entity_id FROM {ENTITY.table} WHERE {shown.sql}"
                rows = await settled(cache.read(sql, shown.params))
                assert {each for (each,) in rows} == house.inside(field, with_scenes=True)
                assert cache.reachable(shown) == house.inside(field, with_scenes=False)
