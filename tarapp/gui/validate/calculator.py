"""Intervals from counts that were made elsewhere, such as the other side's."""

from PySide6.QtWidgets import QSpinBox, QWidget

from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.validate.parts import Facts, LevelBox
from tarapp.stats.intervals import MOST_SAMPLED, Stratum, elusion_recall, proportion
from tarapp.stats.levels import CONFIDENCE


class Calculator(Dialog):
    def __init__(self, parent: QWidget):
        self.sample, self.hits = QSpinBox(minimum=1, maximum=MOST_SAMPLED, value=385), QSpinBox(maximum=MOST_SAMPLED)
        self.pile, self.found = QSpinBox(maximum=10**9), QSpinBox(maximum=10**9)
        for box in (self.pile, self.found):
            box.setSpecialValueText("Not known")
        self.confidence, self.answers = LevelBox(CONFIDENCE), Facts()
        fields = form(
            ("Documents in the sample", self.sample),
            ("Responsive among them", self.hits),
            ("Documents it was drawn from", self.pile),
            ("Responsive found before it", self.found),
            ("Confidence", self.confidence),
        )
        super().__init__(parent, "Check a sample's figures", fields, self.answers)
        for field in (self.sample, self.hits, self.pile, self.found, self.confidence):
            field.setGroupSeparatorShown(True)
            field.valueChanged.connect(self._work_out)
        self._work_out()

    def _work_out(self) -> None:
        sample, hits, pile, found = (box.value() for box in (self.sample, self.hits, self.pile, self.found))
        alpha = float(1 - self.confidence.level)
        try:
            share: object = proportion(hits, sample, pile or None, alpha)
            recall = elusion_recall(found, Stratum(pile, sample, hits), alpha) if pile and found else None
        except TarappError as error:
            share, recall = error, None
        self.answers.fill([("Responsive share", share), ("Recall", recall or "Needs all four counts")])
