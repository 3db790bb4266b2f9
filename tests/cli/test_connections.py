import json
import os
import pty
import re
import select
import subprocess
import termios

import pytest

from postern.cli.client import AdminClient
from tests.cli.support import failure
from tests.support.process import EXECUTABLE, PATIENCE_SECONDS, wait_until

NOWHERE = "http://127.0.0.1:0"


def connect(cli, house, *flags, stdin=None):
    args = ["connect", "home_assistant", "--url", house.url, "--secret-stdin", *flags]
    (made,) = cli.json(*args, stdin=stdin or house.token)["connections"]
    assert made["sector"] == "home"
    return made["connection_id"]


def state(cli):
    (connection,) = cli.json("connections", "list")
    return connection["freshness"]["state"]


def test_a_connection_from_first_to_last(cli, house):
    made = connect(cli, house, "--label", "Cottage")
    assert cli.text("connections", "sync", made) == f"Synced {made}.\n"
    assert re.search(rf"{made} +home_assistant +home +Cottage +ok", cli.text("connections", "list"))

    cli.text("connections", "pause", made)
    assert state(cli) == "paused"
    assert failure(cli.run("connections", "sync", made))

    assert cli.json("connections", "resume", made)["connection_id"] == made
    wait_until(lambda: state(cli) == "ok", "the connection to resume")

    assert cli.json("connections", "remove", made) == {"connection_id": made}
    assert cli.text("connections", "list").startswith("No connections yet.")
    assert made in failure(cli.run("connections", "pause", made))


def test_a_failed_sync_exits_1_and_the_list_says_why(cli, house):
    made = connect(cli, house)
    cli.text("connections", "sync", made)
    house.token = "replaced"
    cli.text("connections", "pause", made)
    cli.text("connections", "resume", made)
    wait_until(lambda: state(cli) == "error", "the token to be refused")

    done = cli.run("connections", "sync", made, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["synced"]) == (1, False)
    assert result["error"] in done.stderr
    assert result["connection"]["freshness"]["error"]["message"] in cli.text("connections", "list")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_secret_is_read_as_editors_save_it(cli, house, encoding):
    made = connect(cli, house, stdin=f"{house.token}\r\n\r\n".encode(encoding))
    assert [row["connection_id"] for row in cli.json("connections", "list")] == [made]


def test_a_refused_token_is_neither_saved_nor_shown(cli, house):
    done = cli.run(
        "connect", "home_assistant", "--url", house.url, "--secret-stdin", stdin="w.r.ng"
    )
    line = failure(done)
    assert "token" in line
    assert "w.r.ng" not in line
    assert cli.json("connections", "list") == []


@pytest.mark.parametrize(
    ("flags", "stdin", "cause"),
    [
        ([], "", "--secret-stdin, as there is no terminal"),
        (["--secret-stdin"], "\n", "stdin held 0"),
        (["--secret-stdin"], "one\ntwo\n", "stdin held 2"),
        (["--secret-stdin"], b"\xff\x00", "UTF-8"),
        pytest.param(["--secret-stdin"], "x" * 70_000, "64 KiB", id="too long"),
        (["--username", "me"], "", "no use for --username"),
        (["--set", "port=1"], "", "no use for --set port"),
        (["--set", "secret=hunter2"], "", "never an argument"),
        (["hunter2"], "", "only argument"),
        (["--set", "hunter2"], "", "NAME=VALUE"),
        (["--set", f"url={NOWHERE}"], "", "given twice"),
    ],
)
def test_a_form_that_cannot_be_filled_in(cli, flags, stdin, cause):
    line = failure(cli.run("connect", "home_assistant", "--url", NOWHERE, *flags, stdin=stdin), 2)
    assert cause in line
    assert "hunter2" not in line


def test_closed_streams_count_as_no_terminal(gateway):
    script = ["sh", "-c", '"$0" connect home_assistant <&- >&-', EXECUTABLE]
    done = subprocess.run(script, env=gateway.environment(), capture_output=True, text=True)
    assert "needs --url and --secret-stdin" in failure(done, status=2)


def test_an_unknown_provider_lists_the_known(cli):
    assert "home_assistant" in failure(cli.run("connect", "homeassistant"), status=2)


def test_further_fields_come_from_set_and_from_lines_of_stdin(cli, monkeypatch):
    """No provider has such a form yet, so the gateway's answers are made up."""
    names = {"region": False, "client_secret": True, "secret": True}
    form = [{"name": name, "secret": secret, "default": None} for name, secret in names.items()]
    bank, posted = {"provider": "bank", "form": form, "options": [], "signs_in": False}, []

    def request(self, method, *path, body=None, **_):
        posted.append(body)
        return [bank] if method == "GET" else {"connections": []}

    monkeypatch.setattr(AdminClient, "request", request)
    assert "needs --set region=VALUE and --secret-stdin," in failure(cli.run("connect", "bank"), 2)
    cli.text("connect", "bank", "--set", "region=a=b", "--secret-stdin", stdin="one\n two \n")
    assert posted[-1]["form"] == {"region": "a=b", "client_secret": "one", "secret": " two "}


def test_a_label_is_shown_as_text(cli, house):
    connect(cli, house, "--label", "[bold]Café[/] :door:")
    assert "[bold]Café[/] :door:" in cli.text("connections", "list")


def test_at_a_terminal_the_secret_is_asked_for_and_hidden(gateway, house):
    keyboard, terminal = pty.openpty()
    with (
        os.fdopen(keyboard, "r+b", buffering=0) as person,
        os.fdopen(terminal, "r+b", buffering=0) as tty,
        gateway.spawn(
            *("connect", "home_assistant", "--url", house.url, "--json"),
            stdin=tty,
            stderr=tty,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Or the prompt would go to the terminal that runs the tests.
        ) as command,
    ):
        try:
            wait_until(lambda: not termios.tcgetattr(tty)[3] & termios.ECHO, "the hidden prompt")
            screen = b""
            while not screen.rstrip().endswith(b":") or select.select([person], [], [], 0)[0]:
                screen += person.read(4096)
            person.write(f"{house.token}\n".encode())
            printed, _ = command.communicate(timeout=PATIENCE_SECONDS)
        finally:
            command.kill()
        os.set_blocking(keyboard, False)
        screen += person.read(4096) or b""
    assert json.loads(printed)["connections"][0]["sector"] == "home"
    assert screen.startswith(b"1. ")
    assert house.token.encode() not in screen


def test_another_home_replaces_the_first_after_a_question_or_with_a_warning(gateway, cli, house):
    args = ("connect", "home_assistant", "--secret-stdin", "--url")
    other = house.url.replace("127.0.0.1", "localhost")
    first = connect(cli, house)
    again = cli.run(*args, house.url, stdin=house.token)
    assert (f"replaced the credential of {first}" in again.stdout, again.stderr) == (True, "")
    assert "only one" in failure(cli.run(*args, other, "--add", stdin=house.token))
    scripted = cli.run(*args, other, stdin=house.token)
    assert scripted.returncode == 0
    assert f"({first}) at {house.url}" in scripted.stderr
    assert cli.run(*args, house.url, "--replace", stdin=house.token).stderr == ""

    cli.text("connect", "apple_health")
    for typed, status, phones in (("", 1, 1), ("add", 0, 2)):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, f"{typed}\n".encode())
        pipes = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.PIPE}
        with gateway.spawn("connect", "apple_health", **pipes) as command:
            command.communicate(timeout=PATIENCE_SECONDS)
        assert b"is already connected" in os.read(keyboard, 4096)
        os.close(keyboard)
        os.close(terminal)
        assert (command.returncode, len(cli.json("connections", "list"))) == (status, 1 + phones)


def test_edit_tries_a_change_and_says_where_the_stored_token_goes(cli, house):
    connect = ("connect", "home_assistant", "--url", house.url, "--secret-stdin")
    connection = cli.json(*connect, stdin=house.token)["connections"][0]["connection_id"]
    edit, new = ("connections", "edit", connection), house.url.replace("127.0.0.1", "localhost")
    assert "--label" in failure(cli.run(*edit), 2)
    assert "nothing was changed" in failure(cli.run(*edit, "--secret-stdin", stdin="wrong"))
    done = cli.run(*edit, "--url", new, "--label", "Cottage")
    assert f"stored for {house.url} will be sent to the new address" in done.stderr
    assert "will be sent" not in cli.run(*edit, "--url", f"{new}/").stderr  # The same server.
    table = cli.text("connections", "list")
    assert (new in table, "Cottage" in table, house.token in table) == (True, True, False)
