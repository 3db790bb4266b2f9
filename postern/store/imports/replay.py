"""Imports files into a scratch store, in a worker: for a dry run, or to learn what an undo leaves.

The real store then takes only the difference. So a refusal comes before anything has changed, rows
that stay keep their `changed_at`, and work that was cut short is simply done again.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from postern.core.errors import BadArguments, Conflict
from postern.core.objects import OBJECTS, ObjectType
from postern.core.objects.finance import ACCOUNT
from postern.core.objects.health import SAMPLE
from postern.core.reading import EarlierImports
from postern.core.records import SERIES, Changes, NameListing, StateName
from postern.store.cache import Batch, Counts, upsert
from postern.store.cache.encoding import batch_of_events
from postern.store.cache.events import WIDE_COLUMNS
from postern.store.database import read_only, transaction
from postern.store.imports import baseline, history
from postern.store.imports.history import ImportEntry
from postern.store.imports.images import batch_of, image_sql
from postern.store.imports.summary import ImportSummary
from postern.store.sectors import SECTOR_STORES, encode_all
from postern.store.sectors.base import BATCH_RECORDS, Destination, Encoded, chunks
from postern.store.sectors.finance.accounts import account_names, delete_account
from postern.store.sectors.health import packing, samples
from postern.store.sync_state import StoredData

FileReader = Callable[
    [Path, Mapping[str, str], date, Destination, EarlierImports], Iterable[Changes]
]
"""Reads a file of any kind, given its options and the owner's date."""


@dataclass
class Trial:
    """What importing one file into a scratch store gave."""

    summary: ImportSummary = field(default_factory=ImportSummary)
    counts: list[Counts] = field(default_factory=list)
    changes: list[Changes] = field(default_factory=list)
    """Only what they say about the file."""
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def commit(
        self, conn: sqlite3.Connection, sector: str, connection_id: str, encoded: Encoded
    ) -> None:
        with transaction(conn), self.summary.watching_labels(conn, encoded):
            counts = SECTOR_STORES[sector].commit(conn, connection_id, encoded)
        self.summary.add_written(conn, sector, connection_id, encoded)
        self.skipped += encoded.batch.skipped
        changes = encoded.changes
        self.changes.append(
            Changes(warnings=changes.warnings, as_of=changes.as_of, reading=changes.reading)
        )
        if changes.counted:
            self.counts.append(counts)

    def noted(self) -> dict[str, Any]:
        """Gives the fields of the file's entry that say how it was read."""
        return next((history.noted(each.reading) for each in self.changes if each.reading), {})


def try_import(sector: str, work: Iterable[Changes], to: Destination, folder: Path) -> Trial:
    """Imports a file over copies of the stored rows that it names."""
    trial = Trial()
    with _scratch(to.store_path, folder / "trial.db") as conn:
        for encoded in encode_all(sector, work, to):
            for key, selection in SECTOR_STORES[sector].selections(encoded).items():
                _copy_rows(conn, OBJECTS[key], selection.where, selection.params(to.connection_id))
            trial.commit(conn, sector, to.connection_id, encoded)
    return trial


def _copy_rows(
    conn: sqlite3.Connection, obj: ObjectType, where: str, params: Sequence[str]
) -> None:
    """Copies those of the real store's rows that the scratch store lacks."""
    copied = f"SELECT id FROM main.{obj.written_table}"
    new = f"FROM live.{obj.table} WHERE {where} AND id NOT IN ({copied})"
    if obj is SAMPLE:
        rows = conn.execute(f"SELECT {', '.join(packing.WIDE_COLUMNS)} {new}", params)
        samples.insert(conn, packing.pack(rows), overwrite=False)
    elif obj.packed_in:
        rows = conn.execute(f"SELECT {', '.join(WIDE_COLUMNS)} {new}", params)
        upsert(conn, batch_of_events(rows.fetchall()))
    else:
        names = ", ".join(set(baseline.column_names(conn, obj.table)) - {"_row"})
        conn.execute(f"INSERT INTO main.{obj.table} ({names}) SELECT {names} {new}", params)


@dataclass(frozen=True)
class Replay:
    """Works out a sector's imported rows from these imports alone."""

    sector: str
    entries: Sequence[ImportEntry]
    read: FileReader
    to: Destination
    folder: Path

    @cached_property
    def _stated_signs(self) -> dict[tuple[str, str], tuple[int, int]]:
        """Collects the signs that the owner has given. A correction overrules the others."""
        return {
            (account.id, layout): (factor, account.stored_signs[layout])
            for entry in sorted(self.entries, key=lambda each: each.state == "replacing")
            for account in entry.account_readings
            for layout, factor in account.stated_signs.items()
        }

    def trials(self) -> dict[str, Trial]:
        with self._replayed() as (_, trials):
            return trials

    def differences(self) -> Iterator[dict[str, Trial] | Encoded]:
        """Gives each import's trial by its id, and then the writes that the real store needs."""
        with self._replayed() as (conn, trials), read_only(self.to.store_path) as live:
            yield trials
            state = self._state(conn, live)
            if self.sector == "calendar":
                yield from self._series(conn, live)
            else:
                yield from self._rows(conn, live)
            yield Encoded(Batch({}, 0, []), changes=Changes(state=state))

    @contextmanager
    def _replayed(self) -> Iterator[tuple[sqlite3.Connection, dict[str, Trial]]]:
        to = replace(self.to, store_path=self.folder / "replay.db")
        with _scratch(self.to.store_path, to.store_path) as conn:
            with read_only(self.to.store_path) as live:
                with transaction(conn):
                    baseline.load(live, conn, self.sector, to.connection_id, to.zone)
                trials = {each.id: self._import(conn, live, each, to) for each in self.entries}
            yield conn, trials

    def _import(
        self,
        conn: sqlite3.Connection,
        live: sqlite3.Connection,
        entry: ImportEntry,
        to: Destination,
    ) -> Trial:
        path, trial = self.folder / "file", Trial()
        path.write_bytes(history.kept_file(live, entry))
        with _flipped_as_then(conn, entry):
            changes = self._read(path, entry, to)
        for encoded in encode_all(self.sector, changes, to):
            trial.commit(conn, self.sector, to.connection_id, encoded)
        for place, account_id in enumerate(trial.noted().get("accounts", ())):
            if place in entry.removed:
                delete_account(conn, SECTOR_STORES[self.sector], account_id)
        return trial

    def _read(self, path: Path, entry: ImportEntry, to: Destination) -> list[Changes]:
        """Reads a file with its options, or failing that as it was read before.

        It may have relied on what an account remembered of a file that is now undone.
        """
        today = date.fromisoformat(entry.today)
        earlier = EarlierImports(entry.account_readings, self._stated_signs)
        try:
            return list(self.read(path, entry.options, today, to, earlier))
        except BadArguments:
            if entry.state == "replacing":
                raise
        try:
            # Signs are left out, or they would pass for the owner's word.
            before = {name: value for name, value in entry.reading.items() if name != "signs"}
            return list(self.read(path, before | entry.options, today, to, earlier))
        except BadArguments as error:
            raise Conflict(
                f"{entry.file} could then no longer be read ({error.cause})",
                f"first run `postern imports undo {entry.id}`",
                page_fix="undo that import first",
            ) from None

    def _rows(self, conn: sqlite3.Connection, live: sqlite3.Connection) -> Iterator[Encoded]:
        own, objects = (self.to.connection_id,), baseline.SENT_OBJECTS[self.sector]
        if ACCOUNT in objects:
            names, stored = account_names(conn, *own), account_names(live, *own)
            listing = NameListing("account", names, stored, complete=False)
            yield Encoded(Batch({}, 0, []), changes=Changes(names=listing))
        # Deletions go first, so that a misread row never counts beside the right one.
        for obj in reversed(objects):
            sql = f"SELECT source_object_id FROM {obj.table} WHERE connection_id = ?"
            gone = set(live.execute(sql, own)) - set(conn.execute(sql, own))
            for some in chunks((each for (each,) in gone), BATCH_RECORDS):
                yield Encoded(Batch({}, 0, []), changes=Changes(deleted={obj.key: some}))
        for obj in objects:
            images = conn.execute(f"SELECT {image_sql(obj, 'own')} FROM {obj.table} AS own")
            for some in chunks((image for (image,) in images), BATCH_RECORDS):
                yield Encoded(batch_of(obj, some, self.to.zone))

    def _series(self, conn: sqlite3.Connection, live: sqlite3.Connection) -> Iterator[Encoded]:
        wanted, stored = (StoredData(c, Path(), self.to.connection_id) for c in (conn, live))
        keys, names = wanted.series_keys(), (wanted.series_names(), stored.series_names())
        gone = chunks(stored.series_keys() - keys, BATCH_RECORDS // 10)
        changes = [
            Changes(names=NameListing("calendar_name", *names, complete=False, of_members=True)),
            *(Changes(deleted={SERIES: some}) for some in gone),
            Changes([each for key in sorted(keys) if (each := wanted.series(key))]),
        ]
        return encode_all(self.sector, changes, self.to)

    def _state(self, conn: sqlite3.Connection, live: sqlite3.Connection) -> dict[StateName, Any]:
        sql = "SELECT kind, key, value FROM sync_state WHERE connection_id = ?"
        own = (self.to.connection_id,)
        state: dict[StateName, Any] = {(kind, key): None for kind, key, _ in live.execute(sql, own)}
        state.update(((kind, key), orjson.loads(v)) for kind, key, v in conn.execute(sql, own))
        return state


@contextmanager
def _flipped_as_then(conn: sqlite3.Connection, entry: ImportEntry) -> Iterator[None]:
    """Shows a reader the flips of the time of the import, and then puts back today's."""
    conn.execute("DELETE FROM main.account_settings")
    conn.executemany(
        "INSERT INTO account_settings (account_id, connection_id, flipped) VALUES (?, ?, 1)",
        ((each, entry.connection_id) for each in entry.flipped),
    )
    yield
    conn.execute("DELETE FROM main.account_settings")
    conn.execute("INSERT INTO account_settings SELECT * FROM temp.settings_now")


@contextmanager
def _scratch(store: Path, path: Path) -> Iterator[sqlite3.Connection]:
    """Makes a store with only the accounts' settings. The real one is attached as `live`."""
    with closing(sqlite3.connect(path.absolute().as_uri(), uri=True, isolation_level=None)) as conn:
        conn.execute("PRAGMA journal_mode = MEMORY")
        conn.execute("PRAGMA synchronous = OFF")
        conn.execute("ATTACH ? AS live", (f"{store.absolute().as_uri()}?mode=ro",))
        statements = conn.execute(
            "SELECT sql FROM live.sqlite_master WHERE type != 'trigger' AND sql NOT NULL "
            "AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '*_fts*' ORDER BY type DESC"
        ).fetchall()
        with transaction(conn):
            for (statement,) in statements:
                conn.execute(statement)
        conn.execute("CREATE TEMP TABLE settings_now AS SELECT * FROM live.account_settings")
        conn.execute("INSERT INTO account_settings SELECT * FROM settings_now")
        yield conn
