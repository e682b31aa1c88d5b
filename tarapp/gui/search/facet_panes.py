"""The hits by custodian, type, domain and date. A click narrows the search."""

from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from tarapp.domain.charts import Axis, Chart
from tarapp.domain.items import Kind
from tarapp.domain.query import Field
from tarapp.gui.charts import ChartView
from tarapp.gui.theme import theme
from tarapp.gui.widgets import tooltip
from tarapp.matter.search.facets import Facets
from tarapp.search.parser import with_value

_FIRST, _MOST = 5, 300
_ROLE = Qt.ItemDataRole.UserRole


class FacetList(QTreeWidget):
    chosen = Signal(str)  # a further condition for the search

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setAccessibleName("Narrow the search")
        self.setItemsExpandable(False)
        self.setStyleSheet("QTreeView { padding: 4px; } QTreeView::item { padding: 2px; }")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._facets: Facets | None = None
        self._unfolded: set[str] = set()
        self.itemClicked.connect(self._choose)
        theme().changed.connect(self._fill)

    def show_facets(self, facets: Facets | None) -> None:
        self._facets = facets
        self._fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and (item := self.currentItem()):
            self._choose(item)
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        self.clear()
        for field, counts in self._facets.counts.items() if self._facets else ():
            if not counts:
                continue
            heading = self._add(field.capitalize(), "", None)
            font = heading.font(0)
            font.setBold(True)
            heading.setFont(0, font)
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            heading.setSizeHint(0, QSize(0, round(theme().size("body") * 2.2)))
            shown = counts[: _MOST if field in self._unfolded else _FIRST]
            for name, count in shown:
                self._add(
                    Kind(name).label if field is Field.TYPE else name,
                    f"{count:,}",
                    with_value(field, name),
                )
            if len(counts) > _FIRST:
                more = "Fewer" if field in self._unfolded else f"{len(counts) - _FIRST:,} more…"
                self._add(more, "", str(field)).setForeground(0, theme().colour("accent"))

    def _add(self, name: str, count: str, meaning: str | None) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, [name, count])
        item.setData(0, _ROLE, meaning)
        item.setToolTip(0, tooltip(name) if count else "")
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, theme().colour("secondary"))
        return item

    def _choose(self, item: QTreeWidgetItem) -> None:
        meaning = item.data(0, _ROLE)
        if item.text(1):
            self.chosen.emit(meaning)
        elif meaning:
            self._unfolded ^= {meaning}
            self._fill()


class HitsByDate(ChartView):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.plot.setMinimumHeight(70)
        self.plot.scene().sigMouseClicked.connect(self._choose)

    def show_facets(self, facets: Facets | None) -> None:
        self.show_chart(facets.timeline.chart("Hits") if facets else Chart("Hits by date", "", Axis(""), Axis("")))

    def _choose(self, event: Any) -> None:
        box, names = self.plot.getViewBox(), self.chart.x.names
        at = round(box.mapSceneToView(event.scenePos()).x())
        if box.sceneBoundingRect().contains(event.scenePos()) and 0 <= at < len(names):
            self.chosen.emit(f"date:{names[at]}")
