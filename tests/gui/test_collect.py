from pathlib import Path

import pytest
from PySide6.QtCore import QDate, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QPushButton

from tarapp.gui.collect.adding import AddDialog
from tarapp.gui.collect.lists import ItemTable
from tarapp.gui.collect.mapping import MappingDialog
from tarapp.gui.collect.tabs import AccountTabs
from tarapp.loadfile.fields import Field
from tarapp.matter.collect.culling import cull
from tarapp.matter.collect.importing import import_sources


def figures(user, step):
    step.refresh()
    user.settle()
    return [figure.text() for figure in step.totals.figures.values()]


def test_dropping_a_folder_then_listing_culling_and_reporting(user, qapp, matter, write_mail, tmp_path):
    step = user.open(matter, "Collect")
    copy = {"body": "The plan.", "subject": "Plan"}
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(write_mail([copy, copy, {"date": "3 Mar 2019 09:00 +0000"}])))])
    for kind in (QDragEnterEvent, QDropEvent):
        actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        event = kind(QPointF(400, 300), actions, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        qapp.sendEvent(user.window, event)
        assert event.dropAction() is Qt.DropAction.CopyAction
    user.dialog(AddDialog).custodian.setText("Ann")
    user.confirm()
    assert figures(user, step) == ["3", "2", "1", "0", "0", "0"]

    step.totals.tiles["Duplicates"].click()
    rows = user.dialog().findChild(ItemTable).model()
    assert [rows.index(0, at).data() for at in range(3)] == ["Duplicate", "DOC0000001", "Ann"]
    user.confirm()

    user.choose("Cull by date")
    dialog = user.dialog()
    dialog.first.setDate(QDate(2020, 1, 1))
    user.settle()
    assert "takes 1 document out" in dialog.effect.text()
    user.confirm()
    assert figures(user, step) == ["3", "1", "1", "0", "1", "0"]

    user.choose("Save the processing report")
    user.give_path(tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    user.choose("Reverse a cull")
    user.settle()
    assert figures(user, step)[1] == "2"


def test_a_load_file_is_previewed_and_its_dates_asked_about(user, matter, tmp_path):
    (rows := tmp_path / "rows.csv").write_text("id,date,heading,text\n1,01/02/2024,Prices,They rise.\n")
    user.open(matter, "Collect")
    user.choose("Add files")
    user.give_path(rows)
    user.confirm()
    dialog = user.dialog(MappingDialog)
    assert [choice.currentText() for choice in dialog.choices] == [Field.ID, Field.DATE, Field.METADATA, Field.TEXT]
    dialog.choices[2].setCurrentText(Field.SUBJECT)
    user.confirm()
    assert "01/02/2024" in dialog.error.text() and not matter.catalogue.present.any()
    dialog.order.setCurrentIndex(2)
    user.confirm()
    header = matter.document(1).header
    assert (header.subject, header.date.month) == ("Prices", 2)


@pytest.mark.parametrize(
    ("keys", "title"),
    [
        ("Ctrl+D", "Add a folder"),
        ("Ctrl+I", "Add files"),
        ("Ctrl+Shift+C, P", "Save the processing report"),
        ("Ctrl+Shift+C, L", "Choose a load file"),
        ("Ctrl+Shift+C, O", "Choose a load file"),
        ("Ctrl+Shift+C, W", "Try passwords"),
        ("Ctrl+Shift+C, C", "Cull"),
        ("Ctrl+Shift+C, D", "Save the deficiencies"),
    ],
)
def test_a_shortcut_opens_its_dialog_and_does_not_reach_review(user, matter, add_mail, keys, title):
    add_mail(matter, ["The plan."])
    review = user.open(matter, "Review")
    user.press(keys)
    assert title in user.dialog().windowTitle()
    assert not matter.coding.privileged.marked.any() and not review.charts.folded
    user.dialog().reject()


def test_shortcuts_act_on_the_only_source_custodian_or_cull(user, matter, add_mail):
    add_mail(matter, ["The plan.", {"date": "3 Mar 2019 09:00 +0000"}])
    cull(matter, matter.catalogue.mask([2]), "Old")
    user.open(matter, "Review")
    user.press("Ctrl+Shift+C, B")
    assert matter.coding.active.sum() == 2
    (Path(matter.document(1).source_path).parent / "late.txt").write_text("A late note.")
    user.press("Ctrl+Shift+C, R")
    assert matter.coding.active.sum() == 3
    for key, title in ("N", "Rename"), ("X", "Erase"):
        user.press(f"Ctrl+Shift+C, {key}")
        assert title in user.dialog().windowTitle()
        user.dialog().reject()
    assert not matter.coding.calls.marked.any()


def test_a_running_import_is_not_asked_for_again(user, matter, write_mail):
    running = import_sources(matter, [write_mail([{"body": "The plan."}])])
    next(running), next(running)
    review = user.open(matter, "Review")
    assert review.what_next.title.text() == "Documents are being imported"
    tabs = user.go("Collect").findChild(AccountTabs)
    resume = next(it for it in tabs.findChildren(QPushButton) if it.text() == "Resume the import")
    assert not resume.isEnabled()
    running.close()
    user.qtbot.waitUntil(resume.isEnabled)
    user.go("Review")
    user.qtbot.waitUntil(lambda: review.what_next.title.text() == "No documents yet")
