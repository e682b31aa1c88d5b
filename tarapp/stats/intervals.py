"""Exact intervals for a sampled proportion, and for recall from a fixed sample."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import ceil, floor
from statistics import NormalDist
from typing import Any

import numpy as np

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.domain.loading import ONE_AT_A_TIME

ALPHA = 0.05
MOST_SAMPLED, MOST_DOCUMENTS = 10**7, 10**10  # beyond these, floating point would decide a bound


def percent(value: float | None, places: int = 1) -> str:
    return "undefined" if value is None else f"{value:.{places}%}"


def percent_down(value: float, places: int = 1) -> str:
    """For a lower bound: rounding must never claim more than was shown."""
    return percent(floor(round(value * 10 ** (places + 2), 6)) / 10 ** (places + 2), places)


def percent_up(value: float, places: int = 1) -> str:
    return percent(ceil(round(value * 10 ** (places + 2), 6)) / 10 ** (places + 2), places)


@dataclass(frozen=True, slots=True)
class Interval:
    """Fractions. The estimate is None where its denominator is zero."""

    estimate: float | None
    low: float
    high: float

    @property
    def places(self) -> int:
        return 2 if self.high < 0.02 else 1

    @property
    def range(self) -> str:
        return f"{percent_down(self.low, self.places)} to {percent_up(self.high, self.places)}"

    def __str__(self) -> str:
        return "undefined" if self.estimate is None else f"{percent(self.estimate, self.places)} ({self.range})"


@dataclass(frozen=True, slots=True)
class Stratum:
    """A population and its sample. An undecided document widens both bounds, and is never dropped."""

    population: int
    sampled: int
    hits: int
    undecided: int = 0

    def bounds(self, tail: float) -> tuple[int, int]:
        most = count_bounds(self.hits + self.undecided, self.sampled, self.population, tail)[1]
        return count_bounds(self.hits, self.sampled, self.population, tail)[0], most

    def expected(self, with_undecided: bool) -> float:
        hits = self.hits + self.undecided * with_undecided
        return self.population * hits / self.sampled if self.sampled else 0


def chance_of_at_most(hits: int, population: int, responsive: int, sample: int) -> float:
    """The hypergeometric distribution function."""
    other = population - responsive
    fewest, most = max(0, sample - other), min(sample, responsive)
    if hits < fewest or hits >= most:
        return float(hits >= most)
    # Terms are built from their ratios and then normalised, which stays accurate for any population.
    reach = 20 * ceil(min(sample, responsive) ** 0.5) + 20
    middle = sample * responsive // population
    counts = np.arange(max(fewest, middle - reach), min(most, middle + reach) + 1, dtype=float)
    below = counts[:-1]
    ratios = (responsive - below) * (sample - below) / ((below + 1) * (other - sample + below + 1))
    logs = np.r_[0, np.log(ratios).cumsum()]
    terms = np.exp(logs - logs.max())
    return float(terms[counts <= hits].sum() / terms.sum())


def _check(hits: int, sample: int, population: int | None, tail: float) -> None:
    if min(hits, sample, population or 0) < 0:
        raise TarappError("A count cannot be negative.")
    if hits > sample:
        raise TarappError(f"A sample of {sample:,} cannot hold {plural(hits, 'responsive document')}.")
    if population is not None and sample > population:
        raise TarappError(f"A sample of {sample:,} cannot be drawn from {plural(population)}.")
    if sample > MOST_SAMPLED or (population or 0) > MOST_DOCUMENTS:
        raise TarappError(f"The limits are a sample of {MOST_SAMPLED:,} and a population of {MOST_DOCUMENTS:,}.")
    if not 0 < tail <= 0.5:
        raise TarappError("Confidence must be at least 50% and under 100%.")


@lru_cache(4096)
def count_bounds(hits: int, sample: int, population: int, tail: float = ALPHA / 2) -> tuple[int, int]:
    """The fewest and most responsive documents that the population may hold. Each errs with chance at most `tail`."""
    _check(hits, sample, population, tail)
    possible, tail = range(hits, population - sample + hits + 1), tail * (1 + 1e-10)  # so that exact ties are ties
    low = bisect_left(possible, True, key=lambda held: 1 - chance_of_at_most(hits - 1, population, held, sample) > tail)
    high = bisect_left(possible, True, key=lambda held: chance_of_at_most(hits, population, held, sample) <= tail)
    return hits + low, hits + high - 1


def proportion(hits: int, sample: int, population: int | None = None, alpha: float = ALPHA) -> Interval:
    """Hypergeometric when the population's size is known; otherwise Clopper-Pearson."""
    _check(hits, sample, population, alpha / 2)
    if not sample:
        return Interval(None, 0, 1)
    if population is not None:
        fewest, most = count_bounds(hits, sample, population, alpha / 2)
        return Interval(hits / sample, fewest / population, most / population)
    low = _beta_quantile()(hits, sample - hits + 1, alpha / 2) if hits else 0
    high = _beta_quantile()(hits + 1, sample - hits, 1 - alpha / 2) if hits < sample else 1
    return Interval(hits / sample, float(low), float(high))


@cache
def _beta_quantile() -> Any:
    """Kept, so that the window never waits for another thread's import."""
    with ONE_AT_A_TIME:
        from scipy.special import betaincinv

    return betaincinv


def share(stratum: Stratum, alpha: float = ALPHA, undecided_are_hits: bool = True) -> Interval:
    """The responsive share of a sampled population."""
    if not stratum.sampled:
        return Interval(None, 0, 1)
    fewest, most = stratum.bounds(alpha / 2)
    size = stratum.population
    return Interval(stratum.expected(undecided_are_hits) / size, fewest / size, most / size)


def _recall(found: float, missed: float, of_nothing: float) -> float:
    return found / (found + missed) if found + missed else of_nothing


def elusion_recall(found: int, pile: Stratum, alpha: float = ALPHA) -> Interval:
    """Recall from one look at a sample of what was left unread."""
    _check(0, 0, found, alpha / 2)
    fewest, most = pile.bounds(alpha / 2)
    expected = pile.expected(True)
    estimate = found / (found + expected) if found + expected and (pile.sampled or not pile.population) else None
    return Interval(estimate, _recall(found, most, 0), _recall(found, fewest, 1))


def stratified_recall(produced: Sequence[Stratum], left: Sequence[Stratum], alpha: float = ALPHA) -> Interval:
    """The share of all responsive documents that lie in the produced strata, with the error split among strata."""
    tail = alpha / (2 * max(1, sum(stratum.population > stratum.sampled for stratum in [*produced, *left])))
    found, missed = (np.sum([(0, 0), *(one.bounds(tail) for one in side)], 0).tolist() for side in (produced, left))
    expected = sum(stratum.expected(False) for stratum in produced)
    total = expected + sum(stratum.expected(True) for stratum in left)
    return Interval(
        expected / total if total else None, _recall(found[0], missed[1], 0), _recall(found[1], missed[0], 1)
    )


def size_for_margin(margin: float, population: int | None = None) -> int:
    """The customary planning figure. The margin describes the sampled proportion, not recall."""
    unlimited = (NormalDist().inv_cdf(1 - ALPHA / 2) / (2 * margin)) ** 2
    return ceil(unlimited if population is None else unlimited * population / (population + unlimited - 1))
