"""Confirms culling by a search."""

from functools import partial

from PySide6.QtWidgets import QRadioButton

from tarapp.domain.arrays import Mask
from tarapp.domain.counting import plural
from tarapp.gui.dialogs import Dialog
from tarapp.gui.session import Session
from tarapp.gui.widgets import OneLine, label
from tarapp.matter.search.culls import cull_by_search, culled_by_search


class CullBySearch(Dialog):
    def __init__(self, session: Session, query: str, hits: Mask):
        self._session, self._query, self._hits = session, query, hits
        self.hits = QRadioButton("Cull the hits, such as newsletters")
        self.hits.setChecked(True)
        self.rest = QRadioButton("Keep the hits and their families, and cull everything else")
        self._effect = label("", wrap=True)
        advice = "Culled documents leave the review and its samples. Collect counts them, and can bring them back."
        parts = OneLine(query, "secondary"), self.hits, self.rest, self._effect
        super().__init__(
            session.window,
            "Cull by this search",
            *parts,
            label(advice, "small", wrap=True),
            verb="Cull",
            action=self._cull,
        )
        self.rest.toggled.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        matter, keeping = self._session.matter, self.rest.isChecked()
        active = matter.coding.active
        self._count = count = int((culled_by_search(matter, self._hits, keeping) & active).sum())
        spared = "could not be searched" if keeping else "is not a hit"
        self._effect.setText(
            f"{plural(count)} will be culled, and {int(active.sum()) - count:,} will stay. "
            f"A family stays whole if any of it {spared}, or is coded responsive."
        )
        self.yes.setText(f"Cull {plural(count)}")
        self.yes.setEnabled(bool(count))

    def _cull(self) -> None:
        session, said = self._session, f"Culled {plural(self._count)}. Collect can reverse the cull."
        work = partial(cull_by_search, session.matter, self._query, self._hits, self.rest.isChecked())
        session.tasks.write(work, lambda _: session.say(said))
