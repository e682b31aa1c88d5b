"""The line under a document that leads to its thread, its near duplicates and documents like it."""

from functools import partial

from tarapp.domain.counting import plural
from tarapp.gui.search.kin_dialog import show_duplicates, show_similar, show_thread
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import button, row
from tarapp.matter.coding import CULLED, SEQUESTERED
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.search.derived import DERIVED
from tarapp.matter.search.kin import Ties, ties_of


class KinBar(View):
    watches = frozenset({DERIVED, DOCUMENTS, CULLED, SEQUESTERED})

    def __init__(self, session: Session):
        super().__init__(session)
        self._number = 0
        self.thread_link = button("Thread", lambda: show_thread(session, self._number), "chats", "link")
        self.duplicates = button("Near duplicates", lambda: show_duplicates(session, self._number), "copy", "link")
        similar = button("More like this", lambda: show_similar(session, self._number), "sparkle", "link")
        self.setLayout(row(similar, self.thread_link, self.duplicates, None, spacing=6))

    def show_document(self, number: int) -> None:
        self._number = number
        self.refresh()

    def refresh(self) -> None:
        if self._number:
            self.session.tasks.fetch(self, partial(ties_of, self.matter, self._number), self._show)

    def _show(self, ties: Ties) -> None:
        standing = "inclusive" if ties.inclusive else "all of it is repeated later"
        self.thread_link.setText(f"Thread of {ties.thread:,}: {standing}" if ties.thread else "Thread")
        self.thread_link.setVisible(ties.is_email and ties.thread != 1)
        count = ties.duplicates
        self.duplicates.setText(plural(count, "near duplicate") if count else "Near duplicates")
        self.duplicates.setVisible(count != 0)
