"""The body of a Word, Excel or PowerPoint file."""

from typing import Literal

import office_oxide

from tarapp.ingest.files.findings import Findings


def read_body(found: Findings, data: bytes, form: Literal["doc", "docx", "xls", "xlsx", "ppt", "pptx"]) -> None:
    try:
        document = office_oxide.Document.from_bytes(data, form)
        found.body = document.plain_text().strip()
        found.layout = document.to_html
    except office_oxide.OfficeOxideError:
        if form not in ("xls", "xlsx"):
            raise
        from tarapp.ingest.files.sheets import sheets_of

        # Excel 95, among others.
        found.body = "\n\n".join("\n".join([sheet.name, *sheet.rows]) for sheet in sheets_of(data))
