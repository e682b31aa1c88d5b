"""The recommended path: set a target, keep reviewing, and watch the proof grow."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QSpinBox

from tarapp.domain.charts import Chart
from tarapp.domain.counting import plural
from tarapp.gui.dialogs import Dialog, confirm, form
from tarapp.gui.session import Session
from tarapp.gui.validate.drawing import ask_goal, ask_seed
from tarapp.gui.validate.finds import FindsCard
from tarapp.gui.validate.parts import Facts, Meter, chart_view
from tarapp.gui.view import View
from tarapp.gui.widgets import Note, Slot, button, card, column, holder, label, row, scrolling
from tarapp.matter.matter import Matter
from tarapp.matter.review.queues import Queue
from tarapp.matter.validation import certificate, sections
from tarapp.matter.validation.planning import certificate_warning
from tarapp.matter.validation.proof import Proof, goal_of, proof_chart, proof_of
from tarapp.matter.validation.ranked import prompt
from tarapp.matter.validation.sampling import LARGEST
from tarapp.matter.validation.spending import pace_of

_INVITATION = (
    "Choose how much of the responsive material you must find. The queue then mixes in random documents at the right "
    "time, and tells you when you have proven it. It usually takes less reading than a control set or a fixed sample."
)


@dataclass(frozen=True)
class _Standing:
    proof: Proof
    facts: list[tuple[str, object]]
    chart: Chart
    notice: str
    warning: str


def _standing(matter: Matter) -> _Standing:
    proof = proof_of(matter)
    facts, warning = sections.proof_facts(proof), certificate_warning(matter) if proof.goal.is_set else ""
    if proof.goal.is_set and not proof.certified and proof.tally.found:
        hours = pace_of(matter).hours(proof.remaining)
        work = f"About {plural(proof.remaining)}" + f" ({hours:,} hours)" * bool(hours)
        # Until draws begin, nobody can say how much ranked reading comes first.
        facts.append(("Still to read", work) if proof.drawn else ("To read once draws begin", work))
    if proof.unread_responsive and not proof.certified:
        warning = (
            f"{plural(proof.unread_responsive)} coded responsive without being read cannot count as found until read."
        )
    if issued := sections.issued_rows(matter, proof):
        date, _, bound, _ = issued[-1]
        facts.append(
            ("Last certificate" if proof.certified else "Superseded certificate", f"At least {bound}, on {date}")
        )
    paused = "Draws are paused." * (proof.goal.is_set and not proof.goal.mixing)
    notice = paused or ("" if proof.drawn else prompt(matter))
    return _Standing(proof, facts, proof_chart(matter), "" if proof.certified else notice, warning)


def ask_to_widen(session: Session) -> None:
    consequence = (
        "Every Not responsive call is withdrawn, and those documents return to the queue. Earlier draws give no "
        "credit until they are coded again. Undo does not reverse this."
    )
    withdraw = partial(_answer_scope, session, True)
    confirm(session.window, "Does the request now ask for more?", consequence, "Withdraw those calls", withdraw)


def _answer_scope(session: Session, widened: bool) -> None:
    def say(count: int) -> None:
        session.say(f"Returned {plural(count)} to the queue." if widened else "Your answer is recorded.")

    session.tasks.write(partial(certificate.answer_scope, session.matter, widened), say)


class CertificatePage(View):
    def __init__(self, session: Session, write_report: Slot):
        super().__init__(session)
        self.headline, self.reading = label("", "figure", wrap=True), Note("")
        self.notice, self.warning, self.argument = Note("notice"), Note("warning"), Note("secondary")
        self.meter, self.facts, self.chart = (
            Meter("Recall proven, against the target"),
            Facts(),
            chart_view(session, 230),
        )
        self.start = button("Set a target and start…", partial(ask_goal, session), role="primary")
        self.review = button("Keep reviewing", lambda: session.review(Queue(self.matter)), role="primary")
        self.report = button("Write the report…", write_report, role="primary")
        self.same = button("It asks for nothing more", partial(_answer_scope, session, False))
        self.wider = button("The request has widened…", partial(ask_to_widen, session), role="link")
        self.pause = button("Pause draws", self._pause, role="link")
        self.seed = button("Use a seed from outside…", self._seed, role="link")
        change = button("Change the target…", partial(ask_goal, session), role="link")
        self._more = holder(row(change, self.pause, self.seed, self.wider, None, spacing=2))
        self.court = holder(column(label("IN WORDS FOR THE COURT", "section"), self.argument, spacing=4))
        status = column(
            label("RECALL CERTIFICATE", "section"),
            *(self.headline, self.meter, self.reading, self.notice, self.warning),
            row(self.start, self.review, self.report, self.same, None),
            *(self.facts, self.court, None, self._more),
            margin=16,
            spacing=10,
        )
        sides = row(card(status), column(self.chart, FindsCard(session), grow=self.chart), spacing=10)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        limits = label(f"It measures recall as the reviewers code it. {sections.NOT_PEER_REVIEWED}", "small", wrap=True)
        self.setLayout(row(scrolling(column(sides, limits, grow=sides))))
        for hidden in (self.start, self.review, self.report, self.same, self._more, self.court):
            hidden.hide()

    def refresh(self) -> None:
        self.session.tasks.fetch(self, partial(_standing, self.matter), self._show)

    def _show(self, standing: _Standing) -> None:
        proof = standing.proof
        running = proof.goal.is_set or proof.certified
        self.headline.setText(proof.headline if running else "Am I done?")
        self.reading.say(proof.reading if running else _INVITATION)
        self.meter.show_share(min(1, proof.bound / proof.goal.target) if running else None)
        self.notice.say(standing.notice)
        self.warning.say(standing.warning)
        self.facts.fill(standing.facts if running else standing.facts[1:3])
        self.chart.show_chart(standing.chart)
        self.argument.say(sections.argument(proof) if proof.certified else "")
        self.court.setVisible(proof.certified)
        self.start.setVisible(not running)
        self.review.setVisible(running and not proof.certified)
        self.report.setVisible(proof.certified)
        self.same.setVisible(running and proof.request_changed)
        self._more.setVisible(running)
        self.pause.setText("Pause draws" if proof.goal.mixing else "Resume draws")
        self.seed.setText("Give the seed…" if proof.awaited_hash else "Use a seed from outside…")

    def _pause(self) -> None:
        self.session.tasks.write(partial(certificate.set_goal, self.matter, mixing=not goal_of(self.matter).mixing))

    def _seed(self) -> None:
        session, matter = self.session, self.matter

        def give(seed: str) -> None:
            session.tasks.write(partial(certificate.give_seed, matter, seed), lambda _: session.review(Queue(matter)))

        def freeze() -> None:
            pile = partial(certificate.ask_for_seed, matter, draws.value() or None)
            session.tasks.write(pile, lambda digest: ask_seed(session, digest, give))

        draws = QSpinBox(maximum=LARGEST)
        draws.setSpecialValueText("Probably enough to finish the proof")
        if self.seed.text().startswith("Give"):
            freeze()
            return
        consequence = (
            "The unread documents are frozen for one batch of draws. "
            "It cannot be cancelled, and no other draw is made until you give its seed."
        )
        question, said = "Take the next seed from dice or the other side?", label(consequence, wrap=True)
        Dialog(self, question, said, form(("Draws", draws)), verb="Freeze", action=freeze, irreversible=True).open()
