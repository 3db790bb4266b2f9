import importlib
import json
import os
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from rich.cells import cell_len

from postern.store.chain import ORIGIN, ChainLink
from postern.store.ledger_file import LedgerFile
from postern.store.vault import LEDGER_KEY, open_vault
from tests.cli.support import InProcess, failure, mirror


@pytest.fixture
def ask(cli, gateway, agent):
    key = cli.json("keys", "create", agent, "--sectors", "mail")["key"]
    return lambda **arguments: mirror(gateway, "query", key, arguments)


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(importlib.import_module("postern.cli.ledger"), "PAGE_ROWS", 3)


@pytest.mark.parametrize("limit", [1, 3, 6, 7, 10**30])
def test_list_pages_to_any_limit_newest_first(cli, ask, agent, small_pages, limit):
    for number in range(1, 8):
        ask(sector="mail", limit=number)
    rows = cli.json("ledger", "list", "--agent", agent, "--limit", str(limit))
    asked = [row["args"]["limit"] for row in rows if row["tool"] == "query"]
    assert asked == [7, 6, 5, 4, 3, 2, 1][:limit]


def test_export_is_every_row_oldest_first(cli, ask, small_pages):
    for _ in range(7):
        ask(sector="mail")
    rows = [json.loads(line) for line in cli.text("ledger", "export").splitlines()]
    assert [row["seq"] for row in rows] == list(range(1, cli.json("ledger", "verify")["rows"] + 1))
    assert rows[-1] == cli.json("ledger", "list", "--limit", "1")[0]


def test_a_refusal_shows_its_reason(cli, ask, agent):
    ask(sector="home")
    newest = cli.text("ledger", "list", "--agent", agent, COLUMNS="80").splitlines()[1]
    assert newest.split(maxsplit=3)[3].split("  ") == [
        *(agent, "query home", "refused", "access denied: home")
    ]


def test_list_and_export_take_the_same_filters(cli, ask, agent, small_pages):
    for sector in ("mail", "home", "mail", "calendar", "mail", "mail"):
        ask(sector=sector)
    for flags, sectors in (
        (["--refused"], ["home", "calendar"]),
        (["--refused", "--sector", "home"], ["home"]),
        (["--tool", "query", "--sector", "mail", "--since", "-1d"], ["mail"] * 4),
        (["--since", "yesterday", "--until", "tomorrow", "--refused"], ["home", "calendar"]),
        (["--until", "-2d"], []),
        (["--tool", "get_record"], []),
    ):
        listed = cli.json("ledger", "list", "--agent", agent, *flags)[::-1]
        exported = cli.text("ledger", "export", "--agent", agent, *flags).splitlines()
        assert [row["sector"] for row in listed] == sectors
        assert [json.loads(line) for line in exported] == listed
    mistyped = cli.run("ledger", "list", "--agent", agent, "--tool", "qurey")
    assert "Did you mean 'query'" in mistyped.stderr
    assert "yesterday, -7d" in failure(cli.run("ledger", "export", "--since", "last week"))
    assert "Known: finance" in failure(cli.run("ledger", "list", "--sector", "post"))
    backwards = cli.run("ledger", "list", "--since", "today", "--until", "-2d")
    assert "ends before it begins" in failure(backwards)


def test_the_table_fits_the_terminal_in_the_owners_time(postern):
    postern.settings["POSTERN_TIMEZONE"] = "Asia/Kathmandu"
    cli = InProcess(postern.start())
    key = cli.json("keys", "create", "会" * 60, "--sectors", "mail")["key"]
    mirror(postern, "query", key, {"sector": "mail", "search": "会议 " * 200})
    at = datetime.fromisoformat(cli.json("ledger", "list")[0]["at"]) + timedelta(hours=5.75)
    for width in (60, 80, 120):
        lines = cli.text("ledger", "list", COLUMNS=str(width)).splitlines()
        assert max(map(cell_len, lines)) <= width
        assert f"{at:%d %b %H:%M:%S}" in lines[1]
        assert " you " in lines[2]


def test_a_pipe_gets_each_row_whole(gateway, ask, agent):
    words = "a long search " * 30 + "and its end"
    ask(sector="mail", search=words)
    ask(sector="finance", search=words)
    listed = gateway.run("ledger", "list", "--agent", agent, COLUMNS=None)
    _, refused, served = listed.stdout.splitlines()
    assert "access denied: finance" in refused
    assert words in served


def test_an_agents_text_cannot_drive_the_terminal(cli, ask, agent):
    hostile = "\x1b[2J\x9b1m\u202e\n[red]é[/red]"
    ask(sector="mail", search=hostile)
    ask(sector=hostile)
    table = cli.text("ledger", "list", "--agent", agent, "--limit", "2", COLUMNS="200")
    as_json = cli.text("ledger", "list", "--agent", agent, "--json")
    assert len(table.splitlines()) == 3
    assert "[red]é[/red]" in table
    assert not set(table + as_json + cli.text("ledger", "export")) & set("\x1b\x9b\u202e")
    assert json.loads(as_json)[1]["args"]["search"] == hostile


def test_verify_exits_1_at_an_edited_row(cli, gateway, ask):
    ask(sector="mail")
    seq = cli.json("ledger", "list")[0]["seq"]
    assert "intact" in cli.text("ledger", "verify")
    with closing(sqlite3.connect(gateway.folder.ledger, isolation_level=None)) as file:
        file.execute("UPDATE ledger SET tool = 'edited' WHERE seq = ?", (seq,))
        try:
            assert f"broken at row {seq}" in failure(cli.run("ledger", "verify"))
            done = cli.run("ledger", "verify", "--json")
            assert (done.returncode, json.loads(done.stdout)["broken_at"]) == (1, seq)
        finally:
            file.execute("UPDATE ledger SET tool = 'query' WHERE seq = ?", (seq,))


def run_into(gateway, stdout, *args):
    with gateway.spawn(*args, stdout=stdout, stderr=subprocess.PIPE, text=True) as command:
        complaint = command.stderr.read()
    return command.returncode, complaint


@pytest.mark.parametrize("command", ["export", "list"])
def test_a_closed_pipe_is_quiet(gateway, ask, command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        assert run_into(gateway, closed, "ledger", command) == (141, "")


def test_an_export_that_cannot_be_written_says_so(gateway, ask, tmp_path):
    (target := tmp_path / "export.jsonl").touch()
    with target.open("rb") as unwritable:
        status, complaint = run_into(gateway, unwritable, "ledger", "export")
    (line,) = complaint.splitlines()
    assert status == 1
    assert "the output is incomplete" in line


def test_verify_prints_a_checkpoint_and_takes_it_back(cli, ask):
    checkpoint = cli.text("ledger", "verify").split()[-1]
    ask(sector="mail")
    assert "continues from" in cli.text("ledger", "verify", "--checkpoint", checkpoint)
    assert "cut short" in failure(cli.run("ledger", "verify", "--checkpoint", f"999{checkpoint}"))


def test_a_checkpoint_whose_row_was_pruned_does_not_pass(postern):
    cli, folder = InProcess(postern.start()), postern.folder
    too_old = cli.json("ledger", "verify")["checkpoint"]
    cli.json("keys", "create", "a")
    head = ChainLink.from_checkpoint(cli.json("ledger", "verify")["checkpoint"])
    with closing(sqlite3.connect(folder.store)) as store:
        key = open_vault(store, folder, None).get(store, LEDGER_KEY)
    with closing(LedgerFile(folder.ledger, key)) as file:
        file.drop(ORIGIN, head)
    assert "has been pruned" in failure(cli.run("ledger", "verify", "--checkpoint", too_old))
