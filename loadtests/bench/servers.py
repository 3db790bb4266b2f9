"""Starting and stopping the servers under test."""

import asyncio
import os
import select
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loadtests.bench.client import WrongAnswer, connected
from loadtests.bench.dataset import Question, questions, seeded
from postern.cli.client import LONG_SECONDS, AdminClient
from tests.rig import node
from tests.rig.home_assistant import RealHouse
from tests.rig.install import installed, run
from tests.support.process import Postern, wait_until

PEERS = Path(__file__).with_name("peers")
HTTPTOOLS = "httptools==0.9.0"
PATIENCE_SECONDS = 60


@dataclass
class Server:
    name: str
    url: str
    pid: int
    questions: Iterator[Question]
    key: str = field(default="unchecked", repr=False)
    sessions: list[str] = field(default_factory=list, repr=False)

    async def open_sessions(self, count: int) -> None:
        async with connected(self.url, self.key) as connection:
            self.sessions = [await connection.open_session() for _ in range(count)]

    def ledger_rows(self) -> int:
        return 0

    async def settle(self, rows: int) -> None:
        """Waits for the work that a server does after it has answered."""


@dataclass(kw_only=True)
class Gateway(Server):
    postern: Postern

    async def admin(self, method: str, *path: str, **options: Any) -> Any:
        """Calls the admin API, as a command does."""
        owner = AdminClient(
            self.postern.address, self.postern.folder.owner_token.read_text().strip()
        )
        return await asyncio.to_thread(
            owner.request, method, *path, timeout=LONG_SECONDS, **options
        )

    def connect_house(self, house: RealHouse) -> None:
        """Connects it, and waits until its entities are loaded."""
        run = self.postern.json
        run(
            "connect",
            "home_assistant",
            "--url",
            house.url,
            "--secret-stdin",
            stdin=house.user_token,
        )
        wait_until(
            lambda: all(each["freshness"]["state"] == "ok" for each in run("connections", "list")),
            "the link to the house",
        )

    def ledger_rows(self) -> int:
        uri = f"{self.postern.folder.ledger.as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True)) as conn:
            return int(conn.execute("SELECT coalesce(max(seq), 0) FROM ledger").fetchone()[0])

    async def settle(self, rows: int) -> None:
        for _ in range(PATIENCE_SECONDS * 50):
            if self.ledger_rows() >= rows:
                return
            await asyncio.sleep(0.02)
        raise WrongAnswer(f"the ledger has {self.ledger_rows():,} rows, and {rows:,} were due")


@contextmanager
def gateway(
    name: str, rows: int, prepare: Callable[[Path], None] | None = None, /, **settings: str
) -> Iterator[Gateway]:
    """`postern serve` on a copy of the seeded folder, so that each run starts alike.

    `prepare` may change the copy's store first.
    """
    source = seeded(rows)
    # Beside the seed, as /tmp may be memory, where the ledger's writes would cost too little.
    with (
        tempfile.TemporaryDirectory(dir=source.parents[1], prefix="run-") as home,
        Postern(Path(home), **settings) as postern,
    ):
        shutil.copytree(source, postern.folder.path)
        if prepare is not None:
            prepare(postern.folder.store)
        with postern.folder.store.open("rb") as copy:
            os.fsync(copy.fileno())
        postern.start()
        key = postern.json("keys", "create", "bench", "--sectors", "finance,mail,home")["key"]
        url, pid = postern.address.mcp_url, postern.process.pid
        yield Gateway(name, url, pid, questions(rows), key, postern=postern)


def python_peer(module: str) -> list[str]:
    def build(folder: Path) -> None:
        run(sys.executable, "-m", "pip", "install", "--target", folder, HTTPTOOLS, needs=HTTPTOOLS)

    extras = installed("httptools", f"{HTTPTOOLS} {sys.implementation.cache_tag}", build)
    return ["env", f"PYTHONPATH={extras}", sys.executable, "-m", f"loadtests.bench.peers.{module}"]


def typescript_peer() -> list[str]:
    script = node.packages("bench-typescript", PEERS) / "typescript_sdk.mjs"
    return [str(node.install()), "--no-warnings", str(script)]


@contextmanager
def peer(name: str, command: list[str], store: Path, sql: str, rows: int) -> Iterator[Server]:
    with subprocess.Popen([*command, str(store), sql], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            spoke, _, _ = select.select([process.stdout], [], [], PATIENCE_SECONDS)
            if not spoke or not (port := process.stdout.readline()):
                raise WrongAnswer(f"{name} did not start")
            yield Server(name, f"http://127.0.0.1:{int(port)}/mcp", process.pid, questions(rows))
        finally:
            process.kill()
