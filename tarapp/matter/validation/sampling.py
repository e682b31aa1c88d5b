"""Draws samples, serves them blind, and ends them. Every attempt stays in the ledger."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call, How
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event, Payload
from tarapp.domain.jobs import Job
from tarapp.matter.coding import CALL, HELD_OUT, Coding
from tarapp.matter.matter import Matter
from tarapp.matter.register import was_read
from tarapp.matter.review.queues import Queue, Served
from tarapp.matter.search.duplicates import near_duplicates
from tarapp.matter.validation import designs
from tarapp.matter.validation.certificate import roll_call
from tarapp.matter.validation.frozen import in_key_order, pack, seed_entry
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import goal_of
from tarapp.matter.validation.samples import ENDED, LABEL, SAMPLE, SEEDED, Purpose, Sample, sample_named, samples_of
from tarapp.matter.validation.subjects import Subject, freeze_scores, unseen_subject

LARGEST = 50_000
Entry = tuple[str, Payload, Iterable[Event]]


@dataclass(frozen=True)
class Order:
    purpose: Purpose
    size: int | None = None  # the usual one if None
    until: int = 0  # for a control set: stop once this many are responsive
    held_out: bool = True  # for a richness sample
    subject: Subject | None = None  # to measure in place of the review


def _check(matter: Matter, order: Order) -> None:
    matter.require_whole("Drawing a sample")
    purpose = order.purpose
    if order.size is not None and not 0 < order.size <= LARGEST:
        raise TarappError(f"A sample holds from 1 to {LARGEST:,} documents.")
    if order.until and purpose is not Purpose.CONTROL:
        raise TarappError("Only a control set can run until enough documents are responsive.")
    if order.subject and (purpose.of_everything or purpose is Purpose.DUPLICATES):
        raise TarappError(f"A {purpose.label.lower()} is drawn without regard to any search, tag or scores.")
    if order.subject and purpose is Purpose.DECILES and not order.subject.ranked:
        raise TarappError("Deciles need scores, which a search or a tag does not have.")
    if same := [sample for sample in samples_of(matter) if sample.is_open and sample.purpose is purpose]:
        raise TarappError(f"{same[0].title} is still open. Finish or abandon it before drawing another.")


def freeze_sample(matter: Matter, order: Order) -> Job[Sample]:
    """Fix the population and the size, and log the population's hash. The seed comes afterwards."""
    _check(matter, order)
    purpose, subject = order.purpose, order.subject
    if purpose.is_audit and purpose is not Purpose.DUPLICATES and not subject:
        subject = yield from unseen_subject(matter)
    copies = (yield from near_duplicates(matter)) if purpose is Purpose.DUPLICATES else None
    with matter.ledger.lock:
        _check(matter, order)
        population = population_of(matter)
        coding = population.coding
        layers = [layer for layer in designs.layers(population, purpose, subject, copies) if layer.members.any()]
        if not layers:
            raise TarappError(f"There is nothing to draw. {designs.NOTHING_TO_DRAW[purpose]}")
        size = order.size or (LARGEST if order.until else designs.usual_size(purpose, layers))
        if size < len(layers):
            raise TarappError(f"This sample has {len(layers)} groups, so it needs at least as many documents.")
        strata = [
            {"name": layer.name, "produced": layer.produced, "population": count(layer.members), "sampled": sampled}
            | {"hash": in_key_order(coding.catalogue, layer.members)[1], "members": pack(layer.members)}
            for layer, sampled in zip(layers, designs.allocation(layers, size), strict=True)
        ]
        state = {"covered": population.covered, "pile": population.pile}
        state |= {"responsive": coding.responsive, "not_responsive": coding.not_responsive}
        design = {
            "purpose": purpose,
            "confidence": str(goal_of(matter).confidence),
            "target": str(goal_of(matter).target),
            "until": order.until,
            "held_out": purpose is Purpose.CONTROL or (purpose is Purpose.RICHNESS and order.held_out),
            "subject": subject.kind if subject else "",
            "cutoff": f"{subject.cutoff:.4g}" if subject and subject.ranked and purpose is not Purpose.DECILES else "",
            "found": count(population.found) if purpose is Purpose.ELUSION and not subject else 0,
            **roll_call(matter),
            "strata": strata,
            "state": {name: pack(mask) for name, mask in state.items()},
        }
        if subject and subject.ranked:
            freeze_scores(matter, subject.label, subject.scores)
        event = matter.ledger.append(SAMPLE, design)
        if subject:
            matter.ledger.append(LABEL, {"of": event.hash, "text": subject.label})
        return samples_of(matter)[-1]


def seed_sample(matter: Matter, name: str, seed: str | None = None, foreknown: bool = False) -> Sample:
    """With no seed, the computer makes one. The report discloses a seed that was known before the freeze."""
    with matter.ledger.lock:
        sample = sample_named(matter, name)
        if sample.seed or sample.end:
            raise TarappError(f"{sample.title} is {sample.state}, so it can take no seed.")
        matter.ledger.append(SEEDED, {"sample": sample.id, **seed_entry(seed), "foreknown": foreknown})
        sample = sample_named(matter, name)
        if sample.design["held_out"] and not sample.design["until"]:
            matter.mark(HELD_OUT, sample.numbers, True)
        return sample


def draw_sample(matter: Matter, order: Order, seed: str | None = None) -> Job[Sample]:
    seed_entry(seed)  # a bad seed must not leave an attempt on record
    frozen = yield from freeze_sample(matter, order)
    return seed_sample(matter, frozen.name, seed, foreknown=seed is not None)


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise TarappError("Give a reason. The report discloses every abandoned sample, and why.")


def abandon_sample(matter: Matter, name: str, reason: str) -> None:
    """It stays on record with its counts so far, and the reason is disclosed in the report."""
    with matter.ledger.lock:
        if not (sample := sample_named(matter, name)).is_open:
            raise TarappError(f"{sample.title} is already {sample.state}.")
        require_reason(reason)
        matter.ledger.append(ENDED, {"sample": sample.id, "answers": "".join(sample.answers), "reason": reason.strip()})


def close_samples(matter: Matter, samples: Iterable[Sample] | None = None) -> None:
    """Fix the answers of each fully coded sample, so that no later call can improve its result."""
    with matter.ledger.lock:
        for sample in samples or samples_of(matter):
            if sample.finished and not sample.end:
                matter.ledger.append(ENDED, {"sample": sample.id, "answers": "".join(sample.answers)})


def open_samples(matter: Matter) -> list[tuple[Sample, Numbers, Payload]]:
    """For dealing out to a team: each one's uncoded documents, and the details that their calls must carry."""
    fixed = [sample for sample in samples_of(matter) if len(sample.waiting) and not sample.design["until"]]
    return [(sample, sample.waiting, {"sample": sample.id}) for sample in fixed]


def _answers(matter: Matter, sample: Sample, numbers: list[int], call: Call, **details: object) -> list[Entry]:
    """A blind call never erases a different reading. The two stand in conflict until someone decides."""
    coding, entries = matter.coding, list[Entry]()
    if sample.design["until"]:
        entries.append(coding.entry(HELD_OUT, numbers, True))
    kind, payload, standing = coding.entry(CALL, numbers, call, sample=sample.id, **details)
    replaced = [mark for mark in standing if not was_read(mark) or mark.payload["value"] in (call, Call.SKIP, None)]
    return [*entries, (kind, payload, replaced)]


def answer_from_file(matter: Matter, name: str, path: Path) -> int:
    """Take a sample's calls from a table. The reviewer attests that each document was read."""
    from tarapp.matter.review.call_files import read_calls

    marks = read_calls(matter, path).marks.items()
    calls = {Call(str(value)): numbers for (kind, _, value), numbers in marks if kind == CALL and value != Call.SKIP}
    with matter.ledger.lock:
        sample = sample_named(matter, name)
        if strays := {number for numbers in calls.values() for number in numbers} - set(sample.waiting.tolist()):
            raise TarappError(
                f"{control_number(min(strays))} is not waiting for a call in {sample.title}. Nothing was imported."
            )
        matter.ledger.append_all(
            entry
            for call, numbers in calls.items()
            for entry in _answers(matter, sample, numbers, call, how=How.IMPORTED, attested=True)
        )
        close_samples(matter)
    return sum(map(len, calls.values()))


class SampleQueue(Queue):
    name, blind, follows_families = "sample", True, False
    when_empty = "Every document of this sample has been coded. Its result is in Validate."

    def __init__(self, matter: Matter, sample: Sample):
        super().__init__(matter)
        self.title, self.sample_name = sample.title, sample.name
        self._skips: dict[int, int] = {}

    def members(self, coding: Coding) -> Mask:
        return coding.catalogue.mask(sample_named(self.matter, self.sample_name).waiting)

    def upcoming(self, count: int) -> Numbers:
        """A skipped document goes to the back: it is never dropped or replaced."""
        waiting = sample_named(self.matter, self.sample_name).waiting
        skips = np.array([self._skips.get(number, 0) for number in waiting.tolist()])
        return waiting[skips.argsort(kind="stable")[:count]]

    def record(self, served: Served, call: Call, seconds: float) -> Event:
        matter = self.matter
        with matter.ledger.lock:
            sample = sample_named(matter, self.sample_name)
            if call is Call.SKIP or served.number not in sample.waiting:
                self._skips[served.number] = self._skips.get(served.number, 0) + 1
                return sample.event
            details = {"how": How.READ, "queue": self.name, "seconds": round(seconds, 1), **served.details}
            event = matter.ledger.append_all(_answers(matter, sample, [served.number], call, **details))[-1]
            if len(sample.waiting) == 1 or sample.design["until"]:
                close_samples(matter, [sample_named(matter, self.sample_name)])
            return event
