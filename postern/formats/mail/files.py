"""Reads saved mail: mbox files, a message at a time, and single messages."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from email import message_from_bytes
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

from postern.core.records import AttachedFile, MessageText, Record, Skipped
from postern.core.text import fold
from postern.formats.decoding import encoding_of, read_start
from postern.formats.mail import headers as head
from postern.formats.mail.parts import (
    MAX_TEXT_BYTES,
    AttachmentAllowance,
    Part,
    UnreadableMessage,
    attached_parts,
    attachment_names,
    attachments,
    from_message,
    text_parts,
    why_skipped,
)
from postern.formats.mail.roles import is_starred, role_of_labels
from postern.formats.mail.text import MAX_BODY_CHARS, bounded, snippet_of

MAX_MESSAGE_BYTES = 64 << 20
MAX_KEPT_CHARS = 20_000

_SEPARATOR = re.compile(rb"From (?:.{0,300}\d:\d\d.{0,40}|\S*)\s*\Z")
_ENDING = re.compile(r"\r\n?")
_HEADER = re.compile(rb"[A-Za-z][!-9;-~]*:")
_QUOTED_FROM = re.compile(rb">+From ")
_ZONED_DATE = re.compile(r"(\w{3}) +(\d+) ([\d:]+) ([+-]\d{4}) (\d{4})")
_MAIL_HEADERS = {"from", "to", "date", "subject", "message-id", "received", "mime-version"}
_UNREAD = {"unread", "ungelesen", "non lus", "non lu", "no leidos", "da leggere", "ongelezen"}
_UNREAD |= {"nao lida", "nao lidas"}
READ_STATES = _UNREAD | {"opened", "geoffnet", "ouvert", "abierto", "aperto", "geopend", "aberta"}
"""Takeout lists these among a message's labels, though they are no folders. They are folded."""
_MOZILLA_REPLIED, _MOZILLA_STARRED = 2, 4


def looks_like_mbox(start: str) -> bool:
    first, _, rest = _ENDING.sub("\n", start).encode().partition(b"\n")
    return bool(_SEPARATOR.match(first) and _HEADER.match(rest))


def looks_like_message(start: str) -> bool:
    block = _ENDING.sub("\n", start).partition("\n\n")[0]
    names = {name.lower() for name in re.findall(r"^([\w-]+):", block, re.MULTILINE)}
    return bool(_HEADER.match(start[:200].encode())) and len(names & _MAIL_HEADERS) >= 2


@contextmanager
def _lines(path: Path) -> Iterator[Iterator[bytes]]:
    """Opens a file as lines of bytes, since each part names its own charset. A file that an editor
    saved as UTF-16 or UTF-32 becomes UTF-8."""
    with path.open("rb") as file:
        encoding = encoding_of(start := read_start(file, 4096))
        file.seek(len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0)
        wide = "16" in encoding or "32" in encoding
        # Latin-1 maps each byte to itself, and text mode reads every kind of line ending.
        outer, inner = (encoding, "utf-8") if wide else ("latin-1", "latin-1")
        with io.TextIOWrapper(file, outer, errors="replace") as text:
            yield (line.encode(inner) for line in iter(partial(text.readline, 1 << 20), ""))


def read_eml(path: Path) -> Iterator[Record | Skipped]:
    with _lines(path) as lines:
        yield _item(b"".join(lines).lstrip(), b"", "the message")


def read_mbox(path: Path) -> Iterator[Record | Skipped]:
    separator, data, where, count = b"", bytearray(), "", 0
    with _lines(path) as lines:
        for number, (line, following) in enumerate(pairwise(chain(lines, [b""])), 1):
            # Not every writer quotes a body's "From ", so a header must follow.
            if _SEPARATOR.match(line if count else line.lstrip()) and _HEADER.match(following):
                if count:
                    yield _item(data, separator, where)
                count += 1
                separator, data, where = line, bytearray(), f"message {count}, line {number}"
            elif len(data) <= MAX_MESSAGE_BYTES:
                data += line[1:] if _QUOTED_FROM.match(line) else line
    if count:
        yield _item(data, separator, where)


def _item(data: bytes | bytearray, separator: bytes, where: str) -> Record | Skipped:
    if len(data) > MAX_MESSAGE_BYTES:
        return Skipped(where, f"it is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB")
    try:
        return _record(bytes(data), separator.decode(errors="replace"))
    except Exception as error:
        return Skipped(where, why_skipped(error))


def _record(data: bytes, separator: str) -> Record:
    message = message_from_bytes(data)
    headers = head.headers_of(message)
    if _MAIL_HEADERS.isdisjoint(headers):
        raise UnreadableMessage("it has no sender, recipient, subject or date")
    outline = from_message(message)
    texts = text_parts(outline)
    if not (body := _body(texts)):  # The HTML may be nothing but pictures.
        body = _body(texts := text_parts(outline, skip_placeholders=False))
    start = texts[0].text(texts[0].data, links=False) if texts and texts[0].is_html else body
    # A Message-ID may be missing, and some senders repeat theirs.
    source_id = head.digest(
        headers.get("message-id")
        or " ".join(_body(text_parts(outline, skip_placeholders=False)).split()),
        *(headers.get(name) for name in ("date", "from", "to", "subject")),
    )
    fields = head.header_fields(headers, source_id)
    attached = attachments(outline)
    labels = _labels(headers)
    fields |= {
        "received_at": _received_at(headers, separator, fields["sent_at"]),
        "thread_id": headers.get("x-gm-thrid") or fields["thread_id"],
        "snippet": snippet_of(start),
        "is_read": _is_read(headers, labels),
        "has_attachments": bool(attached),
        "folder": "other" if labels is None else role_of_labels(labels),
        "folder_name": ", ".join(labels or ()) or None,
        "labels": labels,
        "is_flagged": _is_flagged(headers, labels),
        "attachment_names": attachment_names(attached),
    }
    raw = {
        "headers": head.kept_headers(headers),
        "body": bounded(body, MAX_KEPT_CHARS),
        "attachments": attached,
        "answered": _has_flag(headers, "A", _MOZILLA_REPLIED) or False,
        "draft": _is_draft(headers),
    }
    cut = any(part.size > MAX_TEXT_BYTES for part in texts)
    whole = MessageText(bounded(body, MAX_BODY_CHARS, cut=cut), _files(outline))
    return Record("mail", source_id, fields, raw, text=whole)


def _files(outline: Part) -> list[AttachedFile]:
    allowance = AttachmentAllowance()
    return [
        AttachedFile(
            part.filename,
            part.content_type,
            part.data,
            allowance.refusal(part.filename, part.content_type, part.size),
            part.charset,
        )
        for part in attached_parts(outline)
    ]


def _body(texts: list[Part]) -> str:
    return "\n\n".join(text for part in texts if (text := part.text(part.data)))


def _labels(headers: dict[str, str]) -> list[str] | None:
    if (text := headers.get("x-gmail-labels")) is None:
        return None
    line = " ".join(head.decode_words(text).splitlines())
    return next(csv.reader([line], skipinitialspace=True))


def _received_at(headers: dict[str, str], separator: str, sent: datetime | None) -> datetime | None:
    """Finds when a message arrived. Only Takeout's separator, which has a zone, is trusted."""
    if zoned := _ZONED_DATE.search(separator):
        return head.date_of(zoned.expand(r"\2 \1 \5 \3 \4")) or sent
    stamped = head.date_of(headers.get("received", "").rpartition(";")[2])
    return stamped or sent or head.date_of(" ".join(separator.split()[2:]))


def _is_read(headers: dict[str, str], labels: list[str] | None) -> bool | None:
    if labels is not None:
        return _UNREAD.isdisjoint(map(fold, labels))
    if re.fullmatch("[0-9a-fA-F]{4}", bits := headers.get("x-mozilla-status", "")):
        return bool(int(bits, 16) & 1)
    return "R" in headers["status"] if "status" in headers else None


def _is_flagged(headers: dict[str, str], labels: list[str] | None) -> bool | None:
    return _has_flag(headers, "F", _MOZILLA_STARRED) if labels is None else is_starred(labels)


def _has_flag(headers: dict[str, str], letter: str, bit: int) -> bool | None:
    """Reads a flag from Thunderbird's header, or from those of mutt and Dovecot."""
    if re.fullmatch("[0-9a-fA-F]{4}", bits := headers.get("x-mozilla-status", "")):
        return bool(int(bits, 16) & bit)
    if "status" in headers or "x-status" in headers:
        return letter in headers.get("x-status", "")
    return None


def _is_draft(headers: dict[str, str]) -> bool:
    return (
        "x-mozilla-draft-info" in headers
        or "T" in headers.get("x-status", "")
        or headers.get("x-unsent") == "1"
        or headers.get("x-uniform-type-identifier") == "com.apple.mail-draft"
    )
