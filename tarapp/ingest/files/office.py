"""The body of a Word, Excel or PowerPoint file."""

import re
from typing import Literal

import office_oxide

from tarapp.domain.items import Problem
from tarapp.ingest.files.findings import Findings

# office-oxide raises nothing for these, but leaves a note in the text.
_LEFT_OUT = re.compile(
    r"\[((?:workbook|output|pivot cache) truncated: |unreadable (?:sheet|slide) |[\w ]{1,20} nested too deeply)[^]\n]*"
)


def read_body(found: Findings, data: bytes, form: Literal["doc", "docx", "xls", "xlsx", "ppt", "pptx"]) -> None:
    try:
        document = office_oxide.Document.from_bytes(data, form)
        found.body = document.plain_text().strip()
        found.layout = document.to_html
        if note := _LEFT_OUT.search(found.body):
            found.fail(Problem.INCOMPLETE, f"Part of it could not be read ({note[0][1:200]}).")
    except office_oxide.OfficeOxideError:
        if form not in ("xls", "xlsx"):
            raise
        from tarapp.ingest.files.sheets import sheets_of

        # Excel 95, among others.
        found.body = "\n\n".join("\n".join([sheet.name, *sheet.rows]) for sheet in sheets_of(data))
