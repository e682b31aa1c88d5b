import shutil

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QPushButton, QSpinBox

from tarapp.domain.calls import Call, How
from tarapp.domain.jobs import finish
from tarapp.domain.pages import Box
from tarapp.gui.produce.findings import FindingsPanel
from tarapp.gui.produce.removal import ask_purge, ask_sequester
from tarapp.matter.coding import CALL, SEQUESTERED
from tarapp.matter.marking import set_privileged
from tarapp.matter.produce.bates import volumes
from tarapp.matter.produce.privilege import PrivilegeQueue
from tarapp.matter.produce.privilege_list import add_entries, entries_in, screen_entries
from tarapp.matter.produce.production import produce
from tarapp.matter.produce.production_plan import Specification
from tarapp.matter.produce.protection import Protection, redactions_of
from tarapp.matter.review.queues import Queue


def responsive(matter):
    matter.mark(CALL, np.flatnonzero(matter.catalogue.present), Call.RESPONSIVE, how=How.READ)


def drag(user, view, box):
    area, button = view.rectangle(0, box), Qt.MouseButton.LeftButton
    user.qtbot.mousePress(view.viewport(), button, pos=area.topLeft().toPoint() + QPoint(1, 2))
    user.qtbot.mouseRelease(view.viewport(), button, pos=area.bottomRight().toPoint() - QPoint(1, 2))
    user.settle()


def test_redacting_by_hand_and_releasing(user, matter, add_mail):
    add_mail(matter, ["Offer four million at most."])
    set_privileged(matter, 1, True)
    editor = user.open(matter, "Produce").tabs.editor
    user.window.session.open_document(1)
    user.settle()
    user.press("X")
    user.qtbot.waitUntil(lambda: bool(editor.view.page_text(0).words))
    assert not editor.released.isEnabled()
    drag(user, editor.view, Box(0.1, 0.2, 0.5, 0.3))
    editor.undo()
    user.settle()
    assert not redactions_of(matter.coding, 1)
    editor.tool.setCurrentText("Select text")
    text = editor.view.page_text(0)
    four, million = text.boxes(text.text.index("four"), text.text.index(" at most"))
    drag(user, editor.view, four.joined(million))
    [drawn] = redactions_of(matter.coding, 1).boxes
    assert np.allclose(drawn.box, four.joined(million), atol=1e-4)
    assert Protection(matter).withheld[1]
    editor.released.click()
    user.settle()
    assert Protection(matter).redacted[1]
    editor.list.selectRow(0)
    editor.remove()
    editor.reject()
    user.settle()
    assert Protection(matter).withheld[1]
    assert not editor.isVisible()


def test_only_the_ticked_hits_are_redacted(user, matter, add_mail):
    add_mail(matter, ["Call 713-555-0100.", "Call 713-555-0199."])
    responsive(matter)
    page = user.open(matter, "Produce").tabs.redaction
    page.patterns["phone"].setChecked(True)
    page.find_hits()
    user.settle()
    filled, page.table.when_empty = page.table.grab().toImage(), ""
    assert page.table.grab().toImage() == filled  # the prompt is not drawn over the hits
    page.model.setData(page.model.index(0, 0), Qt.CheckState.Unchecked)
    page.apply.click()
    user.settle()
    assert np.flatnonzero(Protection(matter).redacted).tolist() == [2]


def test_from_the_privilege_list_to_a_volume_and_its_log(user, matter, add_mail, tmp_path):
    add_mail(matter, [{"from": "roe@law.example", "body": "Advice"}, {"to": "roe@law.example", "body": "Lunch?"}])
    responsive(matter)
    step = user.open(matter, "Produce").tabs
    step.privilege.add()
    user.dialog().findChild(QPlainTextEdit).setPlainText("law.example")
    user.confirm()
    step.privilege.review()
    user.settle()
    user.press("P")
    assert matter.coding.privileged.where(True).sum() == 1
    step.go(page := step.production)
    page.prefix.setText("ABC")
    user.qtbot.waitUntil(page.go.isEnabled)
    (folder := tmp_path / "out").mkdir()
    page.go.click()
    user.give_path(folder)
    assert user.dialog().windowTitle() == "Nothing was produced"
    user.confirm()
    page.findings.override.click()
    user.dialog().findChild(QLineEdit).setText("Not legal advice")
    user.confirm()
    user.settle()
    assert page.findings.verdict.text() == "Nothing stops this production."
    page.go.click()
    user.give_path(folder)
    assert user.dialog().windowTitle() == "VOL001 is ready"
    user.confirm()
    assert len(volumes(matter)[0].numbers) == 1
    step.log.save()
    user.give_path(tmp_path / "log.xlsx")
    assert (tmp_path / "log.xlsx").exists()


def test_sequestering_and_purging_the_document_on_screen(user, matter, add_mail):
    add_mail(matter, ["First", "Second", "Third"])
    user.open(matter, "Produce")
    session = user.window.session
    for number, ask in ((1, ask_sequester), (2, ask_purge)):
        session.open_document(number)
        user.settle()
        ask(session, number)
        if ask is ask_purge:
            user.confirm()
            assert matter.catalogue.present[number]
            user.dialog().findChild(QCheckBox).setChecked(True)
        user.confirm()
        user.qtbot.waitUntil(lambda number=number: session.document != number)
    assert np.flatnonzero(matter.coding.visible).tolist() == [3]


def test_a_pattern_claims_no_privilege_unless_that_reason_is_chosen(user, matter, add_mail):
    add_mail(matter, ["Call 713-555-0100."])
    page = user.open(matter, "Produce").tabs.redaction
    page.patterns["phone"].setChecked(True)
    page.find_hits()
    assert page.reason.currentText() == "Personal information"
    page.reason.setCurrentText("Confidential")
    page.find_hits()
    assert page.reason.currentText() == "Confidential"
    user.settle()


def test_the_privilege_queue_marks_the_name_that_it_gives_as_its_reason(user, matter, add_mail):
    add_mail(matter, ["Ask Jane Q. Roe first.", "Lunch?"])
    add_entries(matter, entries_in("Jane Roe\nJohn Doe"))
    viewer = user.open(matter, "Review").viewer
    user.window.session.review(PrivilegeQueue(matter))
    user.settle()
    marked = [mark.cursor.selectedText() for mark in viewer.text.page.extraSelections()]
    assert marked and marked[0].startswith("Jane") and marked[-1].endswith("Roe")
    user.window.session.review(Queue(matter))
    user.settle()
    assert "hit" not in viewer.marks.layers


def test_a_stopped_document_shows_the_words_that_it_repeats(user, matter, add_mail):
    advice = "we should settle before the engineer is deposed next month"
    add_mail(
        matter, [f"In my view {advice}.", {"body": f"Jane says {advice}, so hurry.", "date": "4 Mar 2025 09:00 +0000"}]
    )
    responsive(matter)
    set_privileged(matter, 1, True)
    step = user.open(matter, "Produce")
    user.press("Ctrl+P")
    next(it for it in step.findChildren(QPushButton) if it.text() == "Check" and it.isVisible()).click()
    user.settle()
    panel = step.findChild(FindingsPanel)
    panel.table.selectRow(0)
    user.settle()
    assert panel.shared.text() == f"Words in common with DOC0000001:\n“{advice}”"
    matter.mark(SEQUESTERED, [1], True)
    user.qtbot.waitUntil(lambda: advice not in panel.shared.text())


def test_the_privilege_list_is_read_from_a_file(user, matter, add_mail, tmp_path):
    add_mail(matter, ["Lunch?"])
    (path := tmp_path / "counsel.txt").write_text("Jane Roe\nlaw.example\n", "utf-16")
    user.open(matter, "Produce").tabs.privilege.add_file()
    user.give_path(path)
    assert [entry.text for entry in screen_entries(matter)] == ["Jane Roe", "law.example"]


def test_more_options_are_remembered(user, matter, add_mail):
    add_mail(matter, ["Lunch?"])
    page = user.open(matter, "Produce").tabs.production
    page.more()
    next(it for it in user.dialog().findChildren(QSpinBox) if it.specialValueText()).setValue(5000)
    user.confirm()
    page.more()
    user.confirm()
    assert page.specification().start == 5000


def test_a_copy_of_a_volume_is_checked(user, matter, add_mail, tmp_path):
    add_mail(matter, ["Lunch?"])
    responsive(matter)
    copy = shutil.copytree(finish(produce(matter, Specification("ABC"), tmp_path)).folder, tmp_path / "stick")
    next(copy.rglob("*.txt")).unlink()
    user.open(matter, "Produce").tabs.volumes.check_copy()
    user.give_path(copy)
    assert user.dialog().windowTitle() == "VOL001 fails its check"
    user.confirm()


def test_the_editor_covers_the_line_of_a_redacted_field(user, matter, add_mail):
    add_mail(matter, [{"subject": "Zanzibar"}])
    editor = user.open(matter, "Produce").tabs.editor
    editor.edit(1)
    user.qtbot.waitUntil(lambda: bool(editor.view.page_text(0).words))
    editor.redact_field("subject")
    user.qtbot.waitUntil(lambda: bool(editor.view.over_fields))
    text = editor.view.page_text(0)
    at = text.text.index("Zanzibar")
    assert [it.box for it in editor.view.over_fields] == list(text.boxes(at, at + 8))
    editor.reject()
    user.settle()
