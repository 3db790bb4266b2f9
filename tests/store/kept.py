"""Data folders as released formats left them, and the script that adds one.

    python -m tests.store.kept NAME

writes tests/store/formats/NAME. Run it after each new migration, and never for a format that has
been released: those files stand for what owners have on their disks.
"""

import base64
import json
import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import anyio

from postern.core.ledger import Entry, IdempotencyKey
from postern.core.records import Notice
from postern.core.sectors import SECTORS
from postern.demo.household import FILES, days
from postern.providers.registry import CONNECTORS
from postern.store.migrations import STORED_OBJECTS
from postern.store.sync_state import begin_import
from tests.edges.bridge.hosted import ORIGIN, Hosted
from tests.support.gateway import GatewayUnderTest
from tests.support.sources import ScriptedSource

FORMATS = Path(__file__).with_name("formats")
MASTER_KEY = base64.b64encode(b"not a secret, only for the tests").decode()
PASSPHRASE = "not a secret either"
DATABASES = ("postern.db", "ledger.db")
# The trigger that writes `ledger_blocks` fires at this row.
BLOCK_ROWS = 1024
NEVER_COMMITTED = {"sample_edits"}

_CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:choir@example.org
SUMMARY:Choir practice
DTSTART:{:%Y%m%d}T190000Z
DURATION:PT1H
RRULE:FREQ=WEEKLY;COUNT=3
END:VEVENT
END:VCALENDAR
"""


def gateway_at(path, now, **env):
    """Its clock stands at `now`, so that nothing in an old folder expires or is pruned."""
    connectors = {**CONNECTORS, **ScriptedSource().connectors()}
    gateway = GatewayUnderTest(path, {"MCP_PUBLIC_URL": ORIGIN, **env}, connectors)
    gateway.clock.jump(now - gateway.clock.now())
    return gateway


def _shadows(conn):
    """The tables in which full-text indexes keep themselves. SQLite 3.36 has no `table_list`."""
    indexes = conn.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND NOT rootpage")
    parts = ("config", "content", "data", "docsize", "idx")
    return {f"{name}_{part}" for (name,) in indexes for part in parts}


def tables(conn):
    listed = conn.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage")
    return sorted({name for (name,) in listed} - _shadows(conn))


def dump(path, *, allow_empty=False):
    """Not `iterdump`, whose full-text tables do not load. Their triggers fill them instead."""
    with closing(sqlite3.connect(path)) as conn:
        shadows = _shadows(conn)
        schema = conn.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
        statements = {n: sql for n, sql in schema if n not in {*shadows, "sqlite_sequence"}}
        # These would write their tables' rows a second time.
        triggers = ("ledger_block_finished", "mail_text_insert", "mail_folders_insert")
        late = [statements.pop(name, None) for name in triggers]
        lines = list(statements.values())
        for table in tables(conn):
            if table == "sqlite_sequence":
                lines.append("DELETE FROM sqlite_sequence")
            names = [row[1] for row in conn.execute(f'PRAGMA table_info("{table}")')]
            cells = " || ',' || ".join(f'quote("{name}")' for name in names)
            rows = [f"({row})" for (row,) in conn.execute(f'SELECT {cells} FROM "{table}"')]
            may_be_empty = allow_empty or table in NEVER_COMMITTED
            assert rows or may_be_empty, f"{table} has no rows; make `_fill` give it some"
            if rows:
                lines.append(f'INSERT INTO "{table}" VALUES\n' + ",\n".join(rows))
    return "".join(f"{line};\n" for line in ["BEGIN", *lines, *filter(None, late), "COMMIT"])


def load(source, folder):
    folder.mkdir(mode=0o700)
    (folder / "master.key").write_text(MASTER_KEY)
    for name in DATABASES:
        with closing(sqlite3.connect(folder / name)) as conn:
            conn.executescript((source / f"{name}.sql").read_bytes().decode())


async def _fill(gateway):
    now = datetime.fromtimestamp(gateway.clock.now(), UTC)
    with patch.object(days, "DAYS", 2):
        files = {name: make(now) for name, make in FILES.items()}
    for name, content in {**files, "household.ics": _CALENDAR.format(now)}.items():
        await gateway.import_file(content, name)
    (connection_id,) = await gateway.connect("scripted", secret="a made-up password")
    saving = "Date,Description,Amount\n2026-11-03,Transfer to savings,-5.00\n"
    await gateway.import_file(saving, "saving.csv", account="Saver", currency="EUR")
    limits = {"except": {"finance:account": ["x"], "health:connection_id": ["x"]}}
    narrowed = await gateway.agent("books", ["finance", "health"], limits=limits)
    for key in ("finance.recurring", "health.workout"):
        await narrowed.rows(key)  # Waits for its view.
    await _fill_sync_tables(gateway, connection_id)
    key = await gateway.key("keeper", SECTORS)
    await _fill_limits(gateway, connection_id)
    await gateway.parts.alerts.add("json://127.0.0.1:9/a-made-up-path")
    revoked = await gateway.key("gone", ["mail"])
    await gateway.parts.keys.revoke("gone")
    session = await gateway.session(key)
    hosted = Hosted(gateway)
    await hosted.register()
    tokens = await hosted.sign_in(key)
    records = {}
    for obj in STORED_OBJECTS:
        rows = await session.rows(obj.key, limit=100)
        records[obj.key] = [
            await session.call("get_record", sector=obj.key, id=row["id"]) for row in rows
        ]
    return {
        "now": gateway.clock.now(),
        "key": key,
        "revoked_key": revoked,
        "session_id": session.session_id,
        "oauth": {"client_id": hosted.id, **tokens},
        "connection_id": connection_id,
        "connections": sorted(each["connection_id"] for each in gateway.parts.connections.list()),
        "records": records,
    }


async def _fill_sync_tables(gateway, connection_id):
    """Gives rows to the tables that hold some only now and then."""
    statement = "Date,Description,Amount\n2026-11-02,Bakery,-2.80\n"
    rent = "".join(f"2026-{month}-01,Rent,-900.00\n" for month in (10, 11, 12))
    await gateway.import_file(rent, "rent.csv", account="Bills", currency="EUR")
    await gateway.admin("POST", "/admin/rules", {"match": "rent", "category": "Home"})
    for status in ("O", "RO"):  # The second overwrites the first, which is kept for an undo.
        await gateway.import_file(
            f"From: a@example.org\nStatus: {status}\nSubject: Hi\n\nHi\n", "hi.eml"
        )
    await gateway.import_file(statement, "closed.csv", account="Closed", currency="EUR")
    accounts = {each["name"]: each["id"] for each in await gateway.admin("GET", "/admin/accounts")}
    await gateway.admin("POST", f"/admin/accounts/{accounts['Closed']}/hide")
    await gateway.parts.manager.states[connection_id].writer.save_quota({"polls": []}, 86_400)

    def leave_work_undone(conn):
        day = "2020-01-01"
        begin_import(conn, "import-mail", "0" * 64, "cut short.mbox")
        conn.execute("INSERT INTO dirty_days VALUES (NULL, ?, ?, ?)", (day, day, "step_count"))
        conn.execute("INSERT INTO finance_backlog (step, key) VALUES ('day', '2020-01-01')")
        conn.execute("INSERT INTO finance_shops VALUES ('', 'shop', 'a', '[1,[],\"\"]')")
        conn.execute("INSERT INTO duplicate_accounts VALUES ('a', 'b', 'the same name')")

    await gateway.parts.store.write(leave_work_undone)
    await gateway.parts.manager.states[connection_id].writer.post_notices(
        "window", [Notice("It has a gap.", ("mail",))]
    )


async def _fill_limits(gateway, connection_id):
    await gateway.key("limited", ["mail"], limits={"except": {"mail:folder_name": ["Private"]}})
    for name in ("Private", "Personal"):
        gateway.parts.manager.states[connection_id].writer.note_names("folder_name", {"1": name})
    await gateway.parts.pending.confirm("", "")


async def _fill_ledger(gateway):
    ledger = gateway.parts.ledger
    row = Entry(gateway.clock.now(), "a", "mcp", "t", None, "{}", "allow", None, "ok", 0, 0, "0")
    for _ in range(BLOCK_ROWS + 1 - len(await gateway.ledger())):
        ledger.record(row)
    await ledger.flush()
    note = row._replace(tool="invoke_action", outcome="unknown")
    await ledger.note_intent(note, IdempotencyKey("a", "a key", "[]"))


async def _make(target, scratch):
    now = datetime(2026, 12, 23, 20, tzinfo=UTC).timestamp()
    gateway = gateway_at(scratch / "data", now, POSTERN_MASTER_KEY=MASTER_KEY)
    try:
        await gateway.start()
        facts = await _fill(gateway)
        await _fill_ledger(gateway)
        made = await gateway.admin("POST", "/admin/backups", {"passphrase": PASSPHRASE})
    finally:
        await gateway.stop()
    dumps = {f"{name}.sql": dump(gateway.folder.path / name) for name in DATABASES}
    # A record to a line.
    text = re.sub(r'(?<=[\[ ])\{"', '\n{"', json.dumps(facts)) + "\n"
    target.mkdir(exist_ok=True)
    shutil.copyfile(made["path"], target / "folder.backup")
    for name, content in {**dumps, "facts.json": text}.items():
        (target / name).write_bytes(content.encode())


if __name__ == "__main__":
    (format_name,) = sys.argv[1:]
    with tempfile.TemporaryDirectory() as temporary:
        anyio.run(_make, FORMATS / format_name, Path(temporary))
