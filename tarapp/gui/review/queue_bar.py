"""The line above Review: the queue, the request, and the count so far."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from tarapp.gui.dialogs import Dialog
from tarapp.gui.review.desk import Desk
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import OneLine, button, icon_button, label, row
from tarapp.matter.review.learning import Learner, request_of, set_request
from tarapp.matter.review.progress import tally


class QueueBar(View):
    pause_ms = 150

    def __init__(self, session: Session, desk: Desk):
        super().__init__(session)
        self._desk = desk
        self.queues = QComboBox()
        self.queues.setAccessibleName("Queue")
        self.queues.setMinimumWidth(300)
        self.queues.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.queues.activated.connect(self._choose)
        self._request = button("Request", self.edit_request, "article")
        self.status, self.count = OneLine("", "small"), label("", "secondary")
        back = icon_button("arrow-left", "Go back (B)", desk.back)
        undo = icon_button("arrow-counter-clockwise", "Undo (Ctrl+Z)", desk.undo)
        self.setLayout(
            row(
                label("Queue", "secondary"),
                self.queues,
                self._request,
                self.status,
                self.count,
                back,
                undo,
                grow=self.status,
            )
        )

    def edit_request(self) -> None:
        wording = QPlainTextEdit(request_of(self.matter), tabChangesFocus=True)
        wording.setAccessibleName("Wording of the request")
        wording.setMinimumSize(560, 180)
        advice = "Paste the request, or say what is responsive. The ranking starts there, and learns from your calls."

        def save() -> None:
            self.session.tasks.write(partial(set_request, self.matter, wording.toPlainText()))

        Dialog(
            self, "Request for production", label(advice, "secondary", wrap=True), wording, verb="Save", action=save
        ).open()

    def refresh(self) -> None:
        queue = self._desk.review.queue
        titles = list(dict.fromkeys([*(make(self.matter).title for make in self.session.queues), queue.title]))
        if titles != [self.queues.itemText(at) for at in range(self.queues.count())]:
            self.queues.clear()
            self.queues.addItems(titles)
        if not self.queues.view().isVisible():
            self.queues.setCurrentIndex(titles.index(queue.title))
        self.status.setText(self._status())
        self.session.tasks.fetch(self, self._count, self.count.setText)

    def _count(self) -> str:
        queue = self._desk.review.queue
        return f"{queue.remaining():,} left to code" if queue.blind else str(tally(self.matter))

    def _status(self) -> str:
        learner = self.matter.part(Learner)
        if learner.failure:
            return f"The ranking could not be updated, but coding and export go on. ({learner.failure})"
        if learner.ranking:
            return request_of(self.matter)
        return "Preparing the ranking…" if learner.busy else "Add the request's wording, search, or just start coding."

    def _choose(self, at: int) -> None:
        if at < len(self.session.queues):
            self.session.review(self.session.queues[at](self.matter))
