import numpy as np
from pytest import approx

from tarapp.stats.agreement import Agreement
from tarapp.stats.calibration import calibration, probability_map


def test_reference_brier_and_ece():
    result = calibration([0.9, 0.8, 0.7, 0.2, 0.1, 0.1], [1, 1, 0, 0, 1, 0], [1, 1, 1, 10, 10, 10], bins=2)
    assert (result.brier, result.ece) == approx((0.27697, 0.19394), abs=1e-5)
    assert [(one.count, one.hits) for one in result.bins] == [(3, 1), (3, 2)]


def test_a_bin_of_unequal_weights_has_no_interval():
    assert calibration([0.1, 0.15], [0, 1], [1, 2]).bins[0].interval is None


def test_probabilities_need_enough_draws_and_a_later_test():
    random = np.random.default_rng(1)
    scores = random.uniform(0.01, 0.99, 2000)
    truth = scores**2 / (scores**2 + 4 * (1 - scores) ** 2)
    calls = random.random(2000) < truth
    assert probability_map(scores, calls)(scores) == approx(truth, abs=0.06)
    assert probability_map(scores[:30], calls[:30]) is None
    assert probability_map(scores, np.r_[calls[:1000], ~calls[1000:]]) is None


def test_reference_agreement():
    agreement = Agreement(40, 10, 20, 930)
    assert (agreement.kappa, agreement.overlap, agreement.raw) == approx((0.71154, 0.57143, 0.97), abs=1e-5)
    assert Agreement.of([(False, False)] * 3).kappa is None
