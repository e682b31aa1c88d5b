"""The menu bar. Every action of the app has an entry here, and a shortcut."""

from PySide6.QtCore import QKeyCombination, QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenuBar

from tarapp.gui.dialogs import attempt
from tarapp.gui.widgets import Slot, caption

_MENUS = "&File &Collect &Search &Review &Document V&alidate &Lab &Produce &Team De&mo &View &Help"


class Menus:
    def __init__(self, bar: QMenuBar):
        self._bar = bar
        self._menus = {name.replace("&", ""): bar.addMenu(name) for name in _MENUS.split()}
        self._tidy()

    def add(self, owner: QObject, menu: str, text: str, shortcut: str, slot: Slot, last: bool = False) -> QAction:
        """The entry lasts as long as `owner`. One marked `last` stays below those added later.

        `menu` may name a submenu, as in "Review/Issue tags".
        """
        if menu not in self._menus:
            parent, _, name = menu.partition("/")
            self._menus[menu] = self._menus[parent].addMenu(name)
        action = QAction(caption(text), owner, autoRepeat=False)
        action.setShortcut(QKeySequence(shortcut))
        action.setProperty("last", last)
        action.triggered.connect(lambda: attempt(self._bar.window(), slot))
        entries = self._menus[menu]
        if not last and (later := [entry for entry in entries.actions() if entry.property("last")]):
            entries.insertAction(later[0], action)
        else:
            entries.addAction(action)
        entries.menuAction().setVisible(True)
        return action

    def remove(self, actions: list[QAction]) -> None:
        for menu in self._menus.values():
            for action in set(menu.actions()).intersection(actions):
                menu.removeAction(action)
        self._tidy()

    def knows(self, keys: QKeyCombination) -> bool:
        """Whether these keys are the whole shortcut of an entry."""
        return any(action.shortcut() == QKeySequence(keys) for action in self.actions())

    def _tidy(self) -> None:
        for menu in reversed(self._menus.values()):
            menu.menuAction().setVisible(not menu.isEmpty())

    def actions(self) -> list[QAction]:
        return [
            action for menu in self._menus.values() for action in menu.actions() if action.text() and not action.menu()
        ]
