import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tarapp.domain.calls import Call, How
from tarapp.domain.errors import TarappError
from tarapp.matter import marking
from tarapp.matter.coding import ASSIGNED, CALL, CULLED, SEQUESTERED
from tarapp.matter.review.call_files import CallFile, apply_calls
from tarapp.matter.review.learning import set_request
from tarapp.matter.review.queues import Queue
from tarapp.matter.validation.batches import DRAWN, PILE, Batches
from tarapp.matter.validation.certificate import answer_scope, ask_for_seed, give_seed, set_goal
from tarapp.matter.validation.population import population_of
from tarapp.matter.validation.proof import ISSUED, proof_chart, proof_of
from tarapp.matter.validation.replica import Replica
from tarapp.matter.validation.sections import argument, certificate_section

YES, NO = Call.RESPONSIVE, Call.NOT_RESPONSIVE


def drawn(case):
    return case.matter.part(Batches).draws().numbers.tolist()


def open_batch(case, draws=30, seed="dice"):
    set_goal(case.matter)
    set_goal(case.matter, mixing=False)
    ask_for_seed(case.matter, draws)
    give_seed(case.matter, seed)
    return drawn(case)[-draws:]


def test_a_good_review_is_certified_with_unmarked_draws(case):
    review = case()
    set_goal(review.matter)
    assert not review.review.blind
    review.read(until=lambda: review.review.blind)
    served = review.review.serve()
    assert (served.reason, set(served.details), type(served.queue)) == ("", {"score", "model"}, Queue)
    rest = review.certify()
    assert review.proof.certified and review.proof.bound >= 0.8 and not review.review.blind
    assert set(drawn(review)) < set(rest) and len(rest) < 300
    assert len(review.matter.ledger.of_kind(ISSUED)) == 1
    kinds = [event.kind for event in review.matter.ledger.events if event.kind in (PILE, DRAWN)]
    assert kinds == [PILE, DRAWN] * (len(kinds) // 2)


def bulk(call, how=How.BULK):
    return lambda matter, numbers: marking.code_in_bulk(matter, numbers, call, how=how)


SHORTCUTS = {
    "bulk not responsive": bulk(NO),
    "bulk responsive": bulk(YES),
    "by thread": bulk(NO, How.GROUP),
    "culled": lambda matter, numbers: matter.mark(CULLED, numbers, True, name="late"),
    "sequestered": lambda matter, numbers: matter.mark(SEQUESTERED, numbers, True),
    "skipped": lambda matter, numbers: matter.mark(CALL, numbers, Call.SKIP, how=How.READ),
    "undecided": lambda matter, numbers: matter.mark(CALL, numbers, Call.UNDECIDED, how=How.READ),
    "imported not responsive": lambda matter, numbers: apply_calls(matter, CallFile(1, {(CALL, "", NO): numbers})),
    "imported responsive": lambda matter, numbers: apply_calls(matter, CallFile(1, {(CALL, "", YES): numbers})),
}


@pytest.mark.parametrize("everything", [False, True])
@pytest.mark.parametrize("shortcut", SHORTCUTS)
def test_no_shortcut_certifies_while_recall_is_short(case, shortcut, everything):
    review = case(size=600, easy=80, hidden=80)
    review.read(100)
    SHORTCUTS[shortcut](review.matter, np.arange(101, 601) if everything else review.hidden)
    set_goal(review.matter)
    assert not review.proof.certified and review.proof.tally.pile == 500
    review.certify()
    assert review.recall >= 0.8 or not review.proof.certified
    assert review.proof.certified or shortcut in ("sequestered", "undecided")


def test_skipping_every_hit_never_certifies(case):
    review = case(size=600, easy=100, hidden=60)
    served = review.certify(800, lambda number: Call.SKIP if number in review.hidden else review.truth(number))
    assert review.proof.pending and not review.proof.certified
    assert max(map(served.count, review.hidden.tolist())) > 1


def test_attested_imports_count_as_read(case):
    review = case(size=100, easy=50)
    set_goal(review.matter)
    calls = CallFile(95, {(CALL, "", YES): list(range(1, 51)), (CALL, "", NO): list(range(51, 96))})
    apply_calls(review.matter, calls, attested=True)
    assert review.proof.certified and review.proof.bound == 50 / 55


def test_only_a_cull_before_the_first_call_is_outside(case):
    review = case()
    early = review.matter.mark(CULLED, range(1001, 1501), True, name="dates")
    review.certify()
    proof = review.proof
    assert (proof.covered, proof.outside, proof.certified) == (1000, 500, True) and max(drawn(review)) <= 1000
    assert proof.bound_with_exclusions == pytest.approx(200 / (700 + proof.tally.most_missed))
    review.matter.ledger.undo([early])
    review.matter.mark(CULLED, range(1001, 1501), True, name="dates")
    assert (review.proof.outside, review.proof.certified) == (0, False)


def test_work_that_is_out_with_reviewers_stops_exclusions(case):
    review = case()
    review.matter.mark(ASSIGNED, range(1, 100), "first", name="Second")
    review.matter.mark(CULLED, range(1001, 1501), True, name="dates")
    assert (review.proof.outside, review.proof.tally.pile) == (0, 1500)


def test_the_report_gives_each_seed_that_was_typed_in(case):
    review = case()
    open_batch(review, seed="3 1 4 1 5")
    assert "with the seed 3 1 4 1 5" in str(list(certificate_section(review.matter, review.proof)))


def test_the_tally_survives_new_control_numbers_and_claims_nothing_while_documents_are_gone(case):
    review = case()
    review.certify()
    keys, events = review.matter.catalogue.keys, review.matter.ledger.events
    renumbered = np.r_[keys[:1], keys[:0:-1]]
    assert proof_of(Replica(renumbered, renumbered > 0, events)).figures() == review.proof.figures()
    partial = proof_of(Replica(keys[:500], keys[:500] > 0, events))
    assert (partial.missing, partial.certified, partial.bound) == (1001, False, 0)


def test_added_documents_withdraw_the_certificate_until_new_draws_cover_them(case):
    review = case()
    review.certify()
    review.grow(2500)
    assert not review.proof.certified
    review.certify()
    assert review.proof.certified and max(drawn(review)) > 1500


def test_a_slip_is_forgiven_only_while_its_batch_is_open(case):
    review = case(easy=0)
    first, second, *_ = open_batch(review)
    review.recode(first, YES)
    marking.undo(review.matter)
    review.read(until=lambda: not review.proof.pending)
    assert (review.proof.tally.draws, review.proof.tally.hits) == (30, 0)
    review.recode(second, YES)
    review.recode(second, NO)
    assert (review.proof.tally.found, review.proof.tally.hits) == (0, 1)


def test_a_draw_that_any_reviewer_called_responsive_is_a_hit(case):
    review = case(easy=0)
    first, *_ = open_batch(review)
    review.recode(first, YES)
    review.matter.sign_in("Second")
    review.recode(first, NO)
    review.read(until=lambda: not review.proof.pending)
    assert review.proof.tally.hits == 1


def test_an_undecided_draw_leaves_the_pile_and_counts_as_missed(case):
    review = case(easy=0)
    for at, number in enumerate(open_batch(review)):
        assert review.proof.tally.draws == 0
        review.recode(number, NO if at else Call.UNDECIDED)
    tally = review.proof.tally
    assert (tally.undecided, tally.hits, tally.pile, tally.breaking_point) == (1, 1, 1470, 0)


def test_the_bound_does_not_rise_while_a_batch_is_open(case):
    review = case()
    review.read(200)
    open_batch(review, seed="one")
    review.read(until=lambda: not review.proof.pending)
    before = review.proof.bound
    for number in open_batch(review, seed="two")[:-1]:
        review.recode(number, NO)
        assert review.proof.bound == before
    review.read(until=lambda: not review.proof.pending)
    assert review.proof.bound > before


def test_a_reworded_request_holds_the_certificate_and_a_wider_one_returns_the_rejected(case):
    review = case()
    set_request(review.matter, "prices")
    review.certify()
    set_request(review.matter, "pricing")
    assert not review.proof.certified and "reworded" in review.proof.reading
    answer_scope(review.matter, widened=False)
    assert review.proof.certified
    answer_scope(review.matter, widened=True)
    assert (review.proof.tally.pile, review.proof.tally.draws, review.proof.certified) == (1300, 0, False)
    earlier = drawn(review)
    assert set(earlier) <= set(review.certify()) and review.proof.certified


def test_the_confidence_is_locked_but_the_target_is_not(case):
    review = case()
    review.certify()
    with pytest.raises(TarappError, match="fixed at 95%"):
        set_goal(review.matter, confidence=Fraction(9, 10))
    set_goal(review.matter, Fraction(9, 10))
    assert not review.proof.certified
    review.read(1)
    review.certify()
    assert review.proof.bound >= 0.9


def test_a_seed_comes_only_after_the_pile_is_frozen(case):
    review = case()
    set_goal(review.matter)
    with pytest.raises(TarappError, match="No batch is waiting"):
        give_seed(review.matter, "early")
    assert ask_for_seed(review.matter) == ask_for_seed(review.matter)
    review.read(700)
    assert not drawn(review)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("drbguw"), st.integers(1, 60)), max_size=14))
def test_the_tally_matches_its_definition_whatever_happens(case, steps):
    review, piles = case(size=80, easy=10, hidden=10), []
    matter, log = review.matter, review.matter.part(Batches)
    for step, number in steps:
        if step == "d" and not review.proof.pending and review.proof.tally.pile:
            pile = set(np.flatnonzero(population_of(matter).pile).tolist())
            open_batch(review, 6, str(number))
            for one in drawn(review)[len(piles) :]:
                piles.append(set(pile))
                pile.remove(one)
        elif step == "b":
            marking.code_in_bulk(matter, np.arange(number, number + 9), YES if number % 2 else NO)
        elif step == "g":
            review.grow(min(159, matter.catalogue.size + number // 5))
        elif step == "u":
            marking.undo(matter)
        elif step == "w":
            answer_scope(matter, True)
        review.read(7 if step in "dr" else 0)
    tally, now = review.proof.tally, population_of(matter)
    found, pile = (set(np.flatnonzero(mask).tolist()) for mask in (now.found, now.pile))
    counted = piles[: log.counted(log.draws())]
    assert tally.piles.tolist() == [len(then) for then in counted]
    assert tally.since_found.tolist() == [len(then & found) for then in counted]
    assert tally.since_added.tolist() == [len(pile - then) for then in counted]


def test_the_words_for_the_court_show_which_side_of_the_line_the_draws_fall(case):
    review = case(size=6000, easy=40)
    review.read(40)
    for draws in (2002, 1, 1, 1, 1, 1, 1, 1, 1):  # across the line, by under a hundredth each
        numbers = open_batch(review, draws)
        review.matter.mark(CALL, numbers, NO, how=How.READ)
        words, proof = argument(review.proof), review.proof
        expected, required = map(float, re.findall(r"\d+\.\d+", words))
        assert expected != required and (expected > required) == proof.certified != ("not passed" in words)


def test_the_chart_ends_at_what_is_proven_now(case):
    review = case()
    review.certify()
    review.recode(drawn(review)[0], YES)
    assert proof_chart(review.matter).series[0].y[-1] == review.proof.bound < 0.8


def test_the_first_batch_does_not_look_like_a_lost_proof(case):
    review = case()
    review.read(until=lambda: review.matter.coding.responsive.sum() >= 10)
    assert review.proof.headline.startswith("Recall is at least")
    open_batch(review)
    assert review.proof.headline == "Random draws are being read"


def test_no_more_is_said_to_remain_than_is_unread(matter, add_mail):
    add_mail(matter, [f"Note {at}" for at in range(119)])
    set_goal(matter)
    assert 0 < proof_of(matter).remaining <= 119
