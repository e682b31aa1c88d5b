import shutil
from email.message import EmailMessage
from pathlib import Path

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractButton, QPushButton

from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.review.originals import set_out
from tarapp.matter.search.searching import find, highlighter
from tests.paper import pdf, saved, scan

MADE = Path(__file__).parents[1] / "ingest/files/made"


@pytest.fixture
def show(user, matter, tmp_path):
    """Imports a file, and opens it in Review."""

    def run(name, data):
        (tmp_path / name).write_bytes(data)
        finish(import_sources(matter, [tmp_path / name]))
        viewer = user.open(matter, "Review").viewer
        user.window.session.open_document(1)
        user.settle()
        return viewer

    return run


def look_for(user, viewer, text):
    user.press("Ctrl+F")
    user.qtbot.keyClicks(viewer.find_bar.field, text)
    user.settle()


def colour_at(user, view, page, box):
    user.qtbot.waitUntil(lambda: bool(view.grab()) and not user.window.findChild(type(view))._tasks.pending)
    return view.viewport().grab().toImage().pixelColor(view.rectangle(page, box).topLeft().toPoint())


def test_pages_turn_zoom_rotate_and_keep_their_highlights(user, matter, show):
    viewer = show("long.pdf", pdf(*(f"Page {at} {'needle' * (at == 250)}" for at in range(1, 301))))
    view = viewer.pages
    assert (viewer.pane, viewer.toolbar.total.text()) == (view, "of 300")
    user.press("]", "]", "[")
    assert viewer.toolbar.page.text() == "2"
    viewer.highlight("hit", highlighter(matter, "needle"))
    user.press("F3")
    user.qtbot.waitUntil(lambda: bool(view.page_text(249).words))
    box = view.page_text(249).words[-1].box
    assert view.current == 249
    assert colour_at(user, view, 249, box).blue() < 200
    before = view.rectangle(249, box)
    user.press("+", "O")
    user.qtbot.waitUntil(lambda: bool(view.page_text(249).words))
    after = view.rectangle(249, box)
    assert before.width() > before.height() and after.width() < after.height()
    assert view.locate(after.center(), 249) == pytest.approx(
        (249, (box.left + box.right) / 2, (box.top + box.bottom) / 2)
    )
    assert view.locate(QPointF(-999, 0)) is None


def test_a_spreadsheet_is_a_grid_and_find_reaches_hidden_places(user, show):
    viewer = show("ledger.xlsx", (MADE / "ledger.xlsx").read_bytes())
    assert [viewer.grid.tabs.tabText(at) for at in range(2)] == ["One", "Two (hidden)"]
    assert viewer.grid.grid.findChild(QAbstractButton).accessibleName()
    assert "hidden sheets" in viewer.heading.warning.text()
    look_for(user, viewer, "zsheet")
    assert (viewer.pane, viewer.grid.tabs.currentIndex(), viewer.grid.cell.text()) == (viewer.grid, 1, "A1: zsheet")
    look_for(user, viewer, "zcomment")
    assert viewer.pane is viewer.text
    assert viewer.text.page.extraSelections()[-1].cursor.selectedText() == "zcomment"


def test_a_word_file_keeps_its_structure_and_has_text_and_metadata(user, show):
    viewer = show("letter.docx", (MADE / "letter.docx").read_bytes())
    assert viewer.pane is viewer.formatted
    assert all(piece in viewer.formatted.page.toHtml() for piece in ("<table", "<ol", "zdeleted"))
    user.press("V")
    assert "zdeleted" in viewer.pane.page.toPlainText()
    user.press("V")
    facts = {
        viewer.details.item(at, 0).text(): viewer.details.item(at, 1).text() for at in range(viewer.details.rowCount())
    }
    assert (facts["File name"], len(facts["SHA-256"])) == ("letter.docx", 64)


def test_an_email_is_formatted_and_loads_nothing(show, tmp_path):
    scan().save(tmp_path / "private.png")
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "ann@example.com", "bob@example.com", "Offer"
    message.set_content(f"<p><b>Final</b> offer<img src='{tmp_path / 'private.png'}'></p>", "html")
    viewer = show("offer.eml", bytes(message))
    shown = viewer.formatted.page.toHtml()
    assert viewer.pane is viewer.formatted
    assert "font-weight:700" in shown
    assert "private.png" not in shown


def test_find_reaches_the_end_of_a_long_log_and_across_its_parts(user, show):
    viewer = show("server.log", ("😀 an ordinary line\n" * 50_000 + "fatal error\n").encode())
    look_for(user, viewer, "fatal")
    assert viewer.text.current == viewer.text.units().total - 1 > 40
    assert viewer.text.page.extraSelections()[-1].cursor.selectedText() == "fatal"
    look_for(user, viewer, "absent")
    assert viewer.find_bar.outcome.text() == "Not found"


def test_the_original_is_saved_exactly_and_opened_only_after_a_warning(user, matter, show, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(Path(url.toLocalFile())) or True)
    show("setup.bat", b"echo hello\r\n")
    user.choose("Save the original")
    user.give_path(tmp_path / "copy.bat")
    assert (tmp_path / "copy.bat").read_bytes() == b"echo hello\r\n"
    user.choose("Open the original")
    user.settle()
    assert not opened
    user.confirm()
    assert opened[0].name.endswith(".bat.txt") and opened[0].is_relative_to(matter.scratch)


def test_an_original_that_holds_a_sequestered_attachment_stays_in(matter, add_mail):
    add_mail(matter, [{"body": "See attached", "attachments": {"advice.txt": b"Privileged advice"}}])
    matter.mark(SEQUESTERED, [2], True)
    with pytest.raises(TarappError, match="sequestered"):
        set_out(matter, matter.document(1))


def test_a_program_is_never_opened(matter, show):
    show("invoice.exe", b"MZ\x90\0" + bytes(range(256)) * 4)
    with pytest.raises(TarappError, match="might be a program"):
        set_out(matter, matter.document(1))


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_scans_are_read_in_the_background_and_then_shown_upright(user, matter, show):
    viewer = show("letter.png", saved(scan().rotate(180)))
    assert find(matter, "turbine")[1]
    user.qtbot.waitUntil(lambda: viewer.pages.page_text(0).turn == 180)
    assert viewer.heading.warning.isHidden()
    user.choose("Read scans")
    user.confirm()
    assert not user.dialogs()


def test_a_large_family_shows_this_member_and_keeps_its_parent(user, matter, add_mail):
    files = {f"A schedule with a long name {at}.txt": f"Schedule {at}".encode() for at in range(22)}
    add_mail(matter, [{"body": "See these.", "subject": "Schedules", "attachments": files}])
    viewer = user.open(matter, "Review").viewer
    user.window.session.open_document(23)
    user.settle()
    chips = [chip for chip in viewer.heading.findChildren(QPushButton) if chip.isVisible()]
    assert chips[0].text() == "Schedules" and chips[-1].isChecked()
    user.qtbot.waitUntil(lambda: chips[-1].visibleRegion().boundingRect().width() > chips[-1].width() - 4)


def test_a_hit_low_on_its_page_stays_in_view_when_the_pages_are_laid_out_again(user, matter, show):
    def lengthen(book):
        book.pages[1].MediaBox = [0, 0, 612, 2400]

    viewer = show("tall.pdf", pdf("First", "The needle", "Last", change=lengthen))
    view = viewer.pages
    viewer.highlight("hit", highlighter(matter, "needle"))
    user.qtbot.waitUntil(lambda: bool(view.grab()) and bool(view.page_text(1).words))
    user.press("+")
    assert view.viewport().rect().contains(view.rectangle(1, view.page_text(1).words[-1].box).toRect())
