"""A source that follows the contract gets deriving and the single send without asking."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer

from postern.core.errors import Unavailable
from tests.support.gateway import open_gateway
from tests.sync import made_up

CONNECTORS = {each.provider: each for each in (made_up.PEDOMETER, made_up.DOORBELL)}


@pytest.fixture
async def service(tmp_path):
    service = SimpleNamespace(pages=[], rings=0, answers=True)

    async def answer(request):
        if request.path == "/me":
            return web.json_response({"id": "1", "name": "Made up"})
        if request.path == "/ring":
            service.rings += 1
            return web.json_response("ding", status=200 if service.answers else 502)
        since = int(request.query["since"])
        return web.json_response(
            {"walks": [], "removed": [], **service.pages[since], "cursor": since + 1}
        )

    app = web.Application()
    app.router.add_route("*", "/{name}", answer)
    async with (
        LoopbackServer(app) as server,
        open_gateway(tmp_path / "data", CONNECTORS) as gateway,
    ):
        service.gateway, service.form = gateway, {"url": str(server.make_url("")), "secret": "t"}
        service.agent = await gateway.agent("a", ["health", "home"])
        yield service


def walk(name, day, hour, steps):
    at = f"2026-03-0{day}T{hour}"
    return {"id": name, "start": f"{at}:00:00Z", "end": f"{at}:30:00Z", "steps": steps}


async def test_samples_fill_the_daily_figures_through_every_kind_of_change(service):
    async def daily():
        rows = await service.agent.rows("health.daily")
        return {row["day"][-1]: row["value"] for row in rows}

    service.pages = [
        {"walks": [walk("a", 1, 10, 1000), walk("b", 1, 15, 500), walk("c", 2, 10, 70)]},
        {"walks": [walk("b", 3, 15, 600)]},
        {"removed": ["c"]},
    ]
    (connection_id,) = await service.gateway.connect("pedometer", **service.form)
    assert await daily() == {"1": 1500, "2": 70}
    await service.gateway.sync(connection_id)
    assert await daily() == {"1": 1000, "2": 70, "3": 600}
    await service.gateway.sync(connection_id)
    assert await daily() == {"1": 1000, "3": 600}


async def ring(service):
    return await service.agent.call("invoke_action", action_id="home.bell.ring")


async def test_an_action_is_sent_once_whether_or_not_it_is_answered(service):
    await service.gateway.connect("doorbell", **service.form)
    assert (await service.agent.call("list_actions"))["count"] == 1
    assert ((await ring(service))["detail"], service.rings) == ("ding", 1)
    service.answers = False
    assert ((await ring(service))["detail"], service.rings) == ("unknown — not retried", 2)
    rows = await service.gateway.ledger(tool="invoke_action")
    assert [(row["outcome"], row["targets"][0]["entity_id"]) for row in rows] == [
        ("unknown", "bell.porch"),
        ("ok", "bell.porch"),
    ]


@pytest.mark.parametrize(
    ("mishap", "said"),
    [("revoke", "the key was revoked"), ("wait", "the deadline passed"), ("fail", "disk is full")],
)
async def test_the_actor_makes_every_check_before_the_send(service, monkeypatch, mishap, said):
    gateway = service.gateway
    await gateway.connect("doorbell", **service.form)
    note_intent = gateway.parts.ledger.note_intent

    async def with_mishap(*args):
        if mishap == "revoke":
            await gateway.admin("POST", "/admin/keys/a/revoke")
        elif mishap == "wait":
            gateway.clock.jump(30)
        else:
            raise Unavailable("the disk is full")
        return await note_intent(*args)

    monkeypatch.setattr(gateway.parts.ledger, "note_intent", with_mishap)
    answer = await ring(service)
    assert (answer["ok"], said in answer["detail"], service.rings) == (False, True, 0)


def test_the_manual_quotes_these_sources():
    page = (Path(__file__).parents[2] / "docs/adding-a-source.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(blocks) == 3
    assert [block for block in blocks if block not in Path(made_up.__file__).read_text()] == []
