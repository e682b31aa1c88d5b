"""The tour's first calls: a document to code, and what the last call did to the ranking."""

from dataclasses import dataclass, replace

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.matter.demo.play import Play
from tarapp.matter.queues import Served
from tarapp.matter.reading import Reading, read

YOUR_CALLS, _SHOWN = 10, 12


@dataclass(frozen=True)
class Place:
    title: str
    rank: int  # from 1, among the documents still to read
    earlier: int  # its rank among the same documents before the last call


@dataclass(frozen=True, eq=False)
class Turn:
    made: int
    served: Served | None  # None once it is the simulated reviewer's turn
    reading: Reading | None
    order: Numbers
    top: list[Place]
    moved: int  # documents whose rank the last call changed


def take_turn(play: Play, last: Turn | None = None, responsive: bool | None = None) -> Turn:
    if last and last.served and responsive is not None:
        play.code(last.served, responsive)
    served = play.serve() if len(play.order) == len(play.yours) < YOUR_CALLS else None
    play.learner.update()
    matter = play.matter
    order = play.review.queue.upcoming(matter.catalogue.size)
    before = last.order[np.isin(last.order, order)] if last and responsive is not None else order
    ranks = np.zeros(matter.catalogue.size, np.int64)
    ranks[before] = np.arange(1, len(before) + 1)
    best = matter.documents(order[:_SHOWN])
    top = [Place(document.title, at, int(ranks[document.number])) for at, document in enumerate(best, 1)]
    # Each document is put to the client alone. The review cycle itself brings up a responsive one's family.
    reading = replace(read(matter, served.number), family=[served.number]) if served else None
    return Turn(len(play.yours), served, reading, order, top, int(np.count_nonzero(before != order)))
