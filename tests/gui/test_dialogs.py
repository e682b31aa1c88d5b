import pytest
from PySide6.QtWidgets import QLineEdit

from tarapp.domain.jobs import finish
from tarapp.gui.dialogs import Dialog, inform
from tarapp.gui.review.bulk import BulkCoding
from tarapp.gui.widgets import holder, row
from tarapp.matter.collect.importing import import_sources


@pytest.mark.parametrize(
    ("irreversible", "keys", "acts"),
    [
        (False, ["Return"], True),
        (False, ["Tab", "Return"], False),  # on Cancel
        (True, ["Return"], False),
        (True, ["Ctrl+Return"], False),
        (True, ["Tab", "Tab", "Return"], True),
    ],
)
def test_what_enter_does(user, irreversible, keys, acts):
    done = []
    Dialog(user.window, "Erase?", QLineEdit(), action=lambda: done.append(1), irreversible=irreversible).open()
    user.press_in_dialog(*keys)
    assert bool(done) == acts


def test_a_long_message_keeps_its_button_on_a_small_screen(user):
    inform(user.window, "Faults", "A fault.\n" * 200)
    user.settle()
    assert user.dialog().height() < 700


def test_bulk_coding_can_make_a_tag(user, matter, add_mail):
    add_mail(matter, ["rebate", "lunch"])
    user.open(matter, "Review")
    user.press("Ctrl+B")
    dialog = user.dialog(BulkCoding)
    dialog.tag.setCurrentText("A new tag")
    user.confirm()
    assert "A tag needs a name" in dialog.error.text()
    dialog.new_tag.setText("Pricing")
    user.confirm()
    assert [list(matter.coding.tags(number)) for number in (1, 2)] == [["Pricing"]] * 2


def test_a_dialog_is_as_wide_as_what_it_holds(user):
    wide = QLineEdit(minimumWidth=user.window.screen().size().width() - 100)
    Dialog(user.window, "Wide", holder(row(wide))).open()
    user.settle()
    assert wide.parentWidget().width() >= wide.width()


def test_merging_two_custodians_asks_first(user, matter, write_mail):
    for name in ("Ann", "Ben"):
        finish(import_sources(matter, [write_mail([f"From {name}."])], name))
    user.open(matter, "Collect").tabs.custodians.selectRow(0)
    user.choose("Rename a custodian")
    user.dialog().findChild(QLineEdit).setText("ben")
    user.confirm()
    assert user.dialog().windowTitle() == "Merge Ann into Ben?" and list(matter.document(1).custodians) == ["Ann"]
    user.confirm()
    assert list(matter.document(1).custodians) == ["Ben"]
