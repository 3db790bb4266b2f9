"""Reads the text of an attachment: PDF, plain text, HTML or docx. Call it in a worker."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from postern.formats.budgets import OutOfTime, cpu_budget, memory_budget
from postern.formats.decoding import decode
from postern.formats.mail.text import decode_text, html_to_text, tidy
from postern.formats.unexpected import unexpected

MAX_ATTACHMENT_BYTES = 10 << 20
MAX_EXPANDED_BYTES = 50 << 20
MAX_MEMORY_BYTES = 512 << 20
MAX_PAGES = 200
MAX_TEXT_CHARS = 200_000
CPU_SECONDS = 10.0

_CUT = "[The attachment is longer; the rest is left out.]"
_ENCRYPTED = "it is encrypted"
_DAMAGED = "it is damaged, or not the kind of file that it claims to be"
_TOO_LARGE = "its contents are too large or nest too deep"
_META_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]+)", re.IGNORECASE)
_WORD_PARTS = re.compile(r"word/(document|header|footer|footnotes|endnotes)\d*\.xml")
_WORD_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Word keeps an encrypted document in an OLE container, with a stream of this name.
_WORD_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


class UnreadableAttachment(Exception):
    """An attachment has no text to give. The message says why, and quotes none of it."""


def is_readable(name: str | None, content_type: str) -> bool:
    """Tells whether an attachment is of a kind that `attachment_text` reads."""
    return _reader(name, content_type) is not None


def attachment_text(name: str | None, content_type: str, data: bytes, charset: str = "") -> str:
    """Reads an attachment's text, or raises UnreadableAttachment.

    `data` has its transfer encoding undone. Text past MAX_PAGES or MAX_TEXT_CHARS is left out,
    and a last line says so.
    """
    if (read := _reader(name, content_type)) is None:
        raise UnreadableAttachment("it is not a PDF, plain text, HTML or docx file")
    if len(data) > MAX_ATTACHMENT_BYTES:
        raise UnreadableAttachment(f"it is over the limit of {MAX_ATTACHMENT_BYTES >> 20} MiB")
    try:
        with memory_budget(MAX_MEMORY_BYTES), cpu_budget(CPU_SECONDS):
            text = _joined(read(data, charset))
    except UnreadableAttachment:
        raise
    except OutOfTime:
        raise UnreadableAttachment(f"it took over {CPU_SECONDS:g} s to read") from None
    except MemoryError:
        raise UnreadableAttachment(
            f"it took over {MAX_MEMORY_BYTES >> 20} MiB of memory to read"
        ) from None
    except Exception as error:  # Anyone can send mail, so even a bug costs one attachment only.
        raise UnreadableAttachment(unexpected(error)) from error
    if read is _pdf and text in ("", _CUT):
        raise UnreadableAttachment("it has no text; it may be a scan")
    return text


def _joined(pieces: Iterator[str]) -> str:
    text = ""
    for piece in pieces:
        text = f"{text}\n\n{tidy(piece)}".strip()
        if len(text) > MAX_TEXT_CHARS:
            text = f"{text[:MAX_TEXT_CHARS]}\n\n{_CUT}"
            break
    # A PDF's font can map a glyph to half of a surrogate pair, which SQLite refuses.
    return text.encode(errors="replace").decode()


def _plain(data: bytes, charset: str) -> Iterator[str]:
    yield decode_text(data, charset) if charset else decode(data)


def _html(data: bytes, charset: str) -> Iterator[str]:
    if not charset and (declared := _META_CHARSET.search(data[:4096])):
        charset = declared[1].decode()
    yield from map(html_to_text, _plain(data, charset))


def _pdf(data: bytes, _charset: str) -> Iterator[str]:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError, LimitReachedError, PyPdfError

    try:
        # A file that only restricts printing or copying opens with the empty password.
        pages = PdfReader(io.BytesIO(data)).pages
        for page in pages[:MAX_PAGES]:
            yield page.extract_text()
        if len(pages) > MAX_PAGES:
            yield _CUT
    except FileNotDecryptedError:
        raise UnreadableAttachment(_ENCRYPTED) from None
    except LimitReachedError:
        raise UnreadableAttachment(_TOO_LARGE) from None
    except PyPdfError:
        raise UnreadableAttachment(_DAMAGED) from None


class _WordText:
    """Collects the text of a Word part from lxml's parser, which then builds no tree."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._in_text = False
        self._skipped = 0

    def start(self, tag: str, _attributes: object) -> None:
        name = tag.rpartition("}")[2]
        # A fallback repeats a text box for older readers, and moved text stands in both places.
        if self._skipped or name in ("Fallback", "moveFrom", "pPr"):
            self._skipped += 1
        self._in_text = name == "t" and not self._skipped

    def end(self, tag: str) -> None:
        self._in_text = False
        if self._skipped:
            self._skipped -= 1
        elif gap := _WORD_BREAKS.get(tag.rpartition("}")[2]):
            self._pieces.append(gap)

    def data(self, text: str) -> None:
        if self._in_text:
            self._pieces.append(text)

    def close(self) -> str:
        return "".join(self._pieces)


def _docx(data: bytes, _charset: str) -> Iterator[str]:
    from lxml import etree

    if not data.startswith(b"PK") and _WORD_ENCRYPTED in data:
        raise UnreadableAttachment(_ENCRYPTED)
    try:
        yield from _word_parts(data)
    except etree.XMLSyntaxError as error:
        limits = etree.ErrorTypes.ERR_RESOURCE_LIMIT, etree.ErrorTypes.ERR_NO_MEMORY
        at_limit = error.code in limits  # type: ignore[attr-defined,unused-ignore]
        raise UnreadableAttachment(_TOO_LARGE if at_limit else _DAMAGED) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise UnreadableAttachment(_DAMAGED) from None


def _word_parts(data: bytes) -> Iterator[str]:
    from lxml import etree

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [each for each in archive.infolist() if _WORD_PARTS.fullmatch(each.filename)]
        if not parts:
            raise UnreadableAttachment(_DAMAGED)
        if sum(each.file_size for each in parts) > MAX_EXPANDED_BYTES:
            raise UnreadableAttachment(f"it expands to over {MAX_EXPANDED_BYTES >> 20} MiB")
        for part in sorted(parts, key=lambda each: each.filename):
            parser = etree.XMLParser(target=_WordText(), resolve_entities=False)  # type: ignore[arg-type,call-overload,unused-ignore]
            with archive.open(part) as file:
                while chunk := file.read(1 << 16):  # libxml2 refuses over 10 MB at once.
                    parser.feed(chunk)
            yield str(parser.close())


_Reader = Callable[[bytes, str], Iterator[str]]
_BY_SUFFIX: dict[str, _Reader] = {".pdf": _pdf, ".docx": _docx, ".html": _html, ".htm": _html}
_BY_SUFFIX |= dict.fromkeys((".txt", ".text", ".md", ".csv"), _plain)
_BY_TYPE: dict[str, _Reader] = {
    "application/pdf": _pdf,
    "application/x-pdf": _pdf,
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": _docx,
    "text/html": _html,
    "text/plain": _plain,
    "text/markdown": _plain,
    "text/csv": _plain,
}


def _reader(name: str | None, content_type: str) -> _Reader | None:
    """Goes by the name first, since many senders call every file application/octet-stream."""
    by_name = _BY_SUFFIX.get(PurePosixPath(name or "").suffix.lower())
    return by_name or _BY_TYPE.get(content_type.partition(";")[0].strip().lower())
