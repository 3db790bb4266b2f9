import pytest

from postern.demo.house import SimulatedHouse
from tests.approvals.asking import WitnessedAsking, asking_in
from tests.rig.client import house_client


@pytest.fixture
async def in_simulated(gateway):
    async with SimulatedHouse(lock_seconds=0.01) as house, asking_in(gateway, house) as ready:
        yield ready


@pytest.fixture
async def in_real_house(real_house, gateway):
    async with (
        house_client(real_house.url, real_house.token) as witness,
        asking_in(gateway, real_house, WitnessedAsking) as ready,
    ):
        ready.witness = witness
        await witness.result("subscribe_events", event_type="call_service")
        await witness.result("fire_event", event_type="rig_hurry", event_data={"on": True})
        yield ready
        await witness.result("fire_event", event_type="rig_hurry", event_data={"on": False})


@pytest.fixture
def asking(request):
    """In the simulated house, unless the test is marked `in_both_houses`."""
    return request.getfixturevalue(f"in_{getattr(request, 'param', 'simulated')}")
