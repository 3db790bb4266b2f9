"""Revision 2026-07-28 over plain HTTP."""

import asyncio
import random
from collections import Counter

import mcp_types
from mcp.shared.inbound import classify_inbound_request
from multidict import CIMultiDict

from postern.edges.mcp import jsonrpc
from postern.edges.mcp.jsonrpc import JsonRpcError
from postern.edges.mcp.sessionless import check_envelope
from tests.support.clock import eventually
from tests.support.gateway import bearer, rpc

REVISION = "2026-07-28"
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
META = {VERSION: REVISION, CAPABILITIES: {}}
DESCRIBE = {"name": "describe_context"}


def given(fields):
    return {name: value for name, value in fields.items() if value is not None}


async def send(gateway, key, method="tools/call", params=DESCRIBE, meta=META, headers=()):
    echoes = {
        "MCP-Protocol-Version": REVISION,
        "Mcp-Method": method,
        "Mcp-Name": params.get("name"),
    }
    body = rpc(method, given({**params, "_meta": meta}), id_=7)
    return await gateway.mcp(body, given({**bearer(key), **echoes, **dict(headers)}))


async def test_each_method_answers_with_no_session(gateway):
    key, results = await gateway.key("a"), {}
    for method in ("server/discover", "tools/list", "tools/call"):
        answer = await send(gateway, key, method, headers={"Mcp-Session-Id": "left-over"})
        assert "Mcp-Session-Id" not in answer.headers
        result = results[method] = answer.json["result"]
        assert result["resultType"] == "complete"
        assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "postern"
    assert results["server/discover"]["supportedVersions"] == [REVISION]
    assert results["tools/list"]["cacheScope"] == "private"
    older = await (await gateway.session(key)).post(rpc("tools/list"))
    assert older.json["result"] == {"tools": results["tools/list"]["tools"]}


async def test_each_fault_has_its_status_and_code(gateway):
    key, future = await gateway.key("a"), "2099-01-01"
    unsupported = {"meta": META | {VERSION: future}, "headers": {"MCP-Protocol-Version": future}}
    for fault, expected in (
        ({"meta": None}, (400, -32602)),
        ({"meta": {VERSION: REVISION}}, (400, -32602)),
        ({"meta": {CAPABILITIES: {}}}, (400, -32602)),
        *(
            ({"headers": {name: value}}, (400, -32020))
            for name in ("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name")
            for value in (None, "other")
        ),
        (unsupported, (400, -32022)),
        *(({"method": each}, (404, -32601)) for each in ("initialize", "ping", "prompts/list")),
        ({"params": {"name": "no_such_tool"}}, (200, -32602)),
    ):
        answer = await send(gateway, key, **fault)
        assert (answer.refusal[:2], answer.json["id"]) == (expected, 7), fault
    data = (await send(gateway, key, **unsupported)).json["error"]["data"]
    assert data == {"supported": [REVISION], "requested": future}


async def test_there_are_no_streams_or_batches_and_a_notification_gets_202(gateway):
    headers = {**bearer(await gateway.key("a")), "MCP-Protocol-Version": REVISION}
    for method in ("GET", "DELETE"):
        assert (await gateway.request(method, gateway.mcp_url, headers)).status == 405
    assert (await gateway.mcp([rpc("tools/list")], headers)).refusal[:2] == (400, -32600)
    cancelled = {"jsonrpc": "2.0", "method": "notifications/cancelled"}
    assert (await gateway.mcp(cancelled, headers)).status == 202


async def test_the_key_is_judged_at_every_request(gateway):
    key = await gateway.key("a", ["mail"], expires="10s")
    schema = {"name": "get_schema", "arguments": {"sector": "mail"}}
    assert (await send(gateway, key, params=schema)).json["result"]["isError"] is False
    await gateway.admin("PUT", "/admin/keys/a/sectors", {"sectors": []})
    assert (await send(gateway, key, params=schema)).json["result"]["isError"] is True
    rotated = (await gateway.admin("POST", "/admin/keys/a/rotate"))["key"]
    assert (await send(gateway, key, "tools/list")).refusal == (401, -32001, "Unauthorized")
    assert (await send(gateway, rotated)).status == 200
    gateway.clock.jump(10)
    late = await send(gateway, rotated)
    assert (late.status, late.json["error"]["data"]) == (401, {"reason": "access denied: expired"})


async def test_every_tool_call_has_its_ledger_row(gateway):
    key = await gateway.key("a")
    answers = [
        await send(gateway, key),
        await send(gateway, key, params={"name": "query", "arguments": {"sector": "mail"}}),
        await send(gateway, key, headers={"Mcp-Name": "other"}),
    ]
    await send(gateway, key, "tools/list")
    rows = (await gateway.ledger(agent="a", via="mcp"))[::-1]
    assert [row["request_id"] for row in rows] == [each.headers["X-Request-Id"] for each in answers]
    assert [row["outcome"] for row in rows] == ["ok", None, "error"]


async def test_512_calls_may_be_in_flight(scripted):
    key, gate, fetch = await scripted.key("a", ["mail"]), asyncio.Event(), "fetch_live"
    waiting, sources = [], scripted.parts.services.sources
    sync = sources.sync

    async def held_sync(connection_id, agent):
        waiting.append(connection_id)
        await gate.wait()
        return await sync(connection_id, agent)

    sources.sync = held_sync  # A connection's own mailbox would turn most of them away.
    params = {"name": fetch, "arguments": {"sector": "mail"}}
    calls = [asyncio.create_task(send(scripted, key, params=params)) for _ in range(512)]
    try:
        await eventually(lambda: len(waiting) == 512)
        full = await send(scripted, key)
        assert (full.refusal[:2], full.headers["Retry-After"]) == ((503, -32000), "5")
        assert await (await scripted.session(key)).is_open()
        modest = await scripted.key("b", ["mail"])
        calls += [asyncio.create_task(send(scripted, modest, params=params)) for _ in range(16)]
        await eventually(lambda: len(waiting) == 528)
        assert (await send(scripted, modest)).status == 503
    finally:
        gate.set()
        answers = await asyncio.gather(*calls)
    assert {each.status for each in answers} == {200}
    assert (await send(scripted, key)).status == 200
    tools = Counter(row["tool"] for row in await scripted.ledger(agent="a", via="mcp"))
    assert tools == {fetch: 512, "describe_context": 2}


def generated_request(rng):
    def mostly(usual, *others):
        return usual if rng.random() < 0.8 else rng.choice(others)

    version = mostly(REVISION, "2025-11-25", "2099-01-01", "", 7, None)
    method = mostly("tools/call", "tools/list", "server/discover", "ping")
    name = mostly("query", "é", "", 7, None)
    meta = mostly(META | {VERSION: version}, {VERSION: version}, {CAPABILITIES: {}}, [], None)
    encoded = ("cXVlcnk=", "cXVlcnl=", "cXVlcnk", "w6k=", "/w==", "", "é")
    headers = {
        "MCP-Protocol-Version": mostly(str(version), REVISION, None),
        "Mcp-Method": mostly(method, method.upper(), None),
        "Mcp-Name": rng.choice([str(name), None, f"=?base64?{rng.choice(encoded)}?="]),
    }
    return rpc(method, {"name": name, "_meta": meta}), CIMultiDict(given(headers))


def test_the_envelope_check_gives_the_sdks_verdicts():
    rng, seen = random.Random(0), set()
    for _ in range(5000):
        body, headers = generated_request(rng)
        theirs, ours = classify_inbound_request(body, headers=headers), (None, None)
        try:
            check_envelope(body, headers)
        except JsonRpcError as refusal:
            ours = refusal.code, refusal.data
        assert ours == (getattr(theirs, "code", None), getattr(theirs, "data", None)), (
            body,
            headers,
        )
        seen.add(ours[0])
    assert seen == {None, -32602, -32020, -32022}


async def test_the_constants_and_the_tool_list_are_as_the_sdk_spells_them(gateway):
    standard = {name for name in vars(jsonrpc) if name.isupper()}
    standard -= {"SERVER_ERROR", "NO_ACCESS", "MAX_BATCH", "_PARAMS_TYPES"}
    assert len(standard) == 10
    for name in standard:
        assert getattr(jsonrpc, name) == getattr(mcp_types, name)
    tools = (await send(gateway, await gateway.key("a"), "tools/list")).json["result"]["tools"]
    assert len(tools) == 7
    for tool in tools:
        read = mcp_types.Tool.model_validate(tool)
        assert read.model_dump(by_alias=True, exclude_none=True, mode="json") == tool
