"""A document's metadata."""

from PySide6.QtWidgets import QHeaderView

from tarapp.domain.counting import plural
from tarapp.domain.documents import control_number
from tarapp.gui.widgets import Table
from tarapp.matter.matter import Matter
from tarapp.matter.review.reading import Reading


class Details(Table):
    def __init__(self, matter: Matter):
        super().__init__("Metadata", ["Field", "Value"])
        self._matter = matter
        self.setWordWrap(True)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def show_reading(self, reading: Reading, blind: bool) -> None:
        document, header = reading.document, reading.document.header
        zone = self._matter.time_zone
        facts = {
            "Control number": document.id,
            "Produced as": "" if blind else "; ".join(reading.bates),
            "Type": document.kind.label,
            "File name": document.file_name,
            "Subject": header.subject,
            "From": header.sender,
            "To": header.to,
            "Cc": header.cc,
            "Bcc": header.bcc,
            "Date": header.date and f"{header.date.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}",
            "Date as written": header.date and f"{header.date:%Y-%m-%d %H:%M:%S %z}",
            "Custodians": "; ".join(document.custodians),
            "Found at": document.source_path,
            "Source ID": document.source_id,
            "Attached to": document.parent and control_number(document.parent),
            "Size": document.size and plural(document.size, "byte"),
            "Problem": document.problem and f"{document.problem.label}: {document.detail}",
            "Easily missed": ", ".join(document.hidden),
            "OCR confidence": f"{reading.ocr_confidence:.0%}" if reading.ocr_confidence else "",
            "Message ID": header.message_id,
            "SHA-256": document.original,
        }
        self.fill((name, value[:2000]) for name, value in (*facts.items(), *document.fields.items()) if value)
