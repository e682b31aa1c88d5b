"""The Validate step: am I done, and how do I show the court?"""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QTabBar

from tarapp.gui.session import Session
from tarapp.gui.validate import papers
from tarapp.gui.validate.calibration_page import CalibrationPage
from tarapp.gui.validate.certificate_page import CertificatePage, ask_to_widen
from tarapp.gui.validate.cutoff_page import CutoffPage
from tarapp.gui.validate.drawing import DrawDialog, ask_goal
from tarapp.gui.validate.planner_page import PlannerPage
from tarapp.gui.validate.samples_page import SamplesPage
from tarapp.gui.view import View
from tarapp.gui.widgets import EmptyState, Slot, button, column, holder, row
from tarapp.matter.validation.samples import Purpose

_SAMPLES = "A sample answers one question, at one moment. You code it in Review, with scores and earlier calls hidden."
_AUDITS = "An audit has part of the review coded afresh, blind, and gives a summary that you can serve."


class ValidateStep(View):
    def __init__(self, session: Session):
        super().__init__(session)
        report, protocol = partial(papers.write_report, session), partial(papers.write_protocol, session)
        self._makers: dict[str, Callable[[], View]] = {
            "Certificate": partial(CertificatePage, session, report),
            "Samples": partial(SamplesPage, session, [one for one in Purpose if not one.is_audit], "samples", _SAMPLES),
            "Audits": partial(SamplesPage, session, [one for one in Purpose if one.is_audit], "audits", _AUDITS),
            "Cutoff": partial(CutoffPage, session),
            "Calibration": partial(CalibrationPage, session),
            "Planner": partial(PlannerPage, session),
        }
        self._pages: dict[str, View] = {}
        self.tabs, self._stack = QTabBar(expanding=False), QStackedWidget()
        self.tabs.setAccessibleName("Parts of Validate")
        for name in self._makers:
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(lambda at: self.page(self.tabs.tabText(at)))
        top = row(self.tabs, None, button("Protocol…", protocol, "handshake"), button("Report…", report, "file-text"))
        self._body = holder(column(top, self._stack, margin=12, spacing=10, grow=self._stack))
        self._collect = button("Add documents", partial(session.go, "Collect"), role="primary")
        self._empty = EmptyState("", "", self._collect)
        self.setLayout(column(self._body, self._empty))
        self._empty.hide()
        entries: list[tuple[str, str, Slot]] = [
            ("Prove recall…", "C", partial(ask_goal, session)),
            ("The request has widened…", "W", partial(ask_to_widen, session)),
            ("Draw an elusion sample…", "E", lambda: DrawDialog(session, Purpose.ELUSION).open()),
            ("Samples", "S", partial(self._go, "Samples")),
            ("Audits", "A", partial(self._go, "Audits")),
            ("Cutoff", "X", partial(self._go, "Cutoff")),
            ("Calibration", "B", partial(self._go, "Calibration")),
            ("Planner", "L", partial(self._go, "Planner")),
            ("Write the protocol…", "P", protocol),
            ("Write the validation report…", "R", report),
        ]
        for text, key, slot in entries:
            session.action("Validate", text, f"Ctrl+Shift+V, {key}", slot)

    def page(self, name: str) -> View:
        """Each is built when it is first wanted, so that opening a matter stays quick."""
        if name not in self._pages:
            self._pages[name] = self._makers[name]()
            self._stack.addWidget(self._pages[name])
        self.tabs.setCurrentIndex(list(self._makers).index(name))
        self._stack.setCurrentWidget(self._pages[name])
        return self._pages[name]

    def refresh(self) -> None:
        assigned, empty = bool(self.matter.assigned_to), not self.matter.catalogue.present.any()
        self._body.setVisible(not assigned and not empty)
        self._empty.setVisible(assigned or empty)
        self._collect.setVisible(not assigned)
        if assigned:
            returned = "This copy holds only your assignment. Return your work, and it will count in the lead's matter."
            self._empty.say("The lead validates the review", returned)
        elif empty:
            self._empty.say("Nothing to validate yet", "Add documents, then prove here how few you missed.")
        elif not self._pages:
            self.page("Certificate")

    def _go(self, name: str) -> None:
        self.session.go("Validate")
        self.page(name)
