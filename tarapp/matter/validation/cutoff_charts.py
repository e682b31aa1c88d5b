"""Charts of a control set's measures: at each cutoff, and round by round."""

from fractions import Fraction

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.coding import CALL
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import Learner
from tarapp.matter.validation.cutoffs import confusion_on
from tarapp.matter.validation.proof import goal_of
from tarapp.matter.validation.samples import UNDECIDED, YES, Sample
from tarapp.matter.validation.subjects import MODEL, Subject, scores_after
from tarapp.stats.confusion import Confusion

_ROUNDS, _POINTS = 8, 80


def _lines(control: Sample, places: list[float], confusions: list[Confusion], every: bool = False) -> list[Series]:
    measures, series = [confusion.measures(control.alpha) for confusion in confusions], []
    tones = {"recall": Tone.RESPONSIVE, "precision": Tone.NOT_RESPONSIVE, "f1": Tone.GREEN}
    for name, tone in (tones | ({"accuracy": Tone.PURPLE, "elusion": Tone.GOLD} if every else {})).items():
        known = [
            (x, found[name]) for x, found in zip(places, measures, strict=True) if found[name].estimate is not None
        ]
        xs, ys = [x for x, _ in known], [interval.estimate or 0 for _, interval in known]
        low, high = [interval.low for _, interval in known], [interval.high for _, interval in known]
        band = (low, high) if name == "recall" else ((), ())
        series.append(Series(name.capitalize(), Shape.LINE, tone, xs, ys, *band))
    return series


def _set_chart(control: Sample, subject: Subject) -> Chart:
    measures = confusion_on(control, subject.chosen).measures(control.alpha)
    known = {name.capitalize(): one for name, one in measures.items() if one.estimate is not None}
    heights = zip(*((one.estimate or 0, one.low, one.high) for one in known.values()), strict=True)
    bars = Series("Measured", Shape.BARS, Tone.ACCENT, range(len(known)), *heights)
    axes = Axis("Measure", names=list(known)), Axis("Share", (0, 1), percent=True)
    return Chart(f"How {subject.kind} fares", f"On control set {control.name}, with intervals.", *axes, [bars])


def cutoff_chart(control: Sample, subject: Subject, target: Fraction) -> Chart:
    if not subject.ranked:
        return _set_chart(control, subject)
    known = subject.scores[np.isfinite(subject.scores)]
    limits = (0.0, 1.0) if subject.kind == MODEL or not len(known) else (float(known.min()), float(known.max()))
    cutoffs, own = np.linspace(*limits, _POINTS + 1).tolist(), subject.scores[control.numbers]
    confusions = [Confusion.of(own >= at, control.answers == YES, control.answers == UNDECIDED) for at in cutoffs]
    guide = Series("Recall target", Shape.GUIDE, Tone.INK, limits, [float(target)] * 2)
    reading = f"On control set {control.name}, with recall's interval. Drag the line to move the cutoff."
    axes = Axis("Score cutoff", limits), Axis("Share", (0, 1), percent=True)
    return Chart("Recall and precision at each cutoff", reading, *axes, [*_lines(control, cutoffs, confusions), guide])


def _training_order(matter: Matter, used: Mask) -> Numbers:
    keys = dict.fromkeys(key for mark in matter.ledger.of_kind(CALL) for key in mark.payload.get("documents", ()))
    numbers = matter.catalogue.numbers_of(list(keys))
    return numbers[used[numbers]]


def rounds_chart(matter: Matter, control: Sample, cutoff: float) -> Job[Chart]:
    """Retrains on the first calls, then on more and more of them."""
    with matter.ledger.lock:
        yes, no, _ = matter.part(Learner).examples(matter.coding)
        order, catalogue, target = _training_order(matter, yes | no), matter.catalogue, goal_of(matter).target
    ends, confusions = sorted({-(-len(order) * at // _ROUNDS) for at in range(1, _ROUNDS + 1)} - {0}), []
    for done, end in enumerate(ends):
        yield Progress("Retraining round by round", done, len(ends))
        seen = catalogue.mask(order[:end])
        confusions.append(confusion_on(control, scores_after(matter, yes & seen, no & seen) >= cutoff))
    limits = (0, max([*ends, 10]))
    guide = Series("Recall target", Shape.GUIDE, Tone.INK, limits, [float(target)] * 2)
    reading = f"At a cutoff of {cutoff:.2f}. Monitoring only: looking again and again at one control set is not proof."
    axes = Axis("Calls used for training", limits), Axis("Share", (0, 1), percent=True)
    return Chart("Round by round", reading, *axes, [*_lines(control, [*ends], confusions, every=True), guide])
