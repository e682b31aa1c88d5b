import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import hypergeom

from tarapp.domain.errors import TarappError
from tarapp.stats.intervals import (
    Interval,
    Stratum,
    chance_of_at_most,
    count_bounds,
    elusion_recall,
    proportion,
    size_for_margin,
    stratified_recall,
)
from tarapp.stats.levels import TARGET, level


def percents(interval):
    return approx([100 * interval.estimate, 100 * interval.low, 100 * interval.high], abs=6e-4)


@pytest.mark.parametrize(
    ("hits", "sample", "limits", "population", "counts"),
    [
        (200, 1000, (17.562, 22.616), 10_000, (1769, 2248)),
        (120, 200, (52.854, 66.845), 2000, (1065, 1330)),
        (50, 500, (7.514, 12.971), 8000, (607, 1030)),
        (0, 2399, (0, 0.154), 100_000, (0, 151)),
    ],
)
def test_reference_proportions(hits, sample, limits, population, counts):
    assert percents(proportion(hits, sample)) == [100 * hits / sample, *limits]
    assert count_bounds(hits, sample, population) == counts


@pytest.mark.parametrize(
    ("found", "pile", "expected", "one_sided"),
    [
        (1200, Stratum(8000, 500, 50), [60, 53.812, 66.408], 54.745),
        (900, Stratum(95_000, 2399, 3), [88.339, 72.405, 97.192], 74.751),
        (250, Stratum(95_000, 2399, 0), [100, 63.452, 100], 68.120),
    ],
)
def test_reference_elusion(found, pile, expected, one_sided):
    assert percents(elusion_recall(found, pile)) == expected
    assert 100 * elusion_recall(found, pile, alpha=0.1).low == approx(one_sided, abs=6e-4)


def test_reference_stratified():
    strata = [Stratum(8000, 500, 470), Stratum(6000, 500, 15), Stratum(86_000, 2000, 20)]
    assert [stratum.bounds(0.05 / 6) for stratum in strata] == [(7286, 7695), (92, 315), (473, 1429)]
    assert percents(stratified_recall(strata[:1], strata[1:])) == [87.850, 80.687, 93.160]


def test_reference_sizes():
    assert [size_for_margin(0.05), size_for_margin(0.05, 10_000)] == [385, 370]
    assert [size_for_margin(0.02), size_for_margin(0.02, 2_000_000)] == [2401, 2399]
    for size, margin in ((402, 0.05), (2449, 0.02)):
        widths = [proportion(n // 2, n).high - proportion(n // 2, n).low for n in (size - 1, size)]
        assert widths[0] > 2 * margin >= widths[1]


def test_undecided_documents_count_against_the_producer():
    plain, doubtful = (elusion_recall(900, Stratum(9000, 500, 3, undecided)) for undecided in (0, 2))
    worst = elusion_recall(900, Stratum(9000, 500, 5))
    assert doubtful == Interval(worst.estimate, worst.low, plain.high)


@given(st.integers(1, 3000), st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_distribution_matches_scipy(population, a, b, c):
    responsive, sample = int(a * population), int(b * population)
    hits = int(c * min(responsive, sample))
    expected = hypergeom.cdf(hits, population, responsive, sample)
    assert chance_of_at_most(hits, population, responsive, sample) == approx(expected, abs=1e-9)


@given(st.integers(1, 60), st.floats(0, 1), st.floats(0, 1))
def test_bounds_never_under_cover(population, a, b):
    responsive, sample = round(a * population), round(b * population)
    bounds = [count_bounds(hits, sample, population) for hits in range(sample + 1)]
    chances = hypergeom.pmf(range(sample + 1), population, responsive, sample)
    assert chances[[low > responsive for low, _ in bounds]].sum() <= 0.025 + 1e-9
    assert chances[[high < responsive for _, high in bounds]].sum() <= 0.025 + 1e-9


def test_bounds_are_rounded_outward():
    assert str(Interval(0.85, 0.79999, 0.90001)) == "85.0% (79.9% to 90.1%)"


@pytest.mark.parametrize("counts", [(5, 4, None), (1, 10, 9), (-1, 5, None), (1, 10, 10**12)])
def test_impossible_counts_are_refused(counts):
    with pytest.raises(TarappError):
        proportion(*counts)


def test_levels_are_read_as_people_type_them():
    assert {level(typed, "Target") for typed in ("80", "80 %", "0.8", "0,80", 0.8)} == {TARGET}
    for typed in ("100", "1", "eighty", "0.8%", "nan"):
        with pytest.raises(TarappError, match="from 50%"):
            level(typed, "Target")
