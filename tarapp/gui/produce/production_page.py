"""Sets up a volume, checks it and produces it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit

from tarapp.domain.calls import Call
from tarapp.domain.counting import plural
from tarapp.domain.errors import explain
from tarapp.domain.jobs import Job, finish
from tarapp.domain.productions import Format
from tarapp.gui.dialogs import choose_folder, form, inform, show_error
from tarapp.gui.produce.findings import FindingsPanel
from tarapp.gui.produce.options_dialog import ask_options
from tarapp.gui.produce.parts import LEGENDS, Figure, page, section, suggesting
from tarapp.gui.produce.profile_dialog import ProfileDialog
from tarapp.gui.session import Session
from tarapp.gui.tasks import RunningJob
from tarapp.gui.view import View
from tarapp.gui.widgets import button, column, holder, label, row, scrolling
from tarapp.matter.coding import CALL, CULLED, TAG
from tarapp.matter.marking import ISSUE_TAG, tag_names
from tarapp.matter.produce.bates import PRODUCED, volumes
from tarapp.matter.produce.field_profiles import PROFILE, profile_named, profiles
from tarapp.matter.produce.findings import Finding, Stopped
from tarapp.matter.produce.privilege_list import SCREEN, screen_entries
from tarapp.matter.produce.production import produce
from tarapp.matter.produce.production_checks import checking
from tarapp.matter.produce.production_plan import Choice, Plan, Specification, planning
from tarapp.matter.produce.protection import PROTECTING
from tarapp.matter.produce.volume_run import Delivery
from tarapp.pages.office import find_office

_CALLS: dict[str, tuple[Call, ...]] = {
    "Responsive": (Call.RESPONSIVE,),
    "Responsive, or cannot be decided": (Call.RESPONSIVE, Call.UNDECIDED),
    "Cannot be decided": (Call.UNDECIDED,),
    "Not responsive": (Call.NOT_RESPONSIVE,),
    "Any call, or none": (),
}
_FIGURES = ("Go out", "As family members", "With redactions", "Withheld")


def _offer(box: QComboBox, choices: list[str]) -> None:
    if choices != [box.itemText(at) for at in range(box.count())]:
        chosen = box.currentText()
        box.clear()
        box.addItems(choices)
        box.setCurrentText(chosen)


class ProductionPage(View):
    watches = PROTECTING | {CALL, TAG, ISSUE_TAG, CULLED, PRODUCED, PROFILE, SCREEN}

    def __init__(self, session: Session, edit: Callable[[int], object], give_legend: Callable[[], object]):
        super().__init__(session)
        self._options = Specification("")  # those behind "More options"
        self._producing: RunningJob | None = None
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._typing.timeout.connect(self._plan)
        session.closing.connect(self._typing.stop)
        self.call, self.tag, self.format, self.profile = (QComboBox() for _ in range(4))
        self.call.addItems(list(_CALLS))
        self.format.addItems(["Searchable PDF for each document", "TIFF images with text"])
        self.query, self.prefix = QLineEdit(placeholderText="Any"), QLineEdit(placeholderText="Such as ABC")
        self.by_score, self.cutoff = QCheckBox("Add uncoded ones that score at least"), QDoubleSpinBox()
        self.measured = QCheckBox("Add uncoded ones above the cutoff recorded in Validate")
        self.prefix.returnPressed.connect(self.start)
        self.cutoff.setAccessibleName("Cutoff")
        self.cutoff.setRange(0, 1)
        self.cutoff.setDecimals(3)
        self.cutoff.setSingleStep(0.05)
        self.cutoff.setValue(0.5)
        self.again, self.legend = QCheckBox("Include those produced before"), suggesting("Legend", LEGENDS)
        self.profile.setAccessibleName("Field profile")
        changes = [box.currentIndexChanged for box in (self.call, self.tag)]
        changes += [self.query.textChanged, self.prefix.textChanged, self.cutoff.valueChanged]
        for signal in (*changes, self.by_score.toggled, self.measured.toggled, self.again.toggled):
            signal.connect(self._changed)
        choice = form(("Call", self.call), ("Tag", self.tag), ("Search", self.query))
        volume = form(
            *(("Bates prefix", self.prefix), ("Format", self.format), ("Legend", self.legend)),
            ("Fields", row(self.profile, button("Edit…", self.edit_profile), grow=self.profile)),
        )
        links = (
            button("More options…", self.more, role="link"),
            button("Legends for some documents…", give_legend, role="link"),
        )
        left = scrolling(
            column(
                section("Documents", "", choice, row(self.by_score, self.cutoff), self.measured, self.again),
                section("Volume", "", volume, row(*links, None), None),
                spacing=12,
            )
        )
        left.setMinimumWidth(450)
        self.figures, self.summary = [Figure(session, name) for name in _FIGURES], label("", "secondary", wrap=True)
        self.findings = FindingsPanel(session, edit, self.check)
        self.go = button("Produce…", self.start, "package", "primary")
        self._check = button("Check", self.check, "shield-check")
        checks = section(
            "Check before production", "", self.findings, row(None, self._check, self.go), grow=self.findings
        )
        held = section("This volume", "", row(*self.figures, None, spacing=28), self.summary)
        right = holder(column(held, checks, spacing=12, grow=checks))
        self.setLayout(page(row(left, right, spacing=12, grow=right)))

    def specification(self) -> Specification:
        calls, tag, query = _CALLS[self.call.currentText()], self.tag.currentText(), self.query.text().strip()
        cutoff = self.cutoff.value() if self.by_score.isChecked() else None
        choice = Choice(
            calls,
            tag if self.tag.currentIndex() > 0 else "",
            query,
            cutoff,
            self.again.isChecked(),
            self.measured.isChecked(),
        )
        return replace(
            self._options,
            prefix=self.prefix.text(),
            choice=choice,
            format=list(Format)[self.format.currentIndex()],
            legend=self.legend.currentText(),
            profile=self.profile.currentText() or self._options.profile,
        )

    def _trial(self) -> Specification:
        """Counting and checking need no prefix yet."""
        return replace(wanted := self.specification(), prefix=wanted.prefix or "ABC")

    def refresh(self) -> None:
        _offer(self.tag, ["Any", *tag_names(self.matter)])
        _offer(self.profile, [profile.name for profile in profiles(self.matter)])
        if not self.prefix.text() and (earlier := volumes(self.matter)):
            self.prefix.setText(earlier[-1].numbering.prefix)
            self.format.setCurrentIndex(list(Format).index(earlier[-1].format))
            self.profile.setCurrentText(earlier[-1].facts["profile"])
            self.legend.setEditText(earlier[-1].facts["legend"])
        self.findings.outdate()
        self._plan()

    def _changed(self) -> None:
        self.findings.outdate()
        self._typing.start()

    def _plan(self) -> None:
        self._typing.stop()
        self.session.tasks.fetch(self, partial(self._planned, self._trial()), self._show, self._refused)

    def _planned(self, specification: Specification) -> Plan:
        return finish(planning(self.matter, specification))

    def _show(self, plan: Plan) -> None:
        going, protection = plan.going, plan.protection
        listed = protection.coding.catalogue.mask(np.append(plan.numbers, plan.left_out))
        masks = going, going & ~plan.chosen, going & protection.redacted, listed & protection.withheld
        for figure, mask in zip(self.figures, masks, strict=True):
            figure.show_documents(mask)
        first = (
            f"{plan.volume} starts at {plan.numbering(plan.first)}." if self.prefix.text() else "Give a Bates prefix."
        )
        said = [first if going.any() else "No document that is still to be produced meets these conditions."]
        said += [f"Left out, as produced before: {plural(plan.before)}."] * bool(plan.before)
        if not screen_entries(self.matter):
            said.append("The privilege list is empty, so no attorney’s name is looked for.")
        if not find_office():
            said.append("LibreOffice is not installed, so Office files go natively.")
        self.summary.setText(" ".join(said))
        self._check.setEnabled(bool(going.any()))
        self.go.setEnabled(bool(going.any() and self.prefix.text()))

    def _refused(self, error: Exception) -> None:
        if (message := explain(error)) is None:
            show_error(self, error)
        self.summary.setText(message or "")
        for control in (self._check, self.go):
            control.setEnabled(False)

    def check(self) -> None:
        def job(specification: Specification) -> Job[list[Finding]]:
            return (yield from checking(self.matter, (yield from planning(self.matter, specification))))

        self.session.tasks.run("Checking the production", job(self._trial()), self.findings.show_findings, key=self)

    def start(self) -> None:
        def run(specification: Specification, folder: Path) -> None:
            job = produce(self.matter, specification, folder)
            self._producing = self.session.tasks.run("Producing", job, self._done, self._stopped)

        if self._producing in self.session.tasks.jobs:
            self.session.say("A volume is already being written.")
        elif not self.prefix.text():
            self.session.say("Give a Bates prefix first.")
        else:
            choose_folder(self.session.window, "Where to put the volume", partial(run, self.specification()))

    def _stopped(self, error: Exception) -> None:
        if isinstance(error, Stopped):
            self.findings.show_findings(error.findings)
            inform(
                self.session.window,
                "Nothing was produced",
                "The check found documents to settle first. They are listed under Produce, New volume.",
            )
        else:
            show_error(self.session.window, error)

    def _done(self, made: Delivery) -> None:
        self._options = replace(self._options, start=None, volume="")
        self.findings.clear()
        slips = f" and {plural(made.withheld, 'slip sheet')}" * bool(made.withheld)
        held = f"{plural(made.documents - made.withheld)}{slips}, on {plural(made.pages, 'page')}"
        left_out = f" Still withheld, with no slip sheet: {made.left_out:,}."
        lines = [
            f"{made.first_bates} to {made.last_bates}: {held}.",
            f"{made.redacted:,} redacted, {plural(made.natives, 'native')}.{left_out * bool(made.left_out)}",
            "It was read back from the disk, and no leak, gap or missing file was found.",
            str(made.folder),
        ]
        inform(self.session.window, f"{made.volume} is ready", "\n\n".join(lines))

    def edit_profile(self) -> None:
        def saved(name: str) -> None:
            self.refresh()
            self.profile.setCurrentText(profile_named(self.matter, name).name)

        ProfileDialog(self, self.matter, profile_named(self.matter, self.profile.currentText()), saved).open()

    def more(self) -> None:
        def use(options: Specification) -> None:
            self._options = options
            self._changed()

        ask_options(self, self._options, tag_names(self.matter), use)
