from functools import partial

import pytest
from PySide6.QtWidgets import QLabel

from tarapp.gui.theme import theme
from tarapp.matter.coding import CALL, SEQUESTERED
from tarapp.matter.demo import building
from tarapp.matter.demo.play import Stage


@pytest.fixture
def tour(user, monkeypatch):
    monkeypatch.setattr(building, "demo_matter", partial(building.demo_matter, size=400))
    user.choose("Try the demo")
    user.qtbot.waitUntil(lambda: user.window.session is not None, timeout=60_000)
    user.settle()
    return user.window.workspace.step("Demo")


def played(user, step):
    user.qtbot.waitUntil(lambda: not step.director.playing, timeout=60_000)
    user.settle()
    return step.director.standing


def test_the_tour_from_the_first_call_to_the_truth(user, tour):
    assert tour.isVisible() and "Fictional" in user.window.windowTitle()
    tour.next.click()
    user.settle()
    before = tour.page.ranking.lines
    user.press(*"RNNRNNNNNN", "R")
    assert [call for _, call in tour.director.play.yours] == [key == "R" for key in "RNNRNNNNNN"]
    assert tour.page.ranking.lines != before and not tour.page.yes.isEnabled()
    tour.speed.setCurrentText("Fastest")
    tour.next.click()
    standing = played(user, tour)
    assert standing.stage is Stage.SAMPLE and tour.page.read.figure.text() == f"{standing.read:,}"
    tour.next.click()
    tour.page.pace.setValue(10)
    tour.page.price.setValue(100)
    assert tour.page.money.figure.text() == f"${(standing.documents - standing.read) * 10:,}"
    for stage in (Stage.PROOF, Stage.DONE, Stage.DONE):
        tour.next.click()
        assert played(user, tour).stage is stage
    assert tour.page.total.figure.text() == str(tour.director.answers.responsive.sum())
    assert not tour.matter.ledger.of_kind(CALL)
    tour.explore.click()
    user.settle()
    assert len(tour.matter.ledger.of_kind(CALL)) == tour.director.standing.read


def test_skipping_pausing_resetting_and_the_error_rate(user, tour):
    tour.speed.setCurrentText("5 a second")
    tour.skip.click()
    user.qtbot.waitUntil(lambda: tour.director.standing.read > 0, timeout=60_000)
    user.press("F6")
    assert not tour.director.playing and tour.play.text() == "Play"
    user.choose("Reset the simulated")
    assert played(user, tour).read == 0
    tour.error.setValue(30)
    assert tour.director.playing
    user.go("Search")
    assert not tour.director.playing and tour.director.play.error == 0.3


def test_a_client_who_skipped_can_take_the_review_back(user, tour):
    user.press("Return")
    user.press("N")
    tour.skip.click()
    user.qtbot.waitUntil(lambda: tour.director.standing.read > 1, timeout=60_000)
    tour.back.click()
    user.settle()
    assert not tour.page.yes.isEnabled()
    tour.page.take_back.click()
    user.settle()
    assert tour.page.count.text() == "Document 2 of 10" and tour.director.standing.read == 1


def test_new_text_leaves_the_tour_alone_but_a_sequestered_document_goes(user, tour):
    tour.next.click()
    user.settle()
    play, shown = tour.director.play, tour.director.turn.served.number
    tour.matter.documents_changed()
    tour.refresh()
    user.settle()
    assert tour.director.play is play
    tour.matter.mark(SEQUESTERED, [shown], True)
    user.qtbot.waitUntil(lambda: tour.director.turn.served.number != shown, timeout=60_000)


def test_cancelling_the_demo_returns_to_the_first_screen(user):
    pages = user.window.pages
    user.window.start_demo()
    assert pages.currentIndex() == 1
    user.window.tasks.jobs[0].cancel()
    user.qtbot.waitUntil(lambda: pages.count() == 1, timeout=60_000)
    assert user.window.session is None


def test_presentation_mode_enlarges_the_type_until_the_matter_closes(user, tour):
    usual = theme().size("body")
    user.press("F11", "F11")
    assert not user.window.isFullScreen() and theme().size("body") == usual
    user.press("F11")
    assert user.window.isFullScreen() and theme().size("body") > usual
    user.window.close_matter()
    assert not user.window.isFullScreen() and theme().size("body") == usual


def test_an_open_matter_is_played_once_its_answers_are_known(user, matter, add_mail, tmp_path):
    add_mail(matter, [f"kettle fault {at}" if at < 5 else f"lunch plan {at}" for at in range(14)])
    (qrels := tmp_path / "qrels.tsv").write_text("kettles\tDOC0000001\n")
    user.open(matter)
    user.choose("Play this matter")
    user.confirm()
    assert any("no call for 14." in line.text() for line in user.dialog().findChildren(QLabel))
    user.confirm()
    matter.mark(CALL, range(1, 6), "responsive")
    matter.mark(CALL, range(6, 15), "not-responsive")
    for responsive in (5, 1):
        user.choose("Play this matter")
        if responsive == 1:
            asking = user.dialog()
            next(one for one in asking.findChildren(type(asking.yes)) if one.text().startswith("From a file")).click()
            user.give_path(qrels)
        user.confirm()
        step = user.window.workspace.step("Demo")
        step.tabs.setCurrentIndex(step.tabs.count() - 1)
        assert played(user, step).responsive == responsive
