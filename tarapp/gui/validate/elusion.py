"""Review's Recall panel."""

from functools import partial

from tarapp.gui.session import Session
from tarapp.gui.validate.drawing import DrawDialog, ask_goal, ask_sample_seed, code_sample
from tarapp.gui.validate.parts import Meter
from tarapp.gui.view import View
from tarapp.gui.widgets import Note, button, card, column, label, row
from tarapp.matter.review.cycle import Review
from tarapp.matter.validation.proof import goal_of
from tarapp.matter.validation.samples import Purpose, Sample
from tarapp.matter.validation.sampling import SampleQueue
from tarapp.matter.validation.summary import Summary, summary_of


class ElusionPanel(View):
    pause_ms = 500

    def __init__(self, session: Session):
        super().__init__(session)
        self._sample: Sample | None = None
        self.headline, self.reading, self.warning = label("", "heading", wrap=True), Note("small"), Note("error")
        self.meter = Meter("Progress towards a measure of recall")
        self.prove = button("Prove recall…", partial(ask_goal, session))
        self.draw = button("Draw a sample…", lambda: DrawDialog(session, Purpose.ELUSION).open())
        self.go_on = button("Code the sample", self._go_on, role="primary")
        top = row(
            label("Elusion and recall", "strong"), None, button("Details", partial(session.go, "Validate"), "", "link")
        )
        buttons = row(self.prove, self.draw, self.go_on, None)
        layout = column(top, self.headline, self.meter, self.reading, self.warning, None, buttons, spacing=4)
        layout.setContentsMargins(12, 4, 10, 8)
        self.setLayout(row(card(layout)))
        for offer in (self.prove, self.draw, self.go_on):
            offer.hide()

    def refresh(self) -> None:
        self.session.tasks.fetch(self, partial(summary_of, self.matter), self._show)

    def _show(self, summary: Summary) -> None:
        self._sample, queue = summary.open_sample, self.matter.part(Review).queue
        self.headline.setText(summary.headline)
        self.reading.say(summary.reading)
        self.warning.say(summary.warning)
        self.meter.show_share(summary.progress)
        self.prove.setVisible(summary.offers and not queue.blind and not goal_of(self.matter).is_set)
        self.draw.setVisible(summary.offers and not queue.blind)
        coding = isinstance(queue, SampleQueue) and self._sample and queue.sample_name == self._sample.name
        self.go_on.setVisible(bool(self._sample) and not coding)
        self.go_on.setText("Code the sample" if self._sample and self._sample.seed else "Give the seed…")

    def _go_on(self) -> None:
        if self._sample:
            (code_sample if self._sample.seed else ask_sample_seed)(self.session, self._sample)
