"""Stands in for the document when the queue has none."""

from functools import partial

from tarapp.domain.counting import plural
from tarapp.gui.session import Session
from tarapp.gui.team.exchange import choose_to_merge, choose_to_return
from tarapp.gui.widgets import EmptyState, Slot, button
from tarapp.matter.coding import PRIVILEGED
from tarapp.matter.collect.collecting import is_importing
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.queues import STANDARD, Queue


class WhatNext(EmptyState):
    def __init__(self, session: Session):
        self._session = session
        self._step: Slot = lambda: None
        self.go_on = button("", lambda: self._step(), role="primary")
        self.return_to_review = button("Return to the review", lambda: session.review(Queue(session.matter)))
        super().__init__("", "", self.go_on, self.return_to_review)
        self.go_on.setAutoDefault(True)  # so that Enter presses it
        self.go_on.hide()
        self.return_to_review.hide()

    def advise(self) -> None:
        title, advice, verb, self._step = self._advice()
        self.say(title, advice)
        self.go_on.setText(verb)
        self.go_on.setVisible(bool(verb))
        matter = self._session.matter
        self.return_to_review.setVisible(matter.part(Review).queue.blind and not matter.assigned_to)

    def _advice(self) -> tuple[str, str, str, Slot]:
        session, matter = self._session, self._session.matter
        validate = "Go to Validate", partial(session.go, "Validate")
        if is_importing(matter) and not matter.coding.uncoded.any():
            advice = "They join the review in batches, and the last of them when the import ends."
            return "Documents are being imported", advice, "", lambda: None
        if not matter.catalogue.present.any():
            advice = "Add your client's mailboxes and files, and then review them here."
            return "No documents yet", advice, "Add documents", partial(session.go, "Collect")
        finished = matter.part(Review).queue
        if finished.blind and not matter.assigned_to:
            return "This sample is finished", finished.when_empty, *validate
        if finished.asks == PRIVILEGED and not matter.assigned_to:
            return "This queue is finished", finished.when_empty, "Go to Produce", partial(session.go, "Produce")
        for queue in (kind(matter) for kind in STANDARD):
            if left := queue.remaining():
                verb = f"Go on: {queue.title.lower()} ({left:,})"
                return "This queue is finished", finished.when_empty, verb, partial(session.review, queue)
        if matter.assigned_to:
            give_back = "Return my work…", partial(choose_to_return, session)
            return (
                "Your assignment is finished",
                "Save your work as a small file, and give that to the lead.",
                *give_back,
            )
        if out := int((matter.coding.uncoded & matter.coding.with_others).sum()):
            advice = f"Reviewers still hold {plural(out)}. Merge their work when it comes back."
            return "Your part is finished", advice, "Merge returned work…", partial(choose_to_merge, session)
        return "Every document has been coded", "Check the review, and then produce.", *validate
