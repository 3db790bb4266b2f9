"""Runs one sync of an account, in which no single folder or message can hold up the rest."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import AsyncExitStack
from datetime import date
from typing import Any

import anyio.from_thread
import anyio.to_thread

from actors.connection_status import SourceError, Throttled, TryAgain
from postern.core.records import Changes, StateName
from postern.providers.imap import folders
from postern.providers.imap.client import ImapClient
from postern.providers.imap.folders import CachedMessage, FolderChanges
from postern.providers.imap.link import ImapLink, LinkPool
from postern.providers.imap.messages import (
    FetchedMessage,
    ImapFolder,
    Outlines,
    read_starts,
    record_of,
)
from postern.providers.imap.names import FolderNames
from postern.sync.writer import Parse, RecordWriter, SkipWatch, skips_about

BATCH_MESSAGES = 200
# Past either of these the fault is likely the server's, and the rest waits for the next sync.
MAX_LOST_LINKS = 3
MAX_FAILURES_IN_A_ROW = 25

FOLDER = "folder"
INBOX = "inbox"

_PARTIAL = "the server listed only some of this folder's messages"


class AccountSync:
    def __init__(self, writer: RecordWriter, links: LinkPool) -> None:
        self._writer, self._stored, self._links = writer, writer.stored, links
        self._borrowed = AsyncExitStack()
        self._link: ImapLink | None = None
        self._lost_links = self._failures_in_a_row = 0
        self._marks: dict[str, dict[str, Any]] = writer.stored.states(FOLDER)
        self._loaded: set[str] = set()
        self._unread: dict[str, set[int]] = {}
        self._failed: dict[str, dict[int, str]] = {}
        """By folder, the UIDs that failed and why. The one tried longest ago comes first."""

    async def run(self, since: date) -> None:
        async with self._borrowed:
            await self._run(since)

    async def _run(self, since: date) -> None:
        writer, marks = self._writer, self._marks
        link = await self._live_link()
        inbox = await link.run(folders.inbox_mark)
        listed = await link.run(folders.list_folders, marks)
        changed = [found for each in listed if (found := await self._compare(each, since))]

        now = {each.name: {**marks.get(each.name, {}), "role": each.role} for each in listed}
        names = FolderNames(writer, marks, now | {each.folder.name: each.mark for each in changed})
        is_gmail = any(each.labelled for each in listed)
        names.note_folders(is_gmail=is_gmail)
        if is_gmail:
            await names.note_labels(await self._live_link(), [])

        # A folder is on record before its rows are, so that they go if it vanishes.
        fresh = {
            e.folder.name: {"role": e.folder.role} for e in changed if e.folder.name not in marks
        }
        await writer.write(Changes(state={(FOLDER, name): mark for name, mark in fresh.items()}))
        self._marks = marks = marks | fresh
        gone = {source_id for each in changed for source_id in each.gone}
        try:
            await self._load(changed, names)
        except SourceError:
            # The next sync must know what failed, to leave it for last.
            state = self._report(changed, finished=False)
            # On Gmail, what has gone may be among the mail that is still to be read.
            await writer.write(Changes(deleted={} if is_gmail else {"mail": gone}, state=state))
            raise

        state = self._report(changed, finished=True)
        if inbox != self._stored.state(INBOX):
            state[INBOX] = inbox
        for name in marks.keys() - {each.name for each in listed}:
            rows = await anyio.to_thread.run_sync(self._cached_in, name)
            gone.update(row.source_id for row in rows)
            state[(FOLDER, name)] = None
        gone -= self._loaded  # Gmail's ids last through a move.
        await writer.write(Changes(deleted={"mail": gone}, state=state))

    async def _live_link(self) -> ImapLink:
        if self._link is None or self._link.closed:
            self._link = await self._borrowed.enter_async_context(self._links.borrowed())
        return self._link

    def _must_stop(self, link: ImapLink, error: TryAgain) -> bool:
        self._lost_links += link.closed
        return isinstance(error, Throttled) or self._lost_links >= MAX_LOST_LINKS

    async def _compare(self, folder: ImapFolder, since: date) -> FolderChanges | None:
        link, last = await self._live_link(), self._marks.get(folder.name, {})
        try:
            return await link.run(folders.find_changes, folder, since, last, self._cached_in)
        except TryAgain as error:
            if self._must_stop(link, error) or folder.role == "inbox" or folder.is_all_mail:
                raise
            self._writer.skip(folder.name, str(error), _fields_of(folder))
            return None

    async def _load(self, changed: list[FolderChanges], names: FolderNames) -> None:
        """Stores messages, newest first. Those that failed before come last, one at a time."""
        queue = deque(self._batches(changed))
        total = sum(len(each.wanted) for each in changed)
        while queue:
            each, uids = queue.popleft()
            link, name = await self._live_link(), each.folder.name
            is_retry = uids[0] in self._marks[name].get("failed", ())
            try:
                items = await link.run(self._read, each.folder, each.mark["uidvalidity"], uids)
            except TryAgain as error:
                stop = self._must_stop(link, error) or link.timed_out
                if len(uids) == 1 or stop or link.closed:
                    self._fail(name, dict.fromkeys(uids, str(error)))
                if len(uids) == 1:
                    self._failures_in_a_row += 1
                elif link.closed:  # Halving would cost a login for each half.
                    queue.extend((each, [uid]) for uid in uids)
                else:
                    half = len(uids) // 2
                    queue.extendleft([(each, uids[half:]), (each, uids[:half])])
                if stop or self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                    # Slowness is a message's own fault only if the folder's others were read.
                    alone = len(self._failed[name]) == 1 < (each.mark["messages"] or 0)
                    general = isinstance(error, Throttled) or (link.timed_out and not alone)
                    if is_retry and not general:
                        return
                    raise
            else:
                await self._store(each.folder, items, names)
                self._writer.stats.fraction = 1 - sum(map(len, self._unread.values())) / total

    def _read(
        self, client: ImapClient, folder: ImapFolder, validity: int, uids: list[int]
    ) -> Outlines:
        """Reads a batch on the link's thread, where parsing it would hold up every call."""
        if client.examine(folder.name).validity != validity:
            return dict.fromkeys(uids, "its folder was replaced during the sync")
        return read_starts(client, folder, validity, uids, self._parse)

    def _parse(self, parser: Callable[..., Outlines], *args: Any) -> Outlines:
        return anyio.from_thread.run(self._writer.parse, parser, *args)

    def _batches(self, changed: list[FolderChanges]) -> list[tuple[FolderChanges, list[int]]]:
        """Orders the work so that the folders take turns."""
        turns = []
        for each in changed:
            name = each.folder.name
            self._unread[name] = wanted = set(each.wanted)
            earlier = (uid for uid in self._marks[name].get("failed", ()) if uid in wanted)
            self._failed[name] = failed = dict.fromkeys(earlier, "it failed in an earlier sync")
            new = [uid for uid in each.wanted if uid not in failed]
            for at in range(0, len(new), BATCH_MESSAGES):
                turns.append(((False, at), each, new[at : at + BATCH_MESSAGES]))
            turns += [((True, at), each, [uid]) for at, uid in enumerate(failed)]
        return [(each, uids) for _, each, uids in sorted(turns, key=lambda turn: turn[0])]

    async def _store(self, folder: ImapFolder, items: Outlines, names: FolderNames) -> None:
        messages = {uid: item for uid, item in items.items() if isinstance(item, FetchedMessage)}
        self._fail(folder.name, {uid: why for uid, why in items.items() if isinstance(why, str)})
        if folder.labelled:
            await names.note_labels(await self._live_link(), list(messages.values()))
        watch = SkipWatch(self._writer)
        with skips_about(_fields_of(folder)):
            await self._writer.write(Parse(_message_changes, list(messages.values())))
        skipped = {each.where: each.why for each in watch.skipped}
        for uid, message in messages.items():
            if message.source_id in skipped:
                self._fail(folder.name, {uid: skipped[message.source_id]})
            else:
                self._failed[folder.name].pop(uid, None)
                self._unread[folder.name].discard(uid)
            self._loaded.add(message.source_id)
            self._failures_in_a_row = 0

    def _fail(self, name: str, reasons: Mapping[int, str]) -> None:
        for uid, why in reasons.items():
            self._failed[name].pop(uid, None)
            self._failed[name][uid] = why

    def _report(self, changed: list[FolderChanges], *, finished: bool) -> dict[StateName, Any]:
        """Reports what is missing, and gives the marks to save.

        A mark with `failed` equals no mark of the server's, so its folder is compared again.
        """
        state: dict[StateName, Any] = {}
        for each in changed:
            name, failed = each.folder.name, self._failed[each.folder.name]
            if not each.complete:
                self._writer.skip(name, _PARTIAL, _fields_of(each.folder))
            for uid, why in failed.items():
                self._writer.skip(f"{name}, UID {uid}", why, _fields_of(each.folder))
            done = finished and each.complete and self._unread[name] <= failed.keys()
            mark = each.mark if done else self._marks[name]
            state[(FOLDER, name)] = mark if done and not failed else {**mark, "failed": [*failed]}
        return state

    def _cached_in(self, mailbox: str) -> list[CachedMessage]:
        names = ("source_object_id", "raw.uidvalidity", "raw.uid", "is_read", "raw.labels")
        rows = self._stored.values("mail", mailbox, *names, "is_flagged", "raw.answered")
        return [CachedMessage(*row) for row in rows]


def _fields_of(folder: ImapFolder) -> dict[str, str] | None:
    """Gives the fields that rows take from a folder. In All Mail, they go by each one's labels."""
    return None if folder.is_all_mail else {"folder_name": folder.name, "folder": folder.role}


def _message_changes(messages: list[FetchedMessage]) -> Iterator[Changes]:
    yield Changes([record_of(each) for each in messages])
