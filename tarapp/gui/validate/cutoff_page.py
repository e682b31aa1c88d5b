"""Train, then cut off: a draggable cutoff, measured on a control set."""

from dataclasses import dataclass, replace
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from tarapp.domain.arrays import Mask
from tarapp.domain.charts import Chart
from tarapp.domain.counting import plural
from tarapp.gui.charts import ChartView
from tarapp.gui.dialogs import Dialog, confirm, reason_for, show_error
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.validate.drawing import DrawDialog
from tarapp.gui.validate.parts import Facts, ShortTable, chart_view
from tarapp.gui.validate.picker import SubjectPicker
from tarapp.gui.view import View
from tarapp.gui.widgets import EmptyState, Note, button, card, column, holder, label, row, scrolling
from tarapp.matter.review.queues import Chosen
from tarapp.matter.validation import cutoff_charts, cutoffs, sections
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import goal_of
from tarapp.matter.validation.results import result_of
from tarapp.matter.validation.samples import Purpose, Sample
from tarapp.matter.validation.subjects import MODEL, Subject, model_subject

_METHODS = {
    cutoffs.BY_HAND: "By hand",
    cutoffs.QBCB: "With a guarantee (QBCB)",
    cutoffs.TARGET_METHOD: "By the target method",
}
_ADVICE = (
    "The older way: train the model, then produce everything above a score. It is measured on a control set, "
    "a random sample that the model never trains on. A search, a tag or another product's scores can be measured too."
)


@dataclass(frozen=True)
class _Trial:
    control: Sample
    subject: Subject
    covered: Mask
    chart: Chart
    stale: str
    recorded: list[tuple[str, str, str, int, str]]


class CutoffPage(View):
    def __init__(self, session: Session):
        super().__init__(session)
        self._trial: _Trial | None = None
        self.picker, self.method = SubjectPicker(session, "This model"), QComboBox()
        self.method.addItems(list(_METHODS.values()))
        self.method.setAccessibleName("How the cutoff is chosen")
        self.control = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.control.setAccessibleName("Control set")
        self.control.addItem("The latest control set", "")
        self.cutoff = QDoubleSpinBox(decimals=3, singleStep=0.01)
        self.cutoff.setKeyboardTracking(False)
        self.cutoff.setAccessibleName("Cutoff")
        self.chart, self.line = chart_view(session, 280), pg.InfiniteLine(0.5, movable=True)
        self.chart.plot.addItem(self.line, ignoreBounds=True)
        self.chart.drawn.connect(self._colour_line)
        self.selected, self.facts = label("", "heading"), Facts()
        self.matrix = ShortTable("Confusion matrix", ["Control set", "Responsive", "Not responsive"])
        self.basis, self.warning = Note("small"), Note("warning")
        self.recorded = ShortTable("Recorded", ["On record", "Of", "Chosen", "Selected", "Recall"], most_rows=3)
        self.rounds = button("Round by round…", self._rounds)
        self.record = button("Record for the report", self._record, role="primary")
        self._chooser = holder(row(label("Cutoff", "secondary"), self.cutoff, self.method, grow=self.method))
        actions = row(button("Review these", self._review), button("Code them responsive…", self._code), None)
        figures = self._chooser, self.selected, self.warning, self.facts, self.matrix, self.basis
        side = card(column(*figures, None, actions, row(self.record, self.rounds, None), margin=14))
        side.setFixedWidth(420)
        left = column(self.chart, self.recorded, grow=self.chart)
        self._body = scrolling(row(left, side, spacing=10, grow=left))
        self._draw = button("Draw a control set…", lambda: DrawDialog(session, Purpose.CONTROL).open(), role="primary")
        self._empty = EmptyState("Train, then cut off", "Waiting for the model's scores…", self._draw)
        self._draw.hide()
        self._body.hide()
        below = holder(column(self._empty, self._body))
        top = row(label("Measure", "secondary"), self.picker, label("On", "secondary"), self.control, grow=self.picker)
        self.setLayout(column(top, below, grow=below))
        self.picker.chosen.connect(self.refresh)
        self.line.sigDragged.connect(lambda line: self._move_by_hand(line.value()))
        self.cutoff.valueChanged.connect(self._move_by_hand)
        self.method.activated.connect(self.refresh)
        self.control.activated.connect(self.refresh)

    @property
    def _method(self) -> str:
        return list(_METHODS)[self.method.currentIndex()]

    def refresh(self) -> None:
        self.picker.relist()
        matter, make, method, before = self.matter, self.picker.maker(), self._method, self._trial
        wanted = self.control.currentData()

        def measure() -> _Trial | None:
            if not cutoffs.control_sets(matter):
                return None
            subject = make() or model_subject(matter)
            control = cutoffs.control_for(matter, subject, wanted)
            if (
                before
                and before.subject.kind == subject.kind
                and (subject.kind == MODEL or before.subject.label == subject.label)
            ):
                subject = replace(subject, cutoff=before.subject.cutoff)
            if subject.ranked and method != cutoffs.BY_HAND:
                subject = cutoffs.with_guarantee(matter, control, subject, method)
            recorded = [
                (
                    one.name,
                    one.event.payload["subject"],
                    _METHODS[one.event.payload["method"]],
                    count(one.chosen),
                    str(one.measures["recall"]),
                )
                for one in reversed(cutoffs.measurements_of(matter))
            ]
            chart = cutoff_charts.cutoff_chart(control, subject, goal_of(matter).target)
            return _Trial(
                control, subject, population_of(matter).covered, chart, result_of(matter, control).warning, recorded
            )

        self.session.tasks.fetch(self, measure, self._show, self._refuse)
        self.session.tasks.fetch(self.control, partial(cutoffs.control_sets, matter), self._offer_controls)

    def _offer_controls(self, samples: list[Sample]) -> None:
        for sample in samples:
            if self.control.findData(sample.name) < 0:
                self.control.addItem(sample.title, sample.name)

    def _refuse(self, error: Exception) -> None:
        if self._trial and self._method != cutoffs.BY_HAND:
            self.method.setCurrentIndex(0)
            show_error(self, error)
            self.refresh()
        elif message := reason_for(error):
            self._show(None)
            self._empty.advice.setText(message)
            self._draw.setVisible("control set" in message)
        else:
            show_error(self, error)

    def _show(self, trial: _Trial | None) -> None:
        self._trial = trial
        self._empty.setVisible(not trial)
        self._body.setVisible(bool(trial))
        self._empty.advice.setText(_ADVICE)
        self._draw.show()
        if trial:
            low, high = trial.chart.x.limits or (0, 1)
            self.chart.show_chart(trial.chart)
            self.line.setBounds((low, high))
            with QSignalBlocker(self.cutoff):
                self.cutoff.setRange(low, high)
                self.cutoff.setSingleStep((high - low) / 100)
            self.line.setVisible(trial.subject.ranked)
            self._chooser.setVisible(trial.subject.ranked)
            self.rounds.setVisible(trial.subject.kind == MODEL)
            self.recorded.fill(trial.recorded)
            self.recorded.setVisible(bool(trial.recorded))
            self._show_figures(trial)

    def _colour_line(self) -> None:
        self.line.setPen(pg.mkPen(theme().colour("text"), width=2 * self.devicePixelRatioF()))
        self.line.setHoverPen(pg.mkPen(theme().colour("accent"), width=4 * self.devicePixelRatioF()))
        self.line.setZValue(10)

    def _move_by_hand(self, cutoff: float) -> None:
        if self._trial:
            self.method.setCurrentIndex(0)
            self._trial = replace(self._trial, subject=replace(self._trial.subject, cutoff=round(cutoff, 3)))
            self._show_figures(self._trial)

    def _show_figures(self, trial: _Trial) -> None:
        chosen, goal = trial.subject.chosen, goal_of(self.matter)
        confusion = cutoffs.confusion_on(trial.control, chosen)
        with QSignalBlocker(self.cutoff):
            self.cutoff.setValue(max(trial.subject.cutoff, self.cutoff.minimum()))
        self.line.setValue(self.cutoff.value())
        self.selected.setText(f"{plural(count(self._selection(trial)))} selected")
        self.facts.fill((name.capitalize(), one) for name, one in confusion.measures(trial.control.alpha).items())
        self.matrix.fill(sections.confusion_table(confusion).rows)
        self.warning.say(f"{trial.stale} {cutoffs.precision_warning(confusion)}".strip())
        self.basis.say(cutoffs.guarantee(self._method, goal.target, goal.confidence) * trial.subject.ranked)

    def _selection(self, trial: _Trial) -> Mask:
        catalogue = self.matter.catalogue
        return catalogue.fit(trial.subject.chosen) & catalogue.fit(trial.covered)

    def _recording(self, trial: _Trial) -> "partial[cutoffs.Measurement]":
        method = self._method if trial.subject.ranked else cutoffs.BY_HAND
        return partial(cutoffs.record_measurement, self.matter, trial.control, trial.subject, method)

    def _record(self) -> None:
        if self._trial:
            self.session.tasks.write(
                self._recording(self._trial), lambda made: self.session.say(f"Recorded as {made.name}.")
            )

    def _review(self) -> None:
        if self._trial:
            self.session.review(Chosen(self.matter, "Selected in Validate", self._selection(self._trial)))

    def _code(self) -> None:
        if not self._trial:
            return
        record, unread = self._recording(self._trial), count(self._selection(self._trial) & self.matter.coding.unread)
        consequence = (
            f"{self.warning.text()} The selection is recorded for the report. Nobody will have read these documents, "
            "for privilege either, so they never count towards the certificate."
        ).strip()
        code = partial(self.session.tasks.write, lambda: cutoffs.code_selected(self.matter, record()))
        confirm(self, f"Code {plural(unread, 'unread document')} responsive?", consequence, "Code them", code)

    def _rounds(self) -> None:
        def show(chart: Chart) -> None:
            view = ChartView(chart=chart)
            view.setMinimumSize(760, 400)
            Dialog(self, "The model against the target", view).open()

        if trial := self._trial:
            self.session.tasks.run(
                "Retraining", cutoff_charts.rounds_chart(self.matter, trial.control, trial.subject.cutoff), show
            )
