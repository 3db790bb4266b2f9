"""An agent that must ask, its owner, and a proxy that sees what reaches the house."""

import asyncio
import re
from contextlib import asynccontextmanager

import anyio
import pytest
from yarl import URL

from tests.providers.home_assistant.home import Home
from tests.rig.proxy import HouseProxy
from tests.support.alerts import receiving
from tests.support.clock import eventually

DENIED = "denied by the owner; nothing was sent"
TOO_LATE = "not approved in time; nothing was sent"
DOOR = "lock.front_door"
UNLOCK = {"action_id": "home.lock.unlock", "params": {"entity_id": DOOR}}

in_both_houses = pytest.mark.parametrize(
    "asking", ["simulated", pytest.param("real_house", marks=pytest.mark.newest)], indirect=True
)


class Asking(Home):
    async def waiting(self):
        return await self.gateway.admin("GET", "/admin/approvals")

    async def asked_by(self, call):
        """Starts a call. Returns its task and its request, once that is listed."""
        before = {each["id"] for each in await self.waiting()}
        task = asyncio.ensure_future(call)

        async def listed():
            assert not task.done(), task.result()
            return [each for each in await self.waiting() if each["id"] not in before]

        (request,) = await eventually(listed)
        return task, request

    async def ask(self, agent=None, **arguments):
        return await self.asked_by(
            (agent or self.agent).call("invoke_action", **UNLOCK | arguments)
        )

    async def decide(self, request, decision="approve"):
        return await self.gateway.admin("POST", f"/admin/approvals/{request['id']}/{decision}")

    async def actions_in_ledger(self):
        """Oldest first."""
        rows = await self.gateway.ledger(tool="invoke_action")
        return [(row["decision"], row["outcome"], row["reason"]) for row in reversed(rows)]

    async def sends(self):
        """The targets of each service call that the house has had."""
        return self.targets_sent


class WitnessedAsking(Asking):
    """Takes a real house's own word for what it was sent. `witness` follows its service calls."""

    async def sends(self):
        calls = {}

        async def caught_up():
            await self.witness.ask("ping")
            # A group passes a call on to its members, in the same context.
            for event in self.witness.events:
                calls.setdefault(event["context"]["id"], event["data"]["service_data"])
            return len(calls) >= len(self.proxy.service_calls)

        await eventually(caught_up)
        return [each["entity_id"] for each in calls.values()]


def cancellation(id_):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id_}}


@asynccontextmanager
async def asking_in(gateway, house, kind=Asking):
    async with HouseProxy(house.url) as proxy:
        agent = await gateway.agent("butler", ["home"], limits={"ask": "all"})
        asking = kind(gateway, agent, proxy, house.token)
        asking.house = house
        await asking.connect()
        yield asking


@asynccontextmanager
async def phone_of(gateway):
    """Yields a function that waits for the next alert's text and link."""
    async with receiving() as receiver:
        await gateway.admin("POST", "/admin/alerts", {"address": f"json://{receiver.host}/hook"})

        async def next_alert():
            with anyio.fail_after(30):
                text = (await receiver.posts.get()).json["message"]
            links = re.findall(r"\w+://\S+", text)
            assert len(links) <= 1
            return text, URL(links[0]) if links else None

        yield next_alert
