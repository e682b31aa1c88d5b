"""Sorts emails into threads, by their headers and by what they quote, and finds the inclusive ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.jobs import Job, Progress
from tarapp.search.groups import Groups, linked
from tarapp.search.quotes import messages, topic
from tarapp.text.words import words

_OPENING = 24  # words that, with the subject, tell one message from another
_TELLING = 60  # words that do so when the subject has changed
_RUN = 4
_DEEPEST = 30  # quoted messages tried in looking for the one that an email answers


@dataclass(frozen=True, slots=True)
class Email:
    number: int
    sender: str
    date: int
    subject: str
    message_id: str
    references: str
    attachments: Sequence[str]  # a hash of each
    text: str


@dataclass(frozen=True, eq=False)
class Threads(Groups):
    parents: Numbers  # the email that each one answers or forwards, or 0
    inclusive: Mask  # it holds text or an attachment found nowhere later in its thread

    def outline(self, members: Numbers) -> list[tuple[int, int]]:
        """Each member with its depth, every reply under the email that it answers. `members` are in date order."""
        replies, held = defaultdict(list), set(members.tolist())
        for number in members.tolist():
            parent = int(self.parents[number]) if number < len(self.parents) else 0
            replies[parent if parent in held else 0].append(number)
        listed, waiting = [], [(number, 0) for number in reversed(replies[0])]
        while waiting:
            listed.append(entry := waiting.pop())
            waiting += [(number, entry[1] + 1) for number in reversed(replies[entry[0]])]
        return listed


def find_threads(
    size: int, by_date: Numbers, read: Callable[[Numbers], Iterator[Email]], in_review: Mask
) -> Job[Threads]:
    threads = yield from _joined(size, read(by_date), len(by_date))
    threads.inclusive[by_date] = True
    threaded = by_date[threads.sizes[by_date] > 1][::-1]
    latest_first, done = threaded[threads.leaders[threaded].argsort(kind="stable")], 0
    for _, thread in groupby(read(latest_first), lambda email: threads.leaders[email.number]):
        for number, inclusive in _inclusive(thread, in_review):
            threads.inclusive[number], done = inclusive, done + 1
            if not done % 500:
                yield Progress("Finding inclusive emails", done, len(threaded))
    return threads


def _joined(size: int, emails: Iterator[Email], count: int) -> Job[Threads]:
    """A shared subject is never enough: every Monday's "Status" would make one thread."""
    parents, joins = np.zeros(size, np.int64), []
    holders: dict[int, int] = {}  # the latest email that a mark identifies
    citers: dict[int, int] = {}  # the first that referred to a mark which no earlier email bears
    for done, email in enumerate(emails):
        own, cited = _marks(email)
        parents[email.number] = next((holders[mark] for mark, _ in cited if mark in holders), 0)
        for mark, sure in cited:
            if sure or not parents[email.number]:
                other = holders.get(mark) or citers.setdefault(mark, email.number)
                joins.append((email.number, other))
        for mark, sure in own:
            # It is a copy of an earlier email, or a wrong clock put it after its own reply.
            if other := holders.get(mark, 0) * sure if mark in holders else citers.get(mark, 0):
                joins.append((email.number, other))
            holders[mark] = email.number
        if not done % 500:
            yield Progress("Finding threads", done, count)
    replies = np.flatnonzero(parents)
    pairs = np.concatenate([np.array(joins, np.int64).reshape(-1, 2), np.c_[replies, parents[replies]]])
    return Threads(linked(size, pairs[:, 0], pairs[:, 1]), parents, np.zeros(size, bool))


def _mark(*parts: object) -> int:
    """Good only within this process."""
    return hash(tuple(tuple(part) if isinstance(part, list) else part for part in parts))


def _marks(email: Email) -> tuple[list[tuple[int, bool]], list[tuple[int, bool]]]:
    """What identifies this email, and what it refers to, nearest first; each with whether it is beyond doubt."""
    held = messages(email.text)[: _DEEPEST + 2]
    said, subject = [words(message.text[:2000]) for message in held], words(topic(email.subject))

    def of_text(at: int, subject: list[str]) -> Iterator[tuple[int, bool]]:
        # A short "Thanks" is told from others by what it quotes in its turn.
        openings = list(islice(chain(*said[at:]), _OPENING)), said[at][:_OPENING]
        for opening in openings if openings[0] != openings[1] else openings[:1]:
            if said[at] and len(opening) + len(subject) >= (8 if not subject else 3):
                yield _mark(subject, opening), False
        if len(said[at]) >= _OPENING:
            yield _mark(said[at][:_TELLING]), False

    own = [(_mark(name), True) for name in _ids(email.message_id)] + list(of_text(0, subject))
    own.append((_mark(email.sender.lower(), email.date, subject, said[0][:_TELLING]), True))
    if len(said[0]) >= _OPENING:  # one announcement, as it reached different people
        own.append((_mark(email.date // 86400, subject, said[0]), True))
    cited = [(_mark(name), True) for name in reversed(_ids(email.references))]
    for at, message in enumerate(held[1 : _DEEPEST + 1], 1):
        quoted_subject = words(topic(message.subject))
        cited += of_text(at, quoted_subject or subject)
    return own, cited


def _ids(header: str) -> list[str]:
    return re.findall(r"[^\s<>,]+", header.lower())


def _runs(said: list[str]) -> Iterable[tuple[str, ...]]:
    """A message too short for a run must be quoted whole: its "No" is not found in a later "No problem"."""
    return zip(*(said[at:] for at in range(_RUN)), strict=False) if len(said) >= _RUN else [tuple(said)] * bool(said)


def _inclusive(latest_first: Iterable[Email], in_review: Mask) -> Iterator[tuple[int, bool]]:
    later: set[object] = set()
    for email in latest_first:
        own, *quoted = messages(email.text)
        own_runs = set(_runs(words(own.text)))
        holds: set[object] = {run for message in quoted for run in _runs(words(message.text))}
        holds |= {*email.attachments, ("subject:", *words(topic(email.subject)))}
        # Another's "I agree" is not this one's: an email's own words must be quoted, or be in a copy of it.
        copy = email.sender.lower(), email.date, frozenset(own_runs)
        yield email.number, not (holds <= later and (own_runs <= later or copy in later))
        if in_review[email.number]:  # nobody will read a culled email, so it stands in for none
            later |= holds | {copy, *(("subject:", *words(topic(message.subject))) for message in quoted)}
