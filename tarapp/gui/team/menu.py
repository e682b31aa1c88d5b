"""The Team menu."""

from functools import partial

from PySide6.QtCore import QObject

from tarapp.gui.dialogs import Dialog
from tarapp.gui.session import Session
from tarapp.gui.team.assigning import AssignDocuments, ask_to_recall
from tarapp.gui.team.conflicts import show_conflicts
from tarapp.gui.team.exchange import ask_for_packets, choose_to_merge, choose_to_return
from tarapp.gui.team.overview import Overview
from tarapp.gui.widgets import Slot
from tarapp.matter.coding import ASSIGNED
from tarapp.matter.review.cycle import Review
from tarapp.matter.team.queues import Assigned, Conflicts


def install(session: Session) -> None:
    TeamMenu(session)


class TeamMenu(QObject):
    def __init__(self, session: Session):
        super().__init__(session)
        self._session, matter = session, session.matter
        self._reviewer = matter.reviewer
        session.queues += [Assigned] if matter.assigned_to else [Assigned, Conflicts]
        self._leads: list[tuple[str, str, str, Slot]] = [
            ("Assign documents…", "A", "users", lambda: AssignDocuments(session).open()),
            ("Write packets…", "P", "package", partial(ask_for_packets, session)),
            ("Merge returned work…", "M", "git-merge", partial(choose_to_merge, session)),
            ("Conflicts…", "C", "scales", partial(show_conflicts, session)),
            ("Recall an assignment…", "X", "arrow-u-up-left", partial(ask_to_recall, session)),
        ]
        entries: list[tuple[str, str, Slot]] = [("My assignment", "Q", lambda: session.review(Assigned(matter)))]
        if matter.assigned_to:
            entries.append(("Return my work…", "R", partial(choose_to_return, session)))
            entries.append(("Add a top-up packet…", "M", partial(choose_to_merge, session)))
        else:
            entries.append(("Reviewers, pace and agreement…", "T", self._show_overview))
            entries += [(text, key, slot) for text, key, _, slot in self._leads]
        for text, key, slot in entries:
            session.action("Team", text, f"Ctrl+Shift+M, {key}", slot)
        session.changed.connect(self._follow_assignment)

    def _show_overview(self) -> None:
        dialog = Dialog(
            self._session.window,
            "The team",
            Overview(self._session, [(text, icon, slot) for text, _, icon, slot in self._leads]),
        )
        dialog.setMinimumSize(1100, 460)
        dialog.open()

    def _follow_assignment(self, changes: set[str]) -> None:
        """Whoever sits down is given their own documents, and is never left looking at the last person's."""
        matter = self._session.matter
        new_person, self._reviewer = self._reviewer != matter.reviewer, matter.reviewer
        if new_person or ASSIGNED in changes:
            queue, following = Assigned(matter), isinstance(matter.part(Review).queue, Assigned)
            if following or (new_person and queue.remaining()):
                self._session.queue_wanted.emit(queue)
