"""The sum that accounts for every item, with each figure a button that opens its list."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from tarapp.domain.items import Totals
from tarapp.gui.widgets import button, column, label, row, tooltip
from tarapp.matter.collect.collecting import TOTAL_COLUMNS, total_row

MEANINGS = dict(
    zip(
        TOTAL_COLUMNS,
        (
            "Everything that was found: files, messages, attachments and rows.",
            "What there is to review.",
            "Further copies of a family. Each names the document that was kept, which has its custodian too.",
            "Mail stores and archives. What they held is counted item by item.",
            "System files, links, logos and signatures, and whatever was culled.",
            "Documents that could not be read in full. They are still reviewed and counted.",
        ),
        strict=True,
    )
)


class TotalsBar(QWidget):
    def __init__(self, open_list: Callable[[str], object]):
        super().__init__()
        self.figures = {name: label("…", "figure") for name in TOTAL_COLUMNS}
        self.tiles: dict[str, QPushButton] = {}
        layout = row(spacing=6)
        for sign, name in zip(("", "=", "+", "+", "+", "    "), TOTAL_COLUMNS, strict=True):
            tile = self.tiles[name] = button("", partial(open_list, name))
            inside = column(self.figures[name], label(name, "secondary"), margin=10, spacing=0)
            tile.setLayout(inside)
            tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            tile.setMinimumHeight(74)
            tile.setToolTip(tooltip(MEANINGS[name]))
            if sign:
                layout.addWidget(label(sign, "heading"))
            layout.addWidget(tile, 1)
        self.setLayout(layout)

    def show_totals(self, totals: Totals) -> None:
        for name, count in zip(TOTAL_COLUMNS, total_row(totals), strict=True):
            self.figures[name].setText(f"{count:,}")
            self.tiles[name].setAccessibleName(f"{name}: {count:,}")
