"""Shows how a load file would be read, and lets the user change it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox

from tarapp.domain.errors import explain
from tarapp.gui.dialogs import Dialog, choose_file, form
from tarapp.gui.session import Session
from tarapp.gui.widgets import Note, OneLine, Table, button, label, row
from tarapp.loadfile.fields import Field
from tarapp.loadfile.layout import Layout, propose

_ORDERS = {
    "As the file's own dates show": None,
    "Month first: 01/02 is 2 January": False,
    "Day first: 01/02 is 1 February": True,
}
_FIELDS = list(Field)


@dataclass(frozen=True)
class Preview:
    layout: Layout
    examples: list[str]


def preview(layout: Layout) -> Preview:
    return Preview(layout, layout.examples())


class MappingDialog(Dialog):
    """`then` gets the layout, or None if the file is to be an ordinary document."""

    def __init__(self, session: Session, shown: Preview, then: Callable[[Layout | None], object], optional: bool):
        self._session, self._then, self._layout = session, then, shown.layout
        self.choices: list[QComboBox] = []
        self._table = Table("Columns", ("Column", "Taken as", "First value"))
        self.has_header = QCheckBox("The first row names the columns")
        self.has_header.setChecked(shown.layout.has_header)
        self.overlay = QCheckBox("Update the documents that have these IDs, and add none")
        self.overlay.setChecked(shown.layout.overlay)
        self.order = QComboBox()
        self.order.addItems(list(_ORDERS))
        self._images, self._note = OneLine(), Note("notice")
        images = row(self._images, button("Choose…", self._choose_images), grow=self._images)
        advice = "No column becomes a call. Columns that are kept as metadata are shown with each document."
        super().__init__(
            session.window,
            f"How to read {shown.layout.path.name}",
            label(advice, "secondary", wrap=True),
            self._note,
            self._table,
            form(
                ("Dates", self.order), ("Page images", images), ("Header", self.has_header), ("Overlay", self.overlay)
            ),
            verb="Import",
            action=self._check,
        )
        if optional:
            self.buttons.insertWidget(0, button("It is an ordinary document", partial(self._finish, None), role="link"))
        self.has_header.toggled.connect(self._read_again)
        session.closing.connect(self.reject)
        self.resize(820, 660)
        self._show(shown)

    def accept(self) -> None:
        """The dialog closes only once the whole file has been checked."""

    def _show(self, shown: Preview) -> None:
        self._layout = layout = shown.layout
        self._table.fill(
            (name, " " * 56, example) for name, example in zip(layout.columns, shown.examples, strict=True)
        )
        self.choices = [QComboBox() for _ in layout.columns]
        for at, (choice, field) in enumerate(zip(self.choices, layout.fields, strict=True)):
            choice.setAccessibleName(f"{layout.columns[at]} is taken as")
            choice.addItems(_FIELDS)
            choice.setCurrentIndex(_FIELDS.index(field))
            choice.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]  # scrolling must not remap
            self._table.setCellWidget(at, 1, choice)
        self._note.say(layout.note)
        self._use_images(layout.images)

    def _read_again(self, has_header: bool) -> None:
        path = self._layout.path
        self._session.tasks.fetch(self, lambda: preview(propose(path, has_header)), self._show, self._refuse)

    def _choose_images(self) -> None:
        choose_file(self, "Choose the Opticon file", "Opticon files (*.opt *.OPT);;All files (*)", self._use_images)

    def _use_images(self, path: Path | None) -> None:
        self._layout = replace(self._layout, images=path)
        self._images.setText(path.name if path else "No Opticon file lists these documents")

    def _check(self) -> None:
        layout = replace(
            self._layout,
            fields=tuple(_FIELDS[choice.currentIndex()] for choice in self.choices),
            day_first=_ORDERS[self.order.currentText()],
            overlay=self.overlay.isChecked(),
        )
        self.yes.setEnabled(False)
        self._session.tasks.fetch(self, layout.check, lambda _: self._finish(layout), self._refuse)

    def _refuse(self, error: Exception) -> None:
        self.error.say(explain(error) or str(error))
        self.yes.setEnabled(True)

    def _finish(self, layout: Layout | None) -> None:
        if self.isVisible():  # or it was cancelled during the check
            super().accept()
            self._then(layout)
