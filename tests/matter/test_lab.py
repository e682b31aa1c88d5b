from random import Random

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.matter.coding import CALL
from tarapp.matter.lab import results
from tarapp.matter.lab.split import split_coded
from tarapp.matter.lab.trials import KEYWORDS, MEASURES, NAMES, compare
from tarapp.matter.review.cycle import Review
from tarapp.matter.validation.samples import Purpose
from tarapp.matter.validation.sampling import Order, SampleQueue, draw_sample

COUNT = 90


def responsive(number):
    return number % 3 == 1


@pytest.fixture
def mail(matter, add_mail):
    """The last thirty repeat the first thirty. Some of each call talk like the other."""
    random = Random(0)
    topics = ["lunch", "parking", "golf", "printer", "picnic"], ["kettle", "melted", "thermostat", "scorch", "smoke"]
    bodies = [
        " ".join(random.choices(topics[responsive(at) != (at % 11 == 0)], k=4) + random.choices("abcdefghij", k=12))
        for at in range(1, 61)
    ]
    add_mail(matter, bodies + bodies[:30])
    return matter


def code(matter, numbers, **details):
    for call, wanted in ((Call.RESPONSIVE, True), (Call.NOT_RESPONSIVE, False)):
        matter.mark(CALL, [number for number in numbers if responsive(number) == wanted], call, **details)


def test_every_figure_agrees_with_scikit_learn(mail):
    code(mail, range(1, COUNT + 1), how="imported")
    events, shown = len(mail.ledger.events), []
    comparison = finish(compare(mail, "kettle OR golf", show=lambda so_far: shown.append(len(so_far.trials))))
    assert tuple(comparison.trials) == NAMES and shown == list(range(len(NAMES) + 1))
    assert len(mail.ledger.events) == events
    truth = np.array([responsive(number) for number in comparison.split.test])
    for row, trial in zip(results.rows(comparison, (0.3, 0.7)), comparison.trials.values(), strict=True):
        for name in MEASURES:
            assert row[name] == pytest.approx(getattr(metrics, f"{name}_score")(truth, trial.raw > 0.5))
            assert row[f"{name}_low"] <= row[name] <= row[f"{name}_high"]
        assert row["brier_calibrated"] == pytest.approx(metrics.brier_score_loss(truth, trial.calibrated))
        inside = [call for score, call in zip(trial.raw, truth, strict=True) if 0.3 <= score <= 0.7]
        assert (row["in_band"], row["responsive_in_band"]) == (len(inside), sum(inside))
        curve = results.calibration_chart(comparison, False, trial.name).series[1]
        assert np.allclose((curve.y, curve.x), calibration_curve(truth, trial.raw, n_bins=5))
        yes, no = results.histogram(comparison, trial, False).series
        assert (sum(yes.y), sum(no.y)) == (truth.sum(), (~truth).sum())
    assert np.median([row["accuracy"] for row in results.rows(comparison)]) > 0.65
    hits = [bool({"kettle", "golf"} & set(text.split())) for text in mail.texts(comparison.split.test)]
    assert comparison.trials[KEYWORDS].raw.tolist() == hits


def test_duplicates_stay_on_one_side_of_a_two_thirds_split(mail):
    code(mail, range(1, COUNT + 1), how="imported")
    split = finish(split_coded(mail))
    assert not set(mail.texts(split.training)) & set(mail.texts(split.test))
    assert len(split.training) + len(split.test) == COUNT and abs(len(split.test) - COUNT / 3) <= 2
    assert split.representative


@pytest.mark.parametrize(
    ("details", "said", "stands"),
    [
        ({"how": "read", "queue": "likely"}, "chosen by active learning", False),
        ({"how": "imported"}, "came from a file", False),
        ({"how": "bulk"}, "not drawn at random", False),
        ({"how": "read", "queue": "random"}, "random order", True),
    ],
)
def test_it_says_what_the_test_documents_stand_for(mail, details, said, stands):
    code(mail, range(1, 50), **details)
    split = finish(split_coded(mail))
    assert said in split.standing and split.representative is stands


def test_a_control_set_is_the_test_and_its_duplicates_do_not_train(mail):
    sample, review = finish(draw_sample(mail, Order(Purpose.CONTROL, 25), "seed")), mail.part(Review)
    review.choose(SampleQueue(mail, sample))
    code(mail, set(range(1, COUNT + 1)) - set(sample.numbers), how="read", queue="likely")
    unfinished = finish(split_coded(mail))
    assert not unfinished.on_control_set and "unfinished" in unfinished.standing
    while served := review.serve():
        review.code(served, Call.RESPONSIVE if responsive(served.number) else Call.NOT_RESPONSIVE)
    split = finish(split_coded(mail))
    assert split.representative and set(split.test) == set(sample.numbers)
    assert not set(mail.texts(split.training)) & set(mail.texts(split.test))


def test_cancelling_stops_the_work(mail):
    code(mail, range(1, COUNT + 1), how="imported")
    job, shown = compare(mail, show=lambda so_far: shown.append(so_far)), []
    while next(job).doing != "Training classifiers":
        pass
    job.close()
    assert [len(so_far.trials) for so_far in shown] == [0]


def test_a_pile_of_copies_cannot_be_split(matter, add_mail):
    add_mail(matter, ["the very same words in every single one of these messages"] * 24)
    code(matter, range(1, 25), how="imported")
    with pytest.raises(TarappError, match="duplicates"):
        finish(split_coded(matter))


def test_the_command(mail, cli):
    assert "So far 0 and 0 are coded" in cli("lab", mail.path, fails=True)
    code(mail, range(1, 19), how="imported")
    assert cli("lab", mail.path, "--keywords", "kettle AND (", fails=True)
    table = cli("lab", mail.path)
    assert [row["classifier"] for row in table] == list(NAMES)
    assert all(0 <= row[name] <= 1 for row in table for name in MEASURES)
    assert table[-1]["note"].startswith("Picked from the training documents")


def test_a_thread_stays_on_one_side(matter, add_mail):
    mails = [{"body": f"Note {at}", "message-id": f"<{at}@example.com>"} for at in range(24)]
    add_mail(matter, mails + [{"body": f"Answer {at}", "references": f"<{at}@example.com>"} for at in range(24)])
    code(matter, range(1, 49), how="imported")
    split = finish(split_coded(matter))
    assert not {*(split.training % 24)} & {*(split.test % 24)}
