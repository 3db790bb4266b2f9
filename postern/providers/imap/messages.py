"""Reads messages from the open folder, with BODY.PEEK so that none is marked read."""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import MAXYEAR, MINYEAR, UTC
from email.parser import BytesHeaderParser
from typing import Any, NamedTuple

from actors.connection_status import TryAgain
from postern.core.records import Record, Skipped
from postern.formats.mail.headers import KEPT, header_fields, headers_of, kept_headers
from postern.formats.mail.parts import (
    MAX_TEXT_BYTES,
    Part,
    UnreadableMessage,
    attachment_names,
    attachments,
    from_outline,
    text_parts,
    why_skipped,
)
from postern.formats.mail.roles import role_of_labels
from postern.formats.mail.text import MAX_BODY_CHARS, bounded, snippet_of
from postern.providers.imap.client import ImapClient, name_of, replies_in
from postern.providers.imap.errors import InvalidReply

PLAIN_SNIPPET_BYTES = 2 << 10
# The styles at the top of a newsletter can fill tens of kilobytes before its first word.
HTML_SNIPPET_BYTES = 64 << 10

_HEADERS = f"BODY.PEEK[HEADER.FIELDS ({' '.join((*KEPT, 'content-type')).upper()})]"
NO_MESSAGE = "the server gave no readable message"


@dataclass(slots=True)
class FetchedMessage:
    source_id: str
    place: dict[str, Any]
    """Its `mailbox`, `uidvalidity` and `uid`, and whatever else belongs in `raw`."""
    known: dict[str, Any]
    """The fields that come from the server and not from the message."""
    header: bytes
    outline: Part | None
    """None if the server's account of its parts cannot be read."""
    texts: list[tuple[Part, bytes]] = field(default_factory=list)
    cut: bool = False


Outlines = dict[int, FetchedMessage | str]
"""Each UID's message, or why there is none."""
RunParser = Callable[..., Outlines]
"""Calls a parser with its arguments, perhaps in another process."""


def _record_of(message: FetchedMessage) -> Record:
    headers = headers_of(BytesHeaderParser().parsebytes(message.header))
    start = next((part.text(data, links=False) for part, data in message.texts), "")
    attached = message.outline and attachments(message.outline)
    fields = {
        **header_fields(headers, message.source_id),
        "snippet": snippet_of(start),
        "has_attachments": None if attached is None else bool(attached),
        "attachment_names": attachment_names(attached or []),
        **message.known,
    }
    fields["received_at"] = fields["received_at"] or fields["sent_at"]
    raw = {**message.place, "headers": kept_headers(headers)}
    return Record("mail", message.source_id, fields, raw, message.place["mailbox"])


def record_of(message: FetchedMessage) -> Record | Skipped:
    try:
        return _record_of(message)
    except Exception as error:
        return Skipped(message.source_id, why_skipped(error))


def contents_of(message: FetchedMessage) -> dict[str, Any]:
    body = "\n\n".join(text for part, data in message.texts if (text := part.text(data)))
    return {
        "body": bounded(body, MAX_BODY_CHARS, cut=message.cut),
        "attachments": message.outline and attachments(message.outline),
    }


@dataclass(frozen=True, slots=True)
class ImapFolder:
    name: str
    role: str
    labelled: bool = False
    """One of Gmail's folders. A message keeps its labels in Trash and Spam too."""

    @property
    def is_all_mail(self) -> bool:
        """Tells whether each message's labels give its role and its folder's name."""
        return self.labelled and self.role == "archive"


def status_items(client: ImapClient) -> list[str]:
    return ["FLAGS", "X-GM-LABELS"] if client.is_gmail else ["FLAGS"]


class MessageFlags(NamedTuple):
    seen: bool
    flagged: bool | None
    answered: bool | None


def flags_of(reply: Mapping[bytes, Any]) -> MessageFlags:
    return MessageFlags(*(_has_flag(reply, name) for name in MessageFlags._fields))


def _has_flag(reply: Mapping[bytes, Any], name: str) -> bool:
    flags = (flag.lower() for flag in _list(reply, b"FLAGS") if isinstance(flag, bytes))
    return f"\\{name}".encode() in flags


def labels_of(reply: Mapping[bytes, Any]) -> list[str]:
    return sorted(map(name_of, _list(reply, b"X-GM-LABELS")))


def read_starts(
    client: ImapClient, folder: ImapFolder, validity: int, uids: Sequence[int], run: RunParser
) -> Outlines:
    """Reads headers and the start of the text."""
    try:
        items = _outlines(client, folder, validity, uids, run)
    except InvalidReply:
        if len(uids) > 1:
            raise
        items = _outlines(client, folder, validity, uids, with_parts=False)
    wanted: defaultdict[tuple[str, int], list[tuple[FetchedMessage, Part]]] = defaultdict(list)
    for message in items.values():
        if isinstance(message, FetchedMessage) and message.outline:
            for part in text_parts(message.outline)[:1]:
                limit = HTML_SNIPPET_BYTES if part.is_html else PLAIN_SNIPPET_BYTES
                wanted[part.section, limit].append((message, part))
    for (section, limit), group in wanted.items():
        texts = read_sections(client, [each.place["uid"] for each, _ in group], section, limit)
        for message, part in group:
            message.texts.append((part, texts.get(message.place["uid"]) or b""))
    return {uid: items.get(uid, NO_MESSAGE) for uid in uids}


def read_whole(
    client: ImapClient, folder: ImapFolder, validity: int, uid: int
) -> FetchedMessage | None:
    """Reads all of a message's text and no attachment. Returns None if it is gone."""
    if (message := _outlines(client, folder, validity, [uid]).get(uid)) is None:
        return None
    if isinstance(message, str):
        raise TryAgain(f"this message cannot be read: {message}")
    if message.outline is None:
        raise TryAgain("only this message's headers can be read; get_record has them")
    room = MAX_TEXT_BYTES
    for part in text_parts(message.outline):
        if not (data := read_sections(client, [uid], part.section, room).get(uid)):
            raise TryAgain("the server sent no body for this message; try again")
        message.texts.append((part, data))
        room -= len(data)
        if room <= 0:
            message.cut = True
            break
    return message


def _outlines(
    client: ImapClient,
    folder: ImapFolder,
    validity: int,
    uids: Sequence[int],
    run: RunParser = operator.call,
    *,
    with_parts: bool = True,
) -> Outlines:
    needed = ["INTERNALDATE", "BODYSTRUCTURE"] if with_parts else ["INTERNALDATE"]
    items = [*status_items(client), *needed, _HEADERS]
    if client.is_gmail:
        items += ["X-GM-MSGID", "X-GM-THRID"]
    elif client.has_capability("OBJECTID"):
        items.append("EMAILID")
    lines = client.fetch_lines(",".join(map(str, uids)), items)
    return run(_parse_outlines, lines, folder, validity, uids, needed)


def _parse_outlines(
    lines: list[Any], folder: ImapFolder, validity: int, uids: Sequence[int], needed: list[str]
) -> Outlines:
    replies = replies_in(lines)
    return {
        uid: _item(folder, validity, uid, replies[uid])
        if all(name.encode() in replies[uid] for name in ("FLAGS", *needed))
        else NO_MESSAGE
        for uid in uids
        if uid in replies
    }


def _item(
    folder: ImapFolder, validity: int, uid: int, reply: Mapping[bytes, Any]
) -> FetchedMessage | str:
    try:
        return _fetched(folder, validity, uid, reply)
    except InvalidReply:
        return NO_MESSAGE
    except Exception as error:
        return why_skipped(error)


def _fetched(
    folder: ImapFolder, validity: int, uid: int, reply: Mapping[bytes, Any]
) -> FetchedMessage:
    if (header := _value(reply, "BODY[HEADER")) is None:
        raise InvalidReply
    source_id = f"{folder.name}:{validity}:{uid}"
    place: dict[str, Any] = {"mailbox": folder.name, "uidvalidity": validity, "uid": uid}
    flags = flags_of(reply)
    place |= {"answered": flags.answered, "draft": _has_flag(reply, "draft")}
    arrived = reply[b"INTERNALDATE"]
    if arrived and not MINYEAR < arrived.year < MAXYEAR:  # It may not exist in UTC.
        arrived = None
    known = {
        # IMAPClient's own zones cannot be unpickled in a worker.
        "received_at": arrived and arrived.astimezone(UTC),
        "is_read": flags.seen,
        "is_flagged": flags.flagged,
        "folder": folder.role,
        "folder_name": folder.name,
    }
    if b"X-GM-MSGID" in reply:
        source_id = str(reply[b"X-GM-MSGID"])
    if b"X-GM-THRID" in reply:
        known["thread_id"] = str(reply[b"X-GM-THRID"])
    if email_id := _list(reply, b"EMAILID"):
        place["email_id"] = name_of(email_id[0])
    if folder.labelled:
        place["labels"] = labels = labels_of(reply)
        known |= _filed_under(folder, labels)
    try:
        outline = from_outline(reply.get(b"BODYSTRUCTURE"))
    except UnreadableMessage:
        outline = None
    return FetchedMessage(source_id, place, known, header, outline)


def _filed_under(folder: ImapFolder, labels: list[str]) -> dict[str, Any]:
    names = [each.lstrip("\\") for each in labels]
    if not folder.is_all_mail:
        # A key's limit goes by this list, and may name the folder as well as a label.
        return {"labels": [folder.name, *names]}
    # The owner's own labels have no backslash, and may be called anything.
    role = role_of_labels(each for each in labels if each.startswith("\\"))
    return {"labels": names, "folder": role, "folder_name": ", ".join(names) or folder.name}


def read_sections(
    client: ImapClient, uids: Sequence[int], section: str, limit: int
) -> dict[int, bytes | None]:
    replies = client.fetch(",".join(map(str, uids)), [f"BODY.PEEK[{section}]<0.{limit}>"])
    return {uid: _value(reply, f"BODY[{section}]") for uid, reply in replies.items()}


def _list(reply: Mapping[bytes, Any], name: bytes) -> tuple[Any, ...]:
    if not isinstance(value := reply.get(name) or (), tuple):
        raise InvalidReply
    return value


def _value(reply: Mapping[bytes, Any], prefix: str) -> bytes | None:
    """Finds an item by the start of its name, since servers spell the rest in their own ways."""
    found = (value for name, value in reply.items() if name.startswith(prefix.encode()))
    return next((value for value in found if isinstance(value, bytes)), None)
