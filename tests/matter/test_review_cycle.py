import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarapp.domain.calls import Call
from tarapp.matter.marking import code_in_bulk, undo
from tarapp.matter.matter import Matter
from tarapp.matter.review import progress
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner, collection_of, set_request
from tarapp.matter.review.listing import listed
from tarapp.matter.review.queues import Queue, Skipped, WithoutText, best

MAIL = ["lunch on friday", "parking passes", "turbine blade cracked", "printer jammed", "the cracked blade report"]


@pytest.fixture
def review(matter, add_mail):
    add_mail(matter, MAIL)
    return matter.part(Review)


@pytest.mark.parametrize(("column", "order"), [("title", [3, 1, 2]), ("sender", [2, 3, 1]), ("custodian", [3, 1, 2])])
def test_a_list_sorts_text_whatever_its_case(matter, add_mail, column, order):
    first = {"body": "One", "subject": "beta", "from": "Zed@example.com"}
    add_mail(matter, [first, {"body": "Two", "subject": "Gamma", "from": "al@example.com"}], "Cy")
    add_mail(matter, [first, {"body": "Three", "subject": "Alpha", "from": "Bo@example.com"}], "bea")
    assert listed(matter, matter.coding.visible, column).tolist() == order


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 3))), st.integers(1, 12))
def test_the_best_are_the_start_of_a_full_sort(documents, count):
    candidates, priority = np.array([d[0] for d in documents], bool), np.array([d[1] for d in documents], float)
    expected = sorted(np.flatnonzero(candidates), key=lambda number: -priority[number])
    assert best(candidates, priority, count).tolist() == expected[:count]


def test_the_request_alone_starts_the_ranking(matter, review):
    set_request(matter, "documents about cracked blades")
    matter.part(Learner).update()
    assert set(review.queue.upcoming(2)) == {3, 5}


def test_words_of_a_later_load_are_learnt(matter, review, add_mail):
    review.code(review.open(1), Call.NOT_RESPONSIVE)
    matter.part(Learner).update()
    add_mail(matter, ["zeppelin gondola", "holiday rota", "gondola for the zeppelin"])
    review.code(review.open(6), Call.RESPONSIVE)
    matter.part(Learner).update()
    assert review.serve().number == 8


def test_documents_without_text_have_their_own_queue_and_stay_in_the_count(matter, review, add_mail):
    add_mail(matter, [{"body": "see attached", "attachments": {"data.bin": bytes(range(256))}}])
    assert WithoutText(matter).upcoming(9).tolist() == [7]
    assert 7 not in Queue(matter).upcoming(9)
    assert progress.tally(matter).unread == 7


def test_skipping_again_moves_on(matter, review):
    for number in (2, 1):
        review.code(review.open(number), Call.SKIP)
    review.choose(Skipped(matter))
    order = []
    for _ in range(3):
        order.append((served := review.serve()).number)
        review.code(served, Call.SKIP)
    assert order == [2, 1, 2]


def test_bulk_coding_keeps_read_calls_read_and_is_undone_as_one(matter, review):
    review.code(review.open(3), Call.RESPONSIVE)
    code_in_bulk(matter, np.array([3, 5]), Call.RESPONSIVE, True, [("Blades", True)])
    assert np.flatnonzero(matter.coding.calls.read).tolist() == [3]
    undo(matter)
    assert (matter.coding.call(3), matter.coding.call(5), matter.coding.tags(5)) == (Call.RESPONSIVE, None, [])
    assert not matter.coding.privileged.marked.any()


def test_calibration_uses_only_scores_from_before_the_first_call(matter, review):
    learner = matter.part(Learner)
    set_request(matter, "cracked blade")
    before = learner.update().scores[3]
    review.code(review.open(3), Call.NOT_RESPONSIVE)
    code_in_bulk(matter, np.array([5]), Call.RESPONSIVE)
    learner.update()
    review.code(review.open(3), Call.RESPONSIVE)
    review.code(review.open(5), Call.RESPONSIVE)
    numbers, scores, responsive = progress.served_scores(matter)
    assert (numbers.tolist(), scores.tolist(), responsive.tolist()) == ([3], [pytest.approx(before, abs=1e-5)], [True])
    assert progress.gain_chart(matter).series[0].y == [0, 1, 2]
    assert [sum(series.y) for series in progress.score_chart(matter).series] == [2, 0, 3]


def test_a_matter_reopens_on_its_saved_ranking(matter, review):
    review.code(review.open(3), Call.RESPONSIVE)
    matter.part(Learner).update()
    matter.close()
    with Matter.open(matter.path) as reopened:
        assert reopened.part(Review).serve().number == 5
        assert reopened.part(Learner).ranking.model is None


def test_a_closed_matter_lets_go_of_its_model(review):
    set_request(review.matter, "cracked blade")
    model = weakref.ref(review.matter.part(Learner).update().model)
    collection = weakref.ref(collection_of(review.matter))
    assert model() and collection()
    review.matter.close()
    assert (model(), collection()) == (None, None)
