"""The dialogs that start a sample or the certificate."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from tarapp.domain.jobs import Job
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.session import Session
from tarapp.gui.validate.parts import LevelBox, ShortTable
from tarapp.gui.validate.picker import SubjectPicker
from tarapp.gui.widgets import Note, label, row, selectable
from tarapp.matter.review.queues import Queue
from tarapp.matter.validation import certificate, designs, planning, sampling
from tarapp.matter.validation.frozen import seed_entry
from tarapp.matter.validation.proof import goal_of
from tarapp.matter.validation.samples import Purpose, Sample

PLAN_COLUMNS = ("Size", "Hours", "What it could show")
_LATER, _KNOWN = "Supplied later, by dice or the other side", "Already agreed"
_SEEDINGS = ("Made by this computer", _LATER, _KNOWN)


def plan_rows(plan: planning.Plan) -> list[tuple[int, str, str]]:
    return [(option.size, f"{option.hours:,}", option.proves) for option in plan.options]


def code_sample(session: Session, sample: Sample) -> None:
    session.review(sampling.SampleQueue(session.matter, sample))


class DrawDialog(Dialog):
    def __init__(self, session: Session, purpose: Purpose):
        self._session, self._purpose = session, purpose
        self.count = QSpinBox(minimum=1, maximum=sampling.LARGEST, value=designs.USUAL_SIZES[purpose])
        self.count.setGroupSeparatorShown(True)
        self.until = QSpinBox(maximum=5000, prefix="Once ", suffix=" responsive are found")
        self.until.setSpecialValueText("No: code the whole sample")
        self.held_out = QCheckBox("Keep it out of training, so that it also serves as the control set")
        self.held_out.setChecked(True)
        self.seeding = QComboBox()
        self.seeding.addItems(_SEEDINGS)
        self.seeding.setAccessibleName("Random seed")
        self.seed = QLineEdit(placeholderText="The report will say that it was known")
        self.seed.setAccessibleName("The seed")
        self.seed.hide()
        self.seeding.currentTextChanged.connect(lambda text: self.seed.setVisible(text == _KNOWN))
        self.subject = SubjectPicker(session, "This model" if purpose.is_audit else "This review", asks_cutoff=True)
        self.plan, self.basis, self.warning = ShortTable("Sizes", PLAN_COLUMNS, 8), Note("small"), Note("warning")
        self._sizes: list[int] = []
        self.plan.fill([("", "", "")] * 8)  # at full height before it is placed, or it would grow off a small screen
        optional: list[tuple[bool, str, QWidget]] = [
            (purpose is Purpose.CONTROL, "Stop early", self.until),
            (purpose is Purpose.RICHNESS, "", self.held_out),
            (not purpose.of_everything and purpose is not Purpose.DUPLICATES, "Measure", self.subject),
        ]
        fields = [("Documents", self.count), *((name, field) for wanted, name, field in optional if wanted)]
        rule = "The size is fixed before the draw. Every sample stays on record, even if you abandon it."
        super().__init__(
            session.window,
            purpose.label,
            label(f"{designs.EXPLANATIONS[purpose]} {rule}", "secondary", wrap=True),
            self.plan,
            self.basis,
            self.warning,
            form(*fields, ("Random seed", row(self.seeding, self.seed))),
            verb="Draw",
            action=self._draw,
            irreversible=True,
        )
        self.setMinimumWidth(680)
        self.plan.cellClicked.connect(lambda at, _: self.count.setValue(self._sizes[at]))
        self.count.valueChanged.connect(self._replan)
        self._replan(None)
        self.count.setFocus()

    def _replan(self, size: int | None) -> None:
        plan = partial(planning.plan_sample, self._session.matter, self._purpose, size)
        self._session.tasks.fetch(self, plan, partial(self._show_plan, size is None))

    def _show_plan(self, first: bool, plan: planning.Plan) -> None:
        self._sizes = [option.size for option in plan.options]
        self.plan.fill(plan_rows(plan))
        self.basis.say(plan.basis)
        self.warning.say(plan.warning)
        if plan.size in self._sizes:
            self.plan.selectRow(self._sizes.index(plan.size))
            if first:
                self.count.setValue(plan.size)

    def _draw(self) -> None:
        session, subject, waits = self._session, self.subject.maker(), self.seeding.currentText() == _LATER
        seed = self.seed.text() if self.seeding.currentText() == _KNOWN else None
        seed_entry(seed)
        order = sampling.Order(self._purpose, self.count.value(), self.until.value(), self.held_out.isChecked())

        def draw() -> Job[Sample]:
            start = sampling.freeze_sample if waits else partial(sampling.draw_sample, seed=seed)
            return (yield from start(session.matter, replace(order, subject=subject())))

        session.tasks.run("Drawing a sample", draw(), partial(ask_sample_seed if waits else code_sample, session))


def ask_seed(session: Session, hashes: str, give: Callable[[str], object]) -> None:
    advice = (
        "The documents are frozen. Send this fingerprint to the other side, or write it down, and only then get a "
        "seed from them or from dice. Cancel if the seed comes later: the draw will wait."
    )
    seed = QLineEdit()

    def accept() -> None:
        seed_entry(seed.text())
        give(seed.text())

    fingerprint = QPlainTextEdit(hashes, readOnly=True, tabChangesFocus=True)
    fingerprint.setFixedSize(620, 90)
    fields = form(("Fingerprint", fingerprint), ("Seed", seed))
    Dialog(session.window, "Give the seed", label(advice, wrap=True), fields, verb="Draw", action=accept).open()
    seed.setFocus()


def ask_sample_seed(session: Session, sample: Sample) -> None:
    def give(seed: str) -> None:
        draw = partial(sampling.seed_sample, session.matter, sample.name, seed)
        session.tasks.write(draw, partial(code_sample, session))

    ask_seed(session, "\n".join(stratum["hash"] for stratum in sample.design["strata"]), give)


def ask_goal(session: Session) -> None:
    matter, goal = session.matter, goal_of(session.matter)
    target, confidence, warning = LevelBox(goal.target), LevelBox(goal.confidence), Note("warning")
    confidence.setEnabled(not goal.locked)
    advice = (
        "Review as usual. Once the ranking finds little, the queue mixes in random documents without marking them, "
        "and tells you when the target is proven. Scores are hidden meanwhile. The first draw fixes the confidence."
    )

    def save() -> None:
        start = partial(certificate.set_goal, matter, target.level, confidence.level)
        session.tasks.write(start, None if goal.is_set else lambda _: session.review(Queue(matter)))

    fields = form(("Share of responsive documents to find", target), ("Confidence", confidence))
    verb = "Save" if goal.is_set else "Start"
    Dialog(session.window, "Prove recall", selectable(advice), fields, warning, verb=verb, action=save).open()
    session.tasks.fetch(warning, partial(planning.certificate_warning, matter), warning.say)
