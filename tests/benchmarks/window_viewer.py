"""A part of window.py: how long documents of each kind take to become readable. It adds them to the matter."""

import io
from functools import partial
from pathlib import Path

from tarapp.gui.collect.adding import run_import
from tarapp.matter.collect.importing import import_sources
from tests.paper import LINES, pdf, saved, scan

MADE = Path(__file__).parents[1] / "ingest/files/made"


def workbook(rows):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in range(rows):
        sheet.append([f"Account {row}", *range(row, row + 9)])
    book.save(file := io.BytesIO())
    return file.getvalue()


def files():
    table = "<table>" + "<tr><td>Item</td><td><b>12</b></td><td>each</td></tr>" * 20 + "</table>"
    mail = f"From: a@example.com\nTo: b@example.com\nSubject: Offer\nContent-Type: text/html\n\n{table}<p>{LINES * 9}"
    return {
        "short note.txt": LINES[0].encode(),
        "formatted mail.eml": mail.encode(),
        "50 MB log.txt": "".join(f"{at % 9973} {LINES[at % 4]}\n" for at in range(920_000)).encode(),
        "1 page.pdf": pdf(LINES[0]),
        "2,000 pages.pdf": pdf(*(f"{at} {LINES[at % 4]}" for at in range(2000))),
        "300 dpi scan.tif": saved(scan().resize((2550, 3300)).convert("1"), "TIFF", compression="group4"),
        "letter.docx": (MADE / "letter.docx").read_bytes(),
        "500 pages.rtf": rb"{\rtf1 " + rb"\par ".join(line.encode() for line in LINES * 6000) + b"}",
        "10 rows.xlsx": workbook(10),
        "50,000 rows.xlsx": workbook(50_000),
    }


def run(bench):
    session, review = bench.session, bench.step("Review")
    matter, viewer, first = session.matter, review.viewer, session.matter.catalogue.size
    (folder := bench.folder / "files").mkdir()
    for name, data in files().items():
        (folder / name).write_bytes(data)
    session.go("Review")
    bench.time("import ten files", partial(run_import, session, "Importing", import_sources(matter, [folder])))
    bench.pause(1)
    bench.until(bench.idle)

    def show(number):
        def readable():
            pane = viewer.pane if review.desk.reading and review.desk.reading.document.number == number else None
            return pane is not None and (pane is not viewer.pages or pane.is_drawn)

        other = int(matter.coding.visible.argmax())
        bench.wait(partial(session.open_document, other), lambda: session.document == other)
        seconds = bench.wait(partial(session.open_document, number), readable)
        bench.until(lambda: not viewer.tasks.pending)
        return seconds

    for document in matter.documents(range(first, matter.catalogue.size)):
        bench.record(f"view {document.file_name}", lambda at=document.number: [show(at) for _ in range(5)])
