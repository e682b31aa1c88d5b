"""Samples and audits: what can be drawn, every attempt, and the chosen one's result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLineEdit

from tarapp.domain.counting import plural
from tarapp.gui.dialogs import Dialog, choose_file, confirm, form
from tarapp.gui.session import Session
from tarapp.gui.validate.drawing import DrawDialog, ask_sample_seed, code_sample
from tarapp.gui.validate.parts import Facts, Meter, ShortTable, chart_view
from tarapp.gui.view import View
from tarapp.gui.widgets import EmptyState, Note, button, card, column, holder, label, row, scrolling
from tarapp.matter.matter import Matter
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.queues import Queue
from tarapp.matter.validation import designs, sampling, sections
from tarapp.matter.validation.report import export_summary
from tarapp.matter.validation.results import Result, result_of, strata_chart
from tarapp.matter.validation.samples import YES, Purpose, samples_of
from tarapp.output.report import FILE_KINDS


@dataclass(frozen=True)
class _Attempt:
    result: Result
    listed: Sequence[object]
    facts: list[tuple[str, object]]


def _attempts(matter: Matter, purposes: Sequence[Purpose]) -> list[_Attempt]:
    results = [result_of(matter, sample) for sample in reversed(samples_of(matter)) if sample.purpose in purposes]
    listed = sections.attempts_table(matter, results).rows
    return [_Attempt(*pair, sections.sample_facts(matter, pair[0], True)) for pair in zip(results, listed, strict=True)]


class SamplesPage(View):
    def __init__(self, session: Session, purposes: Sequence[Purpose], noun: str, advice: str):
        super().__init__(session)
        self._purposes, self._attempts, self._chosen = purposes, list[_Attempt](), ""
        self.list = ShortTable("Every attempt", ["Sample", "Date", "Status", "Counts", "Result"], most_rows=4)
        self.list.hideColumn(1)  # the date is given below, and an audit's result needs the room
        self.list.setSelectionMode(self.list.SelectionMode.SingleSelection)
        self.list.currentCellChanged.connect(self._pick)
        self.heading, self.reading, self.warning = label("", "heading"), Note("strong"), Note("warning")
        self.disagreements, self.meter, self.facts = Note("notice"), Meter("Coded so far"), Facts()
        self.strata = ShortTable("Groups", ["Drawn from", "Documents", "Coded", "Responsive", "Undecided", "Share"])
        self.chart = chart_view(session, 250)
        self.code = button("Code it", self._code, role="primary")
        self.from_file = button("Import calls…", self._import)
        self.abandon = button("Abandon…", self._abandon)
        self.hits = button("List the responsive", self._list_hits)
        self.conflicts = button("List disagreements", self._list_conflicts)
        self.summary = button("Save a summary…", self._save)
        buttons = row(
            self.heading, None, self.code, self.from_file, self.abandon, self.hits, self.conflicts, self.summary
        )
        notes = self.meter, self.reading, self.warning, self.disagreements
        detail = column(buttons, *notes, self.chart, self.strata, self.facts, None, margin=14, spacing=10)
        self._detail = scrolling(column(self.list, frame := card(detail), spacing=10, grow=frame))
        self._empty = EmptyState(f"No {noun} yet", advice)
        kinds = scrolling(column(*map(self._offer, purposes), None))
        kinds.setFixedWidth(350)
        right = holder(column(self._empty, self._detail))
        self._detail.hide()
        self.setLayout(row(kinds, right, spacing=10, grow=right))

    def _offer(self, purpose: Purpose) -> QFrame:
        draw = button("Draw…", lambda: DrawDialog(self.session, purpose).open())
        draw.setAccessibleName(f"Draw: {purpose.label}")
        advice = label(designs.EXPLANATIONS[purpose], "small", wrap=True)
        return card(column(row(label(purpose.label, "strong"), None, draw), advice, margin=12, spacing=4))

    @property
    def _attempt(self) -> _Attempt:
        return next((one for one in self._attempts if one.result.sample.name == self._chosen), self._attempts[0])

    def refresh(self) -> None:
        self.session.tasks.fetch(self, partial(_attempts, self.matter, self._purposes), self._show)

    def _show(self, attempts: list[_Attempt]) -> None:
        self._chosen, self._attempts = self._chosen * (len(attempts) == len(self._attempts)), attempts
        self._empty.setVisible(not attempts)
        self._detail.setVisible(bool(attempts))
        if attempts:
            self.list.fill(attempt.listed for attempt in attempts)
            self.list.selectRow(attempts.index(self._attempt))
            self._show_chosen()

    def _pick(self, at: int, *_: int) -> None:
        if 0 <= at < len(self._attempts):
            self._chosen = self._attempts[at].result.sample.name
            self._show_chosen()

    def _show_chosen(self) -> None:
        result = self._attempt.result
        sample = result.sample
        conflicts = int(self.matter.coding.calls.conflicts[sample.numbers].sum()) * (not sample.is_open)
        self.heading.setText(sample.title)
        self.reading.say(result.reading)
        self.warning.say(result.warning)
        decide = f"On {plural(conflicts)} the blind call differs from the first. Both stand until you decide."
        self.disagreements.say(decide * bool(conflicts))
        self.meter.show_share(sample.coded / sample.size if sample.is_open and not sample.design["until"] else None)
        self.strata.fill(sections.strata_table(result).rows)
        self.facts.fill(self._attempt.facts[bool(result.measures) :])
        self.chart.setVisible(sample.finished and sample.purpose is Purpose.DECILES)
        self.chart.show_chart(strata_chart(result))
        self.code.setText("Code it" if sample.seed else "Give the seed…")
        for control, offered in (
            (self.code, sample.is_open),
            (self.from_file, sample.is_open and bool(sample.seed)),
            (self.abandon, sample.is_open),
            (self.hits, not sample.is_open and result.hits > 0),
            (self.conflicts, conflicts > 0),
            (self.summary, not sample.is_open),
        ):
            control.setVisible(offered)

    def _code(self) -> None:
        sample = self._attempt.result.sample
        (code_sample if sample.seed else ask_sample_seed)(self.session, sample)

    def _import(self) -> None:
        name = self._attempt.result.sample.name

        def load(path: Path) -> None:
            consequence = "The matter will record your statement that a reviewer read each of these documents."
            save = partial(self.session.tasks.write, partial(sampling.answer_from_file, self.matter, name, path))
            confirm(self, f"Take calls from {path.name}?", consequence, "Each was read", save)

        choose_file(self, "A table with the columns id and call", "Tables (*.csv *.tsv *.xlsx *.txt)", load)

    def _abandon(self) -> None:
        sample, reason = self._attempt.result.sample, QLineEdit()

        def leave(_: None) -> None:
            queue = self.matter.part(Review).queue
            if isinstance(queue, sampling.SampleQueue) and queue.sample_name == sample.name:
                self.session.queue_wanted.emit(Queue(self.matter))

        def abandon() -> None:
            sampling.require_reason(reason.text())
            self.session.tasks.write(partial(sampling.abandon_sample, self.matter, sample.name, reason.text()), leave)

        said = label("It cannot be taken up again. The report will disclose it, with your reason.", wrap=True)
        question, fields = f"Abandon {sample.name}?", form(("Reason", reason))
        Dialog(self, question, said, fields, verb="Abandon", action=abandon, irreversible=True).open()

    def _list_hits(self) -> None:
        sample = self._attempt.result.sample
        hits = self.matter.catalogue.mask(sample.numbers[sample.answers == YES])
        self.session.list_documents(f"Responsive in {sample.name}", hits)

    def _list_conflicts(self) -> None:
        sample, coding = self._attempt.result.sample, self.matter.coding
        disputed = coding.catalogue.mask(sample.numbers) & coding.calls.conflicts
        self.session.list_documents(f"Disagreements in {sample.name}", disputed)

    def _save(self) -> None:
        sample = self._attempt.result.sample
        job = partial(export_summary, self.matter, sample.name)
        self.session.save_as("Save a summary to serve", f"{sample.title}.pdf", job, FILE_KINDS)
