"""The Lab's table, and its calibration curves."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSizePolicy

from tarapp.gui.charts import ChartView
from tarapp.gui.lab.page import LabPage
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import OneLine, Table, column, label, row
from tarapp.matter.lab.results import calibration_chart, measure_chart
from tarapp.matter.lab.trials import MEASURES, NAMES, Comparison

_COLUMNS = ("Classifier", "Precision (95% interval)", "Recall", "F1", "Accuracy", "What it was given")
_CALIBRATION = "On the diagonal, a score of 0.7 means that 70% are responsive. Calibration never sees a test document."


class AccuracyPage(LabPage):
    def __init__(self, session: Session):
        super().__init__(session)
        self.running = False
        self.table, self._chart = Table("Classifiers", _COLUMNS), ChartView()
        self._chart.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # the table comes first
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.table, self._chart, grow=self._chart))
        theme().changed.connect(self.redraw)

    def draw(self, comparison: Comparison) -> None:
        def cells(name: str) -> list[object]:
            if trial := comparison.trials.get(name):
                return [name, *(trial.measures[measure] for measure in MEASURES), trial.note]
            state = "Failed" if name in comparison.failures else "Training…" if self.running else "Cancelled"
            return [name, state, "", "", "", comparison.failures.get(name, "")]

        line = round(theme().size("body") * 1.75)
        self.table.verticalHeader().setMinimumSectionSize(line)
        self.table.verticalHeader().setDefaultSectionSize(line)
        self.table.fill(map(cells, NAMES))
        self.table.setFixedHeight(line * len(NAMES) + self.table.horizontalHeader().sizeHint().height() + 6)
        self._chart.show_chart(measure_chart(comparison))


class CalibrationPage(LabPage):
    def __init__(self, session: Session):
        super().__init__(session)
        self.which = QComboBox()
        self.which.setAccessibleName("Classifier")
        self.which.addItems(["All classifiers", *NAMES])
        self.which.currentIndexChanged.connect(self.redraw)
        self.before, self.after = ChartView(session), ChartView(session)
        charts, advice = row(self.before, self.after), OneLine(_CALIBRATION, "secondary")
        for chart in (self.before, self.after):
            charts.setStretchFactor(chart, 1)
        self.setLayout(column(row(label("Show"), self.which, advice, grow=advice), charts, grow=charts))

    def draw(self, comparison: Comparison) -> None:
        only = self.which.currentText() if self.which.currentIndex() else ""
        self.before.show_chart(calibration_chart(comparison, False, only))
        self.after.show_chart(calibration_chart(comparison, True, only))
