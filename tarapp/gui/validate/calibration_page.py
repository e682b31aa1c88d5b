"""Do the scores behave like probabilities?"""

from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from tarapp.gui.session import Session
from tarapp.gui.validate.parts import ShortTable, chart_view
from tarapp.gui.view import View
from tarapp.gui.widgets import Note, column, label, row, scrolling
from tarapp.matter.validation.calibrating import Diagram, diagrams_of
from tarapp.stats.intervals import percent

_NO_MAP = (
    "Scores are called probabilities only after a map fitted on earlier random draws holds on later ones. "
    "That takes at least 20 responsive draws."
)


class _Panel(QWidget):
    def __init__(self, session: Session):
        super().__init__()
        self.chart, self.scope = chart_view(session, 280), Note("small")
        self.bins = ShortTable("Counts", ["Score", "Documents", "Responsive", "Responsive share"], most_rows=5)
        self.setLayout(column(self.chart, self.scope, self.bins, grow=self.chart))

    def show_diagram(self, diagram: Diagram) -> None:
        self.chart.show_chart(diagram.chart())
        self.scope.say(diagram.scope)
        self.bins.fill(diagram.table()[1])
        self.bins.setFixedHeight(190)


class CalibrationPage(View):
    def __init__(self, session: Session):
        super().__init__(session)
        self._diagrams: list[Diagram] = []
        self.served, self.unread, self.source = _Panel(session), _Panel(session), QComboBox()
        self.source.setAccessibleName("Random draws to show")
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.source.activated.connect(self._show_unread)
        self.probabilities = label("", "secondary", wrap=True)
        top = row(self.probabilities, label("Random draws", "secondary"), self.source, grow=self.probabilities)
        panels = row(self.served, self.unread, spacing=10)
        panels.setStretch(0, 1)
        panels.setStretch(1, 1)
        self.setLayout(row(scrolling(column(top, panels, grow=panels))))

    def refresh(self) -> None:
        self.session.tasks.fetch(self, partial(diagrams_of, self.matter), self._show)

    def _show(self, diagrams: list[Diagram]) -> None:
        self._diagrams, chosen = diagrams[1:], self.source.currentText()
        self.served.show_diagram(diagrams[0])
        self.source.clear()
        self.source.addItems([diagram.title.partition(": ")[2] for diagram in self._diagrams])
        self.source.setCurrentText(chosen)
        self._show_unread()

    def _show_unread(self) -> None:
        diagram = self._diagrams[self.source.currentIndex()]
        self.unread.show_diagram(diagram)
        pairs = ";  ".join(f"{score} is {percent(chance)}" for score, chance in diagram.probability_rows)
        self.probabilities.setText(f"Scores as probabilities, tested on later draws: {pairs}." if pairs else _NO_MAP)
