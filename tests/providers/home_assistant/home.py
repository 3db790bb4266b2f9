"""A house as an agent sees it, with a proxy on the wire between."""

from contextlib import asynccontextmanager

import pytest

from tests.support.clock import eventually

simulated_only = pytest.mark.parametrize("house", ["simulated"], indirect=True)
real_only = pytest.mark.parametrize("house", ["real_house"], indirect=True)

NOT_PERMITTED = "admin/system service not permitted (device/entity control only)"
DOWN = "no active connection for sector 'home'"

AREAS = "config/area_registry/list"
ENTRIES = "config/entity_registry/list"


@asynccontextmanager
async def edited(owner, kind, key, before, after):
    """Edits a registry at the house's own controls, and back, since the real house is shared."""
    command = f"config/{kind}_registry/update"
    await owner.result(command, **{f"{kind}_id": key}, **after)
    try:
        yield
    finally:
        await owner.result(command, **{f"{kind}_id": after.get("new_entity_id", key)}, **before)


def state(entity_id, name, value="off", **attributes):
    return {
        "entity_id": entity_id,
        "state": value,
        "attributes": {"friendly_name": name, **attributes},
        "last_changed": "2026-03-02T10:00:00+00:00",
    }


def adding(listings):
    """A rewrite that adds rows to the house's answers, by command."""

    def rewrite(request, message):
        if request and request["type"] in listings:
            message["result"] += listings[request["type"]]
        return message

    return rewrite


def is_call(message):
    return message["type"] == "call_service"


class Home:
    def __init__(self, gateway, agent, proxy, token):
        self.gateway, self.agent, self.proxy, self.token = gateway, agent, proxy, token

    async def connect(self, rewrite=None):
        self.proxy.rewrite = rewrite
        self.connection_id = await self.gateway.connect_house(self.proxy.url, self.token)
        await self.becomes("ok")

    async def invoke(self, action, /, **params):
        return await self.agent.call("invoke_action", action_id=f"home.{action}", params=params)

    async def actions(self, **wanted):
        listed = await self.agent.call("list_actions", limit=500, **wanted)
        return {action["id"].removeprefix("home."): action for action in listed["actions"]}

    async def rows(self, **where):
        return (await self.agent.call("query", sector="home", where=where, limit=500))["rows"]

    async def row(self, entity_id):
        (row,) = await self.rows(entity_id=entity_id)
        return row

    async def record(self, entity_id):
        row = await self.row(entity_id)
        return await self.agent.call("get_record", sector="home", id=row["id"])

    async def freshness(self):
        (connection,) = (await self.agent.call("describe_context"))["connections"]
        return connection["freshness"]

    async def becomes(self, wanted):
        async def reached():
            return (await self.freshness())["state"] == wanted

        await eventually(reached)

    async def reconnect(self):
        await self.becomes("unreachable")
        await self.gateway.clock.advance(1)
        await self.becomes("ok")

    async def outcomes(self):
        rows = await self.gateway.ledger()
        return [row["outcome"] for row in rows if row["tool"] == "invoke_action"]

    async def reasons(self):
        """Of the actions in the ledger, oldest first."""
        rows = await self.gateway.ledger()
        return [row["reason"] for row in reversed(rows) if row["tool"] == "invoke_action"]

    @property
    def targets_sent(self):
        return [call["target"]["entity_id"] for call in self.proxy.service_calls]

    async def shows(self, **where):
        await eventually(lambda: self.rows(**where))
