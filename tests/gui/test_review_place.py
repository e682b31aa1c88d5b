"""The document on screen is the one that the list marks, and the one that a matter reopens at."""

import pytest

from tarapp.domain.jobs import finish
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import Learner
from tarapp.matter.review.queues import AtRandom, Chosen
from tarapp.matter.team.assignments import assign
from tarapp.matter.validation.samples import Purpose
from tarapp.matter.validation.sampling import Order, SampleQueue, answer_from_file, draw_sample


@pytest.fixture
def review(user, matter, add_mail):
    add_mail(matter, [f"{'Cracked blade' if at % 2 else 'Lunch menu'} number {at}" for at in range(12)])
    return user.open(matter, "Review")


def choose(user, queue):
    user.window.session.review(queue)
    user.settle()


def reopened(user, matter):
    user.press("Ctrl+W")
    return user.open(Matter.open(matter.path), "Review")


def test_a_search_opens_its_first_hit_and_the_arrows_open_the_next(user, matter, review):
    user.press("/")
    user.qtbot.keyClicks(review.browser.search, "blade")
    user.press("Return")
    assert review.desk.served.number == 2
    user.press("Down", "Down", "Up", "R")
    assert matter.coding.responsive.nonzero()[0].tolist() == [4]
    assert [review.desk.served.number] == review.browser.list.selected().tolist() == [6]


def test_the_score_shown_after_an_undo_has_forgotten_the_call(user, matter, review):
    learner = matter.part(Learner)
    for key in ("R", "N", "R", "Ctrl+Z"):
        user.press(key)
        user.qtbot.waitUntil(lambda: not learner.busy, timeout=60_000)
    score = learner.ranking.scores[review.desk.served.number]
    user.qtbot.waitUntil(lambda: review.coding.state.text().endswith(f"score\N{NO-BREAK SPACE}{score:.2f}"))


def test_an_unfinished_sample_reopens_blind_and_a_finished_one_leads_back(user, matter, review):
    user.press("R")
    choose(user, SampleQueue(matter, finish(draw_sample(matter, Order(Purpose.ELUSION, 2)))))
    user.press("N")
    waiting = review.desk.served.number
    review = reopened(user, matter)
    assert review.desk.review.queue.blind and review.desk.served.number == waiting
    user.press("N")
    review.what_next.return_to_review.click()
    user.settle()
    assert review.desk.served and not review.desk.review.queue.blind


def test_a_list_and_a_document_opened_out_of_turn_reopen(user, matter, review):
    choose(user, Chosen(matter, "Ann's", matter.catalogue.mask([3, 5])))
    user.window.session.open_document(9)
    user.settle()
    desk = reopened(user, matter).desk
    assert (desk.served.number, desk.review.queue.title, desk.review.queue.remaining()) == (9, "Ann's", 2)


def test_the_queue_is_saved_before_a_crash_could_lose_it(user, matter, review):
    choose(user, AtRandom(matter))
    assert matter.setting("place")["queue"] == AtRandom.name


def test_the_widths_of_the_panes_are_kept(user, matter, review):
    before = review.panes.sizes()
    review.panes.moveSplitter(before[0] + 60, 1)
    dragged = review.panes.sizes()
    assert reopened(user, matter).panes.sizes() == dragged != before


def test_a_document_that_is_assigned_to_another_leaves_the_screen(user, matter, review):
    user.press("R")
    shown = review.desk.served.number
    finish(assign(matter, ["Bob"], 1, 0, matter.catalogue.mask([shown])))
    user.qtbot.waitUntil(lambda: review.desk.served.number != shown)


def test_a_sample_that_ends_elsewhere_stops_asking_for_a_call(user, matter, review, tmp_path):
    user.press("R")
    sample = finish(draw_sample(matter, Order(Purpose.ELUSION, 1)))
    choose(user, SampleQueue(matter, sample))
    (calls := tmp_path / "calls.csv").write_text(f"id,call\n{review.desk.reading.document.id},responsive\n")
    answer_from_file(matter, sample.name, calls)
    user.qtbot.waitUntil(lambda: review.desk.served is None)
