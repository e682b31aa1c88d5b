"""Deals documents out to reviewers, and knows what each has still to code."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.coding import ASSIGNED, CALL, Coding
from tarapp.matter.matter import Matter
from tarapp.matter.register import Register
from tarapp.matter.review.learning import Learner
from tarapp.matter.review.queues import Queue, best, shuffled
from tarapp.matter.validation.samples import sample_named

# An assignment is a mark named by its reviewer. Its value is one of these, or the id of the sample that it is part of.
FIRST = "first"  # it needs a call, from anyone
BLIND = "blind"  # it needs this reviewer's own call, made without seeing another's
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Dealt:
    reviewer: str
    documents: int
    double_coded: int


def reviewers(matter: Matter) -> list[str]:
    """Everyone who has had an assignment or made a call."""
    callers = {mark.reviewer for mark in matter.ledger.of_kind(CALL)}
    names = {name.casefold(): name for name in (*sorted(callers), *matter.coding.names(ASSIGNED))}
    return sorted(names.values(), key=str.casefold)


def spelled(matter: Matter, typed: str) -> str:
    """A reviewer's name as their assignments spell it."""
    name = " ".join(typed.split())
    if not name or len(name) > _LONGEST_NAME:
        raise TarappError(f"A reviewer needs a name of 1 to {_LONGEST_NAME} characters.")
    return next((known for known in matter.coding.names(ASSIGNED) if same(known, name)), name)


def team_of(matter: Matter, typed: Iterable[str]) -> list[str]:
    if team := list({name.casefold(): name for name in (spelled(matter, name) for name in typed)}.values()):
        return team
    raise TarappError("Name at least one reviewer.")


def same(reviewer: str, other: str) -> bool:
    return reviewer.casefold().split() == other.casefold().split()


def decides(mark: Event) -> bool:
    return mark.payload["value"] not in (None, Call.SKIP)


def _decisions(matter: Matter, number: int) -> list[Event]:
    calls, undone = matter.coding.calls, matter.ledger.undone
    return [
        mark for mark in calls.history(number) if decides(mark) and mark.hash not in undone and not calls.lapsed(mark)
    ]


def has_decided(matter: Matter, reviewer: str, number: int) -> bool:
    return any(same(mark.reviewer, reviewer) for mark in _decisions(matter, number))


def hand_of(coding: Coding, reviewer: str) -> Register:
    name = next((known for known in coding.names(ASSIGNED) if same(known, reviewer)), None)
    return coding.register(ASSIGNED, name) if name else Register(coding.catalogue.size, set())


def outstanding(matter: Matter, reviewer: str) -> Mask:
    """What this reviewer has been assigned and, as far as this copy knows, has still to code."""
    coding = matter.coding
    hand = hand_of(coding, reviewer)
    waiting = hand.where(FIRST) & coding.unread
    for number in np.flatnonzero(hand.marked & ~hand.where(FIRST) & coding.visible).tolist():
        if (manner := hand.value(number)) == BLIND:
            waiting[number] = coding.active[number] and not has_decided(matter, reviewer, number)
        else:
            waiting[number] = not any(_answers(mark, manner, reviewer) for mark in _decisions(matter, number))
    return waiting


def _answers(mark: Event, sample: str, reviewer: str) -> bool:
    return mark.payload.get("sample") == sample or ("attested" in mark.payload and same(mark.reviewer, reviewer))


def assign(
    matter: Matter, names: Sequence[str], count: int | None = None, double: float = 0, within: Mask | None = None
) -> Job[list[Dealt]]:
    """Deal out the `count` best-ranked unread documents, whole families at a time; a share `double` goes to two people.

    With `within`, deal only those documents. Any of them that is coded already is dealt as a blind second reading.
    """
    matter.require_whole("Assigning")
    team = team_of(matter, names)
    if not 0 <= double <= 1:
        raise TarappError("The share to double-code must be from 0% to 100%.")
    if double and len(team) < 2:
        raise TarappError("Double-coding needs at least two reviewers.")
    yield Progress("Ranking")
    matter.part(Learner).update()
    with matter.ledger.lock:
        coding = matter.coding
        families = _best_families(matter, count, within)
        hands = _deal(matter, families, team, double)
        entries = [
            coding.entry(ASSIGNED, numbers, manner, name=name) for (name, manner), numbers in hands.items() if numbers
        ]
        if not entries:
            raise TarappError("There is nothing to assign: those documents are coded or out with a reviewer already.")
        matter.ledger.append_all(entries)
    return [Dealt(name, len(hands[name, FIRST]) + len(hands[name, BLIND]), len(hands[name, BLIND])) for name in team]


def deal_sample(matter: Matter, names: Sequence[str], sample_name: str) -> list[Dealt]:
    """Share out an open sample's uncoded documents. They are served blind, and their calls count for the sample."""
    matter.require_whole("Assigning")
    team = team_of(matter, names)
    with matter.ledger.lock:
        coding, sample = matter.coding, sample_named(matter, sample_name)
        waiting = sample.waiting[:0] if sample.design["until"] else sample.waiting
        for name in coding.names(ASSIGNED):
            waiting = waiting[~coding.register(ASSIGNED, name).where(sample.id)[waiting]]
        if not len(waiting):
            raise TarappError(f"{sample.title} has no documents that can be dealt out.")
        hands = {name: waiting[at :: len(team)] for at, name in enumerate(team)}
        matter.ledger.append_all(
            coding.entry(ASSIGNED, numbers, sample.id, name=name) for name, numbers in hands.items() if len(numbers)
        )
    return [Dealt(name, len(numbers), 0) for name, numbers in hands.items()]


def _best_families(matter: Matter, count: int | None, within: Mask | None) -> list[list[int]]:
    coding, catalogue = matter.coding, matter.catalogue
    free = coding.active.copy()
    for name in coding.names(ASSIGNED):
        free &= ~outstanding(matter, name)
    wanted = free & (coding.unread if within is None else catalogue.fit(within))
    top = best(wanted, Queue(matter).priority(catalogue), count or catalogue.size)
    members: dict[int, list[int]] = {family: [] for family in catalogue.families[top].tolist()}
    for number in np.flatnonzero(
        catalogue.with_families(catalogue.mask(top)) & free & (wanted | coding.unread)
    ).tolist():
        members[int(catalogue.families[number])].append(number)
    sizes = np.cumsum([len(family) for family in members.values()])
    return list(members.values())[: int(sizes.searchsorted(count or catalogue.size)) + 1]


def _deal(
    matter: Matter, families: list[list[int]], team: list[str], double: float
) -> Mapping[tuple[str, str], list[int]]:
    """In order of rank, each family goes to whoever has least, so that all get as much and as good."""
    unread, chance = matter.coding.unread, shuffled(matter.catalogue)
    at_random = sorted(range(len(families)), key=lambda at: chance[families[at][0]])
    doubled = set(at_random[: round(double * len(families))])
    hands: dict[tuple[str, str], list[int]] = {(name, manner): [] for name in team for manner in (FIRST, BLIND)}
    load = dict.fromkeys(team, 0)
    for at, family in enumerate(families):
        coded = [number for number in family if not unread[number]]
        able = [name for name in load if not any(has_decided(matter, name, number) for number in coded)]
        for name in sorted(able, key=load.__getitem__)[: 2 if at in doubled else 1]:
            for number in family:
                hands[name, BLIND if at in doubled or number in coded else FIRST].append(number)
            load[name] = load.pop(name) + len(family)  # last among equals, so that the pairs vary
    return hands


def recall(matter: Matter, reviewer: str) -> int:
    """Take back what a reviewer has not returned. Calls that come back later are still merged."""
    matter.require_whole("Recalling an assignment")
    name = spelled(matter, reviewer)
    with matter.ledger.lock:
        numbers = np.flatnonzero(outstanding(matter, name))
        if not len(numbers):
            raise TarappError(f"{name} has no documents to recall.")
        matter.mark(ASSIGNED, numbers, None, name=name)
    return len(numbers)


def hidden_from(matter: Matter, reviewer: str) -> Numbers:
    """The documents on which this reviewer must not yet see anyone else's coding."""
    return np.flatnonzero(outstanding(matter, reviewer) & ~hand_of(matter.coding, reviewer).where(FIRST))
