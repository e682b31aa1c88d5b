"""Office files that are ZIP packages, told apart by their members."""

import io
import zipfile
from collections.abc import Sequence

from tarapp.domain.items import Kind, Problem
from tarapp.ingest.files.findings import Findings, Unreadable

MOST_UNPACKED = 2 << 30
_FOLDERS = {"word": Kind.WORD, "xl": Kind.SPREADSHEET, "ppt": Kind.PRESENTATION}


def read_package(found: Findings, data: bytes, passwords: Sequence[str]) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        names = {name.replace("\\", "/").lower() for name in package.namelist()}
        folders = {name.partition("/")[0] for name in names}
        open_document = {"content.xml", "meta-inf/manifest.xml"} <= names or {"mimetype", "encrypted-package"} <= names
        if not open_document and not {"[content_types].xml", "_rels/.rels"} <= names:
            return
        found.kind = next((kind for folder, kind in _FOLDERS.items() if folder in folders), Kind.OTHER)
        if sum(member.file_size for member in package.infolist()) > MOST_UNPACKED:
            raise Unreadable(Problem.TOO_LARGE, "It unpacks to more than 2 GB, which is the limit for an Office file.")
        if open_document:
            from tarapp.ingest.files.odf import read_odf

            read_odf(found, package, data, passwords)
        elif found.kind is Kind.OTHER:
            raise Unreadable(Problem.UNSUPPORTED, "Visio, XPS and similar files are not read. Import a PDF of it.")
        else:
            from tarapp.ingest.files.ooxml import read_ooxml

            read_ooxml(found, package, data)
