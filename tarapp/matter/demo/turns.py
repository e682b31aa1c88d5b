"""The tour's first calls: a document to code, and what the last call did to the ranking."""

import re
from dataclasses import dataclass, replace

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.documents import Document
from tarapp.matter.demo.play import Play
from tarapp.matter.matter import Matter
from tarapp.matter.review.queues import Queue, Served
from tarapp.matter.review.reading import Reading, read

YOUR_CALLS, _SHOWN, _LOOKED_AT = 10, 12, 200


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
    ranked: bool  # with no request and no call, the order is still random


def take_turn(play: Play, last: Turn | None = None, responsive: bool | None = None) -> Turn:
    """Ten calls on one thread would teach a client little, so each is the likeliest document of a new conversation."""
    if last and last.served and responsive is not None:
        play.code(last.served, responsive)
    play.learner.update()
    matter, queue = play.matter, Queue(play.matter)
    order = queue.upcoming(matter.catalogue.size)
    before = last.order[np.isin(last.order, order)] if last and responsive is not None else order
    ranks = np.zeros(matter.catalogue.size, np.int64)
    ranks[before] = np.arange(1, len(before) + 1)
    met = {_conversation(document) for document in matter.documents([number for number, _ in play.yours])}
    top, numbers = [], []
    for rank, document in enumerate(matter.documents(order[:_LOOKED_AT]), 1):
        if not document.parent and (conversation := _conversation(document)) not in met:
            met.add(conversation)
            top.append(Place(headline(matter, document), rank, int(ranks[document.number])))
            numbers.append(document.number)
    served = reading = None
    if not play.taken_over and len(play.yours) < YOUR_CALLS and len(order):
        served = queue.show(numbers[0] if numbers else int(order[0]))
        reading = replace(read(matter, served.number), family=[served.number])  # one document, one question
    moved = int(np.count_nonzero(before != order))
    return Turn(len(play.yours), served, reading, order, top[:_SHOWN], moved, play.learner.ranking is not None)


def headline(matter: Matter, document: Document) -> str:
    """A row of a table has only an id for a title, so its subject line or its first words stand in."""
    if document.header.subject or document.original:
        return document.title
    text = matter.text(document.number)[:5000]
    if subject := re.search(r"^Subject: *(.*)", text, re.MULTILINE):
        text = subject[1].strip() or text[subject.end() :].partition("\n\n")[2]
    return " ".join(text.split())[:100] or document.title


def _conversation(document: Document) -> str:
    return re.sub(r"^((re|fwd?): *)+", "", document.header.subject.casefold()) or document.id
