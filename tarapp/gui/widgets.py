"""The small parts that every view is made of. None of them reads its text as markup."""

import html
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tarapp.gui.theme import theme

Slot = Callable[[], object]
Item = QWidget | QLayout | None  # None is a stretch
Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """The roles are in resources/themes/style.qss."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def selectable(text: str = "", role: str = "") -> QLabel:
    made = label(text, role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class Note(QLabel):
    """Takes no room while it has nothing to say."""

    def __init__(self, role: str = "secondary"):
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows just this text."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text[:1000])}</p>" if text else ""


def caption(text: str) -> str:
    """For a button, tab or menu entry, where an ampersand would make a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def qt_offset(text: str, offset: int) -> int:
    """Qt counts an emoji as two characters."""
    return offset if text.isascii() else len(text[:offset].encode("utf-16-le", "replace")) // 2


class OneLine(QLabel):
    """A label that shortens its text to fit, and shows all of it as a tooltip."""

    def __init__(self, text: str = "", role: str = ""):
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text[:500].split()))
        self.setToolTip(tooltip(text))

    def paintEvent(self, _: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            painter.drawText(
                area,
                self.alignment(),
                self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width()),
            )


def button(text: str, slot: Slot, icon: str = "", role: str = "") -> QPushButton:
    """The roles are "primary" and "link"."""
    made = QPushButton(caption(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    if icon:
        theme().set_icon(made, icon, "secondary" if role in ("", "link", "mark") else "on_accent")
    made.clicked.connect(lambda: slot())
    return made


def icon_button(icon: str, name: str, slot: Slot | None = None) -> QToolButton:
    made = QToolButton()
    theme().set_icon(made, icon)
    made.setIconSize(QSize(18, 18))
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    if slot:
        made.clicked.connect(lambda: slot())
    return made


def _filled(layout: Box, items: Iterable[Item], margin: int, spacing: int, grow: Item) -> Box:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, item is grow)
        else:
            layout.addWidget(item, item is grow)
    return layout


def row(*items: Item, margin: int = 0, spacing: int = 8, grow: Item = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing, grow)


def column(*items: Item, margin: int = 0, spacing: int = 8, grow: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing, grow)


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def splitter(*panes: QWidget, sizes: Sequence[int], grow: QWidget | None = None, upright: bool = False) -> QSplitter:
    made = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    made.setChildrenCollapsible(False)
    made.setHandleWidth(8)
    for at, pane in enumerate(panes):
        made.addWidget(pane)
        made.setStretchFactor(at, pane is grow)
    made.setSizes(list(sizes))
    return made


def card(layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("role", "card")
    made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class EmptyState(QWidget):
    """Says what to do next, where there is nothing to show."""

    def __init__(self, title: str, advice: str, *buttons: QPushButton):
        super().__init__()
        self.title, self.advice = label(title, "title", wrap=True), label(advice, "secondary", wrap=True)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = holder(column(None, self.title, self.advice, row(None, *buttons, None), None, spacing=12))
        middle.setMaximumWidth(620)
        layout = row(None, middle, None, margin=24)
        layout.setStretchFactor(middle, 20)
        self.setLayout(layout)

    def say(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.advice.setText(advice.strip())


class TickList(QListWidget):
    """Values to tick, each with its label."""

    def __init__(self, name: str, labels: Mapping[Any, str], ticked: Container[object] = ()):
        super().__init__()
        self.setAccessibleName(name)
        self.setSpacing(2)
        self._items = {value: QListWidgetItem(text, self) for value, text in labels.items()}
        for value, item in self._items.items():
            item.setCheckState(Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked)

    def ticked(self) -> list[Any]:
        return [value for value, item in self._items.items() if item.checkState() is Qt.CheckState.Checked]


def show_as_rows(table: QTableView, name: str) -> None:
    table.setAccessibleName(name)
    table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    table.horizontalHeader().setHighlightSections(False)


class Table(QTableWidget):
    """A short, read-only table. For documents, use `DocumentList`."""

    def __init__(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]] = ()):
        super().__init__(0, len(columns))
        show_as_rows(self, name)
        self.setHorizontalHeaderLabels(list(columns))
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.horizontalHeader().setSectionResizeMode(len(columns) - 1, QHeaderView.ResizeMode.Stretch)
        self.fill(rows)

    def fill(self, rows: Iterable[Sequence[object]]) -> None:
        listed = list(rows)
        self.setRowCount(len(listed))
        for at, values in enumerate(listed):
            for place, value in enumerate(values):
                shown = f"{value:,}" if type(value) is int else "" if value is None else str(value)
                item = QTableWidgetItem(shown)
                item.setToolTip(tooltip(shown) if len(shown) > 30 else "")
                self.setItem(at, place, item)
        for place in range(self.columnCount() - 1):  # the last takes the room that is left
            self.resizeColumnToContents(place)
            self.setColumnWidth(place, min(self.columnWidth(place) + 14, theme().digits(52)))
