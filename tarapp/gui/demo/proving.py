"""The tour's last pages: the sample, the certificate, and the true answer."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from tarapp.domain.counting import plural
from tarapp.gui.charts import ChartView
from tarapp.gui.demo.parts import Dots, Figures, Page, Tile, evenly
from tarapp.gui.widgets import EmptyState, card, column, holder, label, row, scrolling
from tarapp.matter.demo.answers import FICTION, Answers
from tarapp.matter.demo.outcome import Rates, beside_the_truth, certificate_words, truth_chart, truth_words
from tarapp.matter.demo.play import Stage
from tarapp.matter.demo.standing import TAR, Standing
from tarapp.stats.intervals import percent, percent_down

_CATCHING_UP = "The simulated reviewer is catching up…"


class SamplePage(Page):
    name, title = "The sample", "What is in the pile that nobody read?"
    plays = needs = Stage.SAMPLE
    words = (
        "We draw documents at random from the unread pile, and read them. The share that is responsive is called "
        "elusion. It tells us recall: how much of everything responsive was found."
    )

    def __init__(self) -> None:
        super().__init__()
        self._pile, self._hits = Tile("The unread pile"), Tile("Responsive in the sample")
        self._rate, self.recall = Tile("Elusion"), Tile("Estimated recall")
        self._dots, self._caption = Dots(), label("", "secondary", wrap=True)
        picture = card(column(self._caption, self._dots, margin=14, grow=self._dots))
        tiles = evenly(self._pile, self._hits, self._rate, self.recall)
        self.setLayout(column(tiles, picture, spacing=10, grow=picture))

    def show_standing(self, standing: Standing) -> None:
        self._dots.show_sample(sample := standing.elusion)
        for tile in (self._hits, self._rate, self.recall):
            tile.show_figure("–", "once the sample is read")
        self._pile.show_figure(sample.pile if sample else standing.documents - standing.read, "documents")
        if not sample:
            over = standing.stage > Stage.SAMPLE
            self._caption.setText("Every document was read, so none is left to sample." if over else _CATCHING_UP)
            return
        self._caption.setText("Each dot is a document drawn at random. A large blue one is responsive, and was missed.")
        self._hits.show_figure(sample.stratum.hits, f"in {len(sample.calls):,} read, of {sample.size:,}")
        if sample.finished:  # a fixed sample allows one look
            for tile, interval in ((self._rate, sample.rate), (self.recall, sample.recall)):
                tile.show_figure(percent(interval.estimate, interval.places), f"95% interval: {interval.range}")


class CertificatePage(Page):
    name, title = "The certificate", "From an estimate to a certificate"
    plays = needs = Stage.PROOF
    words = (
        "One small sample leaves a wide margin. So the review goes on, with random draws mixed in, until the chance "
        "of having fallen short of the target is small, and known."
    )

    def __init__(self) -> None:
        super().__init__()
        self._draws, self._hits = Tile("Random draws"), Tile("Responsive among them")
        self.bound, self._chart = Tile("Recall is at least"), ChartView()
        self.verdict, self._statement = label("", "title", wrap=True), label("", "reading", wrap=True)
        scope = "It covers recall as the reviewer codes it. It cannot see a mistaken call, or uncollected mail."
        paper = column(self.verdict, self._statement, label(scope, "small", wrap=True), None, spacing=12)
        below = evenly(self._chart, card(column(scrolling(paper), margin=18)), shares=(3, 2))
        self.setLayout(column(evenly(self._draws, self._hits, self.bound), below, spacing=10, grow=below))

    def show_standing(self, standing: Standing) -> None:
        proof = standing.proof
        self._draws.show_figure(proof.tally.draws, f"{plural(standing.read)} read in all")
        self._hits.show_figure(proof.tally.hits, "each one lengthens the proof")
        self.bound.show_figure(percent_down(proof.bound), f"The target is {proof.goal}")
        self._chart.show_chart(standing.proven)
        self.verdict.setText(f"Certified: {proof.goal}" if proof.certified else "Not certified yet")
        self._statement.setText(_CATCHING_UP if standing.stage < Stage.PROOF else certificate_words(standing))


class TruthPage(Page):
    name, title, needs = "The truth", "The true answer, beside the estimate", Stage.DONE
    words = "In a real matter nobody ever sees this page. Here the answer for every document was known all along."

    def __init__(self, answers: Answers, rates: Callable[[], Rates]):
        super().__init__()
        self._rates = rates
        self.total, self._found, self._saved = (
            Tile("Truly responsive"),
            Tile("Of those, found by TAR"),
            Tile("Saved, proof included"),
        )
        self._chart, self.claims, self._remark = ChartView(), Figures(), label("", "secondary", wrap=True)
        caution = label(FICTION * answers.fictional, "small", wrap=True)
        side = card(column(scrolling(column(self.claims, self._remark, None, caution, spacing=12)), margin=16))
        below = evenly(side, self._chart, shares=(6, 5))
        self._waiting, self._pages = EmptyState(_CATCHING_UP, ""), QStackedWidget()
        self._pages.addWidget(self._waiting)
        self._pages.addWidget(
            holder(column(evenly(self.total, self._found, self._saved), below, spacing=10, grow=below))
        )
        self.setLayout(row(self._pages))

    def show_standing(self, standing: Standing) -> None:
        self._pages.setCurrentIndex(standing.stage is Stage.DONE)
        self._waiting.advice.setText(f"{plural(standing.read)} read so far.")
        if standing.stage is not Stage.DONE:
            return
        rates, spared, share = (
            self._rates(),
            standing.documents - standing.read,
            standing.responsive / standing.documents,
        )
        self.total.show_figure(standing.responsive, f"{percent(share)} of {standing.documents:,} documents")
        self._found.show_figure(int(standing.ways[TAR].right.sum()), f"by reading {standing.read:,}")
        self._saved.show_figure(f"${rates.cost(spared):,.0f}", f"{rates.hours(spared):,.0f} hours")
        self._chart.show_chart(truth_chart(standing))
        self._remark.setText(truth_words(standing))
        self.claims.show_rows(beside_the_truth(standing))
