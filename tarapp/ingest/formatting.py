"""An original as the viewer shows it: safe HTML, or sheets of cells."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from tarapp.domain.items import Kind
from tarapp.domain.sheets import Sheet
from tarapp.ingest.files import examine
from tarapp.ingest.reading import html_body
from tarapp.loadfile.encoding import decode
from tarapp.text.safe_html import safe_parts


@dataclass(frozen=True)
class Formatted:
    parts: Sequence[str] = ()
    sheets: Sequence[Sheet] = ()


def mail_parts(data: bytes) -> list[str]:
    html = html_body(data)
    return safe_parts(html) if html else []


def formatted(original: tuple[Kind, bytes, Sequence[str]]) -> Formatted:
    """From a document's kind and content, and the matter's passwords."""
    kind, data, passwords = original
    found = examine(data, passwords) if kind not in (Kind.EMAIL, Kind.WEB_PAGE) else None
    if found is None:
        return Formatted(sheets=[_delimited(decode(data))]) if kind is Kind.SPREADSHEET else Formatted(mail_parts(data))
    if found.workbook:
        from tarapp.ingest.files.sheets import sheets_of

        return Formatted(sheets=list(sheets_of(found.workbook)))
    return Formatted(safe_parts(found.html) if found.layout and found.text.strip() else ())


def _delimited(text: str) -> Sheet:
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=max(",\t;|", key=text[:5000].count)))
    width = max(map(len, rows), default=0)
    cells = ([" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in rows)
    return Sheet("Sheet", list(map("\t".join, cells)))
