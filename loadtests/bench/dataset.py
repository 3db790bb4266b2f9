"""The transactions, and questions about them whose answers follow from a row's number."""

import hashlib
import itertools
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from loadtests.bench.client import WrongAnswer
from postern.core.objects import OBJECTS
from postern.core.query import plan_query
from postern.core.records import Record, record_id
from postern.store import migrations
from postern.store.cache import encode, upsert
from postern.store.cache.schema import create_record_tables
from postern.store.database import connect, transaction
from tests.support.process import Postern

BUILD = Path(__file__).parents[2] / "build/bench"
OBJECT, CONNECTION, ZONE = "finance.transaction", "import-finance", ZoneInfo("UTC")
PAGE = 20
ACCOUNTS = [record_id(CONNECTION, "finance.account", str(number)) for number in range(10)]
SHOPS = ("Corner Market", "City Transit", "Harbour Coffee", "Green Pharmacy", "Book Cellar")
FIRST, SECONDS_APART = datetime(2015, 1, 1, tzinfo=UTC), 300
BATCH_ROWS = 10_000
STRIDE = 611_953  # A prime, so the questions visit every row before any comes round again.


class Question(NamedTuple):
    arguments: dict[str, Any]
    expected: list[Any]
    """What the page's rows hold in `field`, in order."""
    field: str = "source_object_id"

    def check(self, page: Any) -> None:
        if (found := [row[self.field] for row in page["rows"]]) != self.expected:
            raise WrongAnswer(f"{self.arguments} gave the rows {found}")


def questions(rows: int) -> Iterator[Question]:
    """Scattered over the whole table. Each lap moves the bound by a second, so none repeats."""
    lowest = (PAGE + 1) * len(ACCOUNTS)
    for turn in itertools.count():
        newest, lap = lowest + turn * STRIDE % (rows - lowest), turn // (rows - lowest)
        bound = FIRST + timedelta(seconds=newest * SECONDS_APART + 1 + lap % SECONDS_APART)
        where = {
            "account_id": ACCOUNTS[newest % len(ACCOUNTS)],
            "posted_at": {"lt": bound.isoformat().replace("+00:00", "Z")},
        }
        expected = [f"t{newest - back * len(ACCOUNTS)}" for back in range(PAGE)]
        yield Question({"sector": OBJECT, "where": where, "limit": PAGE}, expected)


def peer_sql(names: list[str]) -> str:
    """Postern's own statement, with its columns named as its answer names them."""
    sql = plan_query(OBJECTS[OBJECT], next(questions(1_000)).arguments, ZONE).sql
    columns, rest = sql.removeprefix("SELECT ").split(" FROM ", 1)
    named = (f"{column} AS {name}" for column, name in zip(columns.split(", "), names, strict=True))
    return f"SELECT {', '.join(named)} FROM {rest}"


def amount(number: int) -> Decimal:
    return Decimal(-(number * 7_919 % 20_000) - 1).scaleb(-2)


def transaction_record(number: int) -> Record:
    account, shop = number % len(ACCOUNTS), SHOPS[number // 7 % len(SHOPS)]
    fields = {
        "posted_at": FIRST + timedelta(seconds=number * SECONDS_APART),
        "account_id": ACCOUNTS[account],
        "account_name": f"Account {account}",
        "amount": amount(number),
        "currency": "USD",
        "description": f"Card purchase {shop} {number % 997}",
        "merchant": shop,
        "pending": False,
        "category": "Everyday",
        "payee": shop,
        "kind": "spending",
    }
    return Record(OBJECT, f"t{number}", fields, raw={"reference": number, "payee": shop})


def _schema_key() -> str:
    with closing(sqlite3.connect(":memory:")) as conn:
        create_record_tables(conn, migrations.STORED_OBJECTS)
        schema = Database(conn).schema
    files = sorted(Path(migrations.__file__).parent.rglob("*"))
    steps = [file.read_text() for file in files if file.suffix in (".py", ".sql")]
    sample = encode(map(transaction_record, range(100)), CONNECTION, ZONE).rows
    return hashlib.sha256(f"{schema}{steps}{sample}".encode()).hexdigest()[:12]


def seeded(rows: int) -> Path:
    """A data folder to copy, kept until the schema or the rows' encoding changes."""
    home = BUILD / f"{rows}-{_schema_key()}"
    if not home.exists():
        print(f"Seeding {rows:,} transactions into {home}", file=sys.stderr, flush=True)
        for stale in BUILD.glob(f"{rows}-*"):
            shutil.rmtree(stale)
        _seed(partial := home.with_suffix(".partial"), rows)
        partial.rename(home)
    return home / "data"


def _seed(home: Path, rows: int) -> None:
    with Postern(home) as postern:
        # A real import makes the connection that the rows belong to.
        statement = "Date,Description,Amount\n2015-01-01,Opening,0.00\n"
        flags = ("--account", "Opening", "--currency", "USD")
        postern.start().json("import", "-", *flags, stdin=statement)
    with closing(connect(postern.folder.store)) as conn:
        conn.execute("PRAGMA cache_size = -262144")
        with transaction(conn):
            conn.execute(f"DELETE FROM {OBJECTS[OBJECT].table}")
            for start in range(0, rows, BATCH_ROWS):
                records = map(transaction_record, range(start, min(start + BATCH_ROWS, rows)))
                if (batch := encode(records, CONNECTION, ZONE)).skipped:
                    raise WrongAnswer(f"the store refused a row: {batch.skipped[0]}")
                upsert(conn, batch)
