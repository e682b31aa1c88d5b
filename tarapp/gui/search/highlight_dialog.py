"""Makes and changes highlight sets."""

from functools import partial

from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit

from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, confirm, form
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import button, label
from tarapp.matter.search.highlight_sets import (
    COLOURS,
    checked_set,
    delete_highlight_set,
    highlight_sets,
    save_highlight_set,
)
from tarapp.search.term_lists import terms_in


class HighlightDialog(Dialog):
    def __init__(self, session: Session):
        self._session, self._sets = session, highlight_sets(session.matter)
        self.which, self.colour, self.name = QComboBox(), QComboBox(), QLineEdit(maxLength=60)
        self.terms = QPlainTextEdit(placeholderText="One word, phrase or search to a line", tabChangesFocus=True)
        self.shown = QCheckBox("Show this set in every document")
        self.which.addItems([*(chosen.name for chosen in self._sets), "A new set"])
        for name, tone in COLOURS.items():
            swatch = QPixmap(14, 14)
            swatch.fill(theme().colour(tone))
            self.colour.addItem(QIcon(swatch), name)
        fields = form(("Set", self.which), ("Name", self.name), ("Colour", self.colour), ("Terms", self.terms))
        about = label(
            "A set's terms are highlighted wherever a document is shown. It is kept with the matter.", "small"
        )
        super().__init__(session.window, "Highlight sets", about, fields, self.shown, verb="Save", action=self._save)
        self.delete = button("Delete this set", self._delete, "trash")
        self.buttons.insertWidget(0, self.delete)
        self.which.currentIndexChanged.connect(self._show)
        self._show()

    @property
    def _edited(self) -> str | None:
        at = self.which.currentIndex()
        return self._sets[at].name if at < len(self._sets) else None

    def _show(self) -> None:
        at = self.which.currentIndex()
        chosen = self._sets[at] if self._edited else None
        self.name.setText(chosen.name if chosen else "")
        self.terms.setPlainText("\n".join(chosen.terms) if chosen else "")
        self.colour.setCurrentIndex(list(COLOURS.values()).index(chosen.tone) if chosen else at % len(COLOURS))
        self.shown.setChecked(not chosen or chosen.shown)
        self.delete.setEnabled(bool(chosen))

    def _save(self) -> None:
        tone, terms = COLOURS[self.colour.currentText()], terms_in(self.terms.toPlainText())
        made, matter = checked_set(self.name.text(), tone, terms, self.shown.isChecked()), self._session.matter
        if made.name != self._edited and made.name in (chosen.name for chosen in self._sets):
            raise TarappError(f"There is already a set named “{made.name}”.")
        self._session.tasks.write(partial(save_highlight_set, matter, made))
        if self._edited and made.name != self._edited:
            self._session.tasks.write(partial(delete_highlight_set, matter, self._edited))

    def _delete(self) -> None:
        def delete() -> None:
            self._session.tasks.write(partial(delete_highlight_set, self._session.matter, self._edited or ""))
            self.accept()

        confirm(self, f"Delete the set “{self._edited}”?", "Its list of terms is not kept.", "Delete", delete)
