import pytest
from PySide6.QtWidgets import QLineEdit

from tarapp.gui.dialogs import Dialog, inform
from tarapp.gui.review.bulk import BulkCoding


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
