"""Fixed samples as the ledger holds them. It only reads; `sampling` changes things."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event, Payload
from tarapp.matter.coding import CALL
from tarapp.matter.matter import Matter
from tarapp.matter.validation.frozen import Keys, Rosters, spelled_keys
from tarapp.stats.draws import places

SAMPLE = "sample"  # the frozen population and design
SEEDED = "sample-seed"  # {"sample", "seed", "supplied"}
ENDED = "sample-end"  # {"sample", "answers": a letter for each document, "reason" if it was abandoned}
LABEL = "label"  # {"of", "text"}: the wording of a search or the name of a tag, which is never served
YES, NO, UNDECIDED, OPEN = "r", "n", "u", "-"
LETTERS = {Call.RESPONSIVE.value: YES, Call.NOT_RESPONSIVE.value: NO, Call.UNDECIDED.value: UNDECIDED}
_AHEAD = 25  # documents on offer in a sample that runs until enough are responsive


class Purpose(StrEnum):
    RICHNESS = "richness"
    CONTROL = "control"
    ELUSION = "elusion"
    PRECISION = "precision"
    BLIND = "blind-check"
    LIKELY = "audit-likely"
    UNLIKELY = "audit-unlikely"
    DECILES = "audit-deciles"
    DUPLICATES = "audit-duplicates"

    @property
    def label(self) -> str:
        return _TITLES[self]

    @property
    def is_audit(self) -> bool:
        return self.startswith("audit")

    @property
    def of_everything(self) -> bool:
        return self in (Purpose.RICHNESS, Purpose.CONTROL)


_TITLES = {
    Purpose.RICHNESS: "Richness sample",
    Purpose.CONTROL: "Control set",
    Purpose.ELUSION: "Elusion sample",
    Purpose.PRECISION: "Precision sample",
    Purpose.BLIND: "Blind check",
    Purpose.LIKELY: "Audit of rejected documents",
    Purpose.UNLIKELY: "Audit of low scores",
    Purpose.DECILES: "Audit by score decile",
    Purpose.DUPLICATES: "Audit of duplicates",
}


@dataclass(frozen=True, eq=False)
class Sample:
    name: str  # S1, S2, ...
    event: Event
    seed: Payload
    end: Payload
    numbers: Numbers  # in the order they are served
    strata: Numbers  # of each
    answers: NDArray[np.str_]

    @property
    def id(self) -> str:
        return self.event.hash[:16]

    @property
    def design(self) -> Payload:
        return self.event.payload

    @property
    def purpose(self) -> Purpose:
        return Purpose(self.design["purpose"])

    @property
    def title(self) -> str:
        return f"{self.purpose.label} {self.name}"

    @property
    def gives_recall(self) -> bool:
        """Of the review itself."""
        return self.purpose in (Purpose.ELUSION, Purpose.BLIND) and not self.design["subject"]

    @property
    def alpha(self) -> float:
        return float(1 - Fraction(self.design["confidence"]))

    @property
    def size(self) -> int:
        return len(self.numbers) if self.seed else sum(stratum["sampled"] for stratum in self.design["strata"])

    @property
    def waiting(self) -> Numbers:
        return self.numbers[:0] if self.end else self.numbers[self.answers == OPEN]

    @property
    def coded(self) -> int:
        return int((self.answers != OPEN).sum())

    @property
    def abandoned(self) -> bool:
        return "reason" in self.end

    @property
    def finished(self) -> bool:
        return bool(self.seed) and not self.abandoned and self.coded == self.size

    @property
    def is_open(self) -> bool:
        return not self.finished and not self.abandoned

    @property
    def state(self) -> str:
        if self.is_open:
            return "being coded" if self.seed else "waiting for a seed"
        return "abandoned" if self.abandoned else "finished"


def stratum_keys(matter: Matter, design: Payload, stratum: Payload) -> Keys:
    rosters = matter.part(Rosters)
    return np.sort(rosters.keys(design["roster"])[rosters.places(stratum["members"])])


class _Log:
    def __init__(self, matter: Matter):
        self._matter = matter
        self._drawn: dict[str, tuple[list[str], Numbers]] = {}
        self._calls: defaultdict[str, list[Event]] = defaultdict(list)
        self._attested: list[Event] = []
        self._seen = 0

    def drawn(self, event: Event, seed: str) -> tuple[list[str], Numbers]:
        """Stratum h, from 1, is drawn with the seed "seed,h". Several strata are then shuffled with "seed,0"."""
        if event.hash not in self._drawn:
            keys, strata = [], []
            for at, stratum in enumerate(event.payload["strata"]):
                population = stratum_keys(self._matter, event.payload, stratum)
                chosen = list(islice(places(f"{seed},{at + 1}", len(population)), stratum["sampled"]))
                keys += spelled_keys(population[chosen])
                strata += [at] * len(chosen)
            order = list(places(f"{seed},0", len(keys)) if len(set(strata)) > 1 else range(len(keys)))
            self._drawn[event.hash] = [keys[at] for at in order], np.array(strata, np.int64)[order]
        return self._drawn[event.hash]

    def answers(self, event: Event) -> dict[str, str]:
        """The calls made for a sample, by key. Two that differ count as undecided."""
        ledger, calls = self._matter.ledger, self._matter.coding.calls
        for mark in ledger.of_kind(CALL)[self._seen :]:
            if mark.payload.get("value") in LETTERS and "sample" in mark.payload:
                self._calls[mark.payload["sample"]].append(mark)
            elif (
                mark.payload.get("value") in LETTERS and mark.payload.get("attested") and "restored" not in mark.payload
            ):
                self._attested.append(mark)
        self._seen = len(ledger.of_kind(CALL))
        later = set(ledger.events[ledger.events.index(event) :]) if self._attested else ()
        answers: dict[str, str] = {}
        for marks in ([mark for mark in self._attested if mark in later], self._calls[event.hash[:16]]):
            given: dict[str, str] = {}
            for mark in marks:
                if mark.hash not in ledger.undone and not calls.lapsed(mark):
                    letter = LETTERS[mark.payload["value"]]
                    for key in mark.payload["documents"]:
                        given[key] = letter if given.get(key, letter) == letter else UNDECIDED
            answers |= given
        return answers


def _first(matter: Matter, kind: str, event: Event) -> Payload:
    payloads = (other.payload for other in matter.ledger.of_kind(kind))
    return next((payload for payload in payloads if payload.get("sample") == event.hash[:16]), {})


def _load(matter: Matter, place: int, event: Event) -> Sample:
    log, seed, end = matter.part(_Log), _first(matter, SEEDED, event), _first(matter, ENDED, event)
    keys, strata = log.drawn(event, seed["seed"]) if seed else ([], np.zeros(0, np.int64))
    numbers = matter.catalogue.numbers_of(keys)
    if end:
        answers = np.array(list(end["answers"]), "U1")
    else:
        given = log.answers(event)
        answers = np.array([given.get(key, OPEN) for key in keys], "U1")
        answers[(answers == OPEN) & ~matter.coding.visible[numbers]] = UNDECIDED
        if wanted := event.payload["until"]:
            enough = ((answers == YES).cumsum() >= wanted) | ((answers == OPEN).cumsum() >= _AHEAD)
            answers = answers[: enough.argmax() + 1] if enough.any() else answers
    return Sample(f"S{place}", event, seed, end, numbers[: len(answers)], strata[: len(answers)], answers)


def samples_of(matter: Matter) -> list[Sample]:
    """Every attempt, oldest first."""
    with matter.ledger.lock:
        events = enumerate(matter.ledger.of_kind(SAMPLE), 1)
        return [_load(matter, place, event) for place, event in events if event.payload]


def sample_named(matter: Matter, name: str) -> Sample:
    with matter.ledger.lock:
        for place, event in enumerate(matter.ledger.of_kind(SAMPLE), 1):
            if event.payload and name.strip().upper() in (f"S{place}", str(place)):
                return _load(matter, place, event)
    raise TarappError(f"This matter has no sample named {name[:20]!r}. Samples are named S1, S2 and so on.")


def frozen_set(matter: Matter, sample: Sample, name: str) -> Mask:
    """As it was when the sample was frozen: "covered", "responsive", "not_responsive" or "pile"."""
    return matter.part(Rosters).thaw(sample.design["roster"], sample.design["state"][name])


def label_of(matter: Matter, event: Event) -> str:
    labels = (label.payload for label in matter.ledger.of_kind(LABEL))
    return next((label["text"] for label in labels if label.get("of") == event.hash), "")
