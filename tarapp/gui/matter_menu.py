"""What concerns the open matter as a whole: its reviewer, time zone, calls in and out, and checking it."""

from functools import partial
from pathlib import Path
from zoneinfo import available_timezones

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QComboBox

from tarapp.domain.counting import plural
from tarapp.gui.dialogs import Dialog, ask_text, choose_file, form, inform
from tarapp.gui.session import Session
from tarapp.gui.widgets import button, caption, label
from tarapp.matter.review.call_files import CallFile, apply_calls, read_calls
from tarapp.matter.review.exporting import export_coding
from tarapp.matter.safety.verifying import Verdict, verify
from tarapp.matter.time_zone import set_time_zone


class MatterMenu(QObject):
    def __init__(self, session: Session):
        super().__init__(session)
        self._session, self._matter, self._window = session, session.matter, session.window
        session.action("File", "Close the matter", "Ctrl+W", self._window.close_matter)
        session.divide("File")
        session.action("File", "Import calls…", "Ctrl+Shift+I", self._choose_calls)
        session.action("File", "Export calls, tags and scores…", "Ctrl+E", self._choose_export)
        session.action("File", "Time zone…", "Ctrl+Shift+T", self._ask_zone)
        session.action("File", "Verify the matter", "Ctrl+Shift+Y", self._verify)
        session.action("Team", "Change reviewer…", "Ctrl+U", self._ask_reviewer)
        self._reviewer = button("", self._ask_reviewer, "user", "link")
        self._window.statusBar().addPermanentWidget(self._reviewer)
        self._show_reviewer()
        session.changed.connect(self._show_reviewer)
        session.closing.connect(self._reviewer.deleteLater)

    def _show_reviewer(self, *_: object) -> None:
        self._reviewer.setText(caption(f"Reviewing as {self._matter.reviewer[:40]}"))

    def _ask_reviewer(self) -> None:
        ask_text(self._window, "Who is reviewing?", "Name", self._matter.sign_in, self._matter.reviewer)

    def _ask_zone(self) -> None:
        zones = QComboBox(maxVisibleItems=20)
        zones.addItems(sorted(available_timezones()))
        zones.setCurrentText(self._matter.time_zone.key)
        advice = label("Every date is shown, searched and produced in this zone.", "secondary", wrap=True)

        def save() -> None:
            zone = zones.currentText()
            said = f"Dates are now given in {zone} time."
            self._session.tasks.write(partial(set_time_zone, self._matter, zone), lambda _: self._session.say(said))

        Dialog(self._window, "The matter's time zone", advice, form(("Zone", zones)), verb="Save", action=save).open()

    def _choose_export(self) -> None:
        job = partial(export_coding, self._matter)
        self._session.save_as("Export calls, tags and scores", f"{self._matter.name} calls.csv", job)

    def _choose_calls(self) -> None:
        def read(path: Path) -> None:
            self._session.wait_for(
                f"Reading {path.name}…", partial(read_calls, self._matter, path), self._confirm_calls
            )

        choose_file(self._window, "Import calls", "Tables (*.csv *.tsv *.xlsx *.txt);;All files (*)", read)

    def _confirm_calls(self, calls: CallFile) -> None:
        attested = QCheckBox("I attest that a reviewer read each of these documents")
        advice = "Imported calls train the ranking. They count toward a proof of recall only if they were read."

        def apply() -> None:
            work = partial(apply_calls, self._matter, calls, attested.isChecked())
            self._session.tasks.write(work, lambda _: self._session.say(f"Imported coding for {plural(calls.count)}."))

        title = f"Import coding for {plural(calls.count)}?"
        Dialog(self._window, title, label(advice, wrap=True), attested, verb="Import", action=apply).open()

    def _verify(self) -> None:
        def report(verdict: Verdict) -> None:
            checked = (
                f"Checked {plural(verdict.events, 'recorded action')} and {plural(verdict.originals, 'original')}."
            )
            details = f"Ledger hash:\n{verdict.ledger_hash}" if verdict.ok else "\n".join(verdict.faults[:12])
            inform(self._window, f"The matter is {'intact' if verdict.ok else 'damaged'}", f"{checked}\n\n{details}")

        self._session.tasks.run("Verifying", verify(self._matter), report)
