"""Each reviewer's progress, pace, agreement with the others, and overturned calls."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from tarapp.domain.calls import Call
from tarapp.domain.events import Event
from tarapp.matter.coding import ASSIGNED, CALL
from tarapp.matter.matter import Matter
from tarapp.matter.register import was_read
from tarapp.matter.team.assignments import BLIND, decides, outstanding, reviewers
from tarapp.stats.agreement import Agreement
from tarapp.stats.intervals import Interval, proportion

COLUMNS = ("Reviewer", "To do", "Coded", "Responsive", "Per hour", "Double-coded", "Kappa", "Overlap", "Overturned")


@dataclass(frozen=True)
class Standing:
    reviewer: str
    outstanding: int
    coded: int  # with the document on screen
    responsive: int
    per_hour: float | None  # of time with a document on screen
    agreement: Agreement  # with the others, on documents coded blind by both
    checked: int  # their calls that someone else has also decided, and that are not in conflict now
    overturned: int

    @property
    def overlap(self) -> Interval:
        agreement = self.agreement
        return proportion(int(agreement.both), int(agreement.total - agreement.neither))

    @property
    def overturn_rate(self) -> Interval:
        return proportion(self.overturned, self.checked)

    def in_words(self) -> tuple[object, ...]:
        """A cell for each of COLUMNS."""
        kappa, pairs, nothing = self.agreement.kappa, int(self.agreement.total), "–"
        return (
            *(self.reviewer, self.outstanding, self.coded, self.responsive),
            nothing if self.per_hour is None else round(self.per_hour),
            pairs,
            nothing if not pairs else "undefined" if kappa is None else f"{kappa:.2f}",
            str(self.overlap) if pairs else nothing,
            f"{self.overturned:,} of {self.checked:,}: {self.overturn_rate}" if self.checked else nothing,
        )


def team_report(matter: Matter) -> list[Standing]:
    coding, undone = matter.coding, matter.ledger.undone
    names = {name.casefold(): name for name in reviewers(matter)}
    own: defaultdict[str, dict[str, Event]] = defaultdict(dict)  # each reviewer's last call, by document key
    seconds: defaultdict[str, list[float]] = defaultdict(list)
    for mark in list(matter.ledger.of_kind(CALL)):
        if _is_reading(mark) and mark.hash not in undone and decides(mark):
            own[mark.reviewer.casefold()].update(dict.fromkeys(mark.payload["documents"], mark))
            if spent := mark.payload.get("seconds"):
                seconds[mark.reviewer.casefold()].append(spent)
    pairs, standings = _blind_pairs(matter), []
    for who, name in names.items():
        checked = overturned = 0
        for number in coding.catalogue.numbers_of(list(own[who])).tolist():
            history = [mark for mark in coding.calls.history(number) if decides(mark) and mark.hash not in undone]
            if len(history) > 1 and (final := coding.call(number)) and (mine := _unaided(history).get(who)):
                others = any(mark.reviewer.casefold() != who for mark in coding.calls.standing([number]))
                checked += others
                overturned += others and final != mine.payload["value"]
        responsive = sum(mark.payload["value"] == Call.RESPONSIVE for mark in own[who].values())
        pace = 3600 * len(seconds[who]) / sum(seconds[who]) if seconds[who] else None
        waiting, agreement = int(outstanding(matter, name).sum()), Agreement.of(pairs[who])
        standings.append(Standing(name, waiting, len(own[who]), responsive, pace, agreement, checked, overturned))
    return standings


def _is_reading(mark: Event) -> bool:
    """One that upholds or restores a call only repeats someone's earlier reading."""
    return was_read(mark) and not {"upholds", "restored"} & mark.payload.keys()


def _blind_pairs(matter: Matter) -> defaultdict[str, list[tuple[bool, bool]]]:
    coding, pairs = matter.coding, defaultdict(list)
    blind = np.zeros(coding.catalogue.size, bool)
    for name in coding.names(ASSIGNED):
        blind |= coding.register(ASSIGNED, name).where(BLIND)
    for number in np.flatnonzero(blind).tolist():
        history = (mark for mark in coding.calls.history(number) if mark.hash not in matter.ledger.undone)
        calls = _unaided(filter(decides, history))
        for first, second in permutations(calls, 2):
            pairs[first].append(tuple(calls[who].payload["value"] == Call.RESPONSIVE for who in (first, second)))
    return pairs


def _unaided(history: Iterable[Event]) -> dict[str, Event]:
    """Each reviewer's last call on a document before they saw, and so superseded, anyone else's."""
    calls: dict[str, Event] = {}
    seen_by: dict[str, set[str]] = {}
    for mark in history:
        who = mark.reviewer.casefold()
        seen_by[mark.hash] = {who}.union(*(seen_by.get(earlier, ()) for earlier in mark.supersedes))
        if seen_by[mark.hash] == {who} and _is_reading(mark):
            calls[who] = mark
    return calls
