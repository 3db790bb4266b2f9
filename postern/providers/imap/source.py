"""Keeps one IMAP account's mail in the cache."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, closing
from datetime import date, timedelta
from typing import Any

import anyio
import anyio.to_thread

from actors.connection_status import TryAgain
from postern.core.records import Changes
from postern.providers.imap.bodies import BodyReader
from postern.providers.imap.client import ImapClient
from postern.providers.imap.errors import ImapRefused
from postern.providers.imap.link import ImapLink, LinkPool, open_link
from postern.providers.imap.messages import (
    FetchedMessage,
    ImapFolder,
    contents_of,
    read_whole,
    record_of,
)
from postern.providers.imap.syncing import FOLDER, INBOX, AccountSync
from postern.sync.mail_text import ReadText, Spend, TextSource
from postern.sync.mail_window import window_notice, window_start
from postern.sync.source import ConnectionContext

# Servers allow ten or fifteen connections, and the owner's own devices need some.
MAX_FETCHES = 3
# Well inside the 29 minutes after which a server may drop an idle link.
IDLE_SECONDS = 20 * 60
SHORT_WATCH_SECONDS = 120


class ImapSource(TextSource):
    def __init__(self, context: ConnectionContext) -> None:
        super().__init__(context)
        self._syncing = anyio.Lock()
        self._fetching = anyio.Semaphore(MAX_FETCHES)
        self._links = LinkPool(context.writer.clock, self._open_link)
        self._short_watches = 0

    async def sync(self) -> None:
        start = window_start(self.context)
        async with self._syncing:
            # The server compares days in a zone of its own, so ask for one more.
            since = max(start - timedelta(1), date(1970, 1, 1))
            await AccountSync(self.writer, self._links).run(since)
        notice = window_notice(self.context, self.context.config["imap_username"], start)
        await self.writer.post_notices("window", [notice])

    async def fetch(self, record: Mapping[str, Any]) -> Mapping[str, Any]:
        source_id = record["source_object_id"]
        earlier = self._links.last_failure
        async with self._fetching:
            # Were each waiting call to repeat a failed login, the account would be locked.
            if (failure := self._links.last_failure) and failure is not earlier:
                raise failure.with_traceback(None)
            if (message := await self._read(source_id)) is None:
                await self.sync()  # Drops the row, or finds where Gmail has moved the message.
                message = await self._read(source_id)
            if message and self._must_follow(message):
                await self.sync()
                if self._must_follow(message):
                    raise TryAgain("this message's labels are changing; try again")
        place = self._place_of(source_id)
        if message is None:
            if place is not None:
                raise TryAgain("the server would not give this message; try again")
            return {}
        items, contents = await anyio.to_thread.run_sync(
            lambda: ([record_of(message)], contents_of(message))
        )
        # Beside a sync, the write could bring back a row that has just been dropped.
        if not self._syncing.locked() and place == self._place_of(source_id) is not None:
            async with self._syncing:
                await self.writer.write(Changes(items, counted=False))
        return {**contents, "is_read": message.known["is_read"]}

    @asynccontextmanager
    async def text_reader(self, spend: Spend) -> AsyncIterator[ReadText]:
        async with self._links.borrowed() as link:
            yield BodyReader(link, self.writer, spend).read

    async def watch(self, changed: Callable[[], None]) -> None:
        """Watches the inbox, ever less eagerly if that keeps failing. Each try costs a login."""
        if self._short_watches > 1:
            await self.clock.sleep(min(30 << min(self._short_watches, 10), IDLE_SECONDS))
            if self.actor.status.failure is not None:  # A refused password must not be repeated.
                raise TryAgain("the connection is failing, so the inbox is not watched")
        began = self.clock.monotonic()
        try:
            await self._watch(changed)
        finally:
            lasted = self.clock.monotonic() - began >= SHORT_WATCH_SECONDS
            self._short_watches = 0 if lasted else self._short_watches + 1

    async def _watch(self, changed: Callable[[], None]) -> None:
        while True:
            with closing(await self._open_link()) as link:
                if not await link.run(ImapClient.has_capability, "IDLE"):
                    return
                opened = await link.run(ImapClient.examine, "INBOX")
                await link.run(ImapClient.start_idling)
                with self.clock.move_on_after(IDLE_SECONDS):
                    async with self._syncing:  # Mail may have come while nobody was watching.
                        seen = self.stored.state(INBOX)
                    if seen and seen != [opened.next_uid, opened.messages]:
                        changed()
                    while True:
                        await link.run(ImapClient.wait_for_news)
                        changed()

    async def close(self) -> None:
        self._links.close()

    async def _open_link(self) -> ImapLink:
        config = self.context.config
        password = self.context.secrets["password"]
        return await open_link(config["imap_url"], config["imap_username"], password)

    def _must_follow(self, message: FetchedMessage) -> bool:
        """Tells whether its row, which decides who may read it, has labels that are out of date."""
        place = self._place_of(message.source_id)
        differ = place is not None and place.get("labels") != message.place.get("labels")
        return differ and self.writer.is_limited("folder", "folder_name")

    def _place_of(self, source_id: str) -> dict[str, Any] | None:
        row = self.stored.rows("mail", [source_id]).get(source_id)
        return None if row is None else row.raw

    async def _read(self, source_id: str) -> FetchedMessage | None:
        if (place := self._place_of(source_id)) is None:
            return None
        name = place["mailbox"]
        role = (self.stored.state(FOLDER, name) or {}).get("role", "other")
        async with self._links.borrowed() as link:
            return await link.run(_read_one, name, role, place["uidvalidity"], place["uid"])


def _read_one(
    client: ImapClient, name: str, role: str, validity: int, uid: int
) -> FetchedMessage | None:
    folder = ImapFolder(name, role, labelled=client.is_gmail)
    try:
        if client.examine(folder.name).validity != validity:
            return None
    except ImapRefused as error:
        if error.is_temporary:
            raise
        return None
    return read_whole(client, folder, validity, uid)
