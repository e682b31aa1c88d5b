"""How well scores, frozen before anyone saw the document, foretold the calls."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tarapp.domain.arrays import Numbers
from tarapp.domain.loading import ONE_AT_A_TIME
from tarapp.stats.intervals import Interval, proportion

_FEWEST_OF_EACH = 10  # responsive and not, in each half, before a map is tried


@dataclass(frozen=True, slots=True)
class Bin:
    start: float
    end: float
    count: int
    hits: int
    score: float  # the weighted mean
    rate: float  # the weighted share called responsive
    interval: Interval | None  # only where every weight is the same
    members: Numbers  # positions in the arrays that were given


@dataclass(frozen=True, slots=True)
class Calibration:
    bins: list[Bin]  # empty ones are left out
    count: int
    brier: float
    baseline: float  # the Brier score of always guessing the overall rate
    ece: float


def calibration(
    scores: ArrayLike, responsive: ArrayLike, weights: ArrayLike | None = None, bins: int = 10
) -> Calibration | None:
    """Equal-width bins, so none depends on a label. None without data."""
    p, y = np.asarray(scores, float), np.asarray(responsive, float)
    w = np.ones(len(p)) if weights is None else np.asarray(weights, float)
    if not len(p):
        return None
    place, filled = np.clip((p * bins).astype(int), 0, bins - 1), []
    for at in np.unique(place).tolist():
        here = np.flatnonzero(place == at)
        hits = int(y[here].sum())
        interval = proportion(hits, len(here)) if np.ptp(w[here]) == 0 else None
        score, rate = (float(np.average(values[here], weights=w[here])) for values in (p, y))
        filled.append(Bin(at / bins, (at + 1) / bins, len(here), hits, score, rate, interval, here))
    overall = float(np.average(y, weights=w))
    ece = float(np.abs(np.bincount(place, w * (p - y))).sum() / w.sum())
    return Calibration(filled, len(p), float(np.average((p - y) ** 2, weights=w)), overall * (1 - overall), ece)


@dataclass(frozen=True, slots=True)
class ProbabilityMap:
    """A logistic map from scores to probabilities, fitted on earlier random draws and tested on later ones."""

    slope: float
    intercept: float

    def __call__(self, scores: ArrayLike) -> NDArray[np.float64]:
        return _mapped(scores, self.slope, self.intercept)


def _log_odds(scores: ArrayLike) -> NDArray[np.float64]:
    held = np.clip(np.asarray(scores, float), 1e-5, 1 - 1e-5)
    return np.asarray(np.log(held / (1 - held)))


def _mapped(scores: ArrayLike, slope: float, intercept: float) -> NDArray[np.float64]:
    return np.asarray((1 + np.tanh((slope * _log_odds(scores) + intercept) / 2)) / 2)


def probability_map(scores: ArrayLike, responsive: ArrayLike) -> ProbabilityMap | None:
    """From random draws, in the order drawn. None if they are too few, or the later half contradicts the map."""
    p, y = np.asarray(scores, float), np.asarray(responsive, bool)
    half = len(p) // 2
    if min(min(part.sum(), (~part).sum()) for part in (y[:half], y[half:])) < _FEWEST_OF_EACH:
        return None
    with ONE_AT_A_TIME:
        from sklearn.linear_model import LogisticRegression

    fit = LogisticRegression(C=100).fit(_log_odds(p[:half])[:, None], y[:half])
    slope, intercept = float(fit.coef_[0, 0]), float(fit.intercept_[0])
    test = calibration(_mapped(p[half:], slope, intercept), y[half:])
    if not test or slope <= 0 or test.brier >= test.baseline:
        return None
    limits = [(one.score, proportion(one.hits, one.count, alpha=0.05 / len(test.bins))) for one in test.bins]
    holds = all(seen.low <= foretold <= seen.high for foretold, seen in limits)
    return ProbabilityMap(slope, intercept) if holds else None
