"""The dialogs that write the protocol and the report."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit

from tarapp.gui.dialogs import Dialog, choose_to_save, form, inform
from tarapp.gui.session import Session
from tarapp.gui.validate.parts import LevelBox
from tarapp.gui.widgets import label
from tarapp.matter.validation.proof import goal_of
from tarapp.matter.validation.protocol import METHODS, export_protocol
from tarapp.matter.validation.report import Written, export_report
from tarapp.output.report import FILE_KINDS


def write_protocol(session: Session) -> None:
    goal, method = goal_of(session.matter), QComboBox()
    method.addItems([name for name, _ in METHODS.values()])
    target, confidence = LevelBox(goal.target), LevelBox(goal.confidence)
    confidence.setEnabled(not goal.locked)

    def choose() -> None:
        chosen = list(METHODS)[method.currentIndex()], target.level, confidence.level
        session.save_as(
            "Save the protocol", "Protocol.pdf", lambda path: export_protocol(session.matter, path, *chosen), FILE_KINDS
        )

    advice = "One page to agree with the other side before review, with your culling. The matter is set to follow it."
    fields = form(("Recall target", target), ("Confidence", confidence), ("Validation", method))
    Dialog(session.window, "Protocol", label(advice, wrap=True), fields, verb="Save…", action=choose).open()


def write_report(session: Session) -> None:
    version, reason = QComboBox(), QLineEdit(placeholderText="Optional. It is printed in the report.")
    version.addItems(
        ["To serve: no text, notes, tags or searches", "For our file: adds titles, tags, searches and costs"]
    )

    def saved(written: Written) -> None:
        files = f"{written.report.name} and {written.audit.name} are in {written.report.parent}."
        advice = "With the second, the other side can repeat every draw and figure, and see no document."
        inform(session.window, "The report is saved", f"{files} {advice}\n\nLedger hash:\n{written.ledger_hash}")

    def choose() -> None:
        private, why = version.currentIndex() == 1, reason.text()

        def save(path: Path) -> None:
            session.tasks.run("Writing the report", export_report(session.matter, path, private, why), saved)

        name = f"Validation report{' (work product)' * private}.pdf"
        choose_to_save(session.window, "Save the report", name, save, FILE_KINDS)

    advice = "It gives the method, the count from collected to produced, every attempt and its result, and the limits."
    fields = form(("Version", version), ("Why review stopped", reason))
    Dialog(session.window, "Validation report", label(advice, wrap=True), fields, verb="Save…", action=choose).open()
