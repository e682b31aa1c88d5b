"""What the pages of the Produce step share."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QVBoxLayout, QWidget

from tarapp.domain.arrays import Mask
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.domain.redactions import REASONS
from tarapp.gui.long_table import LongTable
from tarapp.gui.session import Session
from tarapp.gui.widgets import Item, button, card, column, label, row
from tarapp.matter.ids import resolve_ids
from tarapp.matter.matter import Matter
from tarapp.matter.search.searching import find

LEGENDS = ("", "CONFIDENTIAL", "HIGHLY CONFIDENTIAL", "HIGHLY CONFIDENTIAL – ATTORNEYS’ EYES ONLY")


def day_of(matter: Matter, event: Event) -> str:
    return f"{datetime.fromisoformat(event.time).astimezone(matter.time_zone):%Y-%m-%d}"


def section(title: str, advice: str, *items: Item, grow: Item = None) -> QFrame:
    said = [label(advice, "secondary", wrap=True)] if advice else []
    return card(column(label(title, "heading"), *said, *items, margin=14, spacing=10, grow=grow))


def page(*items: Item, grow: Item = None) -> QVBoxLayout:
    layout = column(*items, spacing=12, grow=grow)
    layout.setContentsMargins(0, 12, 0, 0)
    return layout


def suggesting(name: str, choices: Iterable[str]) -> QComboBox:
    """A field that offers the usual answers, and takes any other."""
    box = QComboBox(editable=True)
    box.setAccessibleName(name)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(18)
    box.addItems(list(choices))
    return box


def reasons() -> QComboBox:
    return suggesting("Reason", REASONS)


class Rows(LongTable):
    """Several rows can be selected."""

    def __init__(self, name: str, columns: Sequence[str], widths: Sequence[float]):
        super().__init__(name, columns, widths)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setTextElideMode(self.textElideMode().ElideRight)

    def selected(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({at for span in spans for at in range(span.top(), span.bottom() + 1)})


class Figure(QWidget):
    """A count of documents, which lists them when its name is clicked."""

    def __init__(self, session: Session, name: str):
        super().__init__()
        self._documents: Mask = np.zeros(session.matter.catalogue.size, bool)
        self.count = label("…", "figure")
        link = button(name, lambda: session.list_documents(name, self._documents), role="link")
        self.count.setIndent(3)
        self.setLayout(column(self.count, row(link, None), spacing=0))

    def show_documents(self, documents: Mask) -> None:
        self._documents = documents
        self.count.setText(f"{np.count_nonzero(documents):,}")


class DocumentPicker(QWidget):
    """Documents by their numbers, or by a search."""

    def __init__(self) -> None:
        super().__init__()
        self.way, self.text = QComboBox(), QLineEdit()
        self.way.setAccessibleName("How the documents are given")
        self.way.addItems(["Control or Bates numbers", "All that a search finds"])
        self.text.setAccessibleName("Documents")
        self.text.setMinimumWidth(240)
        self.setLayout(row(self.way, self.text, grow=self.text))

    def showEvent(self, _: QShowEvent) -> None:
        self.text.setFocus()

    def finder(self, matter: Matter) -> Callable[[], list[int]]:
        """To call off the window's thread."""
        if not (typed := self.text.text().strip()):
            raise TarappError("Say which documents.")
        if self.way.currentIndex():
            return lambda: np.flatnonzero(find(matter, typed)).tolist()
        return partial(resolve_ids, matter, re.findall(r"[^\s,;]+", typed), sequestered=True)
