import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPushButton, QRadioButton

from tarapp.domain.jobs import finish
from tarapp.gui.help import Manual
from tarapp.gui.safety.backups import BackupList
from tarapp.gui.safety.lock import LockScreen
from tarapp.gui.team.conflicts import ConflictList
from tarapp.gui.team.overview import Overview
from tarapp.matter.matter import Matter
from tarapp.matter.safety.backups import Backups
from tarapp.matter.team.assignments import assign, outstanding


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


def click(widget, text):
    [one for one in widget.findChildren(QPushButton) if one.text() == text][-1].click()


def fill(dialog, *texts):
    for field, text in zip(dialog.findChildren(QLineEdit), texts, strict=True):
        field.setText(text)
    dialog.yes.click()


def test_from_assigning_through_two_laptops_to_settling_conflicts(user, matter, add_mail, stick, tmp_path):
    add_mail(matter, ["one", "two", "three"])
    user.open(matter)
    user.choose("Assign documents")
    form = user.dialog()
    form.names.setPlainText("Bob\n\nCy <b>")
    form.double.setValue(100)
    user.confirm()
    user.confirm()
    user.give_path(stick)
    user.confirm()
    packets = sorted(stick.iterdir())
    assert [path.name for path in packets] == ["case for Bob.tarpack", "case for Cy _b_.tarpack"]

    for packet, keys in zip(packets, ("RRR", "NNR"), strict=True):
        user.window.open_matter(packet)
        fill(user.dialog(), str(tmp_path))
        user.settle()
        assert user.go("Review").desk.review.queue.title == "My assignment"
        user.press(*keys)
        user.choose("Return my work")
        user.give_path(packet.with_suffix(".tarwork"))
        assert user.dialog().windowTitle() == "Give this file to the lead"
        user.confirm()

    user.window.open_matter(matter.path)
    user.settle()
    lead = user.window.session.matter
    user.choose("Merge returned work")
    user.give_path(packets[0].with_suffix(".tarwork"))
    user.confirm()
    user.window.open_matter(packets[1].with_suffix(".tarwork"))
    user.confirm()
    listing = user.dialog().findChild(ConflictList)
    assert listing.table.rowCount() == 2
    user.settle()
    click(listing, "Uphold Bob: Responsive")
    user.qtbot.waitUntil(lambda: listing.table.rowCount() == 1)
    listing.read.click()
    user.settle()
    user.press("N")
    assert (lead.coding.responsive.sum(), lead.coding.not_responsive.sum()) == (2, 1)

    user.choose("Reviewers, pace")
    user.settle()
    table = user.dialog().findChild(Overview).table
    assert [table.item(1, column).text() for column in (0, 2, 5)] == ["Bob", "3", "3"]


def test_whoever_signs_in_is_given_their_own_documents_until_they_are_recalled(user, matter, add_mail):
    add_mail(matter, ["one", "two", "three", "four"])
    finish(assign(matter, ["Bob", "Cy"]))
    desk = user.open(matter, "Review").desk
    for name in ("Bob", "Cy"):
        user.choose("Change reviewer")
        fill(user.dialog(), name)
        user.qtbot.waitUntil(lambda name=name: bool(desk.served and outstanding(matter, name)[desk.served.number]))
    user.choose("Recall an assignment")
    user.confirm()
    assert not outstanding(matter, "Bob").any()


def test_coding_is_turned_back_to_a_backup(user, matter, add_mail):
    add_mail(matter, ["one", "two"])
    user.open(matter, "Review")
    matter.part(Backups).make()
    user.press("R")
    user.choose("Backups and restore")
    user.settle()
    user.dialog().findChild(BackupList).restore.click()
    user.dialog().findChildren(QRadioButton)[1].click()
    user.confirm()
    assert not matter.coding.responsive.any()


def test_a_passphrase_is_added_and_then_locks_the_window(user, qapp, matter, add_mail):
    add_mail(matter, ["one"])
    user.open(matter)
    user.choose("Lock the window")
    user.confirm()
    fill(dialog := user.dialog(), "correct horse", "correct house")
    assert "differ" in dialog.error.text()
    fill(dialog, "correct horse", "correct horse")
    user.settle()
    assert user.window.session.matter.store.key
    user.choose("Lock the window")
    [lock] = [window for window in qapp.topLevelWidgets() if window.isVisible()]
    assert isinstance(lock, LockScreen)
    user.choose("Backups and restore")  # as if a job had ended with a report
    user.qtbot.waitUntil(lambda: not user.dialogs())
    for typed in ("wrong", "correct horse"):
        assert not user.window.isVisible()
        lock.passphrase.setText(typed)
        lock.passphrase.returnPressed.emit()
        user.settle()
    assert user.window.isVisible()
    assert user.dialogs()


def test_a_full_copy_and_an_open_export_are_saved(user, matter, add_mail, stick):
    add_mail(matter, ["one"])
    user.open(matter)
    user.choose("Save a full copy")
    user.give_path(stick / "safe.tarproj")
    with Matter.open(stick / "safe.tarproj", read_only=True) as copy:
        assert copy.id == matter.id
    user.choose("Export everything")
    user.confirm()
    user.give_path(stick)
    assert len(list(stick.glob("*/originals/*/*.eml"))) == 1


def test_the_manual_is_searched_offline(user):
    user.choose("Manual")
    manual = user.dialog(Manual)
    manual.search.setText("double-coded")
    assert manual.page.textCursor().selectedText().lower() == "double-coded"
    assert manual.contents.findItems("Installing", Qt.MatchFlag.MatchExactly)[0].isHidden()
