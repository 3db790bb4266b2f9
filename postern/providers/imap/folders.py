"""Lists the folders, and finds how each differs from the cache. Every function blocks."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from actors.connection_status import NeedsOwner, TryAgain
from postern.formats.mail.headers import digest
from postern.formats.mail.roles import role_of_folder
from postern.providers.imap.client import FoundUids, ImapClient, OpenedFolder
from postern.providers.imap.errors import ImapRefused, InvalidReply
from postern.providers.imap.messages import (
    ImapFolder,
    MessageFlags,
    flags_of,
    labels_of,
    status_items,
)

# So that new mail never waits long behind the rows that an earlier release stored.
REREAD_AT_ONCE = 1_000

_NO_MAIL = {"\\noselect", "\\nonexistent"}
_VIEWS = {"\\all", "\\flagged"}
"""These show the mail of other folders a second time."""
_ORDER = ("inbox", "sent", "archive", "other", "drafts", "trash", "spam")


class CachedMessage(NamedTuple):
    """What the cache holds of a message. The rows are the cursor, so a sync resumes anywhere."""

    source_id: str
    validity: int
    uid: int
    is_read: bool
    labels: list[str] | None
    is_flagged: bool | None
    answered: bool | None
    """None if an earlier release stored the row, which then lacks some fields."""


@dataclass(frozen=True, slots=True)
class FolderChanges:
    folder: ImapFolder
    mark: dict[str, Any]
    """Saved once the changes are in the cache. While it stays the same, so does the folder."""
    wanted: list[int]
    """The UIDs to read, newest first."""
    gone: set[str]
    complete: bool
    """False if the server listed only some of the folder, so that nothing counts as gone."""


def list_folders(client: ImapClient, known: Mapping[str, Mapping[str, Any]]) -> list[ImapFolder]:
    """Lists the folders to read. A known one that the server leaves out is asked for by name."""
    listed = client.list_folders()
    names = {each.name.casefold() for each in listed}
    usual = {} if client.is_gmail else {"INBOX": {"role": "inbox"}}
    folders = [
        ImapFolder(name, mark["role"], labelled=client.is_gmail)
        for name, mark in {**usual, **known}.items()
        if name.casefold() not in names and _may_exist(client, name)
    ]
    for flags, delimiter, name in listed:
        role = role_of_folder(name, delimiter, sorted(flags))
        if flags & _NO_MAIL:
            continue
        if not client.is_gmail:
            if not flags & _VIEWS:
                folders.append(ImapFolder(name, role))
        elif "\\all" in flags:
            folders.append(ImapFolder(name, "archive", labelled=True))
        elif flags & {"\\junk", "\\trash"}:
            folders.append(ImapFolder(name, role, labelled=True))
    if client.is_gmail and not any(each.is_all_mail for each in folders):
        raise NeedsOwner(
            "Gmail hides All Mail; in its settings, under Labels, turn on 'Show in IMAP' for it",
            retry_after=3600,
        )
    if not folders:
        raise TryAgain("the server listed no folders, not even the inbox")
    return sorted(folders, key=lambda each: _ORDER.index(each.role))


def _may_exist(client: ImapClient, name: str) -> bool:
    try:
        client.folder_status(name, ["UIDVALIDITY"])
    except ImapRefused as error:
        return error.is_temporary or isinstance(error, InvalidReply)
    return True


def list_labels(client: ImapClient) -> dict[str, int | None]:
    """Lists Gmail's labels, which it shows as folders, each with its UIDVALIDITY."""
    labels: dict[str, int | None] = {}
    for flags, _, name in client.list_folders():
        if not flags & _NO_MAIL:
            try:
                labels[name] = client.folder_status(name, ["UIDVALIDITY"]).get(b"UIDVALIDITY")
            except ImapRefused as error:
                if error.is_throttle:
                    raise
                labels[name] = None
    return labels


def inbox_mark(client: ImapClient) -> list[int | None]:
    status = client.folder_status("INBOX", ["UIDNEXT", "MESSAGES"])
    return [status.get(b"UIDNEXT"), status.get(b"MESSAGES")]


def find_changes(
    client: ImapClient,
    folder: ImapFolder,
    since: date,
    last: Mapping[str, Any],
    cached: Callable[[str], list[CachedMessage]],
) -> FolderChanges | None:
    """Compares a folder with the cache. Returns None if it is unchanged since the mark `last`."""
    mark = _mark(client, folder, since)
    return None if mark == last else _changes(client, folder, since, last, mark, cached)


def _mark(client: ImapClient, folder: ImapFolder, since: date) -> dict[str, Any]:
    items = ["UIDVALIDITY", "UIDNEXT", "MESSAGES"]
    if client.has_capability("CONDSTORE"):
        items.append("HIGHESTMODSEQ")
    status = client.folder_status(folder.name, items)
    mark = {item.lower(): status.get(item.encode()) for item in items}
    if mark["messages"] and not mark.get("highestmodseq"):
        client.examine(folder.name)
        flags = ("UNSEEN", "DELETED", "FLAGGED", "ANSWERED")
        mark["flags"] = digest(*(sorted(client.search(f, "SINCE", since).uids) for f in flags))
    return {**mark, "since": since.isoformat(), "role": folder.role, "all_fields": True}


def _changes(
    client: ImapClient,
    folder: ImapFolder,
    since: date,
    last: Mapping[str, Any],
    mark: dict[str, Any],
    cached: Callable[[str], list[CachedMessage]],
) -> FolderChanges:
    opened = client.examine(folder.name)
    mark["uidvalidity"] = validity = opened.validity
    rows = cached(folder.name)
    same = {row.uid: row for row in rows if row.validity == validity}
    present, complete = _present(client, opened, since, same.keys(), last, mark)
    kept = {uid: row for uid, row in same.items() if uid in present}
    gone = {row.source_id for row in rows} - {row.source_id for row in kept.values()}
    if last.get("role") != folder.role:
        kept = {}
    wanted = (present - kept.keys()) | (present & set(last.get("failed", ())))
    states = _states(client, folder, since, kept.keys(), last, mark) if kept else {}
    for uid, (flags, labels) in (states or {}).items():
        if (row := kept.get(uid)) is not None:
            if row.answered is None:
                flags = flags._replace(flagged=row.is_flagged, answered=None)
            if (row.is_read, row.is_flagged, row.answered, row.labels) != (*flags, labels):
                wanted.add(uid)
    lacking = sorted((uid for uid, row in kept.items() if row.answered is None), reverse=True)
    wanted.update(lacking[:REREAD_AT_ONCE])
    mark["all_fields"] = len(lacking) <= REREAD_AT_ONCE
    newest_first = sorted(wanted, reverse=True)
    gone = gone if complete else set()
    return FolderChanges(folder, mark, newest_first, gone, complete and states is not None)


def _present(
    client: ImapClient,
    opened: OpenedFolder,
    since: date,
    cached: Set[int],
    last: Mapping[str, Any],
    mark: Mapping[str, Any],
) -> FoundUids:
    """Lists the window's messages, and checks the list against the folder's own count."""
    if opened.messages == 0:
        return FoundUids(set(), complete=not mark["messages"])
    found = client.search("UNDELETED", "SINCE", since)
    if not found.complete or len(found.uids) >= (opened.messages or 0):
        return found
    # Listing the old mail is dear, and needless if new mail explains the whole change.
    if (
        cached <= found.uids
        and (last.get("messages") or 0) + len(found.uids - cached) == opened.messages
    ):
        return found
    rest = client.search("BEFORE", since).uids | client.search("DELETED").uids
    return FoundUids(found.uids, complete=len(found.uids | rest) >= (opened.messages or 0))


def _states(
    client: ImapClient,
    folder: ImapFolder,
    since: date,
    uids: Set[int],
    last: Mapping[str, Any],
    mark: Mapping[str, Any],
) -> dict[int, tuple[MessageFlags, list[str] | None]] | None:
    """Reads the flags and labels that may have changed. Returns None if the server gives only some.

    One bad message, or a limit, can fail the fetch of a range. Searches then give the flags.
    """
    if folder.labelled or not last.get("failed"):
        same = last.get("uidvalidity") == mark["uidvalidity"]
        modseq = last.get("highestmodseq") if same else None
        usable = modseq and modseq <= (mark.get("highestmodseq") or 0)
        modifiers = [f"(CHANGEDSINCE {modseq})"] if usable else []
        try:
            replies = client.fetch(f"{min(uids)}:{max(uids)}", status_items(client), *modifiers)
            return {
                uid: (flags_of(reply), labels_of(reply) if folder.labelled else None)
                for uid, reply in replies.items()
                if b"FLAGS" in reply
            }
        except ImapRefused as error:
            if folder.labelled or error.is_throttle or isinstance(error, InvalidReply):
                raise
    found = [client.search(flag, "SINCE", since) for flag in ("UNSEEN", "FLAGGED", "ANSWERED")]
    if not all(each.complete for each in found):
        return None
    unseen, flagged, answered = (each.uids for each in found)
    return {
        uid: (MessageFlags(uid not in unseen, uid in flagged, uid in answered), None)
        for uid in uids
    }
