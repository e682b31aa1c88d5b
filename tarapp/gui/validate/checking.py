"""Checks work that was done elsewhere, such as the other side's. It needs no open matter."""

from pathlib import Path

from PySide6.QtWidgets import QSpinBox, QWidget

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, choose_file, form, inform
from tarapp.gui.tasks import Tasks
from tarapp.gui.validate.parts import Facts, LevelBox
from tarapp.matter.validation.audit import Finding, verify_audit
from tarapp.stats.intervals import MOST_SAMPLED, Stratum, elusion_recall, proportion
from tarapp.stats.levels import CONFIDENCE

_ANSWERS = "Responsive share", "Recall"


class Calculator(Dialog):
    def __init__(self, parent: QWidget, tasks: Tasks):
        self._tasks = tasks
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
        self.answers.fill(zip(_ANSWERS, ("", ""), strict=True))
        self._work_out()

    def _work_out(self) -> None:
        sample, hits, pile, found = (box.value() for box in (self.sample, self.hits, self.pile, self.found))
        alpha = float(1 - self.confidence.level)

        def answers() -> list[tuple[str, object]]:
            try:
                share: object = proportion(hits, sample, pile or None, alpha)
                recall = elusion_recall(found, Stratum(pile, sample, hits), alpha) if pile and found else None
            except TarappError as error:
                share, recall = error, None
            return list(zip(_ANSWERS, (share, recall or "Needs all four counts"), strict=True))

        self._tasks.fetch(self, answers, self.answers.fill)


def check_audit(window: QWidget, tasks: Tasks) -> None:
    def show(finding: Finding) -> None:
        claims = "\n".join(f"{name.capitalize()}: {claim}" for name, claim in finding.claims.items())
        repeated = f"The check repeated {plural(finding.draws, 'draw')}."
        sound = f"{repeated}\n\n{claims}\n\nCompare this with the report's ledger hash:\n"
        message = "\n".join(finding.faults[:10]) or sound + finding.ledger_hash
        inform(window, "Every draw and figure is confirmed" if finding.ok else "The audit file fails", message)

    def check(path: Path) -> None:
        tasks.run("Checking the audit file", verify_audit(path), show)

    choose_file(window, "Check an audit file", "Audit file (*.json)", check)
