"""Takes a matter from import to production in the current folder, for `test_secure_room.py` to watch.

It prints each file in which the phrase is found: those that outlast a step, and the journal while the matter is open.
"""

import json
import os
import sys
from email.message import EmailMessage
from pathlib import Path

from click.testing import CliRunner

from tarapp.cli.main import tarapp as commands

PHRASE = "zanzibar quokka"
CASE = "work/case.tarproj"
found = set()


def look():
    for folder in ("work", "home", "temporary"):
        for path in filter(Path.is_file, Path(folder).rglob("*")):
            data = path.read_bytes()
            spelled = any(
                word.encode(code) in data.lower() for word in PHRASE.split() for code in ("utf-8", "utf-16-le")
            )
            # Compression would hide the phrase from a search, but not from a reader.
            if spelled or data.startswith((b"SQLite format 3", b"%PDF", b"\x89PNG", b"BM", b"PK\3\4")):
                found.add(path.as_posix())


def tarapp(*arguments):
    result = CliRunner().invoke(commands, [*arguments, "--json"], catch_exceptions=False)
    assert not result.exit_code, result.output
    print(result.stderr, file=sys.stderr)
    look()
    return json.loads(result.stdout)


def write_sources(folder):
    from openpyxl import Workbook
    from PIL import Image, ImageDraw, ImageFont

    folder.mkdir()
    page = Image.new("L", (1600, 500), "white")
    ImageDraw.Draw(page).text((80, 200), f"The {PHRASE} valve is leaking", font=ImageFont.load_default(64))
    page.save(folder / "scan.pdf", resolution=300)
    book = Workbook()
    book.active.append([PHRASE, "valve"])
    book.save(folder / "sheet.xlsx")
    for at in range(12):
        message = EmailMessage()
        message["From"], message["Subject"] = "ann@example.com", f"{PHRASE} {at}"
        message.set_content(
            f"<p>{PHRASE} {'valve' if at < 3 else 'lunch'} <img src='http://127.0.0.1:9/a.png'>", "html"
        )
        (folder / f"{at:02}.eml").write_bytes(bytes(message))


def code(matter, ids, responsive, *command):
    rows = "".join(f"{one},{'responsive' if one in responsive else 'not-responsive'}\n" for one in ids)
    Path("calls.csv").write_text(f"id,call\n{rows}")
    return tarapp(*command, "calls.csv") if command else tarapp("code", matter, "calls.csv", "--read")


def review_in_the_window():
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWidgets import QApplication

    from tarapp.gui.window import Window
    from tarapp.matter.marking import set_note
    from tarapp.matter.matter import Matter

    window = Window()
    window.show()
    window.show_matter(matter := Matter.open(Path(CASE), os.environ.get("TARAPP_PASSPHRASE")))
    for number in (1, 13, 14):
        window.session.open_document(number)
        while window.session.document != number or not window.workspace.ready:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    set_note(matter, 1, PHRASE)
    assert Path(f"{CASE}-wal").stat().st_size
    look()
    window.close()


def main():
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    write_sources(Path("sources"))
    tarapp("import", CASE, "sources")
    responsive = [document["id"] for document in tarapp("documents", CASE, "--query", "valve")]
    assert len(responsive) == 5
    review_in_the_window()
    code(CASE, [*responsive, "DOC0000004"], responsive)
    tarapp("assign", CASE, "Bob", "--count", "3")
    tarapp("open-packet", tarapp("packet", CASE, "Bob", "work/bob")["path"], "work/bob.tarproj")
    code("work/bob.tarproj", tarapp("next", "work/bob.tarproj", "--count", "3"), responsive)
    tarapp("merge", CASE, tarapp("return", "work/bob.tarproj", "work/bob")["path"])
    drawn = tarapp("sample", "draw", CASE, "elusion", "--size", "4")["waiting"]
    code(CASE, drawn, responsive, "sample", "code", CASE, "S1")
    tarapp("report", CASE, "report.pdf")
    assert tarapp("produce", CASE, "produced", "--prefix", "ABC")["documents"] == 5
    tarapp("copy", CASE, "work/copy.tarproj")
    assert tarapp("verify", CASE)["ok"]
    application.quit()
    print(json.dumps(sorted(found)))


if __name__ == "__main__":
    main()
