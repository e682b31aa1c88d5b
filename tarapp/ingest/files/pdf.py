"""PDF: the text of each page, and what lies outside the pages' own content."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Stream, String
from pikepdf.models.metadata import decode_pdf_date

from tarapp.domain.items import Kind, Part, Problem
from tarapp.domain.pages import PAGE_END
from tarapp.ingest.files.findings import Aside, Findings
from tarapp.ingest.files.markup import all_text, name_of, parse
from tarapp.pages.base import LockedPages, UnreadablePages
from tarapp.pages.pdf import PdfPages, is_garbled

_A_STAMP = 400  # characters: a court's header, a Bates number and a legend do not make a scan readable
_A_LINE = 20
_AN_EXHIBIT = 0.15  # of a page: a cheque or a screenshot, pasted among typed text


def read_pdf(found: Findings, data: bytes, passwords: Sequence[str]) -> None:
    found.kind = Kind.PDF
    try:
        pages = PdfPages(data, passwords)
    except LockedPages:
        raise
    except UnreadablePages:
        data = _mended(data)
        pages = PdfPages(data)
        found.fail(Problem.INCOMPLETE, "The PDF is damaged. What could be recovered has been read.")
    if data.rfind(b"%%EOF") < data.rfind(b" obj"):
        found.fail(Problem.INCOMPLETE, "The PDF is cut short. What is left has been read.")
    with pages:
        found.body = "".join(_page_text(found, pages, index) + PAGE_END for index in range(len(pages)))
        found.describe([("Pages", len(pages))])
    try:
        with pikepdf.open(io.BytesIO(data), password=pages.password) as pdf:
            _read_properties(found, pdf)
            _read_attachments(found, pdf)
            _read_annotations(found, pdf)
            _read_form(found, pdf)
            for item in _tree(pdf.Root.get("/Outlines"), "/First", "/Next"):
                found.add(Aside.BOOKMARKS, _text(item.get("/Title")))
    except (pikepdf.PdfError, pikepdf.PasswordError):
        found.fail(Problem.INCOMPLETE, "The PDF is damaged. Its annotations and attachments may be missing.")


def _mended(data: bytes) -> bytes:
    mended = io.BytesIO()
    try:
        with pikepdf.open(io.BytesIO(data)) as pdf:
            pdf.save(mended)
    except pikepdf.PdfError as error:
        raise UnreadablePages("The PDF is damaged, or cut short.") from error
    return mended.getvalue()


def _page_text(found: Findings, pages: PdfPages, index: int) -> str:
    try:
        text, pictured, drawn = pages.survey(index)
        bare = pages.bare_pictures(index) if pictured > _AN_EXHIBIT else 0
    except UnreadablePages as error:
        found.fail(Problem.INCOMPLETE, str(error))
        return ""
    letters = len("".join(text.split()))
    holds_a_scan = bare > _AN_EXHIBIT or (letters < _A_STAMP and pictured > 0.3)
    if holds_a_scan or is_garbled(text) or (letters < _A_LINE and (pictured or drawn)):
        found.scanned_pages.append(index)
    return text.replace(PAGE_END, "\n").replace("\0", "") + "\n"


def _text(value: Any) -> str:
    if isinstance(value, Array):
        return "; ".join(map(_text, value))
    if isinstance(value, Stream):
        value = String(value.read_bytes())
    return re.sub(r"\r\n?|\f", "\n", str(value)).replace("\0", "") if isinstance(value, String) else ""


def _listed(value: Any) -> list[Any]:
    return [item for item in (value if isinstance(value, Array) else [value]) if isinstance(item, Dictionary)]


def _tree(roots: Any, *links: str) -> Iterator[Any]:
    """Each dictionary once, in order, even if the links run in a circle."""
    pending, seen = _listed(roots)[::-1], set()
    while pending:
        node = pending.pop()
        if not node.is_indirect or node.objgen not in seen:
            seen.add(node.objgen)
            yield node
            pending += reversed([child for link in links for child in _listed(node.get(link))])


def _read_properties(found: Findings, pdf: pikepdf.Pdf) -> None:
    for properties in _listed(pdf.trailer.get("/Info")):
        found.describe((name, _text(properties.get(f"/{name}"))) for name in ("Title", "Author", "Subject", "Keywords"))
        for name, key in ("Created", "/CreationDate"), ("Modified", "/ModDate"):
            with suppress(ValueError):
                found.describe([(name, decode_pdf_date(_text(properties.get(key))).isoformat())])


def _read_attachments(found: Findings, pdf: pikepdf.Pdf) -> None:
    files = [
        item
        for names in _listed(pdf.Root.get("/Names"))
        for node in _tree(names.get("/EmbeddedFiles"), "/Kids")
        for item in _listed(node.get("/Names"))
    ]
    files += _listed(pdf.Root.get("/AF"))
    for page in pdf.pages:
        files += _listed(page.obj.get("/AF"))
        files += (file for note in _listed(page.obj.get("/Annots")) for file in _listed(note.get("/FS")))
    seen = set()
    for file in files:
        for streams in _listed(file.get("/EF")):
            stream = next((stream for stream in streams.values() if isinstance(stream, Stream)), None)
            if stream is not None and stream.objgen not in seen:
                seen.add(stream.objgen)
                name = _text(file.get("/UF")) or _text(file.get("/F")) or "attachment"
                found.parts.append(Part(re.split(r"[\\/]", name)[-1], stream.read_bytes()))


def _read_annotations(found: Findings, pdf: pikepdf.Pdf) -> None:
    for number, page in enumerate(pdf.pages, 1):
        for note in _listed(page.obj.get("/Annots")):
            kind = str(note.get("/Subtype"))
            if kind == "/Widget":
                _read_field(found, note)
            elif kind not in ("/Link", "/Popup"):
                found.flag(Aside.ANNOTATIONS)
                text = _text(note.get("/Contents"))
                if not text and (rich := _text(note.get("/RC"))):
                    text = all_text(parse(rich.encode(), recover=True), " ")
                found.add(Aside.ANNOTATIONS, text, f"Page {number}, {_text(note.get('/T'))}".rstrip(", "))


def _read_field(found: Findings, field: Any) -> None:
    value = field.get("/V")
    if isinstance(value, Dictionary):  # a signature
        text = "; ".join(filter(None, (_text(value.get(key)) for key in ("/Name", "/Reason", "/Location"))))
    else:
        text = str(value)[1:] if isinstance(value, pikepdf.Name) and value != "/Off" else _text(value)
    found.add(Aside.FORM, text, _text(field.get("/TU")) or _text(field.get("/T")))


def _read_form(found: Findings, pdf: pikepdf.Pdf) -> None:
    for form in _listed(pdf.Root.get("/AcroForm")):
        for field in _tree(form.get("/Fields"), "/Kids"):
            _read_field(found, field)
        xfa = form.get("/XFA")
        packets = [part.read_bytes() for part in (xfa if isinstance(xfa, Array) else [xfa]) if isinstance(part, Stream)]
        if packets:
            _read_xfa(found, b"".join(packets))


def _read_xfa(found: Findings, xml: bytes) -> None:
    """The template has the form's wording, and the datasets have what was filled in."""
    root = parse(xml, recover=True) if xml.strip() else None
    if root is None:
        found.fail(Problem.INCOMPLETE, "The PDF's form is damaged, so what was filled in may be missing.")
        return
    for template in root.iterfind("{*}template"):
        for wording in template.iter("{*}text", "{*}exData", "{*}toolTip"):
            found.add(Aside.OTHER, " ".join(all_text(wording, " ").split()))
    for value in root.iterfind("{*}datasets/{*}data//*"):
        if not value.get("{http://www.xfa.org/schema/xfa-data/1.0/}contentType", "").startswith("image"):
            found.add(Aside.FORM, value.text or "", name_of(value))
            found.add(Aside.FORM, value.tail or "")
