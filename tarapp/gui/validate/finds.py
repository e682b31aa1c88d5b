"""Asks about the responsive documents that only chance turned up."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from tarapp.domain.counting import plural
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import Note, button, card, column, holder, label, row
from tarapp.matter.validation.finds import Finds, assess_finds, finds_of
from tarapp.matter.validation.population import count


class FindsCard(View):
    def __init__(self, session: Session):
        super().__init__(session)
        self._finds: Finds | None = None
        self.text = Note("secondary")
        self._buttons = holder(row(button("List them", self._list), button("Answer…", self.ask), None))
        self.setLayout(row(card(column(label("FOUND BY CHANCE", "section"), self.text, self._buttons, margin=14))))

    def refresh(self) -> None:
        self.session.tasks.fetch(self, partial(finds_of, self.matter), self._show)

    def _show(self, finds: Finds) -> None:
        self._finds, total = finds, count(finds.documents)
        hot, new_kind = ("at least one is" if answer else "none is" for answer in (finds.hot, finds.new_kind))
        said = f"In your view, {hot} Hot, and {new_kind} of a new kind."
        said += " Keep reviewing: the ranking has learned from them, and a search may find more." * finds.new_kind
        ask = "Is any of them Hot, or of a new kind?" if finds.unassessed.any() else said
        found = f"Samples and draws found {plural(total, 'responsive document')} that the review had not. {ask}"
        self.text.say(found if total else "Responsive documents that a sample or a draw turns up are listed here.")
        self._buttons.setVisible(bool(total))

    def _list(self) -> None:
        if self._finds:
            self.session.list_documents("Found by samples and draws", self._finds.documents)

    def ask(self) -> None:
        hot, new_kind = QComboBox(), QComboBox()
        for box in (hot, new_kind):
            box.addItems(["No", "Yes"])

        def save() -> None:
            answers = bool(hot.currentIndex()), bool(new_kind.currentIndex())
            self.session.tasks.write(partial(assess_finds, self.matter, *answers))

        advice = (
            "A missed document matters more if it is important, or unlike those you have found. The report that you "
            "serve gives your second answer only."
        )
        fields = form(("Is any of them Hot?", hot), ("Is any of a new kind?", new_kind))
        Dialog(self, "What did chance turn up?", label(advice, wrap=True), fields, verb="Save", action=save).open()
