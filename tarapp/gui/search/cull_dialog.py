"""Confirms culling by a search."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QRadioButton

from tarapp.domain.arrays import Mask
from tarapp.gui.dialogs import Dialog
from tarapp.gui.session import Session
from tarapp.gui.widgets import OneLine, label
from tarapp.matter.search_culls import cull_by_search, culled_by_search


class CullDialog(Dialog):
    def __init__(self, session: Session, query: str, hits: Mask):
        self._session, self._query, self._hits = session, query, hits
        self.hits = QRadioButton("Cull the hits, such as newsletters")
        self.hits.setChecked(True)
        self.rest = QRadioButton("Keep the hits and their families, and cull everything else")
        self._effect, self._warning = label("", wrap=True), label("", "warning", wrap=True)
        advice = "Culled documents leave the review and its samples. Collect counts them, and can bring them back."
        parts = OneLine(query, "secondary"), self.hits, self.rest, self._effect, self._warning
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
        coding, keeping = self._session.matter.coding, self.rest.isChecked()
        leaving = culled_by_search(coding, self._hits, keeping)
        count, responsive = int(np.count_nonzero(leaving)), int(np.count_nonzero(leaving & coding.responsive))
        rule = (
            "Families with a document that could not be searched stay too."
            if keeping
            else "A family is culled only if all of it is a hit."
        )
        self._effect.setText(f"{count:,} will be culled, and {int(coding.active.sum()) - count:,} will stay. {rule}")
        self._warning.setText(
            f"{responsive:,} of those to be culled {'is' if responsive == 1 else 'are'} coded responsive."
        )
        self._warning.setVisible(bool(responsive))
        self.yes.setText(f"Cull {count:,} document{'s' * (count != 1)}")
        self.yes.setEnabled(bool(count))

    def _cull(self) -> None:
        session = self._session
        work = partial(cull_by_search, session.matter, self._query, self._hits, self.rest.isChecked())
        session.tasks.write(work, lambda count: session.say(f"Culled {count:,}. Collect can reverse it."))
