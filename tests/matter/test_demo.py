import json
import os
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from tarapp.domain.errors import TarappError
from tarapp.domain.items import Kind, Problem
from tarapp.domain.jobs import finish
from tarapp.matter.coding import CALL, SEQUESTERED
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.demo import outcome
from tarapp.matter.demo.answers import answers_of
from tarapp.matter.demo.attachments import attachment
from tarapp.matter.demo.building import demo_matter
from tarapp.matter.demo.mail import all_mail
from tarapp.matter.demo.play import Play, Stage, reviewer_calls
from tarapp.matter.demo.standing import EVERYTHING, KEYWORDS, Elusion, standing_of
from tarapp.matter.demo.turns import YOUR_CALLS, headline, take_turn
from tarapp.matter.search.searching import find


@pytest.fixture(scope="module")
def mail():
    return all_mail()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    matter, answers = finish(demo_matter(tmp_path_factory.mktemp("demo") / "small.tarproj", 1000))
    with matter:
        yield matter, answers


def test_the_fictional_matter_is_as_promised(mail):
    def documents(messages):
        return sum(1 + bool(message.attachment) for message in messages)

    responsive = [message for message in mail if message.responsive]
    assert 4950 < documents(mail) < 5050
    assert 0.03 < documents(responsive) / documents(mail) < 0.05
    assert {message.responsive for message in mail if message.privileged} == {True, False}
    assert {"docx", "xlsx", "pdf", "tif"} == {one.attachment.rpartition(".")[2] for one in mail if one.attachment}
    plain = re.compile(r"halden|k7|overheat|melt|\bfire\b|smok|\bburn|thermostat|defect|recall", re.I)
    kinds = Counter((message.responsive, bool(plain.search(message.subject + message.body))) for message in mail)
    assert kinds[True, False] > 50 and kinds[False, True] > 300
    assert mail == all_mail()


def test_no_notation_shows_and_no_thread_opens_like_another(mail):
    for message in mail:
        assert not re.search(r"[<>{}\[\]|@]", " ".join([message.subject, message.body, *message.attached]))
        assert message.sender not in message.to
    openings = [(message.said, *message.attached) for message in mail if not message.references]
    assert len(set(openings)) > 0.99 * len(openings)


def test_the_import_finds_every_document_and_its_answer(demo):
    matter, answers = demo
    mail = all_mail(1000)
    assert matter.catalogue.present.sum() == sum(1 + bool(message.attachment) for message in mail)
    assert answers.responsive.sum() == sum(1 + bool(message.attachment) for message in mail if message.responsive)
    documents = list(matter.documents(np.flatnonzero(matter.catalogue.present)))
    assert any(len(document.custodians) > 1 for document in documents)
    assert {document.problem for document in documents} <= {None, Problem.AWAITING_OCR}
    assert {Kind.WORD, Kind.SPREADSHEET, Kind.PDF} <= {document.kind for document in documents}


@pytest.mark.parametrize("wanted", ["page.tif", "page.scan.pdf"])
def test_a_scan_holds_no_text_until_it_is_read(matter, tmp_path, wanted):
    name, data = attachment(wanted, ["Contacts welded"], tmp_path)
    (tmp_path / name).write_bytes(data)
    finish(import_sources(matter, [tmp_path / name]))
    assert matter.document(1).problem is Problem.AWAITING_OCR


def test_a_temporary_demo_leaves_nothing_behind():
    matter, _ = finish(demo_matter(size=20))
    matter.close()
    assert not matter.path.parent.exists()


def test_the_reviewer_errs_at_the_rate_asked():
    responsive, active = np.arange(200_000) < 10_000, np.ones(200_000, bool)
    assert (reviewer_calls(responsive, active, 0, 1) == responsive).all()
    calls = reviewer_calls(responsive, active, 0.2, 1)
    assert (responsive & ~calls).sum() == pytest.approx(2000, rel=0.1)
    assert (calls & ~responsive).sum() == pytest.approx(2000, rel=0.1)


def test_ten_calls_move_the_ranking_and_outlive_a_reset(demo):
    play = Play(*demo)
    turn, titles = take_turn(play), set()
    while turn.served:
        titles.add(turn.reading.document.title)
        turn = take_turn(play, turn, bool(play.responsive[turn.served.number]))
        assert turn.moved
    assert len(titles) == turn.made == YOUR_CALLS
    yours = list(play.order)
    play.advance(7)
    assert len(play.order) == YOUR_CALLS + 7
    play = play.again(play.answers, 0.5, keep_yours=True)
    assert play.order == yours and standing_of(play).agreed == (10, 10)
    play.close()


def test_a_play_runs_to_a_certificate_through_the_ledger_and_saves_nothing(demo):
    matter, answers = demo
    events, play = len(matter.ledger.events), Play(matter, answers, error=0, seed=1)
    play.advance(10**6, through=Stage.REVIEW)
    assert play.stage is Stage.SAMPLE and not standing_of(play).elusion
    left = answers.responsive.sum() - answers.responsive[play.order].sum()
    finish(play.to_the_end())
    standing = standing_of(play)
    assert standing.proof.certified and standing.elusion.finished and standing.elusion.truly_left == left
    assert len(play.matter.ledger.of_kind(CALL)) == len(set(play.order)) == standing.read < standing.documents
    assert standing.true_recall() == (play.matter.coding.responsive & answers.responsive).sum() / standing.responsive
    assert standing.ways[KEYWORDS].read == matter.catalogue.with_families(find(matter, answers.keywords)).sum()
    assert standing.true_recall(EVERYTHING) == 1 and len(outcome.beside_the_truth(standing)[0]) == 3
    assert len(matter.ledger.events) == events
    play.close()


def test_the_simulated_reviewer_takes_over_on_the_latest_text(demo):
    matter, answers = demo
    first = Play(matter, replace(answers, fictional=False))
    take_turn(first, take_turn(first), True)
    assert first.handed_over() is first
    matter.documents_changed()
    play = first.handed_over()
    assert play.matter.catalogue is matter.catalogue and play.yours == first.yours
    play.advance(1)
    matter.documents_changed()
    assert play.handed_over() is play and not play.outdated
    play.close()


def test_the_last_page_owns_up_to_a_sample_that_missed(demo):
    play = Play(*demo)
    standing, none_in_385 = standing_of(play), np.zeros(385, bool)
    play.close()
    for left, unlucky in ((5, False), (200, True)):
        sample = Elusion(385, none_in_385, 4000, 100, left, 100, left)
        assert ("unlucky" in outcome.truth_words(replace(standing, elusion=sample))) is unlucky


def test_a_row_of_a_table_is_listed_by_its_subject_or_first_words(matter, tmp_path):
    texts = ["Message-ID: <1>\nSubject: Gas prices\n\nUp.", "Subject: \nX-To: Al\n\nCall me", "Two\nlines"]
    rows = (json.dumps({"id": f"r{at}", "text": text}) for at, text in enumerate(texts))
    (table := tmp_path / "rows.jsonl").write_text("\n".join(rows))
    finish(import_sources(matter, [table]))
    assert [headline(matter, one) for one in matter.documents([1, 2, 3])] == ["Gas prices", "Call me", "Two lines"]


def test_hours_and_money():
    rates = outcome.Rates(documents_an_hour=40, price_an_hour=200)
    assert (rates.hours(1000), rates.cost(1000)) == (25, 5000)


def test_any_fully_coded_matter_can_be_played(matter, add_mail, cli, tmp_path):
    add_mail(matter, [f"kettle fault {at}" if at < 5 else f"lunch plan {at}" for at in range(20)])
    matter.mark(CALL, range(1, 6), "responsive")
    with pytest.raises(TarappError, match="no call for 15"):
        answers_of(matter)
    matter.mark(CALL, range(6, 21), "not-responsive")
    matter.mark(SEQUESTERED, [1], True)
    figures = cli("demo", matter.path, "--keywords", "kettle", "--error-rate", 0)
    assert (figures["documents"], figures["responsive"], figures["keywords_found"]) == (19, 4, 4)
    assert figures["certified"] and not figures["fictional"]
    (qrels := tmp_path / "qrels.tsv").write_text("a\tDOC0000007\nb\tDOC0000008\nb\tDOC0000009\n")
    assert "lists a, b" in cli("demo", matter.path, "--qrels", qrels, fails=True)
    assert cli("demo", matter.path, "--qrels", qrels, "--topic", "b")["responsive"] == 2


def test_the_folder_of_a_killed_demo_is_swept_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for owner in (2**22 + 1, os.getpid()):
        (tmp_path / f"tarapp-demo-{owner}-x").mkdir()
    matter, _ = finish(demo_matter(size=200))
    matter.close()
    assert [path.name for path in tmp_path.glob("tarapp-demo-*")] == [f"tarapp-demo-{os.getpid()}-x"]
