import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from tarapp.learn.lab_keywords import pick_keywords
from tarapp.learn.lab_models import CLASSIFIERS, platt, scored
from tarapp.learn.lab_split import subsample, thirds


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 30)), min_size=1, max_size=80), st.integers(0, 9))
def test_a_group_is_never_split(documents, seed):
    responsive, groups = map(np.array, zip(*documents, strict=True))
    parts = thirds(responsive, groups, seed)
    assert all(len(set(parts[groups == group])) == 1 for group in groups)


def test_each_third_has_its_share_of_both_calls_and_the_seed_changes_the_split():
    responsive = np.arange(300) < 30
    parts = thirds(responsive, np.arange(300), 0)
    assert np.bincount(parts[responsive]).tolist() == [10] * 3
    assert np.bincount(parts).tolist() == [100] * 3
    assert (parts != thirds(responsive, np.arange(300), 1)).any()


def test_a_subsample_keeps_the_richness_and_both_calls():
    responsive = np.arange(10_000) < 1000
    assert np.bincount(responsive[subsample(responsive, 500)]).tolist() == [450, 50]
    rare = np.arange(10_000) < 3
    assert rare[subsample(rare, 100)].sum() == 2


def test_a_subsample_is_stated():
    costly = CLASSIFIERS[-1]
    assert f"subsample of {costly.most:,}" in costly.note(costly.most + 1)
    assert "subsample" not in costly.note(costly.most)


def test_no_document_is_scored_by_a_model_that_learnt_from_it():
    responsive, judged = np.arange(30) % 2 == 0, []

    def score(learn, judge):
        assert not set(learn) & set(judge) and learn.max() < 30
        judged.extend(judge)
        return np.full(len(judge), 0.5)

    scored(score, responsive, np.arange(30) % 3, 45)
    assert sorted(judged) == list(range(45))


def test_calibration_recovers_the_true_chances_from_overconfident_scores():
    random = np.random.default_rng(0)
    odds = random.normal(-1, 1, 20_000)
    mapped = platt(expit(2 * odds), random.random(len(odds)) < expit(odds))
    assert mapped(expit(2 * odds)) == pytest.approx(expit(odds), abs=0.02)


def test_keywords_are_added_only_while_they_help():
    texts = ["the kettle melted", "the kettle melted again", "a sunburn", "the kettle sold", "the kettle is blue"]
    assert pick_keywords((texts, np.arange(5) < 3)) == ["melted", "sunburn"]
    assert pick_keywords((["42", "lunch"], np.array([True, False]))) == []
