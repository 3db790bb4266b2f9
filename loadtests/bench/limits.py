"""CPU per query for a limited key, against a key with no limits that asks the same."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from email.utils import format_datetime
from functools import partial
from pathlib import Path

from loadtests.bench import dataset
from loadtests.bench.client import WrongAnswer
from loadtests.bench.dataset import CONNECTION, FIRST, PAGE, SECONDS_APART, STRIDE, ZONE, Question
from loadtests.bench.load import interleave
from loadtests.bench.report import Target, ratios
from loadtests.bench.servers import gateway
from loadtests.bench.sizes import Sizes
from postern.core.objects import OBJECTS, ObjectType
from postern.core.records import Record, record_id
from postern.providers.imap.messages import FetchedMessage, record_of
from postern.store.cache import encode, upsert
from postern.store.database import connect, transaction
from postern.store.sectors.base import chunks

RARE_ROWS = 100
LABEL_SETS = 20
USUAL, RARE = "Part 1", "Rare"
NAMES = [*(f"Part {number}" for number in range(10)), RARE]
LIMITS = {
    "account": (OBJECTS[dataset.OBJECT], "finance:account"),
    "calendar": (OBJECTS["calendar"], "calendar:calendar_name"),
    "mail folder": (OBJECTS["mail"], "mail:folder_name"),
}


def _name(number: int, rows: int) -> str:
    """Names the account, the calendar and the folder of the rows with this number."""
    return RARE if number % (rows // RARE_ROWS) == 0 else NAMES[number % 10]


def _time(number: int) -> datetime:
    return FIRST + timedelta(seconds=number * SECONDS_APART)


def _records(rows: int) -> Iterator[Record]:
    yield from (Record("finance.account", name, {"name": name}) for name in NAMES)
    for number in range(rows):
        name, at, paid = _name(number, rows), _time(number), dataset.transaction_record(number)
        account = {"account_id": record_id(CONNECTION, "finance.account", name)}
        yield replace(paid, fields={**paid.fields, **account, "account_name": name})
        text = paid.fields["description"]
        event = {"starts_at": at, "ends_at": _time(number + 1), "calendar_name": name}
        yield Record("calendar", paid.source_id, {**event, "summary": text})
        yield _message(number, name, text)


def _message(number: int, folder: str, text: str) -> Record:
    """Makes the row as a sync does, since its width decides how many pages of disk a read takes."""
    at, is_labelled = _time(number), (number // 10 + number // 1000) % 2
    header = (
        f"Date: {format_datetime(at)}\r\nFrom: Shop <shop@example.org>\r\nTo: me@example.org\r\n"
        f"Subject: {text}\r\nMessage-ID: <{number}@example.org>\r\n\r\n"
    )
    labels = [folder, f"Set {number // 20 % LABEL_SETS}"] if is_labelled else None
    known = {"received_at": at, "folder_name": ", ".join(labels or [folder]), "labels": labels}
    place = {"mailbox": folder, "uidvalidity": 1, "uid": number, "answered": False, "draft": False}
    record = record_of(FetchedMessage(f"t{number}", place, known, header.encode(), None))
    if not isinstance(record, Record):
        raise WrongAnswer(f"a message was skipped: {record.why}")
    return replace(record, fields={**record.fields, "snippet": text * 8})


def _fill(rows: int, store: Path) -> None:
    with closing(connect(store)) as conn, transaction(conn):
        for records in chunks(_records(rows), dataset.BATCH_ROWS):
            if (batch := encode(records, CONNECTION, ZONE)).skipped:
                raise WrongAnswer(f"the store refused a row: {batch.skipped[0]}")
            upsert(conn, batch)


def _questions(obj: ObjectType, numbers: Sequence[int], *, limited: bool) -> Iterator[Question]:
    """Asks for the page that begins at one of these rows. Only a limited key skips the others."""
    step, operator = (1, "gte") if obj.oldest_first else (-1, "lte")
    for turn in itertools.count():
        place = PAGE + turn * STRIDE % (len(numbers) - 2 * PAGE)
        first = numbers[place]
        where = {obj.primary_time.name: {operator: _time(first).isoformat()}}
        expected = [
            numbers[place + ahead] if limited else first + ahead
            for ahead in range(0, step * PAGE, step)
        ]
        yield Question({"sector": obj.key, "where": where, "limit": PAGE}, expected)


async def limits(sizes: Sizes) -> list[Target]:
    targets = []
    with gateway("Postern", sizes.rows, partial(_fill, sizes.rows)) as server:
        cases = itertools.product(LIMITS.items(), (USUAL, RARE))
        for case, ((what, (obj, field)), name) in enumerate(cases):
            numbers = [each for each in range(sizes.rows) if _name(each, sizes.rows) == name]
            title = f"one {what} of {len(numbers):,} rows"
            sides = []
            for side, flags in ((title, ["--only", f"{field}={name}"]), ("no limits", [])):
                create = ("keys", "create", f"key-{case}-{len(sides)}", "--sectors", obj.sector)
                key = server.postern.json(*create, *flags)["key"]
                questions = _questions(obj, numbers, limited=bool(flags))
                sides.append(replace(server, name=side, key=key, questions=questions))
                await sides[-1].open_sessions(sizes.few_sessions)
            limited, unlimited = await interleave(sides, sizes)
            figures = ratios(limited, unlimited, "cpu_per_call")
            targets.append(Target(f"CPU per call, {title}", figures, "at most", 1.15))
    return targets
