"""OpenDocument text, spreadsheets, presentations and drawings."""

import base64
import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from zipfile import ZipFile

from tarapp.domain.items import Kind, Part, Problem
from tarapp.ingest.files.embedded import unwrap
from tarapp.ingest.files.findings import LOCKED_FOR_GOOD, Aside, Findings, Unreadable
from tarapp.ingest.files.markup import Element, all_text, attribute, name_of, parse
from tarapp.ingest.files.odf_passwords import unlocked
from tarapp.ingest.files.pictures import add_pictures
from tarapp.ingest.files.prose import Prose

_KINDS = {"text": Kind.WORD, "spreadsheet": Kind.SPREADSHEET, "presentation": Kind.PRESENTATION}
_PROPERTIES = {"title": "Title", "subject": "Subject", "initial-creator": "Author", "keyword": "Keywords"}
_PROPERTIES |= {
    "description": "Description",
    "creator": "Last saved by",
    "creation-date": "Created",
    "date": "Modified",
}
_ASIDES = {"annotation": Aside.COMMENTS, "deletion": Aside.DELETIONS, "cell-content-change": Aside.DELETIONS}
_ASIDES |= {"notes": Aside.NOTES, "note-body": Aside.FOOTNOTES, "header-decl": Aside.HEADERS}
_ASIDES |= {"footer-decl": Aside.HEADERS}
_UNSEEN = {
    "creator",
    "date",
    "date-string",
    "creator-initials",
    "change-info",
    "binary-data",
    "note-citation",
    "object",
}
_UNSEEN |= {"page-number", "page-count", "sheet-name"}
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_LOOKS = {("font-weight", "bold"): "b", ("font-style", "italic"): "i", ("text-underline-style", "solid"): "u"}
_LOOKS |= dict.fromkeys([("display", "none"), ("display", "false"), ("visibility", "hidden")], "hidden")


def read_odf(found: Findings, package: ZipFile, data: bytes, passwords: Sequence[str]) -> None:
    names = package.namelist()
    if "mimetype" in names:
        found.kind = _kind(package.read("mimetype").decode("latin-1"))
    if "encrypted-package" in names:
        raise Unreadable(Problem.ENCRYPTED, LOCKED_FOR_GOOD)
    read: Callable[[str], bytes] = unlocked(package, passwords)
    _read_document(found, [parse(read(name)) for name in ("meta.xml", "styles.xml", "content.xml") if name in names])
    if found.kind is Kind.SPREADSHEET and read == package.read:
        found.workbook = data
    for name in names:
        if name.endswith("/content.xml"):  # a chart, formula or sheet inside it
            found.add(Aside.OTHER, _Walk(found).text_of(parse(read(name)).find("{*}body")))
        elif re.fullmatch(r"(Object|Obj)[ \w]*\d", name):
            found.parts += unwrap(name, read(name))
    pictures = (name for name in names if name.startswith(("Pictures/", "media/")) and not name.endswith("/"))
    add_pictures(found, (Part(PurePosixPath(name).name, read(name)) for name in pictures))


def read_flat(found: Findings, data: bytes) -> None:
    found.kind = Kind.OTHER
    root = parse(data)
    found.kind = _kind(attribute(root, "mimetype"))
    _read_document(found, [root])
    pictures = enumerate(root.iterfind(".//{*}image/{*}binary-data"), 1)
    add_pictures(found, (Part(f"Picture {number}", base64.b64decode(all_text(coded))) for number, coded in pictures))


def _kind(media_type: str) -> Kind:
    return next((kind for name, kind in _KINDS.items() if name in media_type), Kind.OTHER)


def _read_document(found: Findings, roots: list[Element]) -> None:
    walk, prose = _Walk(found), Prose()
    for root in roots:
        found.describe((label, root.findtext(f"{{*}}meta/{{*}}{tag}")) for tag, label in _PROPERTIES.items())
        for style in root.iter("{*}style"):
            settings = ((key.rpartition("}")[2], value) for part in style for key, value in part.attrib.items())
            walk.styles[attribute(style, "name")] = [_LOOKS[setting] for setting in settings if setting in _LOOKS]
        for body in root.iterfind("{*}body"):
            walk.into(prose, body)
    found.body, found.layout = prose.text(), prose.html
    for aside, text, author in walk.asides:
        found.add(aside, text, author)
    for root in roots:
        for part in root.iterfind("{*}master-styles/{*}master-page/*"):
            if name_of(part).startswith(("header", "footer")) and attribute(part, "display") != "false":
                found.add(Aside.HEADERS, walk.text_of(part).replace("???", "").strip(" ()/,\n"))
            elif name_of(part) != "notes" and attribute(part, "class") in ("", "header", "footer"):
                found.add(Aside.OTHER, walk.text_of(part) if attribute(part, "display") != "false" else "")


class _Walk:
    def __init__(self, found: Findings) -> None:
        self._found = found
        self.styles: dict[str, list[str]] = {}
        self.asides: list[tuple[Aside, str, str]] = []
        self._slides = 0

    def text_of(self, element: Element) -> str:
        prose = Prose()
        prose.write((element.text or "").strip())
        self.into(prose, element)
        return prose.text()

    def into(self, prose: Prose, parent: Element, tags: Sequence[str] | None = None, in_cell: bool = False) -> None:
        """`tags` is None outside a paragraph, where text between elements means nothing."""
        if tags is not None and parent.text:
            prose.write(parent.text, tags)
        for child in parent:
            self._element(prose, child, tags, in_cell)
            if tags is not None and child.tail:
                prose.write(child.tail, tags)

    def _element(self, prose: Prose, element: Element, tags: Sequence[str] | None, in_cell: bool) -> None:
        name = name_of(element)
        looks = self.styles.get(attribute(element, "style-name"), [])
        hidden = "hidden" in looks or attribute(element, "display") == "none"
        shown = [*(tags or ()), *(tag for tag in looks if tag != "hidden")]
        if hidden:
            self._found.flag({"table": Aside.HIDDEN_SHEETS, "page": Aside.HIDDEN_SLIDES}.get(name, Aside.HIDDEN_TEXT))
        if attribute(element, "visibility") in ("collapse", "filter"):
            self._found.flag(Aside.HIDDEN_CELLS)
        if name in _ASIDES:
            self.asides.append((_ASIDES[name], self.text_of(element), element.findtext(".//{*}creator", "")))
        elif name in _SPACES:
            prose.write(_SPACES[name])
        elif name in ("p", "h"):
            self.into(prose, element, shown, in_cell)
            prose.end_paragraph("h2" if name == "h" else "p", in_cell)
        elif name == "table-row":
            self._row(prose, element, in_cell)
        elif name in ("frame", "custom-shape", "g") and tags is not None:
            prose.end_paragraph(in_cell=in_cell)
            self.into(prose, element, None, in_cell)
        elif name not in _UNSEEN or (name == "date" and tags is not None):
            if name == "page" or (name == "table" and self._found.kind is Kind.SPREADSHEET):
                self._slides += 1
                prose.write(f"Slide {self._slides}" if name == "page" else attribute(element, "name"))
                prose.end_paragraph("h2")
            elif name == "list-item":
                prose.write("• ")
            self.into(prose, element, None if tags is None else shown, in_cell)

    def _row(self, prose: Prose, row: Element, nested: bool) -> None:
        cells = list(row)
        while cells and not len(cells[-1]):
            cells.pop()
        for cell in cells:
            self.into(prose, cell, None, in_cell=True)
            if not nested:
                prose.end_cell()
        if cells and not nested:
            prose.end_row()
