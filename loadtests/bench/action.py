"""Switching one light of a real Home Assistant: through Postern, and through its own MCP server."""

import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from time import perf_counter

import psutil

from loadtests.bench.client import Connection, WrongAnswer, connected
from loadtests.bench.load import metered
from loadtests.bench.report import Round, Target, alternate, ratios
from loadtests.bench.servers import Server, gateway
from loadtests.bench.sizes import Sizes
from tests.rig import home_assistant

# Once an entity has aliases, Home Assistant's own server knows it only by those.
ENTITY, NAME = "light.bed_light", "Reading lamp"
FLOW = "/api/config/config_entries/flow"

Switch = Callable[[str], Awaitable[object]]


async def _own_switch(house: Connection) -> Switch:
    flow = (await house.http("POST", FLOW, {"handler": "mcp_server"})).json()
    (await house.http("POST", f"{FLOW}/{flow['flow_id']}", {})).json()
    listed = (await house.request("tools/list", {})).json()["result"]["tools"]
    tools = {tool["name"].rpartition("__")[2]: tool["name"] for tool in listed}
    return lambda state: house.call("", tools[f"HassTurn{state.title()}"], {"name": NAME})


async def _postern_switch(agent: Connection) -> Switch:
    session = await agent.open_session()

    async def switch(state: str) -> None:
        arguments = {"action_id": f"home.light.turn_{state}", "params": {"name": NAME}}
        if not (answer := await agent.call(session, "invoke_action", arguments))["ok"]:
            raise WrongAnswer(f"invoke_action answered {answer}")

    return switch


async def _flick(house: Connection, switch: Switch, times: int) -> list[float]:
    async def light() -> str:
        return str((await house.http("GET", f"/api/states/{ENTITY}")).json()["state"])

    latencies, state = [], await light()
    for _ in range(times):
        state, sent = "off" if state == "on" else "on", perf_counter()
        await switch(state)
        latencies.append(perf_counter() - sent)
        if await light() != state:
            raise WrongAnswer(f"{ENTITY} did not turn {state}")
    return latencies


async def action(sizes: Sizes) -> list[Target]:
    with (
        tempfile.TemporaryDirectory() as folder,
        home_assistant.running(Path(folder)) as real,
        gateway("Postern, and the house", sizes.rows) as ours,
    ):
        (pid,) = (each.pid for each in psutil.Process().children() if each.pid != ours.pid)
        theirs = Server("Home Assistant's MCP server", f"{real.url}/api/mcp/assist", pid, iter(()))
        ours.connect_house(real)
        async with (
            connected(theirs.url, real.token) as house,
            connected(ours.url, ours.key) as agent,
        ):
            direct, gated = await _own_switch(house), await _postern_switch(agent)

            async def through_postern() -> Round:
                return await metered(ours, _flick(house, gated, sizes.actions_a_round), pid)

            async def through_its_own() -> Round:
                return await metered(theirs, _flick(house, direct, sizes.actions_a_round))

            sides = {ours.name: through_postern, theirs.name: through_its_own}
            for warm_up in sides.values():
                await warm_up()
            rounds = await alternate(sides, sizes.rounds)
    latency = ratios(rounds[ours.name], rounds[theirs.name], "p50")
    return [Target("Action p50, against Home Assistant's MCP server", latency, "at most", 0.5)]
