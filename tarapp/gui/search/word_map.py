"""A map of terms, on which those that are used alike lie close together."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QPixmap

from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.gui.charts import ChartView
from tarapp.gui.dialogs import Dialog
from tarapp.gui.theme import theme
from tarapp.gui.widgets import Table
from tarapp.matter.search.related import Related
from tarapp.search.suggestions import Relation

_GROUPS = {"Your terms": Tone.NOT_RESPONSIVE, "Related": Tone.ACCENT, "Possible code words": Tone.PURPLE}
_LINES = 22  # of labels, from top to bottom


class WordMap(ChartView):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._places: dict[str, tuple[float, float]] = {}
        self._seeds: list[str] = []
        self._labels: list[Any] = []
        for side in ("left", "bottom"):
            self.plot.hideAxis(side)
        self.drawn.connect(self._name_points)
        self.plot.scene().sigMouseClicked.connect(self._choose)

    def show_related(self, found: Related) -> None:
        self._places, self._seeds = _untangled(found.places), found.seeds
        hidden = {made.term for made in found.suggestions if made.relation is Relation.CODE_WORD}
        series = []
        for at, (name, tone) in enumerate(_GROUPS.items()):
            terms = [term for term in self._places if at == (0 if term in found.seeds else 1 + (term in hidden))]
            if terms:
                across, up = zip(*map(self._places.__getitem__, terms), strict=True)
                series.append(Series(name, Shape.POINTS, tone, across, up))
        reading = "Terms that are used alike lie close together; the directions mean nothing. Click one to explore it."
        self.show_chart(Chart("Map of terms", reading, Axis("", (-0.02, 1.22)), Axis("", (0, 1)), series))

    def show_numbers(self) -> None:
        rows = [(term, f"{across:.2f}", f"{up:.2f}") for term, (across, up) in self._places.items()]
        Dialog(self, self.chart.title, Table(self.chart.title, ["Term", "Across", "Up"], rows)).open()

    def _picture(self) -> QPixmap:
        return self.grab()

    def _name_points(self) -> None:
        while self._labels:
            self.plot.removeItem(self._labels.pop())
        for term, place in self._places.items():
            font = theme().font("small")
            font.setBold(term in self._seeds)
            name = pg.TextItem(term[:24], theme().colour("text"), anchor=(0, 0.5))
            name.setFont(font)
            name.setPos(place[0] + 0.005, place[1])
            self._labels.append(name)
            self.plot.addItem(name)

    def _choose(self, event: Any) -> None:
        for name, term in zip(self._labels, self._places, strict=True):
            if name.sceneBoundingRect().adjusted(-10, 2, 0, -2).contains(event.scenePos()):
                self.chosen.emit(term)
                return


def _untangled(places: dict[str, tuple[float, float]]) -> dict[str, tuple[float, float]]:
    """Moves each term up or down to the nearest line on which its name covers no other."""
    taken: list[list[tuple[float, float]]] = [[] for _ in range(_LINES + 1)]
    moved = {}
    for term, (across, up) in places.items():
        end = across + 0.05 + 0.018 * len(term[:24])
        lines = np.argsort(np.abs(np.arange(_LINES + 1) - up * _LINES)).tolist()
        line = next((at for at in lines if all(end < a or across > b for a, b in taken[at])), lines[0])
        taken[line].append((across, end))
        moved[term] = across, line / _LINES
    return moved
