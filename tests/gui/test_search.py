import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tarapp.domain.calls import Call
from tarapp.domain.jobs import Progress
from tarapp.gui.search import results_page
from tarapp.gui.search.kin_dialog import KinDialog
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.steering import accepted_terms
from tarapp.matter.search.highlight_sets import shown_sets
from tarapp.matter.search.saved_searches import saved_searches

ASK = "Can we lift the price cap before the quarter ends?"
DRAFT = " ".join(f"clause{at}" for at in range(60))


@pytest.fixture
def step(user, matter, add_mail):
    reply = f"No.\n\n-----Original Message-----\nFrom: Ann\nTo: Bob\nSubject: Caps\n\n{ASK}"
    add_mail(matter, [{"body": ASK, "subject": "Caps"}, f"{DRAFT} pay 100", f"{DRAFT} pay 900"], "Ann")
    add_mail(matter, [{"body": reply, "subject": "RE: Caps", "date": "4 Mar 2025 09:00 +0000"}, "Newsletter"], "Bob")
    return user.open(matter, "Search")


def search(user, step, query):
    step.results.bar.box.setText(query)
    user.qtbot.keyClick(step.results.bar.box, Qt.Key.Key_Return)
    user.settle()
    return step.results


def test_a_search_is_read_back_listed_narrowed_and_reviewed(user, step, matter):
    page = search(user, step, "price W/2 cap*")
    assert "within 2 words of" in page.bar.reading.text()
    assert (page.list.numbers.tolist(), page.total.text(), page.preview.number) == ([1, 4], "2 documents", 1)
    user.qtbot.waitUntil(lambda: page.list.hit(1) is not None)
    snippet = page.list.hit(1).snippet
    assert [snippet.text[start:end] for start, end in snippet.hits] == ["price", "cap"]
    assert list(page.timeline.chart.series[0].y) == [1, 1]
    page.facets.itemClicked.emit(page.facets.findItems("Bob", Qt.MatchFlag.MatchExactly)[0], 0)
    user.settle()
    assert (page.bar.text, page.list.numbers.tolist()) == ("price W/2 cap* AND custodian:Bob", [4])
    user.choose("Review the hits")
    user.settle()
    assert (user.window.session.document, matter.part(Review).queue.remaining()) == (4, 1)


def test_a_fault_is_pointed_out_and_leaves_no_hits_to_act_on(user, step):
    search(user, step, "price")
    page = search(user, step, "price /s cap")
    assert page.bar.box.selectedText() == "/s"
    assert "W/n" in page.bar.error.text()
    assert page.results is None
    assert not page.list.isVisible()


def test_a_slow_search_can_be_cancelled(user, step, monkeypatch):
    def endless(*_):
        while True:
            yield Progress("Searching")

    monkeypatch.setattr(results_page, "results", endless)
    step.search("*a* PRE/5 *e*")
    user.qtbot.waitUntil(step.results.bar.stop.isVisible)
    step.results.bar.stop.click()
    user.settle()
    assert "cancelled" in step.results.empty.title.text()


def test_a_sequestered_document_leaves_the_hits(user, step, matter):
    page = search(user, step, "price")
    matter.mark(SEQUESTERED, [1], True)
    user.qtbot.waitUntil(lambda: page.list.numbers.tolist() == [4])
    assert page.preview.number == 4


def test_hits_are_saved_tagged_and_culled(user, step, matter):
    search(user, step, "newsletter")
    user.choose("Save this search")
    user.confirm()
    assert saved_searches(matter) == {"newsletter": "newsletter"}
    user.choose("Tag or code the hits")
    user.dialog().tag.setCurrentText("Add Hot")
    user.confirm()
    assert matter.coding.tags(5) == ["Hot"]
    user.choose("Cull by this search")
    user.confirm()
    assert np.flatnonzero(matter.coding.culled).tolist() == [5]
    search(user, step, "price")
    user.choose("Cull by this search")
    user.dialog().rest.setChecked(True)
    user.confirm()
    assert np.flatnonzero(matter.coding.active).tolist() == [1, 4]


def test_a_pasted_list_is_counted_and_exported(user, step, tmp_path):
    step.terms.terms.setPlainText("1. price cap\n2. (pay")
    user.choose("Count the terms")
    user.settle()
    assert "never closed" in step.terms.fault.text()
    step.terms.terms.setPlainText("1. price cap\n2. pay OR quarter")
    user.choose("Count the terms")
    user.settle()
    for name in ("terms.csv", "terms.pdf"):
        user.choose("Export the term report")
        user.give_path(tmp_path / name)
    rows = list(csv.reader((tmp_path / "terms.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1:3] == [["price cap", "2", "2", "0"], ["pay OR quarter", "4", "4", "2"]]
    assert (tmp_path / "terms.pdf").read_bytes().startswith(b"%PDF")


def test_a_suggestion_is_added_to_the_search_and_steers(user, step, matter, add_mail):
    add_mail(matter, ["The newslettr is late"])
    search(user, step, "newsletter")
    words = step.words
    step.results.words_wanted.emit("late")
    step.results.words_wanted.emit("newsletter")
    assert [job.title for job in user.window.session.tasks.jobs].count("Learning the matter's words") == 1
    user.settle()
    words.table.selectRow([made.term for made in words.found.suggestions].index("newslettr"))
    words.adding.click()
    words.steering.click()
    user.settle()
    assert step.results.list.numbers.tolist() == [5, 6]
    assert accepted_terms(matter) == ["newslettr"]


def test_a_thread_is_shown_and_coded_in_one_confirmed_action(user, step, matter):
    page = search(user, step, "price")
    page.kin.thread_link.click()
    thread = user.dialog(KinDialog)
    assert [thread.table.item(row, 2).text() for row in (0, 1)] == ["", "Inclusive"]
    thread.code.click()
    assert not matter.coding.responsive.any()
    user.dialog().call.setCurrentText(Call.RESPONSIVE.label)
    user.confirm()
    assert np.flatnonzero(matter.coding.responsive).tolist() == [1, 4]
    assert not matter.coding.calls.read.any()


def test_the_document_menu_acts_on_the_hit_on_screen(user, step):
    user.window.session.open_document(5)
    user.settle()
    user.window.session.go("Search")
    search(user, step, "price")
    user.choose("Thread")
    thread = user.dialog(KinDialog)
    user.settle()
    assert thread.pane.number == 1
    assert thread.height() <= user.window.height()


def test_pasted_columns_are_refused_in_the_term_report(user, step):
    step.terms.terms.setPlainText("price\t12\ncap\t7")
    user.choose("Count the terms")
    assert "several columns" in step.terms.fault.text()


def test_near_duplicates_stand_side_by_side(user, step):
    search(user, step, "pay").kin.duplicates.click()
    pane = user.dialog(KinDialog).pane
    user.settle()
    marks = [page.extraSelections() for page in pane.pages]
    assert [side[-1].cursor.selectedText() for side in marks] == ["100", "900"]


def test_a_highlight_set_is_checked_and_kept(user, step, matter):
    user.choose("Highlight sets")
    dialog = user.dialog()
    dialog.name.setText("Prices")
    dialog.terms.setPlainText("price cap\n(pay")
    user.confirm()
    assert "never closed" in dialog.error.text()
    dialog.terms.setPlainText("price cap\npay*")
    user.confirm()
    assert [chosen.terms for chosen in shown_sets(matter)] == [("price cap", "pay*")]


def test_the_order_never_claims_to_follow_hidden_scores(user, step, matter):
    matter.part(Review).queue.blind = True
    step.results.order.setCurrentText("Highest score first")
    page = search(user, step, "price")
    assert (page.order.currentText(), page.list.numbers.tolist()) == ("By control number", [1, 4])
