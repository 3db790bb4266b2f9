"""Data that is sent in: files that the owner imports, and what a phone pushes."""

import hmac
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal, cast
from zoneinfo import ZoneInfo

import anyio.to_thread

from actors.clock import Clock
from postern import tokens
from postern.core.errors import BadArguments, Conflict, KeyRefused, Unavailable, counted, quoted
from postern.core.query.money import format_money
from postern.core.reading import EarlierImports, FileWarning
from postern.core.records import Skipped
from postern.core.sectors import SECTORS
from postern.core.text import storable
from postern.core.times import format_instant
from postern.importers.importer import ImportContext
from postern.importers.registry import identify
from postern.owner.audit import OwnerAudit
from postern.owner.results import (
    FileImportResult,
    ImportInfo,
    PushResult,
    RunningImport,
    UndoResult,
)
from postern.owner.zip_imports import holds_files, import_zip
from postern.store.database import AMONG, Store, json_list
from postern.store.imports import history
from postern.store.imports.history import ImportEntry, ImportState
from postern.store.sectors.finance.accounts import (
    account_names,
    given_names,
    known_name,
    names_in_currency,
)
from postern.sync.importing import ImportOutcome
from postern.sync.manager import IMPORT_PREFIX, ConnectionManager
from postern.sync.receiving import Import, Push, UndoImport
from postern.sync.undoing import find_imports
from postern.sync.writer import Parse

_UNFINISHED: dict[ImportState, Literal["import", "undo"] | None] = {
    "importing": "import",
    "replacing": "import",
    "undoing": "undo",
    "done": None,
}
_MAX_NAMES = 5
_LASTING = ("currency", "date-order", "decimal", "encoding")
"""Columns and signs last too, but only in the replay: given again, they would be a correction."""


@dataclass(frozen=True)
class Imports:
    """Imports files. Their rows belong to one connection of mode `import` for each sector."""

    manager: ConnectionManager
    audit: OwnerAudit
    store: Store
    clock: Clock
    zone: ZoneInfo

    def running(self) -> list[RunningImport]:
        """Lists the imports under way, with how far each has come."""
        states = (self.manager.find(IMPORT_PREFIX + sector) for sector in SECTORS)
        return [
            cast(RunningImport, {"name": state.importing, **state.writer.stats.progress()})
            for state in states
            if state and state.importing
        ]

    async def run(
        self,
        path: Path,
        name: str,
        options: Mapping[str, str],
        *,
        dry_run: bool = False,
        for_page: bool = False,
    ) -> FileImportResult:
        """Imports a file, and returns once its rows can be queried. A refused file adds nothing.

        With `for_page`, the report advises no flag and no command.
        """
        one = partial(self._run_one, options=options, dry_run=dry_run, for_page=for_page)
        if not await holds_files(path, name):
            return await one(path, name, zip_id=None)
        zip_id = _new_id()
        result = await import_zip(path, name, partial(one, zip_id=zip_id), for_page=for_page)
        ids = [each["import_id"] for each in result["files"] if each["import_id"]]
        result["import_id"] = zip_id if len(ids) > 1 else next(iter(ids), None)
        if dry_run:
            first = result["files"][0]
            result["reading"], result["rows"] = first["reading"], first["rows"]
        return result

    async def may_hold_money(self, path: Path, name: str) -> bool:
        """Says whether it is a bank file, or a zip that could hold one."""
        if await holds_files(path, name):
            return True
        importer, _ = await anyio.to_thread.run_sync(identify, path)
        return importer.sector == "finance"

    async def _run_one(
        self,
        path: Path,
        name: str,
        options: Mapping[str, str],
        *,
        dry_run: bool,
        for_page: bool,
        zip_id: str | None,
    ) -> FileImportResult:
        now, options = self.clock.now(), self._with_known_account(options)
        today = datetime.fromtimestamp(now, self.zone).date()
        try:
            importer, digest = await anyio.to_thread.run_sync(identify, path)
            connection_id = IMPORT_PREFIX + importer.sector
            earlier = history.entries(self.store.reader, "digest = ?", digest)
            options = self._with_earlier_flags(earlier, options)
            place = (self.zone, today, connection_id, self.store.path)
            context = ImportContext(options, *place, _known_of_file(earlier, options))
            named = (_new_id(), connection_id, storable(name), digest)
            entry = ImportEntry(*named, now, today.isoformat(), options, zip_id)
            if importer.sector == "health":
                entry = replace(entry, reading={"kind": importer.kind})
            file = Import(Parse(importer.read, path, context), path, entry, dry_run)
            outcome = await self.manager.deliver(connection_id, file)
        except BadArguments as error:
            raise error.in_file(name) from None
        result = self._report(outcome, name, importer.sector, for_page)
        if dry_run:
            reading = next(map(asdict, outcome.stats.readings), None)
            result["reading"], result["rows"] = reading, outcome.summary.rows
            return result
        noted = {"import_id": result["import_id"], **outcome.stats.counts()}
        self.audit.note("import", importer.sector, file=name, kind=importer.kind, **noted)
        self._check_derived(importer.sector, f"{name} is imported")
        return result

    async def undo(self, import_id: str, *, for_page: bool = False) -> UndoResult:
        """Leaves the data as if that file had never been imported."""
        found = find_imports(self.store.reader, import_id)
        name = found[0].file if found[0].id == import_id else found[0].file.partition("/")[0]
        warnings: list[FileWarning] = []
        for connection_id in dict.fromkeys(each.connection_id for each in found):
            warnings += await self.manager.deliver(connection_id, UndoImport((import_id,)))
            sector = connection_id.removeprefix(IMPORT_PREFIX)
            self.audit.note("imports.undo", sector, import_id=import_id, file=name)
            self._check_derived(sector, f"the import of {name} is undone in {sector}")
        digests = json_list(each.digest for each in found)
        return {
            "import_id": import_id,
            "file": name,
            "undone": [each.id for each in found],
            "same_file": [
                e.id for e in history.entries(self.store.reader, f"digest {AMONG}", digests)
            ],
            "warnings": [_worded(each, for_page) for each in warnings],
        }

    def _check_derived(self, sector: str, done: str) -> None:
        if (failure := self.manager.deriver.failures.get(sector)) is not None:
            raise Unavailable(f"{done}, but {failure.message}")

    def _with_known_account(self, options: Mapping[str, str]) -> dict[str, str]:
        """Turns the owner's name for an account into the name by which its files know it."""
        wanted = options.get("account", "").casefold()
        for account_id, name in given_names(self.store.reader).items():
            if name.casefold() == wanted and (known := known_name(self.store.reader, account_id)):
                return {**options, "account": known}
        return dict(options)

    def _with_earlier_flags(
        self, earlier: Sequence[ImportEntry], options: dict[str, str]
    ) -> dict[str, str]:
        """Adds the flags that are left out, from the file's last import into the same account."""
        by_column = re.search(r"(^|,)\s*account\s*=", options.get("columns", ""), re.IGNORECASE)
        options = options if by_column else self._earlier_account(earlier) | options
        account = options.get("account", "").casefold()
        for each in reversed(earlier):
            if by_column or each.options.get("account", "").casefold() == account:
                # The accounts that a column names are new, and remember nothing of the old one.
                read = {k: v for k, v in each.reading.items() if by_column and k != "encoding"}
                known = read | each.options
                return {name: known[name] for name in _LASTING if name in known} | options
        return options

    def _earlier_account(self, earlier: Sequence[ImportEntry]) -> dict[str, str]:
        """Gives the account that was named for this file before, as an option, if there is one."""
        ids = {account_id for each in earlier for account_id in each.accounts}
        if len(ids) != 1 or not any("account" in each.options for each in earlier):
            return {}
        name = known_name(self.store.reader, ids.pop())
        return {"account": name} if name else {}

    def _report(
        self, outcome: ImportOutcome, name: str, sector: str, for_page: bool
    ) -> FileImportResult:
        stats, summary, given = outcome.stats, outcome.summary, given_names(self.store.reader)
        skipped = [Skipped(f"{name}: {each.where}", each.why) for each in stats.skipped]
        if unlisted := stats.skipped_in_all - len(skipped):
            skipped.append(Skipped(name, f"{unlisted} more items were skipped"))
        warnings = [*stats.warnings, *outcome.warnings]
        names = account_names(self.store.reader, IMPORT_PREFIX + sector)
        if not (outcome.replaced or outcome.elsewhere):
            warnings += self._other_accounts(outcome)
        if count := summary.unlabelled:
            warnings.append(
                FileWarning(
                    f"it takes Gmail's labels off {counted(count, 'stored message')}, "
                    "so a key's limits may hide less, or show less",
                    "to keep them, import the Takeout file after this one",
                )
            )
        for other in outcome.elsewhere:
            into = ", ".join(map(quoted, self._describe(other, names)["accounts"]))
            warnings.append(
                FileWarning(
                    f"the same file is also in {into}, so its money counts twice",
                    f"if that was a mistake, run `postern imports undo {other.id}`",
                    "if that is a mistake, undo one of them under Imported so far",
                )
            )
        return {
            "added": stats.added,
            "updated": stats.updated,
            "unchanged": stats.unchanged,
            "skipped": [each.shown() for each in skipped],
            "import_id": None if outcome.entry.seq is None else outcome.entry.id,
            "file": name,
            "sector": sector,
            "accounts": [
                {"id": each.id, "name": given.get(each.id, each.name), "currency": each.currency}
                for reading in stats.readings
                for each in reading.accounts
            ],
            "from": summary.first_day,
            "to": summary.last_day,
            "money": [
                {"currency": code, "in": format_money(came, code), "out": format_money(went, code)}
                for code, (came, went) in summary.money.items()
            ],
            "warnings": [f"{name}: {_worded(each, for_page)}" for each in warnings],
            "replaces": [each.id for each in outcome.replaced],
        }

    def _other_accounts(self, outcome: ImportOutcome) -> Iterator[FileWarning]:
        """Warns if a file that names no account has made one, beside others that may be its own."""
        read = [each for reading in outcome.stats.readings for each in reading.accounts]
        for new in (each for each in read if each.is_new and each.is_unnamed):
            names = names_in_currency(self.store.reader, outcome.entry.connection_id, new.currency)
            if others := [quoted(name) for key, name in names.items() if key != new.id]:
                fits = f"if it belongs to {' or '.join(others[:_MAX_NAMES])}"
                fits += " or another" * (len(others) > _MAX_NAMES)
                yield FileWarning(
                    f"it names no account, so it went to a new one, {quoted(new.name)}",
                    f"{fits}, undo this import and give --account that name",
                    f"{fits}, choose that account for it",
                )

    def _describe(self, entry: ImportEntry, names: Mapping[str, str]) -> ImportInfo:
        kept = [each for place, each in enumerate(entry.accounts) if place not in entry.removed]
        return {
            "import_id": entry.id,
            "at": format_instant(entry.at),
            "file": entry.file,
            "sector": entry.connection_id.removeprefix(IMPORT_PREFIX),
            "added": entry.added,
            "updated": entry.updated,
            "accounts": [names[each] for each in kept if each in names],
            "zip_id": entry.zip_id,
            "unfinished": _UNFINISHED[entry.state],
        }

    def list(self) -> list[ImportInfo]:
        """Lists the imports that can be undone, oldest first."""
        names = account_names(self.store.reader, IMPORT_PREFIX + "finance")
        return [self._describe(each, names) for each in history.entries(self.store.reader)]


@dataclass(frozen=True)
class Pushes:
    """Receives what a phone pushes. Each connection has a secret of its own."""

    manager: ConnectionManager

    def admit(self, connection_id: str, secret: str | None) -> None:
        """Checks a push before its body is read. An unknown id and a wrong secret look alike."""
        state = self.manager.states.get(connection_id)
        expected = state and state.connector and state.connector.receive and state.connection.config
        if not expected or not hmac.compare_digest(
            tokens.digest(secret or ""), expected["secret_digest"]
        ):
            raise KeyRefused("unknown connection or wrong secret")
        if state is not None and state.connection.paused:
            raise Conflict("this connection is paused", "resume it and send again")

    async def receive(
        self, connection_id: str, secret: str | None, body: Path, headers: Mapping[str, str]
    ) -> PushResult:
        admit = partial(self.admit, connection_id, secret)
        admit()  # Again: the connection may have been removed during the upload.
        stats = await self.manager.deliver(connection_id, Push(body, headers, admit))
        skipped = [each.shown() for each in stats.skipped]
        result = PushResult(
            added=stats.added, updated=stats.updated, unchanged=stats.unchanged, skipped=skipped
        )
        if stats.warnings:
            result["warnings"] = [_worded(each, for_page=False) for each in stats.warnings]
        return result


def _known_of_file(earlier: Sequence[ImportEntry], options: Mapping[str, str]) -> EarlierImports:
    """Gives what earlier imports of a file tell. With no account named, it goes where it went."""
    held = [e for each in earlier for n, e in enumerate(each.accounts) if n not in each.removed]
    unnamed = (e for e in earlier if "account" not in {*e.options, *options} and not e.removed)
    return EarlierImports(next((e.account_readings for e in unnamed), ()), correctable=held)


def _worded(warning: FileWarning, for_page: bool) -> str:
    return storable(warning.for_page() if for_page else str(warning))


def _new_id() -> str:
    return secrets.token_hex(5)
