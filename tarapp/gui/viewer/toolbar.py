"""The viewer's tabs and tools."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QLineEdit, QTabBar, QWidget

from tarapp.gui.widgets import Slot, holder, icon_button, label, row


class Toolbar(QWidget):
    page_wanted = Signal(int)

    def __init__(self, tabs: list[str], tools: Mapping[str, tuple[str, str, Slot]]):
        """Each tool is named by its icon, and has a text, a shortcut and a slot."""
        super().__init__()
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setAccessibleName("How the document is shown")
        for name in tabs:
            self.tabs.addTab(name)
        self.tools = {icon: icon_button(icon, f"{text} ({key})", slot) for icon, (text, key, slot) in tools.items()}
        for tool in self.tools.values():
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.page = QLineEdit(alignment=Qt.AlignmentFlag.AlignCenter)
        self.page.setAccessibleName("Page")
        self.page.setValidator(QIntValidator(1, 9_999_999, self))
        self.page.setFixedWidth(48)
        self.page.setStyleSheet("padding: 1px")
        self.page.returnPressed.connect(lambda: self.page_wanted.emit(self.locale().toInt(self.page.text())[0] - 1))
        self.total = label("", "small")
        back, forward, *rest = self.tools.values()
        self._pager = holder(row(back, self.page, self.total, forward, spacing=4))
        self.setLayout(row(self.tabs, None, self._pager, *rest, spacing=1))

    def show_place(self, at: int, total: int) -> None:
        self._pager.setVisible(total > 1)
        self.page.setText(str(at + 1))
        self.total.setText(f"of {total:,}")
