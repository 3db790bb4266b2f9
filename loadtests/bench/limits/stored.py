"""Transactions, events, messages and samples, and the keys that see a part of them."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

from loadtests.bench import dataset
from loadtests.bench.client import WrongAnswer
from loadtests.bench.dataset import CONNECTION, FIRST, PAGE, SECONDS_APART, STRIDE, ZONE, Question
from loadtests.bench.health_export import write_tags
from loadtests.bench.limits.case import Case
from postern.core.objects import OBJECTS, ObjectType
from postern.core.objects.health import SAMPLE
from postern.core.records import Record, record_id
from postern.providers.imap.messages import FetchedMessage, record_of
from postern.store.cache import encode, upsert
from postern.store.database import connect, transaction
from postern.store.sectors.base import chunks

RARE_ROWS = 100
LABEL_SETS = 20
USUAL, RARE = "partb", "rare"
NAMES = [*(f"part{letter}" for letter in "abcdefghij"), RARE]
LIMITS = {
    "account": (OBJECTS[dataset.OBJECT], "finance:account={}"),
    "calendar": (OBJECTS["calendar"], "calendar:calendar_name={}"),
    "mail folder": (OBJECTS["mail"], "mail:folder_name={}"),
    "sender": (OBJECTS["mail"], "mail:from_address={}@example.org"),
    "metric": (SAMPLE, "health:metric_type={}"),
}


def _name(number: int, rows: int) -> str:
    """Names the account, calendar, folder, sender and metric of the rows with this number."""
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
        f"Date: {format_datetime(at)}\r\nFrom: Shop <{folder}@example.org>\r\n"
        f"To: me@example.org\r\nSubject: {text}\r\nMessage-ID: <{number}@example.org>\r\n\r\n"
    )
    labels = [folder, f"Set {number // 20 % LABEL_SETS}"] if is_labelled else None
    known = {"received_at": at, "folder_name": ", ".join(labels or [folder]), "labels": labels}
    place = {"mailbox": folder, "uidvalidity": 1, "uid": number, "answered": False, "draft": False}
    record = record_of(FetchedMessage(f"t{number}", place, known, header.encode(), None))
    if not isinstance(record, Record):
        raise WrongAnswer(f"a message was skipped: {record.why}")
    return replace(record, fields={**record.fields, "snippet": text * 8})


def fill(rows: int, store: Path) -> None:
    with closing(connect(store)) as conn, transaction(conn):
        for records in chunks(_records(rows), dataset.BATCH_ROWS):
            if (batch := encode(records, CONNECTION, ZONE)).skipped:
                raise WrongAnswer(f"the store refused a row: {batch.skipped[0]}")
            upsert(conn, batch)


def write_samples(export: Path, rows: int) -> None:
    """Writes an Apple export in which each sample's value is its number."""

    def tag(number: int) -> str:
        metric, at = _name(number, rows).title(), f"{_time(number):%Y-%m-%d %H:%M:%S %z}"
        return (
            f'<Record type="HKQuantityTypeIdentifier{metric}" sourceName="Watch" unit="count" '
            f'startDate="{at}" endDate="{at}" value="{number}"/>\n'
        )

    write_tags(export, map(tag, range(rows)))


def _questions(obj: ObjectType, numbers: Sequence[int], *, limited: bool) -> Iterator[Question]:
    """Asks for the page that begins at one of these rows. Only a limited key skips the others."""
    step, operator = (1, "gte") if obj.oldest_first else (-1, "lte")
    for turn in itertools.count():
        place = PAGE + turn * STRIDE % (len(numbers) - 2 * PAGE)
        first = numbers[place]
        where = {obj.primary_time.name: {operator: _time(first).isoformat()}}
        arguments = {"sector": obj.key, "where": where, "limit": PAGE}
        page = [
            numbers[place + ahead] if limited else first + ahead
            for ahead in range(0, step * PAGE, step)
        ]
        if obj is SAMPLE:
            yield Question(arguments, page, "value")
        else:
            yield Question(arguments, [f"t{number}" for number in page])


def cases(rows: int) -> Iterator[Case]:
    choices = ("--only", USUAL), ("--only", RARE), ("--except", USUAL)
    for (what, (obj, rule)), (flag, name) in itertools.product(LIMITS.items(), choices):
        named = {each for each in range(rows) if _name(each, rows) == name}
        seen = sorted(named if flag == "--only" else set(range(rows)) - named)
        yield Case(
            f"{flag} one {what} of {len(named):,} rows",
            obj.sector,
            (flag, rule.format(name)),
            _questions(obj, seen, limited=True),
            _questions(obj, seen, limited=False),
        )
