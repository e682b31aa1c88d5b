"""The pages on which TAR is set against keywords and against reading everything."""

from PySide6.QtWidgets import QSpinBox

from tarapp.gui.charts import ChartView
from tarapp.gui.demo.parts import Figures, Lines, Page, Tile, evenly
from tarapp.gui.dialogs import form
from tarapp.gui.widgets import card, column, holder, label, scrolling
from tarapp.matter.demo.answers import Answers
from tarapp.matter.demo.outcome import Rates, hours_chart, keyword_verdict, race_chart
from tarapp.matter.demo.play import Stage
from tarapp.matter.demo.standing import EVERYTHING, KEYWORDS, TAR, Standing
from tarapp.stats.intervals import percent


class RacePage(Page):
    name, title, plays = "The race", "A simulated reviewer takes over", Stage.REVIEW
    words = (
        "The same reviewer reads in three orders: as TAR ranks them, through the hits of a keyword search, and "
        "straight through the pile. TAR stops when its ranking runs dry."
    )

    def __init__(self, answers: Answers):
        super().__init__()
        self.read, self._keywords = Tile("Documents read"), answers.keywords
        self.found = {
            TAR: Tile("Found by TAR"),
            KEYWORDS: Tile("Found by keywords"),
            EVERYTHING: Tile("Found by reading everything"),
        }
        self.found[KEYWORDS].setHidden(not answers.keywords)
        self.chart, self._recent = ChartView(), Lines("Just read")
        self._learnt = label("", "", wrap=True)
        learnt = column(label("Words it has picked up by itself", "strong"), self._learnt, margin=12, spacing=4)
        recent = card(column(label("Just read", "strong"), self._recent, margin=12, spacing=4))
        side = holder(column(card(learnt), recent, spacing=10, grow=recent))
        below = evenly(self.chart, side, shares=(3, 1))
        self.setLayout(column(evenly(self.read, *self.found.values()), below, spacing=10, grow=below))

    def show_standing(self, standing: Standing) -> None:
        read = standing.read
        self.read.show_figure(read, f"{percent(read / standing.documents, 0)} of {standing.documents:,}")
        last = standing.ways[TAR].called[-50:]
        notes = {TAR: f"{last.sum()} in the last {len(last)} read", KEYWORDS: self._keywords, EVERYTHING: "so far"}
        for name, way in standing.ways.items():
            self.found[name].show_figure(way.found(read), notes[name])
        self.chart.show_chart(race_chart(standing))
        self._learnt.setText(", ".join(standing.learnt) or "None yet")
        marks = {True: ("check-bold", "responsive"), False: ("x", "muted")}
        self._recent.show_lines([(*marks[call], title, "") for title, call in standing.recent])


class SavingsPage(Page):
    name, title, needs = "Savings", "Hours and money saved", Stage.SAMPLE
    words = "Put in your own pace and rate. Proving the result takes some more reading, which the last page counts too."

    def __init__(self) -> None:
        super().__init__()
        self._standing: Standing | None = None
        usual = Rates()
        self.pace = QSpinBox(minimum=1, maximum=1000, singleStep=5, value=usual.documents_an_hour)
        self.price = QSpinBox(minimum=1, maximum=5000, singleStep=25, value=usual.price_an_hour, prefix="$")
        self.unread, self.hours, self.money = Tile("Left unread"), Tile("Hours saved"), Tile("Money saved")
        self.table = Figures()
        self._chart, self._verdict = ChartView(), label("", "secondary", wrap=True)
        prices = form(("Documents an hour", self.pace), ("Price of an hour", self.price))
        side = card(column(scrolling(column(self.table, self._verdict, None, prices, spacing=14)), margin=16))
        below = evenly(self._chart, side, shares=(2, 3))
        self.setLayout(column(evenly(self.unread, self.hours, self.money), below, spacing=10, grow=below))
        for box in (self.pace, self.price):
            box.valueChanged.connect(lambda: self._standing and self.show_standing(self._standing))

    def rates(self) -> Rates:
        return Rates(self.pace.value(), self.price.value())

    def show_standing(self, standing: Standing) -> None:
        self._standing, rates, spared = standing, self.rates(), standing.documents - standing.read
        self.unread.show_figure(spared, f"{percent(spared / standing.documents, 0)} of the documents")
        self.hours.show_figure(f"{rates.hours(spared):,.0f}", "against reading everything")
        self.money.show_figure(f"${rates.cost(spared):,.0f}", "in reading time alone")
        rows = [["", "Read", "Found", "Hours", "Cost"]]
        for way in standing.ways.values():
            found = "?" if way.name == EVERYTHING else f"{way.found():,}"
            rows.append(
                [way.name, f"{way.read:,}", found, f"{rates.hours(way.read):,.0f}", f"${rates.cost(way.read):,.0f}"]
            )
        self.table.show_rows(rows)
        self._chart.show_chart(hours_chart(standing, rates))
        self._verdict.setText(keyword_verdict(standing))
