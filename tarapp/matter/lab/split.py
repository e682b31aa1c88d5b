"""Which coded documents train the Lab's classifiers, which test them, and what the test stands for."""

from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import How
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job
from tarapp.learn.lab_split import thirds
from tarapp.matter.coding import HELD_OUT, Coding
from tarapp.matter.matter import Matter
from tarapp.matter.review.queues import AtRandom, Queue, Uncertain
from tarapp.matter.search.threads import THREADS
from tarapp.matter.validation.cutoffs import control_documents
from tarapp.search.duplicates import find_duplicates
from tarapp.search.groups import linked

FEWEST = 6  # coded each way: two in each third
_CHOSEN_BY_MODEL = (Queue.name, Uncertain.name, "family")
_OF_CONTROL_SET = (
    "The control set was drawn at random, so these figures stand for the collection's documents with text."
)


@dataclass(frozen=True, eq=False)
class Split:
    training: Numbers
    training_responsive: Mask
    folds: Numbers  # a third of the training documents each, for calibration
    test: Numbers
    responsive: Mask  # of the test documents
    on_control_set: bool
    representative: bool
    standing: str  # what the test documents do and do not stand for

    def __str__(self) -> str:
        tested = "the control set's" if self.on_control_set else "another"
        return (
            f"Trained on {len(self.training):,} coded documents ({self.training_responsive.sum():,} responsive), "
            f"tested on {tested} {len(self.test):,} ({self.responsive.sum():,} responsive). "
            f"Duplicates{'' if self.on_control_set else ' and threads'} stay on one side."
        )


def usable(coding: Coding) -> Mask:
    return (coding.responsive | coding.not_responsive) & coding.catalogue.has_text


def shortfall(coding: Coding) -> str:
    """Why the Lab cannot run yet, or nothing if it can."""
    learnable = usable(coding) & coding.register(HELD_OUT).where(None)
    yes, no = (int(np.count_nonzero(learnable & side)) for side in (coding.responsive, coding.not_responsive))
    if min(yes, no) >= FEWEST:
        return ""
    return (
        f"The Lab needs at least {FEWEST} responsive documents and {FEWEST} that are not, with text and outside any "
        f"control set. So far {yes:,} and {no:,} are coded."
    )


def split_coded(matter: Matter, seed: int = 0) -> Job[Split]:
    with matter.ledger.lock:
        coding = matter.coding
        if reason := shortfall(coding):
            raise TarappError(reason)
        coded, responsive, held_out = usable(coding), coding.responsive, coding.register(HELD_OUT).marked
        control = control_documents(matter)
    numbers = np.flatnonzero(coded)
    copies = (yield from find_duplicates(len(coded), numbers, matter.texts)).leaders
    # Only the coded emails are threaded: the whole matter could take minutes.
    threads = (yield from THREADS.build(matter.store, coded, coded))["leaders"]
    groups = linked(len(coded), np.r_[numbers, numbers], np.r_[copies[numbers], threads[numbers]])
    test = np.flatnonzero(coded & control)
    if on_control_set := len(np.unique(responsive[test])) == 2:
        training = np.flatnonzero(coded & ~held_out & ~np.isin(copies, copies[test]))
        representative, standing = True, _OF_CONTROL_SET
    else:
        numbers = np.flatnonzero(coded & ~held_out)
        parts = thirds(responsive[numbers], groups[numbers], seed)
        # A large group lands in the first part, where it would be most of the test.
        training, test = numbers[parts != 2], numbers[parts == 2]
        representative, standing = _of_coded(coding, numbers, test)
        if held_out.any():
            standing += " The control set is not used: it is unfinished, or its calls are all the same."
    if min(len(np.unique(responsive[side])) for side in (training, test)) < 2:
        raise TarappError(
            "So many of the coded documents are duplicates or share a thread that they cannot be split with both calls "
            "on each side. Code some different documents, then try again."
        )
    folds = thirds(responsive[training], groups[training], seed)
    return Split(
        training, responsive[training], folds, test, responsive[test], on_control_set, representative, standing
    )


def _of_coded(coding: Coding, coded: Numbers, test: Numbers) -> tuple[bool, str]:
    def route(number: int) -> str:
        """How the document first came to be coded. Recoding it does not change what chose it."""
        first = coding.calls.history(number)[0].payload
        return str(first.get("queue", "") if first.get("how") == How.READ else first.get("how"))

    if not (coding.unread & coding.catalogue.has_text).any():
        return (
            True,
            "Every document with text is coded, so the test is a random third of it. It stands for nothing wider.",
        )
    if all(route(number) == AtRandom.name for number in coded.tolist()):
        return True, "The documents were read in random order, so the test documents stand for the collection."
    routes = [route(number) for number in test.tolist()]
    caution = "Use the figures to compare classifiers, not as this review's precision or recall."
    if by_model := sum(name in _CHOSEN_BY_MODEL for name in routes):
        # The certificate's random draws are hidden among these, so not every one was the model's choice.
        return False, (
            f"{by_model:,} of the {len(test):,} test documents came from the ranked review. Documents chosen by active "
            f"learning do not stand for the collection. {caution}"
        )
    if How.IMPORTED in routes:
        return False, (
            "These calls came from a file, which does not say how the documents were chosen. If active learning or a "
            f"search chose them, they do not stand for the collection. {caution}"
        )
    return False, f"The test documents were not drawn at random, so they do not stand for the collection. {caution}"
