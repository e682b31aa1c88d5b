"""How long documents take to open in the viewer, and the longest that the window is held up meanwhile.

Usage: python tests/benchmarks/viewer.py
"""

import gc
import io
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parents[2]))
from tarapp.domain.jobs import finish
from tarapp.matter.importing import import_sources
from tarapp.matter.matter import Matter
from tarapp.matter.ocr import read_scans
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


def until(condition):
    """Seconds until it holds, and the longest wait between two turns of the window's event loop."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], max(later - earlier for earlier, later in pairwise(ticks))


def measure(window, number):
    review, began = window.workspace.step("Review"), time.perf_counter()
    viewer = review.viewer

    def readable():
        pane = viewer.pane if review.desk.reading and review.desk.reading.document.number == number else None
        return pane is not None and (pane is not viewer.pages or pane.is_drawn)

    window.session.open_document(number)
    stalls = [until(readable)[1]]
    viewer.repaint()
    shown = time.perf_counter() - began
    stalls.append(until(lambda: not viewer.tasks.pending)[1])
    return shown, time.perf_counter() - began, max(stalls)


def main(folder):
    from tarapp.gui.window import Window

    (folder / "files").mkdir()
    for name, data in files().items():
        (folder / "files" / name).write_bytes(data)
    matter = Matter.create(folder / "viewer.tarproj")
    finish(import_sources(matter, [folder / "files"]))
    finish(read_scans(matter))
    gc.disable()
    window = Window()
    window.resize(1366, 768)
    window.show()
    window.show_matter(matter, remember=False)
    window.session.go("Review")
    began = time.monotonic()
    until(lambda: time.monotonic() > began + 8)  # the other steps and the classifier start
    documents = list(matter.documents(matter.catalogue.present.nonzero()[0]))
    rounds = [[measure(window, document.number) for document in documents] for _ in range(5)]
    print(f"{'median of 5, in ms':22} readable complete  longest stall")
    for document, times in zip(documents, zip(*rounds, strict=True), strict=True):
        shown, complete, stall = zip(*times, strict=True)
        figures = statistics.median(shown), statistics.median(complete), max(stall)
        print(f"{document.file_name:22}", *(f"{1000 * seconds:8.0f}" for seconds in figures))
    window.close()


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
