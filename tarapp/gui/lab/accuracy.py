"""The Lab's table, above the calibration curves."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from tarapp.gui.charts import ChartView
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import Table, holder, row
from tarapp.matter.lab.results import calibration_chart
from tarapp.matter.lab.trials import MEASURES, NAMES, Comparison

_COLUMNS = ("Classifier", "Precision (95% interval)", "Recall", "F1", "Accuracy", "What it was given")


class AccuracyPage(QSplitter):
    """Choosing rows shows those classifiers alone, with their intervals."""

    def __init__(self, session: Session):
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self._comparison: Comparison | None = None
        self.table = Table("Classifiers", _COLUMNS)
        self.table.verticalHeader().setMinimumSectionSize(theme().size("body") + 6)
        self.table.verticalHeader().setDefaultSectionSize(theme().size("body") + 9)
        self.table.setSelectionMode(Table.SelectionMode.MultiSelection)
        self.table.itemSelectionChanged.connect(self._draw)
        self.before, self.after = ChartView(session), ChartView(session)
        charts = row(self.before, self.after)
        for chart in (self.before, self.after):
            charts.setStretchFactor(chart, 1)
        self.addWidget(self.table)
        self.addWidget(holder(charts))
        self.setStretchFactor(1, 1)
        self.setSizes([252, 300])

    def show_comparison(self, comparison: Comparison, running: bool) -> None:
        def cells(name: str) -> list[object]:
            if trial := comparison.trials.get(name):
                return [name, *(f"{trial.measures[measure]}   " for measure in MEASURES), trial.note]
            state = "Failed" if name in comparison.failures else "Training…" if running else "Cancelled"
            return [name, state, "", "", "", comparison.failures.get(name, "")]

        self._comparison = comparison
        self.table.fill(map(cells, NAMES))
        self._draw()

    def _draw(self) -> None:
        chosen = [NAMES[index.row()] for index in self.table.selectionModel().selectedRows()]
        if self._comparison:
            self.before.show_chart(calibration_chart(self._comparison, False, chosen))
            self.after.show_chart(calibration_chart(self._comparison, True, chosen))
