"""The team at a glance."""

from functools import partial
from pathlib import Path

from tarapp.gui.dialogs import attempt, choose_to_save
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import Slot, Table, button, column, label, row
from tarapp.matter.coding import ASSIGNED, CALL
from tarapp.matter.team.report import COLUMNS, Standing, team_report
from tarapp.output.tables import write_csv

_READING = (
    "Kappa and overlap compare each reviewer with the others, on the documents that both coded blind. Kappa is 1 for "
    "perfect agreement and 0 for chance. Overlap is the share that both called responsive, of those that either did. "
    "Overturned counts the calls that differ from the final one, of those that someone else also decided. "
    "Ranges are 95% intervals."
)


class Overview(View):
    watches = frozenset({CALL, ASSIGNED})

    def __init__(self, session: Session, actions: list[tuple[str, str, Slot]]):
        super().__init__(session)
        self._rows: list[tuple[object, ...]] = []
        self.table = Table("Reviewers", COLUMNS)
        self._reading = label("", "small", wrap=True)
        buttons = [button(text, partial(attempt, self, slot), icon) for text, icon, slot in actions]
        export = button("Export…", partial(choose_to_save, self, "Export", "Reviewers.csv", self._export), "export")
        self.setLayout(column(row(*buttons, None, export), self.table, self._reading, spacing=12, grow=self.table))

    def refresh(self) -> None:
        def load() -> list[tuple[object, ...]]:
            return list(map(Standing.in_words, team_report(self.matter)))

        self.session.tasks.fetch("team", load, self._show)

    def _show(self, rows: list[tuple[object, ...]]) -> None:
        self._rows = rows
        self.table.fill(rows)
        self._reading.setText(_READING if rows else "Nobody has coded yet. Assign documents to share the review.")

    def _export(self, path: Path) -> None:
        self.session.tasks.write(
            partial(write_csv, path, COLUMNS, self._rows), lambda _: self.session.say(f"Saved {path}.")
        )
