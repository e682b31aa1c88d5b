import threading

import numpy as np
import pytest

from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.matter.coding import CALL
from tarapp.matter.review.learning import RANKING, Features, Learner


@pytest.fixture
def learner(matter, add_mail, monkeypatch):
    """Of a matter that counts as large, after one update and one more call."""
    monkeypatch.setattr("tarapp.learn.collection._LARGE_TERMS", 0)
    add_mail(matter, ["valve leak", "valve seal", "picnic lunch", "picnic games"])
    matter.mark(CALL, [1], Call.RESPONSIVE)
    assert not matter.part(Learner).update(hurried=True).partial
    matter.mark(CALL, [3], Call.NOT_RESPONSIVE)
    return matter.part(Learner)


def test_whoever_waits_for_a_ranking_gets_a_whole_one(learner):
    assert learner.update(hurried=True).partial
    assert learner.busy
    whole = learner.update()
    assert not whole.partial
    np.testing.assert_array_equal(whole.scores, Learner(learner.matter).update().scores)


def test_the_background_thread_completes_a_partial_ranking(matter, learner):
    seen, whole = [], threading.Event()

    def note(changes):
        if RANKING in changes:
            seen.append(learner.ranking.partial)
            if not seen[-1]:
                whole.set()

    matter.subscribe(note)
    learner.start()
    assert whole.wait(60)
    assert seen == [True, False]


def test_new_documents_are_scored_at_once(matter, add_mail, learner):
    add_mail(matter, ["valve gasket"])
    assert np.isfinite(learner.update(hurried=True).scores[1:6]).all()


def test_closing_stops_the_loading_of_features(matter, add_mail):
    add_mail(matter, ["valve leak"])
    with matter.rehearsal() as closed:
        features = Features(closed)
    with pytest.raises(TarappError, match="closed"):
        features.collection(matter.catalogue)


def test_kept_terms_give_the_same_rows_and_are_counted_again_for_new_documents(matter, add_mail, monkeypatch):
    def load():
        return Features(matter).collection(matter.catalogue)

    monkeypatch.setattr("tarapp.matter.review.learning._WORTH_KEEPING", 0)
    add_mail(matter, ["valve leak", "valve seal", "picnic lunch"])
    first, numbers = load(), np.arange(1, 4)
    with monkeypatch.context() as uncounted:
        uncounted.delattr("tarapp.learn.vocabulary.Vocabulary.counted")
        assert (load().rows(numbers) != first.rows(numbers)).nnz == 0
    add_mail(matter, ["zeppelin"])
    assert len(load().vocabulary) > len(first.vocabulary)


def test_an_old_ranking_never_passes_for_one_that_failed(learner, monkeypatch):
    old = learner.ranking
    with monkeypatch.context() as broken:
        broken.setattr("tarapp.learn.ranker.fit", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            learner.update()
    assert learner.update().version != old.version


def test_training_in_another_process_gives_the_same_scores(matter, learner, monkeypatch):
    here = learner.update().scores
    monkeypatch.setattr("tarapp.matter.review.learning._BRIEF_TERMS", 0)
    monkeypatch.delattr("tarapp.learn.ranker.LinearSVC")
    matter.part(Features).beside_a_window = True
    np.testing.assert_array_equal(Learner(matter).update().scores, here)
