import numpy as np
from pytest import approx

from tarapp.stats.confusion import Confusion
from tarapp.stats.costs import Prices
from tarapp.stats.levels import CONFIDENCE, TARGET, level
from tarapp.stats.pacing import Gain
from tarapp.stats.stopping import knee, qbcb_rank, target_method_confidence


def test_reference_knee_and_budget():
    found = knee(np.cumsum([1, 0] * 150 + ([0] * 99 + [1]) * 9))
    assert (found.at, found.ratio, found.reached) == (299, approx(45.2007, abs=1e-4), True)
    assert found.budget_spent(19_080) and not found.budget_spent(19_081)
    early = knee(np.cumsum([1] * 200 + [0] * 700))
    assert not early.reached
    assert knee(np.cumsum([1, 0] * 375)).budget_spent(1000)


def test_reference_qbcb_and_target_method():
    sizes = [0, 13, 14, 21, 22, 30, 50, 100, 200, 385]
    assert [qbcb_rank(r, TARGET, CONFIDENCE) for r in sizes] == [None, None, 14, 21, 21, 28, 45, 87, 170, 322]
    assert [target_method_confidence(level(t, "")) for t in (70, 80)] == approx([0.972, 0.893], abs=5e-4)


def test_equal_f1_can_hide_very_different_costs():
    broad, narrow = Confusion(800, 1200, 200, 0), Confusion(400, 100, 600, 0)
    assert [side.measures()["f1"].estimate for side in (broad, narrow)] == approx([0.533, 0.533], abs=5e-4)
    assert [Prices(1, 20, 0).total(s.caught + s.extra, s.missed, s.extra) for s in (broad, narrow)] == [6000, 12_500]


def test_undecided_control_documents_count_against_the_producer():
    assert Confusion.of(np.array([True, False]), np.zeros(2, bool), np.ones(2, bool)) == Confusion(0, 1, 1, 0)


def test_calls_that_came_together_are_spread_evenly():
    gain = Gain()
    gain.add(10, 10)
    gain.add(30, 0, same_step=True)
    assert gain.found_in_last(20) == 5
