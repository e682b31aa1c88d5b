from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad
from scipy.stats import chisquare

from tarapp.stats.certificate import Tally, breaking_point, required_credit
from tarapp.stats.draws import places
from tarapp.stats.levels import TARGET


def tally(found, pile, steps, added=0):
    """Steps are a draw's outcome (0 or 1), or a pair of documents read in rank and responsive among them."""
    piles, found_before, hits = [], [], 0
    for step in steps:
        if isinstance(step, tuple):
            pile, found = pile - step[0], found + step[1]
        else:
            piles.append(pile)
            found_before.append(found)
            pile, found, hits = pile - 1, found + step, hits + step
    since = found - np.array(found_before, int)
    return Tally(found, pile + added, 0, hits, np.array(piles, int), since, since * 0 + added, TARGET, 0.05)


def test_reference_thresholds():
    hits = [0, 1, 2, 3, 5, 10, 20, 100]
    at_95 = [4.5139, 6.8536, 8.8513, 10.6859, 14.0835, 21.7926, 35.8000, 133.7539]
    at_99 = [6.4746, 9.0011, 11.1465, 13.1069, 16.7171, 24.8372, 39.4409, 139.8991]
    assert [required_credit(k, 0.05) for k in hits] == approx(at_95, abs=1e-4)
    assert [required_credit(k, 0.01) for k in hits] == approx(at_99, abs=1e-4)


@given(st.integers(0, 300), st.sampled_from([0.5, 0.1, 0.05, 0.001]))
def test_the_threshold_solves_the_integral(hits, alpha):
    credit = required_credit(hits, alpha)
    assert quad(lambda g: (1 - g) ** hits * np.exp(g * credit), 0, 1)[0] == approx(1 / alpha)


def test_the_target_is_held_exactly():
    assert breaking_point(900, 0, Fraction(4, 5)) == 226


@pytest.mark.parametrize(("draws", "credit", "certified"), [(1878, 4.51239, False), (1879, 4.51482, True)])
def test_reference_without_hits(draws, credit, certified):
    result = tally(900, 95_000, [0] * draws)
    assert (result.credit(226), result.certified) == (approx(credit, abs=1e-5), certified)
    assert tally(900, 95_000, []).draws_needed(0) == 1879


def test_reference_with_hits_and_resumed_review():
    draws = [int(at in (400, 900, 1500)) for at in range(1, 2001)]
    first = tally(900, 95_000, draws)
    assert (first.credit(first.breaking_point), first.most_missed) == (approx(4.83832, abs=1e-5), 500)
    assert not first.certified
    last = tally(900, 95_000, [*draws, (3000, 40), *[0] * 2000])
    assert (last.breaking_point, last.most_missed, last.certified) == (236, 224, True)
    assert (last.credit(236), last.bound) == approx((11.20575, 0.80805), abs=1e-5)


def test_added_documents_withdraw_the_credit():
    assert not tally(900, 95_000, [0] * 3000, added=300).certified


def test_draws_that_the_review_contradicts_prove_nothing():
    result = tally(100, 5000, [*[0] * 500, (300, 200)])
    assert result.contradicted and not result.certified and result.most_missed == result.pile


@given(st.integers(0, 400), st.lists(st.sampled_from([0] * 9 + [1, (5, 1)]), max_size=300), st.integers(0, 30))
def test_the_bound_reaches_the_target_exactly_when_certified(found, steps, added):
    result = tally(found, 1500, steps, added)
    assert result.certified == (result.bound >= 0.8)
    assert 0 <= result.likely_draws <= result.pile


def test_looking_after_every_draw_keeps_the_error_under_five_percent():
    random, pile, missed, runs = np.random.default_rng(0), 2000, 101, 2000
    required = np.array([required_credit(hits, 0.05) for hits in range(missed + 1)])
    errors = 0
    for _ in range(runs):
        outcomes = random.permutation(pile) < missed
        hits = outcomes.cumsum()
        errors += (((missed - hits + outcomes) / np.arange(pile, 0, -1)).cumsum() >= required[hits]).any()
    assert 0.01 < errors / runs < 0.05


def test_draws_are_fixed_by_the_seed_and_uniform():
    assert list(islice(places("dice 314159", 1000), 3)) == [363, 392, 170]
    assert sorted(places("any", 50)) == list(range(50))
    thirds = [next(islice(places(str(seed), 7), 2, None)) for seed in range(3500)]
    assert chisquare(np.bincount(thirds)).pvalue > 0.01
