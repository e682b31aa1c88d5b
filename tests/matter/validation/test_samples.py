import numpy as np
import pytest

from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.matter import marking
from tarapp.matter.coding import CULLED
from tarapp.matter.review.learning import Learner
from tarapp.matter.review.queues import Queue
from tarapp.matter.validation import cutoffs, planning, spending, subjects
from tarapp.matter.validation.calibrating import diagrams_of
from tarapp.matter.validation.finds import assess_finds, finds_of
from tarapp.matter.validation.ranked import prompt
from tarapp.matter.validation.samples import Purpose
from tarapp.matter.validation.sampling import Order, abandon_sample, freeze_sample, seed_sample
from tarapp.matter.validation.summary import summary_of
from tarapp.stats.costs import Prices
from tarapp.stats.intervals import Stratum, elusion_recall


def scored(review):
    return subjects.Subject(subjects.MODEL, "model fixed", review.scores)


def test_an_elusion_sample_claims_nothing_until_its_last_call_and_then_goes_stale(case):
    review = case(hidden=30)
    review.read(250)
    assert summary_of(review.matter).offers
    sample = review.draw(Purpose.ELUSION, 200)
    review.read(199)
    summary = summary_of(review.matter)
    assert "Provisional" in summary.reading and "%" not in summary.headline and not review.result().measures
    review.read()
    hits = len(set(sample.numbers) & review.responsive)
    assert hits and review.result().measures["Recall"] == elusion_recall(200, Stratum(1250, 200, hits))
    assert review.result().state == "finished" and finds_of(review.matter).unassessed.sum() == hits
    assess_finds(review.matter, hot=False, new_kind=True)
    assert not finds_of(review.matter).unassessed.any()
    review.review.choose(Queue(review.matter))
    review.read(1)
    assert review.result().state == "stale" and "Stale" in summary_of(review.matter).warning


def test_recoding_cannot_improve_a_finished_sample(case):
    review = case(hidden=300)
    review.read(200)
    review.draw(Purpose.ELUSION, 30)
    review.read()
    before = review.result().measures
    for _ in range(30):
        marking.undo(review.matter)
    assert review.result().measures == before and review.result().stale


def test_a_skipped_document_comes_back_and_is_never_replaced(case):
    review = case()
    first, *others = review.draw(Purpose.RICHNESS, 5).numbers.tolist()
    review.read(1, lambda _: Call.SKIP)
    assert review.read() == [*others, first]


def test_bulk_calls_do_not_shrink_what_an_elusion_sample_covers(case):
    review = case(hidden=200)
    review.read(200)
    marking.code_in_bulk(review.matter, review.hidden, Call.NOT_RESPONSIVE)
    marking.code_in_bulk(review.matter, np.arange(300, 900), Call.RESPONSIVE)
    review.draw(Purpose.ELUSION, 300)
    review.read()
    recall = review.result().measures["Recall"]
    assert recall.low < 0.5 < recall.high < 0.7


def test_an_abandoned_sample_stays_on_record(case):
    review = case()
    review.draw(Purpose.ELUSION, 50)
    review.read(10)
    with pytest.raises(TarappError, match="S1 is still open"):
        review.draw(Purpose.ELUSION, 50)
    abandon_sample(review.matter, "s1", "Too small")
    assert review.review.serve() is None and review.draw(Purpose.ELUSION, 50).name == "S2"
    assert (review.result().state, review.result().sample.coded, review.result().measures) == ("abandoned", 10, {})


def test_the_other_side_can_supply_the_seed_after_the_hash(case):
    drawn = []
    for seed in ("theirs", "theirs", "another"):
        review = case()
        frozen = finish(freeze_sample(review.matter, Order(Purpose.RICHNESS, 20)))
        assert frozen.state == "waiting for a seed" and not len(frozen.numbers)
        drawn.append(seed_sample(review.matter, "S1", seed).numbers.tolist())
    assert drawn[0] == drawn[1] != drawn[2]
    with pytest.raises(TarappError, match="can take no seed"):
        seed_sample(review.matter, "S1", "again")


def test_a_blind_check_measures_reviewer_error_and_erases_no_reading(case):
    review = case(size=1000, easy=100)
    review.matter.mark(CULLED, range(901, 1001), True, name="dates")
    review.read(200, lambda number: review.truth(number + 10))
    sample = review.draw(Purpose.BLIND)
    assert review.review.queue.blind and len(set(sample.strata[:30])) > 2
    assert "hits" not in review.result().figures()["strata"][0]
    review.read()
    result = review.result()
    assert [row.name for row in result.rows] == ["Coded responsive", "Coded not responsive", "Unread", "Culled"]
    assert result.measures["Recall"].estimate == result.agreement.overlap == 0.9 and not result.stale
    assert np.flatnonzero(review.matter.coding.calls.conflicts).tolist() == list(range(91, 101))


def test_a_richness_sample_is_a_control_set_only_if_it_is_held_out(case):
    review = case()
    review.draw(Purpose.RICHNESS, 50, held_out=False)
    review.read()
    with pytest.raises(TarappError, match="control set first"):
        cutoffs.control_for(review.matter, scored(review))
    sample = review.draw(Purpose.RICHNESS, 300)
    review.read()
    yes, no, _ = review.matter.part(Learner).examples(review.matter.coding)
    assert cutoffs.control_for(review.matter, scored(review)).name == "S2" and not (yes | no)[sample.numbers].any()


def test_qbcb_stops_at_the_28th_of_30_responsive_documents(case):
    review = case()
    review.draw(Purpose.CONTROL, until=30)
    served = review.read()
    responsive = [number for number in served if number in review.responsive]
    control = cutoffs.control_for(review.matter, scored(review))
    assert len(responsive) == 30 and served[-1] == responsive[-1] and control.size == len(served)
    for method, last in ((cutoffs.QBCB, sorted(responsive)[27]), (cutoffs.TARGET_METHOD, max(responsive[:10]))):
        subject = cutoffs.with_guarantee(review.matter, control, scored(review), method)
        measured = cutoffs.record_measurement(review.matter, control, subject, method)
        assert np.flatnonzero(measured.chosen).max() == last and measured.cutoff == subject.cutoff
    assert "not responsive" in cutoffs.precision_warning(cutoffs.confusion_on(control, scored(review).chosen))


def test_a_tag_is_measured_like_the_review(case):
    review = case(size=400, easy=100)
    marking.code_in_bulk(review.matter, np.arange(41, 161), tags=[("Keywords", True)])
    review.draw(Purpose.BLIND, subject=subjects.tag_subject(review.matter, "keywords"))
    review.read()
    assert [review.result().measures[name].estimate for name in ("Recall", "Precision")] == [0.6, 0.5]


def test_a_decile_audit_takes_the_same_number_from_each_tenth(case):
    review = case()
    sample = review.draw(Purpose.DECILES, subject=scored(review))
    review.read()
    assert ((sample.numbers - 1) // 150 == sample.strata).all() and np.bincount(sample.strata).tolist() == [20] * 10
    assert review.result().rows[0].counts.hits == 20
    assert [len(diagram.numbers) for diagram in diagrams_of(review.matter)] == [200, 200]


def test_the_planner_warns_when_a_sample_could_prove_nothing(case):
    review = case(size=20_000, easy=40)
    review.read(50)
    plan = planning.plan_sample(review.matter, Purpose.ELUSION)
    assert "too scarce for a sample of 385" in plan.warning and "120 documents an hour" in plan.basis
    assert [option.size for option in plan.options if option.enough] == [10_000]
    assert "only about 40" in planning.certificate_warning(review.matter)


def test_an_elusion_sample_can_be_planned_before_review(case):
    matter = case(size=20_000).matter
    assert "Review first" in planning.plan_sample(matter, Purpose.ELUSION).warning
    assert not planning.plan_sample(matter, Purpose.ELUSION, richness=0.1).warning


def test_costs_use_the_users_prices_and_the_knee_only_prompts(case):
    review = case(size=3000)
    review.read(999)
    assert "knee" not in prompt(review.matter)
    review.read(1)
    assert "Time to validate, by the knee and budget" in prompt(review.matter) and not review.proof.certified
    spending.set_prices(review.matter, Prices(2, 10, 0))
    spent = spending.spending_of(review.matter)
    assert (spent.total, spent.never_read) == ((2000, 22_000), 2000)
