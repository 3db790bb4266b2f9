import asyncio
import io
import json

import pytest

from actors.session import SessionActor
from tests.support.clock import eventually
from tests.support.gateway import bearer, initialize, open_gateway, rpc

NO_SESSION = (400, -32000, "Missing or invalid Mcp-Session-Id")
UNKNOWN_SESSION = (404, -32001, "Unknown session")
UNAUTHORIZED = (401, -32001, "Unauthorized")


async def post_bytes(gateway, data, headers=None):
    return await gateway.request("POST", gateway.mcp_url, headers, data=data)


def nested(levels):
    """A ping that is `levels` deep in all."""
    value = {}
    for _ in range(levels - 2):
        value = {"a": value}
    return rpc("ping", value)


@pytest.mark.parametrize(
    "path", ["/", "/mcp/", "/healthz", "/admin/keys", "/register", "/a%0Ab", "/.well-known/x"]
)
async def test_every_other_path_is_not_found_before_anything_else(gateway, path):
    url = gateway.mcp_url.removesuffix("/mcp") + path
    answer = await gateway.request("PUT", url, {"Origin": "https://evil.example"})
    assert answer.status == 404
    assert answer.json == {
        "jsonrpc": "2.0",
        "error": {"code": -32601, "message": "Not found"},
        "id": None,
    }


@pytest.mark.parametrize("method", ["PUT", "PATCH", "OPTIONS"])
async def test_other_methods_are_refused_before_the_origin(gateway, method):
    answer = await gateway.request(method, gateway.mcp_url, {"Origin": "https://evil.example"})
    assert answer.refusal[:2] == (405, -32000)


@pytest.mark.parametrize(
    ("headers", "accepted"),
    [
        ({"Host": "evil.example"}, False),
        ({"Host": "localhost.evil.example"}, False),
        ({"Host": "evil.example@localhost"}, False),
        ({"Origin": "https://evil.example"}, False),
        ({"Origin": "null"}, False),
        ({"Origin": "http://192.0.2.7"}, False),
        ({"Host": "192.0.2.7:1"}, True),
        ({"Host": "[2001:db8::1]:9"}, True),
        ({"Host": "LOCALHOST:5"}, True),
        ({"Host": "box.lan:8788", "Origin": "http://box.lan:3000"}, True),
        ({"Host": "gate.example", "Origin": "https://gate.example"}, True),
        ({"Origin": "http://127.0.0.1:6274"}, True),
    ],
)
async def test_host_and_origin(tmp_path, headers, accepted):
    env = {"MCP_ALLOWED_HOSTS": "Box.lan, other", "MCP_PUBLIC_URL": "https://gate.example"}
    async with open_gateway(tmp_path, **env) as gateway:
        status, code, message = (await post_bytes(gateway, b"{", headers)).refusal
    assert (status, code) == ((400, -32700) if accepted else (403, -32000))
    assert accepted or "MCP_ALLOWED_HOSTS" in message


async def test_a_client_that_waits_for_100_continue_is_answered(gateway):
    session = await gateway.agent("a", [])
    answer = await gateway.request(
        "POST", gateway.mcp_url, session.headers, json=rpc("ping"), expect100=True
    )
    assert answer.json["result"] == {}


async def test_the_body_limit_is_exactly_one_mebibyte(gateway):
    async def chunks(body):
        yield body

    body = json.dumps(rpc("ping")).encode().ljust(1 << 20)
    for send in (chunks, io.BytesIO):
        assert (await post_bytes(gateway, send(body))).refusal == NO_SESSION
        assert (await post_bytes(gateway, send(body + b" "))).refusal[:2] == (413, -32600)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"", -32700),
        (b"{oops", -32700),
        (b'"\xff"', -32700),
        (b"[]", -32600),
        (b"7", -32600),
        (b'{"method": "ping", "id": 1}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1}', -32600),
        (b'{"jsonrpc": "2.0", "id": null, "method": "ping"}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "ping", "params": 3}', -32600),
        (json.dumps(nested(33)).encode(), -32600),
        (b"[" * 5000 + b"]" * 5000, -32600),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_malformed_bodies(gateway, body, code):
    assert (await post_bytes(gateway, body)).refusal[:2] == (400, code)


async def test_thirty_two_levels_are_taken(gateway):
    assert (await (await gateway.agent("a")).post(nested(32))).json["result"] == {}


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer ", "Bearer wrong", "Basic abc"])
async def test_initialize_without_a_good_key(gateway, header):
    answer = await gateway.mcp(initialize(), header and {"Authorization": header})
    assert answer.refusal == UNAUTHORIZED
    assert answer.json["error"]["data"] == {"reason": "access denied: unknown agent"}
    assert answer.json["id"] == 1


async def test_initialize_with_a_revoked_or_expired_key(gateway):
    revoked, expired = await gateway.key("r"), await gateway.key("e", expires="1h")
    await gateway.admin("POST", "/admin/keys/r/revoke")
    gateway.clock.jump(3600)
    for key, why in ((revoked, "revoked"), (expired, "expired")):
        answer = await gateway.mcp(initialize(), bearer(key))
        assert answer.refusal == UNAUTHORIZED
        assert answer.json["error"]["data"]["reason"] == f"access denied: {why}"
    rows = await gateway.ledger(tool="initialize")
    assert [(r["agent"], r["via"], r["decision"], r["reason"], r["outcome"]) for r in rows] == [
        ("e", "mcp", "deny", "access denied: expired", None),
        ("r", "mcp", "deny", "access denied: revoked", None),
    ]


@pytest.mark.parametrize(
    ("asked", "agreed"),
    [
        ("2025-03-26", "2025-03-26"),
        ("2025-06-18", "2025-06-18"),
        ("2025-11-25", "2025-11-25"),
        ("2024-11-05", "2025-11-25"),
        (["odd"], "2025-11-25"),
    ],
)
async def test_initialize(gateway, asked, agreed):
    key = await gateway.key("a")
    answer = await gateway.mcp(initialize(asked), {"authorization": f"bEaReR {key}"})
    result = answer.json["result"]
    assert answer.headers["Content-Type"] == "application/json"
    assert len(answer.headers["Mcp-Session-Id"]) >= 32
    assert (result["protocolVersion"], result["serverInfo"]["name"]) == (agreed, "postern")
    assert result["capabilities"] == {"tools": {}}
    assert "describe_context" in result["instructions"]
    assert len(result["instructions"]) < 2000


async def test_requests_without_a_session_or_with_an_unknown_one(gateway):
    key = bearer(await gateway.key("a"))
    for extra, refusal in (({}, NO_SESSION), ({"Mcp-Session-Id": "nope"}, UNKNOWN_SESSION)):
        assert (await gateway.mcp(rpc("tools/list"), {**key, **extra})).refusal == refusal
        for method in ("GET", "DELETE"):
            assert (
                await gateway.request(method, gateway.mcp_url, {**key, **extra})
            ).refusal == refusal
    assert (
        await gateway.mcp(initialize(), {**key, "Mcp-Session-Id": "x"})
    ).refusal == UNKNOWN_SESSION
    assert (await gateway.mcp([initialize("2025-03-26")], key)).refusal == NO_SESSION


async def test_a_session_takes_its_own_key_or_none(gateway):
    session, other = await gateway.agent("a"), await gateway.key("b")
    for key in (other, "junk"):
        assert (await session.post(rpc("ping"), **bearer(key))).refusal == UNAUTHORIZED
    assert (await gateway.mcp(rpc("ping"), {"Mcp-Session-Id": session.session_id})).status == 200


async def test_with_a_public_address_every_request_needs_the_key(tmp_path):
    async with open_gateway(tmp_path, MCP_PUBLIC_URL="https://gate.example") as gateway:
        session = await gateway.agent("a")
        keyless = await gateway.mcp(rpc("ping"), {"Mcp-Session-Id": session.session_id})
        assert keyless.refusal == UNAUTHORIZED
        assert await session.is_open()


async def test_protocol_faults_in_a_session(gateway):
    session = await gateway.agent("a")
    for answer in (
        await session.post(initialize()),
        await session.post(rpc("ping"), **{"MCP-Protocol-Version": "1999-01-01"}),
        await session.post([rpc("ping")]),
    ):
        assert answer.refusal[:2] == (400, -32600)
    assert (await session.post(rpc("resources/list"))).refusal[:2] == (200, -32601)
    assert (await session.post(rpc("tools/call", {"name": "qurey"}))).refusal[:2] == (200, -32602)
    assert (await session.post({"jsonrpc": "2.0", "id": 1, "method": "tools/call"})).refusal[
        1
    ] == -32602
    assert await session.is_open()


async def test_the_oldest_revision_takes_batches(gateway):
    session = await gateway.session(await gateway.key("a"), "2025-03-26")
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    call = rpc("tools/call", {"name": "get_schema"}, "b")
    answers = (await session.post([rpc("ping", id_="a"), note, call])).json
    assert [each["id"] for each in answers] == ["a", "b"]
    assert answers[1]["result"]["content"] == [{"type": "text", "text": "{}"}]
    assert (await session.post([note])).status == 202


async def test_notifications_and_client_answers_get_202(gateway):
    session = await gateway.agent("a")
    for body in ({"method": "notifications/cancelled"}, {"id": 4, "result": {}}):
        answer = await session.post({"jsonrpc": "2.0", **body})
        assert (answer.status, answer.json) == (202, None)


async def test_a_full_mailbox_is_an_error_with_a_ledger_row(scripted):
    session = await scripted.agent("a", ["mail"])
    scripted.source.hold()
    slow = [
        asyncio.create_task(session.call("fetch_live", sector="mail"))
        for _ in range(SessionActor.capacity)
    ]

    async def full():
        actors = (await scripted.admin("GET", "/admin/status"))["actors"]["children"]
        return actors[-1]["children"][0]["depth"] == SessionActor.capacity

    await eventually(full)
    assert (await session.post(rpc("tools/call", {"name": "get_schema"}))).refusal[:2] == (
        200,
        -32000,
    )
    (row,) = await scripted.ledger(tool="get_schema")
    assert (row["decision"], row["outcome"]) == ("allow", "error")
    scripted.source.gate.set()
    assert all(answer["synced"] for answer in await asyncio.gather(*slow))


async def test_the_stream_keeps_alive_until_delete_ends_the_session(gateway):
    session = await gateway.agent("a")
    async with gateway.http.get(gateway.mcp_url, headers=session.headers) as stream:
        assert stream.headers["Content-Type"] == "text/event-stream"
        assert await stream.content.readuntil(b"\n\n") == b": keep-alive\n\n"
        await gateway.clock.advance(15)
        assert await stream.content.readuntil(b"\n\n") == b": keep-alive\n\n"
        assert (await gateway.request("DELETE", gateway.mcp_url, session.headers)).status == 200
        assert await stream.content.read() == b""
    assert (await session.post(rpc("ping"))).refusal == UNKNOWN_SESSION
    await gateway.restart()
    assert (await session.post(rpc("ping"))).refusal == UNKNOWN_SESSION


async def test_a_page_is_indented_as_one_document_whatever_its_rows_hold(gateway):
    cards = "".join(
        f'BEGIN:VCARD\nVERSION:3.0\nUID:{n}\nFN:Zoë "{n}"\nEMAIL:{n}@example.org\n'
        f"NOTE:a\\n] {'word ' * 400}\nEND:VCARD\n"
        for n in range(30)
    )
    await gateway.import_file(cards.encode())
    agent = await gateway.agent("a", ["contacts"])
    counts = []
    for more in ({"limit": 1}, {"limit": 30, "select": ["raw", "emails"]}, {"search": "none"}, {}):
        arguments = {"sector": "contacts", **more}
        answer = await agent.post(rpc("tools/call", {"name": "query", "arguments": arguments}))
        page = json.loads(text := answer.json["result"]["content"][0]["text"])
        assert text == json.dumps(page, indent=2, ensure_ascii=False)
        assert len(page["rows"]) == page["count"]
        counts.append(page["count"])
    assert counts[:3] == [1, 30, 0]
    assert 1 < counts[3] < 30
