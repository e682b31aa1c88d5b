"""A comparison as a table and as charts."""

from typing import Any

import numpy as np

from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.matter.lab.trials import KEYWORDS, MEASURES, NAMES, Comparison, Trial
from tarapp.stats.calibration import Calibration, calibration

Band = tuple[float, float]
USUAL_BAND = (0.4, 0.6)
_TONES = ("accent", "not_responsive", "green", "purple", "sky", "gold", "brown", "muted", "text", "text")
TONES = dict(zip(NAMES, map(Tone, _TONES), strict=True))
_SHORT = {
    "Multinomial naive Bayes": "Naive Bayes",
    "Logistic regression": "Logistic",
    "Multi-layer perceptron": "Perceptron",
}
_SHORT_NAMES = [_SHORT.get(name, name).removesuffix(" network") for name in NAMES]
_BARS, _FEWEST_IN_BIN = 10, 5


def reliability(trial: Trial, calibrated: bool) -> Calibration:
    found = calibration(trial.scores(calibrated), trial.responsive, bins=10 if len(trial.raw) >= 1000 else 5)
    assert found  # a split always has test documents
    return found


def rows(comparison: Comparison, band: Band = USUAL_BAND, calibrated: bool = False) -> list[dict[str, Any]]:
    """Fractions and counts. As in scikit-learn, the precision of a classifier that chose nothing is 0."""

    def row(trial: Trial) -> dict[str, Any]:
        inside, measures, counts = trial.in_band(band, calibrated), trial.measures, trial.confusion
        return {
            "classifier": trial.name,
            **{name: measures[name].estimate or 0.0 for name in MEASURES},
            **{f"{name}_{end}": getattr(measures[name], end) for name in MEASURES for end in ("low", "high")},
            "true_positives": counts.caught,
            "false_positives": counts.extra,
            "false_negatives": counts.missed,
            "true_negatives": counts.cleared,
            "brier": reliability(trial, False).brier,
            "brier_calibrated": None if trial.calibrated is None else reliability(trial, True).brier,
            "band_from": band[0],
            "band_to": band[1],
            "band_calibrated": calibrated and trial.calibrated is not None,
            "in_band": int(inside.sum()),
            "responsive_in_band": int(trial.responsive[inside].sum()),
            "note": trial.note,
            "stands_for_collection": comparison.split.representative,
            "test_documents": comparison.split.standing,
        }

    return [row(trial) for trial in comparison.trials.values()]


def calibration_chart(comparison: Comparison, calibrated: bool, only: str = "") -> Chart:
    """Every classifier's curve or, with `only`, that one's points with their intervals."""
    series, errors = [Series("If scores were probabilities", Shape.GUIDE, Tone.MUTED, [0, 1], [0, 1])], []
    for trial in comparison.trials.values():
        if only not in ("", trial.name) or (calibrated and trial.calibrated is None):
            continue
        found, tone = reliability(trial, calibrated), TONES[trial.name]
        bins = [one for one in found.bins if only or one.count >= _FEWEST_IN_BIN]
        x, y = [one.score for one in bins], [one.rate for one in bins]
        documents = [comparison.split.test[one.members] for one in bins]
        errors.append(found.ece)
        if only:
            low, high = zip(*((one.interval.low, one.interval.high) for one in bins if one.interval), strict=True)
            series.append(Series(f"{trial.name}, with 95% intervals", Shape.POINTS, tone, x, y, low, high, documents))
        else:
            shape = Shape.POINTS if trial.name == KEYWORDS or len(bins) < 2 else Shape.LINE
            series.append(Series(trial.name, shape, tone, x, y, documents=documents))
    if errors:
        gap = " to ".join(dict.fromkeys(f"{error * 100:.1f}" for error in (min(errors), max(errors))))
        reading = f"On average a score is {gap} points from the share that was responsive."
    else:
        reading = "Too few training documents to calibrate." if comparison.trials else ""
    title = "After calibration" if calibrated else "Before calibration"
    return Chart(title, reading, Axis("Score", (0, 1)), Axis("Responsive", (0, 1), percent=True), series)


def measure_chart(comparison: Comparison) -> Chart:
    trials = list(comparison.trials.values())
    series = []
    for measure, name, tone in (
        ("precision", "Precision", Tone.SKY),
        ("recall", "Recall", Tone.PURPLE),
        ("f1", "F1", Tone.GREEN),
    ):
        found = [trial.measures[measure] for trial in trials]
        heights, low, high = (
            zip(*((one.estimate or 0, one.low, one.high) for one in found), strict=True) if found else [()] * 3
        )
        series.append(Series(name, Shape.BARS, tone, [NAMES.index(trial.name) for trial in trials], heights, low, high))
    across = Axis("", (-0.4, len(NAMES) - 0.6), names=_SHORT_NAMES)
    reading = "With 95% intervals. Where they overlap widely, the test is too small to tell two classifiers apart."
    return Chart("Precision, recall and F1", reading, across, Axis("", (0, 1), percent=True), series)


def band_reading(trial: Trial, band: Band, calibrated: bool) -> str:
    inside = trial.in_band(band, calibrated)
    return f"{inside.sum():,} to review, {trial.responsive[inside].sum():,} responsive"


def histogram(comparison: Comparison, trial: Trial, calibrated: bool) -> Chart:
    bars = np.minimum(trial.scores(calibrated) * _BARS, _BARS - 1).astype(int)
    centres = ((np.arange(_BARS) + 0.5) / _BARS).tolist()
    series = []
    for name, tone, call in (("Responsive", Tone.RESPONSIVE, True), ("Not responsive", Tone.NOT_RESPONSIVE, False)):
        documents = [comparison.split.test[(bars == bar) & (trial.responsive == call)] for bar in range(_BARS)]
        series.append(Series(name, Shape.BARS, tone, centres, list(map(len, documents)), documents=documents))
    height = Axis("Documents", (0, len(trial.raw)), log=True)  # the same for all, so that they can be compared
    mapped = calibrated and trial.calibrated is not None
    return Chart(trial.name, "", Axis("Calibrated score" if mapped else "Score", (0, 1)), height, series)
