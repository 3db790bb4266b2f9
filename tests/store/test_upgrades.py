"""Every format that was ever written still opens, and an upgrade can be undone."""

import base64
import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Database, Migrations

from postern.datadir import DataDir
from postern.settings import StartError
from postern.store import migrations
from postern.store.backup_crypto import EncryptedBackup
from postern.store.cache.schema import create_record_tables
from postern.store.cache.tables import columns
from postern.store.database import connect
from postern.store.migrations import LEDGER, STORE, STORED_OBJECTS, migrate
from postern.store.restoring import restore
from postern.store.sectors.calendar.upgrading import move_wide_events
from postern.store.sectors.health.upgrading import move_wide_samples
from postern.store.vault import Vault
from tests.edges.bridge.hosted import Hosted
from tests.store import kept
from tests.support.gateway import AgentSession, bearer, initialize

KEPT = sorted(kept.FORMATS.iterdir())


def from_dump(source, path, now):
    kept.load(source, path)


def from_backup(source, path, now):
    with (source / "folder.backup").open("rb") as file:
        restore(EncryptedBackup(file, kept.PASSPHRASE), DataDir(path), None, now)


@pytest.fixture(
    params=[
        pytest.param((s, way), id=f"{s.name} {way.__name__}")
        for s in KEPT
        for way in (from_dump, from_backup)
    ]
)
async def old(request, tmp_path):
    source, unpack = request.param
    facts = json.loads((source / "facts.json").read_text())
    unpack(source, tmp_path / "data", facts["now"])
    gateway = kept.gateway_at(tmp_path / "data", facts["now"] + 60)
    try:
        await gateway.start()
        yield gateway, facts
    finally:
        await gateway.stop()


async def test_everything_in_an_old_folder_still_works(old):
    gateway, facts = old
    session = AgentSession(gateway, facts["key"], facts["session_id"])
    for key, records in facts["records"].items():
        assert len(await session.rows(key, limit=100)) == len(records) > 0
        for then in records:
            now = await session.call("get_record", sector=key, id=then["id"])
            assert {name: now[name] for name in then} == then
    assert len(await session.rows("calendar", search="choir")) == 3
    assert await session.rows("contacts", search=facts["records"]["contacts"][0]["given_name"])

    listed = (await session.call("describe_context"))["connections"]
    assert sorted(each["connection_id"] for each in listed) == facts["connections"]
    assert (await gateway.sync(facts["connection_id"]))["synced"]
    store, vault = gateway.parts.store.reader, Vault(base64.b64decode(kept.MASTER_KEY))
    secrets = [vault.get(store, name) for (name,) in store.execute("SELECT name FROM vault")]
    assert any(b"a made-up password" in each for each in secrets)

    refused = await gateway.mcp(initialize(), bearer(facts["revoked_key"]))
    assert refused.status in (401, 403)
    hosted = Hosted(gateway)
    hosted.id = facts["oauth"]["client_id"]
    signed_in = "SELECT id FROM oauth_clients WHERE agent_id IN (SELECT id FROM agents)"
    assert [row[0] for row in store.execute(signed_in)] == [hosted.id]
    assert await hosted.gets_in(facts["oauth"])
    assert await hosted.gets_in((await hosted.refresh(facts["oauth"])).json)

    verdict = await gateway.admin("GET", "/admin/ledger/verify")
    assert verdict["ok"]
    assert verdict["rows"] > kept.BLOCK_ROWS
    (interrupted,) = await gateway.ledger(tool="invoke_action")
    assert interrupted["outcome"] == "unknown"


def schema(conn):
    rows = conn.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL")
    return {name: sql.split() for name, sql in rows}


@pytest.mark.parametrize(
    ("database", "last", "digest"),
    [
        pytest.param("store", "0001", "91d9bfe2a3e81dd9", id="0.1 store"),
        pytest.param("ledger", "0001", "a6a68058b814de28", id="0.1 ledger"),
        pytest.param("store", "0028", "598c6675b58e6504", id="0.2 store"),
        pytest.param("ledger", "0003", "53de01074eb5d87a", id="0.2 ledger"),
    ],
)
def test_a_released_migration_is_never_edited(database, last, digest):
    scripts = sorted((Path(migrations.__file__).parent / database).glob("*.sql"))
    text = b"".join(each.read_bytes() for each in scripts if each.name[:4] <= last)
    assert hashlib.sha256(text).hexdigest().startswith(digest)


@pytest.mark.parametrize("source", KEPT, ids=lambda source: source.name)
@pytest.mark.parametrize(("name", "steps"), [("postern.db", STORE), ("ledger.db", LEDGER)])
def test_an_upgraded_file_has_the_schema_of_a_new_one(tmp_path, source, name, steps):
    kept.load(source, tmp_path / "old")
    with closing(connect(tmp_path / "old" / name)) as old, closing(connect(tmp_path / name)) as new:
        migrate(old, steps)
        migrate(new, steps)
        move_wide_samples(old)
        move_wide_events(old)
        move_wide_samples(new)
        move_wide_events(new)
        assert schema(old) == schema(new)


def test_the_migrations_make_all_that_the_objects_declare(tmp_path):
    def parts(db):
        """Lists each column, index and trigger. A migration may add a column in any place."""
        rows = db.execute("SELECT type, name, sql FROM sqlite_master").fetchall()
        plain = {name for _, name, sql in rows if (sql or "").startswith("CREATE TABLE")}
        return {
            (name, " ".join((sql or "").split())) for _, name, sql in rows if name not in plain
        } | {
            (name, column.name, column.type, column.notnull, column.is_pk)
            for name in plain
            for column in db[name].columns
        }

    with closing(connect(tmp_path / "postern.db")) as conn, closing(Database(memory=True)) as new:
        migrate(conn, STORE)
        create_record_tables(new.conn, (each for each in STORED_OBJECTS if not each.packed_in))
        for obj in (each for each in STORED_OBJECTS if each.packed_in):
            shown = {each.name for each in Database(conn)[obj.table].columns}
            assert {each.name for each in columns(obj)} <= shown
        missing = parts(new) - parts(Database(conn))
        assert missing == set(), "an object gained a field or an index: add a migration"


@pytest.mark.parametrize(("name", "steps"), [("postern.db", STORE), ("ledger.db", LEDGER)])
def test_the_newest_dump_has_todays_schema_and_rows_in_every_table(tmp_path, name, steps):
    kept.load(KEPT[-1], tmp_path / "old")
    with closing(connect(tmp_path / "old" / name)) as old, closing(connect(tmp_path / name)) as new:
        migrate(new, steps)
        move_wide_samples(new)
        move_wide_events(new)
        assert schema(old) == schema(new), "add a migration, then a dump: see tests/store/kept.py"
        for table in set(kept.tables(new)) - kept.NEVER_COMMITTED:
            assert old.execute(f'SELECT 1 FROM "{table}"').fetchone(), table


def release(count):
    steps = Migrations("store")
    for number in range(1, count + 1):
        steps(name=f"000{number}")(lambda db, n=number: db.table(f"t{n}").insert({"n": n}))
    return steps


@pytest.fixture
def conn(tmp_path):
    with closing(connect(tmp_path / "postern.db")) as opened:
        migrate(opened, release(1))
        yield opened


def copies(folder):
    return [each.name for each in folder.glob("*.before-*")]


def test_a_copy_precedes_each_upgrade_and_only_the_newest_stays(conn, tmp_path):
    migrate(conn, release(1))
    assert copies(tmp_path) == []
    migrate(conn, release(2))
    assert copies(tmp_path) == ["postern.db.before-0002"]
    migrate(conn, release(4))
    assert copies(tmp_path) == ["postern.db.before-0003"]
    copy = tmp_path / "postern.db.before-0003"
    assert copy.stat().st_mode & 0o777 == 0o600
    with closing(sqlite3.connect(copy)) as before:
        assert kept.tables(before) == ["_sqlite_migrations", "t1", "t2"]
        assert before.execute("SELECT n FROM t2").fetchall() == [(2,)]


def test_without_room_for_the_copy_nothing_is_migrated(conn, tmp_path, monkeypatch):
    def full(conn, target):
        target.touch()
        raise sqlite3.OperationalError("database or disk is full")

    migrate(conn, release(2))
    monkeypatch.setattr(migrations, "copy_database", full)
    with pytest.raises(StartError, match="make room"):
        migrate(conn, release(3))
    assert "t3" not in kept.tables(conn)
    assert copies(tmp_path) == ["postern.db.before-0002"]


def test_an_upgrade_that_stops_between_two_migrations_keeps_the_way_back(conn, tmp_path):
    stopping = release(2)
    stopping(name="0003")(lambda db: db.execute("SELECT * FROM missing"))
    with pytest.raises(sqlite3.OperationalError):
        migrate(conn, stopping)
    migrate(conn, release(3))
    assert copies(tmp_path) == ["postern.db.before-0002"]


def test_a_file_from_a_newer_release_is_refused(conn):
    migrate(conn, release(2))
    with pytest.raises(StartError, match="newer release"):
        migrate(conn, release(1))


async def test_the_first_format_opens_ten_years_on(tmp_path):
    facts = json.loads((KEPT[0] / "facts.json").read_text())
    kept.load(KEPT[0], tmp_path / "data")
    gateway = kept.gateway_at(tmp_path / "data", facts["now"] + 3650 * 86_400)
    try:
        await gateway.start()
        session = await gateway.session(facts["key"])
        assert len(await session.rows("contacts", limit=100)) == len(facts["records"]["contacts"])
        assert (await gateway.admin("GET", "/admin/ledger/verify"))["ok"]
    finally:
        await gateway.stop()
