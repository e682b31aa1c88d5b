"""Every screen and dialog can be used without a mouse, and with a screen reader."""

from collections import Counter
from itertools import permutations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QTabBar,
    QToolButton,
    QWidget,
)

from tarapp.gui.collect.culling import CullDialog
from tarapp.gui.widgets import button, holder, row
from tarapp.gui.workspace import STEPS
from tarapp.matter.collect.collecting import account

NOT_TRIED = ("Quit", "Close the matter", "Try the demo", "Presentation", "Switch between", "Saved searches", "Choose a")
COMPOUND = (QComboBox, QAbstractSpinBox, QLineEdit)


@pytest.fixture
def busy_matter(user, matter, add_mail):
    add_mail(matter, [f"The {'rebate' if at % 2 else 'lunch'} for depot d{at} is late." for at in range(24)])
    for call, numbers in (("responsive", range(2, 14, 2)), ("not-responsive", range(1, 13, 2))):
        matter.mark("call", numbers, call, how="read")
    user.open(matter)


def unnamed(root):
    """The kinds and places of the controls that a screen reader could not name."""

    def is_control(widget):
        parent = widget.parentWidget()
        takes_keys = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        part = isinstance(parent, COMPOUND) or (isinstance(parent, QAbstractItemView) and widget is parent.viewport())
        return widget.isVisible() and not part and (takes_keys or isinstance(widget, QAbstractButton))

    def name(widget):
        if isinstance(widget, QAbstractButton | QTabBar):
            return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name).strip()
        return widget.accessibleName()

    def place(widget):
        kind = type(widget).__name__
        return f"{place(widget.parentWidget())}/{kind}" if widget is not root else root.windowTitle()

    return {place(widget) for widget in root.findChildren(QWidget) if is_control(widget) and not name(widget)}


def each_tab(user, root):
    yield root
    for tabs in root.findChildren(QTabBar):
        for at in reversed(range(tabs.count() if tabs.isVisible() else 0)):
            tabs.setCurrentIndex(at)
            user.settle()
            yield root


def test_an_unnamed_control_is_noticed(qtbot):
    qtbot.addWidget(root := holder(row(QLineEdit(), QComboBox(), QToolButton(), QListWidget(), button("Named", print))))
    root.show()
    assert unnamed(root) == {"/QLineEdit", "/QComboBox", "/QToolButton", "/QListWidget"}


def test_every_control_has_a_name(user, busy_matter):
    window, faults, seen = user.window, set(), set()
    user.go("Search").search("rebate")
    user.go("Lab").run()
    for step in STEPS:
        user.go(step)
        faults.update(*map(unnamed, each_tab(user, window)))
    for action in window.menus.actions():
        if not action.text().startswith(NOT_TRIED):
            user.go("Review")
            action.trigger()
            user.settle()
            for dialog in reversed(user.dialogs()):
                if not isinstance(dialog, QFileDialog):
                    seen.add(dialog.windowTitle())
                    faults.update(*map(unnamed, each_tab(user, dialog)))
                dialog.reject()
    assert len(seen) > 25 and not any("fault of its own" in title for title in seen)
    assert not faults, "\n".join(sorted(faults))


def test_a_calendars_controls_have_names(user, busy_matter):
    (dialog := CullDialog(user.window.session, account(user.window.session.matter))).open()
    (calendar := dialog.first.calendarWidget()).window().show()
    assert calendar.isVisible() and not unnamed(calendar)
    calendar.window().hide()
    dialog.reject()


def test_every_entry_has_a_shortcut_of_its_own(user, busy_matter):
    window = user.window
    entries = {action.text(): action.shortcut() for action in window.menus.actions()}
    assert len(entries) > 100 and not [text for text, keys in entries.items() if keys.isEmpty()]
    named = [(action.text(), action.shortcut()) for action in window.menus.actions()]
    named += [(menu.text(), QKeySequence.mnemonic(menu.text())) for menu in window.menuBar().actions()]
    # One that begins another, as "Ctrl+K" does "Ctrl+K, X", would hide it.
    clashes = [(a, b) for (a, first), (b, second) in permutations(named, 2) if first.matches(second).value]
    assert not clashes
    for step in STEPS:
        user.go(step)
        live = [action.shortcut() for action in window.menus.actions() if action.isEnabled()]
        live += [keys.key() for keys in window.findChildren(QShortcut) if keys.parent().isVisible()]
        assert Counter(keys.toString() for keys in live).most_common(1)[0][1] == 1
