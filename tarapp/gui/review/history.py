"""Everything that was done to a document."""

from datetime import datetime

from tarapp.domain.documents import control_number
from tarapp.gui.dialogs import Dialog
from tarapp.gui.review.desk import Desk
from tarapp.gui.session import Session
from tarapp.gui.widgets import Table
from tarapp.matter.marking import describe

_HOW = {"read": "On screen", "bulk": "In bulk", "group": "With its group", "imported": "From a file"}


def show_history(session: Session, desk: Desk) -> None:
    matter, served = session.matter, desk.served
    if not served or served.queue.blind:
        session.say("History is hidden in a blind sample." if served else "Open a document first.")
        return
    rows = [
        (
            f"{datetime.fromisoformat(mark.time).astimezone(matter.time_zone):%Y-%m-%d %H:%M}",
            mark.reviewer,
            _HOW.get(mark.payload.get("how", ""), ""),
            describe(mark) + (" (undone)" if mark.hash in matter.ledger.undone else ""),
        )
        for mark in matter.coding.history(served.number)
    ]
    table = Table("History", ["When", "Who", "How", "What"], rows or [("", "", "", "Nothing has been recorded yet.")])
    table.setMinimumSize(620, 240)
    Dialog(session.window, f"History of {control_number(served.number)}", table).open()
