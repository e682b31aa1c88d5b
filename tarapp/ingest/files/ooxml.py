"""DOCX, XLSX, XLSB and PPTX. office-oxide reads the body, then every part is walked for what it left out."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath
from zipfile import ZipFile

from office_oxide import OfficeOxideError

from tarapp.domain.items import Kind, Part, Problem
from tarapp.ingest.files.embedded import unwrap
from tarapp.ingest.files.findings import Aside, Findings
from tarapp.ingest.files.markup import Element, all_text, attribute, name_of, parse
from tarapp.ingest.files.office import read_body
from tarapp.ingest.files.pictures import add_pictures
from tarapp.ingest.files.sheets import header_text
from tarapp.ingest.files.xls import read_binary_part

_PARTS = [
    (re.compile(r"comment", re.IGNORECASE), Aside.COMMENTS),
    (re.compile(r"word/(header|footer)"), Aside.HEADERS),
    (re.compile(r"word/(foot|end)notes"), Aside.FOOTNOTES),
    (re.compile(r"ppt/notesSlides/"), Aside.NOTES),
    (re.compile(r"xl/revisions/"), Aside.DELETIONS),
    (re.compile(r"word/document|ppt/(slides|\w+Masters|slideLayouts)/|/(drawings|charts|diagrams)/"), Aside.OTHER),
]
_PROPERTIES = {"title": "Title", "subject": "Subject", "creator": "Author", "keywords": "Keywords"}
_PROPERTIES |= {"description": "Description", "lastModifiedBy": "Last saved by"}
_PROPERTIES |= {"created": "Created", "modified": "Modified"}
_SPACES = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HIDDEN_CELLS = re.compile(rb'<(?:\w+:)?(?:row|col) [^>]*hidden="(?:1|true)"')
_SHEET_HEADERS = re.compile(rb"<((?:\w+:)?(?:odd|even|first)(?:Header|Footer))\b[^>]*>([^<]*)</\1>")


def read_ooxml(found: Findings, package: ZipFile, data: bytes) -> None:
    members = {name.replace("\\", "/"): name for name in package.namelist() if not name.endswith("/")}
    names = sorted(members, key=lambda name: (len(name), name))  # slide2 before slide10
    try:
        if found.kind is Kind.SPREADSHEET:
            found.workbook = data
            read_body(found, data, "xlsx")
        else:
            read_body(found, data, "docx" if found.kind is Kind.WORD else "pptx")
    except OfficeOxideError as error:
        found.fail(Problem.CORRUPT, f"The file is damaged, and may have been read only in part: {error}")
    for name in names:
        path = PurePosixPath(name)
        if path.parent.name == "embeddings":
            found.parts += unwrap(path.name, package.read(members[name]))
        elif name.startswith("word/") and path.suffix in (".htm", ".html", ".mht", ".rtf", ".docx", ".txt", ".dat"):
            found.parts.append(Part(path.name, package.read(members[name])))  # Word merges these in when it opens
        elif re.fullmatch(r"xl/(workbook|comments\d*|worksheets/sheet\d*)\.bin", name):
            read_binary_part(found, package.read(members[name]))
        elif path.suffix == ".xml":
            _read_part(found, name, package, members[name])
    pictures = (name for name in names if PurePosixPath(name).parent.name == "media")
    add_pictures(found, (Part(PurePosixPath(name).name, package.read(members[name])) for name in pictures))


def _read_part(found: Findings, name: str, package: ZipFile, member: str) -> None:
    if name == "docProps/core.xml":
        root = parse(package.read(member))
        found.describe((label, root.findtext(f"{{*}}{tag}")) for tag, label in _PROPERTIES.items())
    elif name == "xl/workbook.xml":
        if any(sheet.get("state", "visible") != "visible" for sheet in parse(package.read(member)).iter("{*}sheet")):
            found.flag(Aside.HIDDEN_SHEETS)
    elif name.startswith("xl/worksheets/"):
        _read_sheet(found, package.read(member))
    elif aside := next((aside for pattern, aside in _PARTS if pattern.search(name)), None):
        root = parse(package.read(member))
        if name_of(root) == "sld" and root.get("show") in ("0", "false"):
            found.flag(Aside.HIDDEN_SLIDES)
        _read_paragraphs(found, root, aside, template="Masters/" in name or "Layouts/" in name)
        # Comments and revisions in sheets, older comments on slides, and the labels of charts, have no paragraphs.
        for text in root.iter("{*}text", "{*}is"):
            found.add(aside, all_text(text))
        for label in root.iterfind(".//{*}strCache//{*}v"):
            found.add(aside, all_text(label))


def _read_sheet(found: Findings, xml: bytes) -> None:
    """A sheet can be too large to hold as a tree, and its cells have been read."""
    if b"hidden=" in xml and _HIDDEN_CELLS.search(xml):
        found.flag(Aside.HIDDEN_CELLS)
    for match in _SHEET_HEADERS.finditer(xml, max(0, xml.rfind(b"sheetData"))):
        found.add(Aside.HEADERS, header_text(all_text(parse(b"<text>%b</text>" % match[2]))))


def _read_paragraphs(found: Findings, root: Element, aside: Aside, template: bool) -> None:
    for paragraph in root.iter("{*}p"):
        shape = next(paragraph.iterancestors("{*}sp"), None)
        placeholder = None if shape is None else shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
        role = None if placeholder is None else placeholder.get("type", "body")
        if role == "sldNum" or (template and role not in (None, "hdr", "ftr")):
            continue  # "Click to add title"
        shown = []
        for (mark, author), runs in groupby(_runs(paragraph), key=lambda run: run[:2]):
            text = "".join(text for _, _, text in runs)
            if mark:
                found.add(mark, text, author)
            else:
                shown.append(text)
        found.add(Aside.HEADERS if role in ("hdr", "ftr", "dt") else aside, "".join(shown))
    for art in root.iter("{*}textpath"):  # WordArt and watermarks
        found.add(aside, art.get("string", ""))
    for entry in root.iter("{*}ddList"):
        choices = [attribute(choice, "val") for choice in entry.iterfind("{*}listEntry")]
        chosen = int(next((attribute(result, "val") for result in entry.iterfind("{*}result")), 0))
        found.add(Aside.FORM, "".join(choices[chosen : chosen + 1]))


def _runs(parent: Element, mark: Aside | None = None, author: str = "") -> Iterator[tuple[Aside | None, str, str]]:
    """A paragraph's own text. That of a text box within it comes with the box's paragraphs."""
    for child in parent:
        name = name_of(child)
        if name in ("t", "delText"):
            yield mark, author, child.text or ""
        elif name in _SPACES:
            yield mark, author, _SPACES[name]
        elif name in ("del", "moveFrom"):
            yield from _runs(child, Aside.DELETIONS, attribute(child, "author"))
        elif name == "r" and mark is None and _is_hidden(child):
            yield from _runs(child, Aside.HIDDEN_TEXT)
        elif name not in ("p", "pPr", "rPr", "fld"):
            yield from _runs(child, mark, author)


def _is_hidden(run: Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and attribute(vanish, "val", "1") not in ("0", "false", "off")
