import json
import socket
from subprocess import PIPE

import pytest

from tests.cli.support import InProcess, failure
from tests.support.process import PATIENCE_SECONDS, wait_until

LIGHTS = '{"action_id": "home.light.turn_on", "params": {"domain": "light"}}'


@pytest.fixture
def key(cli, agent):
    return cli.json("keys", "create", agent, "--sectors", "home")["key"]


def test_a_read_and_an_action_are_real_calls_that_leave_no_session(cli, house, agent, key):
    cli.text("connect", "home_assistant", "--url", house.url, "--secret-stdin", stdin=house.token)
    live = cli.json("status")["sessions"]["live"]
    settings = {"POSTERN_KEY": key, "ALL_PROXY": "http://127.0.0.1:0"}
    assert cli.json("call", "describe_context", **settings)["sectors"] == ["home"]
    assert cli.json("call", "invoke_action", "-", stdin=f"\ufeff{LIGHTS}\r\n", **settings)["ok"]

    done = cli.run("call", "invoke_action", '{"action_id": "home.hassio.stop"}', **settings)
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["ok"]) == (1, False)
    assert done.stderr == f"postern: the action's `ok` is false: {answer['detail']}\n"
    rows = cli.json("ledger", "list", "--agent", agent)
    assert [row["tool"] for row in rows] == ["invoke_action", "invoke_action", "describe_context"]
    assert {row["via"] for row in rows} == {"mcp"}
    assert cli.json("status")["sessions"]["live"] == live


@pytest.mark.parametrize(
    ("args", "status", "said"),
    [
        (["query", '{"sector": "mail"}'], 1, "access denied: mail"),
        (["query", '{"sector": "home", "limt": 1}'], 1, "limit"),
        (["qurey"], 1, "qurey"),
        (["query", "{sector: home}"], 2, "line 1, column 2"),
        (["query", "[]"], 2, "not an object"),
        (["query", "[" * 5000], 2, "Cannot read"),
        (["query", "--url", "nonsense"], 1, "handshake"),
    ],
)
def test_each_failure_is_one_line(cli, key, args, status, said):
    assert said in failure(cli.run("call", *args, POSTERN_KEY=key), status)


def test_a_key_that_is_missing_unknown_or_revoked(cli, agent, key):
    cli.text("keys", "revoke", agent)
    for given, said in [
        (None, "POSTERN_KEY holds no key"),
        ("schlüssel", "POSTERN_KEY holds no key"),
        ("other", "access denied: unknown agent"),
        (key, "access denied: revoked"),
    ]:
        assert said in failure(cli.run("call", "describe_context", POSTERN_KEY=given))


def test_a_call_whose_key_is_revoked_while_it_waits_hears_that_nothing_was_sent(
    cli, gateway, house, agent
):
    cli.text("connect", "home_assistant", "--url", house.url, "--secret-stdin", stdin=house.token)
    key = cli.json("keys", "create", agent, "--sectors", "home", "--ask", "all")["key"]
    options = {"settings": {"POSTERN_KEY": key}, "stdout": PIPE, "stderr": PIPE, "text": True}
    with gateway.spawn("call", "invoke_action", LIGHTS, **options) as call:
        wait_until(lambda: cli.json("approvals", "list"), "the request to approve")
        cli.text("keys", "revoke", agent)
        answer, _ = call.communicate(timeout=PATIENCE_SECONDS)
    assert "nothing was sent" in json.loads(answer)["detail"]
    assert call.returncode == 1


def test_an_address_needs_no_data_folder(postern, gateway, key):
    def call(url):
        return InProcess(postern).run("call", "get_schema", "--url", url, POSTERN_KEY=key)

    assert list(json.loads(call(gateway.address.mcp_url).stdout)) == ["home"]
    assert "handshake" in failure(call(f"{gateway.address.console_url}/healthz"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "handshake" in failure(call(f"http://127.0.0.1:{closed.getsockname()[1]}/mcp"))
