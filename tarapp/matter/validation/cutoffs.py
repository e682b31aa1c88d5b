"""Train, then cut off: measures scores, a search or a tag on a control set."""

from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from tarapp.domain.arrays import Mask, Scores
from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.matter.coding import TAG
from tarapp.matter.marking import code_in_bulk
from tarapp.matter.matter import Matter
from tarapp.matter.register import was_read
from tarapp.matter.validation.frozen import Rosters, pack
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import goal_of
from tarapp.matter.validation.results import result_of
from tarapp.matter.validation.samples import LABEL, UNDECIDED, YES, Sample, sample_named, samples_of
from tarapp.matter.validation.subjects import MODEL, TAGGED, Subject, freeze_scores
from tarapp.stats.confusion import Confusion
from tarapp.stats.intervals import Interval, percent, percent_down
from tarapp.stats.levels import spelled
from tarapp.stats.stopping import TARGET_SET, qbcb_rank, target_method_confidence

MEASURED = "measurement"
BY_HAND, QBCB, TARGET_METHOD = "manual", "qbcb", "target"


def control_sets(matter: Matter) -> list[Sample]:
    """The finished samples of the whole collection, newest first."""
    return [sample for sample in reversed(samples_of(matter)) if sample.finished and sample.purpose.of_everything]


def control_documents(matter: Matter) -> Mask:
    """Those of the latest finished control set that is kept out of training. It is empty if there is none."""
    held_out = (sample.numbers for sample in control_sets(matter) if sample.design["held_out"])
    return matter.catalogue.mask(next(held_out, []))


def control_for(matter: Matter, subject: Subject, name: str = "") -> Sample:
    usable = [sample for sample in control_sets(matter) if sample.design["held_out"] or subject.kind != MODEL]
    if name and (wanted := sample_named(matter, name)).name not in [sample.name for sample in usable]:
        raise TarappError(f"{wanted.title} is not a finished control set, kept out of training.")
    if not usable:
        raise TarappError("Draw and code a control set first. A richness sample kept out of training also serves.")
    control = wanted if name else usable[0]
    if _follows_coding(matter, subject, control):
        raise TarappError(
            f"This selection depends on how {control.name} itself was coded, which would flatter its recall. "
            "Measure it with a fresh elusion sample instead."
        )
    return control


def _follows_coding(matter: Matter, subject: Subject, control: Sample) -> bool:
    """Every document of a control set has been read, so on the work done there it is unlike the rest."""
    if subject.kind == TAGGED:
        with matter.ledger.lock:
            later = set(matter.ledger.events[matter.ledger.events.index(control.event) :])
            marks = matter.coding.register(TAG, subject.label).standing(control.numbers)
        return any(was_read(mark) and mark in later for mark in marks)
    return subject.asks_about_work


def confusion_on(control: Sample, chosen: Mask) -> Confusion:
    return Confusion.of(chosen[control.numbers], control.answers == YES, control.answers == UNDECIDED)


def precision_warning(confusion: Confusion) -> str:
    if confusion.extra <= confusion.caught:
        return ""
    wrong = percent(confusion.extra / (confusion.extra + confusion.caught), 0)
    return f"A production of this selection would be mostly not responsive: about {wrong} of it."


def warning(matter: Matter, control: Sample, confusion: Confusion) -> str:
    return f"{result_of(matter, control).warning} {precision_warning(confusion)}".strip()


def _guaranteed(control: Sample, scores: Scores, method: str, target: Fraction, confidence: Fraction) -> float:
    """From the scores of the control set's own documents. An undecided one is taken as responsive, and ranked last."""
    ranked = np.where(control.answers == YES, np.fmax(scores, -np.inf), -np.inf)
    responsive = ranked[np.isin(control.answers, (YES, UNDECIDED))]
    if method == TARGET_METHOD:
        responsive, reach, fewest = responsive[:TARGET_SET], TARGET_SET, TARGET_SET
    else:
        reach = qbcb_rank(len(responsive), target, confidence) or 0
        fewest = int(np.ceil(np.log(float(1 - confidence)) / np.log(float(target))))
    if len(responsive) < fewest or not reach:
        raise TarappError(
            f"This guarantee needs {fewest} responsive documents, and {control.title} has {len(responsive)}."
        )
    return float(np.sort(responsive)[-reach])


def with_guarantee(matter: Matter, control: Sample, subject: Subject, method: str) -> Subject:
    if not subject.ranked:
        raise TarappError("A cutoff needs scores, which a search or a tag does not have.")
    goal, scores = goal_of(matter), matter.catalogue.fit(subject.scores, np.nan)[control.numbers]
    return replace(subject, cutoff=_guaranteed(control, scores, method, goal.target, goal.confidence))


def guarantee(method: str, target: Fraction, confidence: Fraction) -> str:
    if method == QBCB:
        return f"Chosen by QBCB: it reaches {spelled(target)} recall with {spelled(confidence)} confidence."
    if method == TARGET_METHOD:
        asked, usual = (percent_down(target_method_confidence(level)) for level in (target, Fraction(7, 10)))
        return f"Chosen by the target method: 70% recall with {usual} confidence, or {spelled(target)} with {asked}."
    return "Chosen by hand. Where the control set guided the choice, its intervals are monitoring and not proof."


@dataclass(frozen=True, eq=False)
class Measurement:
    name: str
    event: Event
    control: Sample
    chosen: Mask
    confusion: Confusion
    stale: bool

    @property
    def measures(self) -> dict[str, Interval]:
        return self.confusion.measures(self.control.alpha)

    @property
    def levels(self) -> tuple[Fraction, Fraction]:
        return Fraction(self.event.payload["target"]), Fraction(self.event.payload["confidence"])

    @property
    def cutoff(self) -> float | None:
        """None for a plain set. A method that guarantees has its cutoff worked out again, from the scores on record."""
        record = self.event.payload
        if record["method"] == BY_HAND:
            return record["cutoff"] and float(record["cutoff"])
        return _guaranteed(self.control, np.array(record["scores"], np.float32), record["method"], *self.levels)

    @property
    def basis(self) -> str:
        if self.cutoff is None:
            return "If the selection was revised after seeing the control set, these intervals are monitoring only."
        return guarantee(self.event.payload["method"], *self.levels)

    def figures(self) -> dict[str, Any]:
        record, cutoff = self.event.payload, self.cutoff
        return {
            "name": self.name,
            "of": record["subject"],
            "control_set": self.control.name,
            "method": record["method"],
            "cutoff": cutoff and max(cutoff, -1e30),
            "selected": count(self.chosen),
            "stale": self.stale,
            **asdict(self.confusion),
            **{name: asdict(interval) for name, interval in self.measures.items()},
        }


def record_measurement(matter: Matter, control: Sample, subject: Subject, method: str = BY_HAND) -> Measurement:
    """Freeze the scores and the selection. Like a sample, it is disclosed even if a later one replaces it."""
    matter.require_whole("Choosing a cutoff")
    with matter.ledger.lock:
        goal, catalogue = goal_of(matter), matter.catalogue
        if subject.ranked:
            freeze_scores(matter, subject.label, subject.scores)
        record = {
            "sample": control.id,
            "subject": subject.kind,
            "method": method,
            "cutoff": str(subject.cutoff) if subject.ranked else None,
            "scores": catalogue.fit(subject.scores, np.nan)[control.numbers].tolist() if subject.ranked else [],
            "target": str(goal.target),
            "confidence": str(goal.confidence),
            "roster": matter.part(Rosters).current(),
            "chosen": pack(catalogue.fit(subject.chosen) & population_of(matter).covered),
        }
        matter.ledger.append(LABEL, {"of": matter.ledger.append(MEASURED, record).hash, "text": subject.label})
        return measurements_of(matter)[-1]


def code_selected(matter: Matter, measurement: Measurement) -> int:
    """In bulk, so these documents never count as read. One Undo takes it back."""
    numbers = np.flatnonzero(matter.catalogue.fit(measurement.chosen) & matter.coding.unread)
    code_in_bulk(matter, numbers, Call.RESPONSIVE)
    return len(numbers)


def measurements_of(matter: Matter) -> list[Measurement]:
    with matter.ledger.lock:
        controls, made = {one.id: one for one in samples_of(matter)}, []
        for place, event in enumerate(matter.ledger.of_kind(MEASURED), 1):
            control = controls[event.payload["sample"]]
            chosen = matter.part(Rosters).thaw(event.payload["roster"], event.payload["chosen"])
            stale = result_of(matter, control).stale
            made.append(Measurement(f"M{place}", event, control, chosen, confusion_on(control, chosen), stale))
        return made
