import resource

import pytest

from postern.formats.mail import attachments
from postern.formats.mail.attachments import UnreadableAttachment, attachment_text, is_readable
from tests.formats.mail.documents import docx, paragraph, pdf

ANY = "application/octet-stream"
CUT = "\n\n[The attachment is longer; the rest is left out.]"
REVISED = (
    "<w:p><w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:r><w:t>new</w:t><w:tab/></w:r>"
    f"<mc:Choice>{paragraph('box')}</mc:Choice><mc:Fallback>{paragraph('box')}</mc:Fallback></w:p>"
)
READABLE = [
    ("Bill.PDF", ANY, pdf("Total: 12 €", "Grüße"), "Total: 12 €\n\nGrüße"),
    (None, "application/pdf", pdf("No printing", password=""), "No printing"),
    ("a.docx", ANY, docx(paragraph("Le", "ase"), footer1=paragraph("p. 1")), "Lease\n\np. 1"),
    ("b.docx", ANY, docx(REVISED), "new box"),
    ("a.txt", ANY, "Grüße aus Köln\r\n".encode("utf-16"), "Grüße aus Köln"),
    ("notes", "text/plain", "Grüße aus Köln".encode(), "Grüße aus Köln"),
    ("a.htm", ANY, '<meta charset="koi8-r"><p>Счёт<script>x</script>'.encode("koi8-r"), "Счёт"),
]
UNREADABLE = [
    ("locked.pdf", pdf("Secret", password="1234"), "it is encrypted"),
    ("locked.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ("scan.pdf", pdf(""), "it may be a scan"),
    ("cut.pdf", pdf("Total")[:60], "it is damaged"),
    ("cut.docx", docx(paragraph("Lease"))[:60], "it is damaged"),
    ("unclosed.docx", docx("<w:p>"), "it is damaged"),
    ("one-tag.docx", docx(f'<w:p w:rsid="{"0" * (12 << 20)}"/>'), "contents are too large"),
    ("large.txt", b"a" * (attachments.MAX_ATTACHMENT_BYTES + 1), "over the limit of 10 MiB"),
    ("photo.jpg", b"\xff\xd8", "not a PDF"),
]


@pytest.mark.parametrize(("name", "kind", "data", "text"), READABLE, ids=range(len(READABLE)))
def test_each_kind_of_attachment_gives_its_text(name, kind, data, text):
    assert is_readable(name, kind)
    assert attachment_text(name, kind, data) == text


@pytest.mark.parametrize(("name", "data", "why"), UNREADABLE, ids=[each[0] for each in UNREADABLE])
def test_an_unreadable_attachment_says_why(name, data, why):
    with pytest.raises(UnreadableAttachment, match=why):
        attachment_text(name, ANY, data)


@pytest.mark.parametrize(
    ("limit", "value", "name", "why"),
    [
        ("CPU_SECONDS", 0.01, "a.pdf", "took over 0.01 s"),
        ("MAX_EXPANDED_BYTES", 1 << 20, "a.docx", "expands to over 1 MiB"),
    ],
)
@pytest.mark.usefixtures("no_collection")
def test_reading_stops_at_each_limit(monkeypatch, limit, value, name, why):
    data = pdf("a", repeat=100_000) if name == "a.pdf" else docx(" " * (2 << 20))
    before = resource.getrlimit(resource.RLIMIT_AS)
    monkeypatch.setattr(attachments, limit, value)
    with pytest.raises(UnreadableAttachment, match=why):
        attachment_text(name, ANY, data)
    assert resource.getrlimit(resource.RLIMIT_AS) == before


def test_reading_stops_at_the_limit_of_memory(monkeypatch):
    # A real file may fit in the heap that earlier tests have freed. These pages stay untouched.
    monkeypatch.setattr(attachments, "tidy", lambda _: str(len(bytes(4 << 30))))
    before = resource.getrlimit(resource.RLIMIT_AS)
    with pytest.raises(UnreadableAttachment, match="over 512 MiB of memory"):
        attachment_text("a.txt", ANY, b"Lease")
    assert resource.getrlimit(resource.RLIMIT_AS) == before


def test_a_word_document_with_much_markup_is_read_to_its_end():
    markup = f'<w:p w:rsid="{"0" * 1000}"/>' * 20_000
    data = docx(paragraph("Lease") + markup + paragraph("Grüße"))
    assert attachment_text("a.docx", ANY, data) == "Lease\n\nGrüße"


def test_a_long_attachment_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(attachments, "MAX_PAGES", 2)
    assert attachment_text("a.pdf", ANY, pdf("one", "two", "three")) == "one\n\ntwo" + CUT
    assert attachment_text("a.txt", ANY, b"a" * 200_001) == "a" * 200_000 + CUT


def test_a_bug_is_logged_and_not_blamed_on_the_attachment(monkeypatch, caplog):
    monkeypatch.setattr(attachments, "tidy", lambda text: text.missing)
    with pytest.raises(UnreadableAttachment, match="Postern could not read it; if it looks right"):
        attachment_text("a.txt", ANY, b"Lease")
    assert "in _joined" in caplog.text
    assert "AttributeError" in caplog.text
