import csv

import pytest
from PySide6.QtWidgets import QLabel, QLineEdit, QPlainTextEdit

from tarapp.gui.review.bulk import BulkCoding
from tarapp.gui.welcome import NewMatter
from tarapp.matter.produce.sequestering import sequester
from tarapp.matter.review.learning import Learner, set_request

TURBINES = ["The turbine blade cracked in test", "Warranty claim for the cracked blade", "Blade coating failed again"]
OTHER = ["Lunch on Friday at noon", "Parking passes are ready", "Please approve my holiday", "The printer is jammed"]


def mailbox(responsive, other):
    bodies = [f"{TURBINES[at % 3]} unit {at}" for at in range(responsive)]
    return [f"{OTHER[at % 4]} note {at}" for at in range(other)] + bodies


def shown(review):
    return review.desk.served.number


def ranked(user):
    learner = user.window.session.matter.part(Learner)
    user.qtbot.waitUntil(lambda: not learner.busy, timeout=60_000)
    user.settle()


@pytest.fixture
def review(user, matter, add_mail):
    add_mail(matter, mailbox(6, 14))
    return user.open(matter, "Review")


def test_from_a_new_matter_to_export_and_back(user, tmp_path, write_mail):
    user.press("Ctrl+N")
    form = user.dialog(NewMatter)
    form.name.setText("Acme v Zenith")
    form.folder.setText(str(tmp_path))
    form.reviewer.setText("Ada")
    user.confirm()
    matter = user.window.session.matter
    user.choose("Add a folder")
    user.give_path(write_mail(mailbox(30, 170)))
    user.confirm()
    for dialog in user.dialogs():
        dialog.close()
    review = user.go("Review")
    user.qtbot.waitUntil(lambda: review.desk.served is not None)
    user.press("Ctrl+R")
    user.dialog().findChild(QPlainTextEdit).setPlainText("All documents about cracked turbine blades")
    user.confirm()
    ranked(user)
    user.press("Q")

    made = {}
    for _ in range(50):
        responsive = "blade" in review.viewer.text.page.toPlainText().lower()
        made[review.desk.reading.document.id] = "responsive" if responsive else "not-responsive"
        user.press("R" if responsive else "N")
        ranked(user)
    assert len(made) == 50 and list(made.values()).count("responsive") == 30

    user.press("Ctrl+E")
    user.give_path(tmp_path / "calls.csv")
    with (tmp_path / "calls.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 200 and all(0 <= float(row["score"]) <= 1 for row in rows)
    assert {row["id"]: row["call"] for row in rows if row["call"]} == made

    left_at = shown(review)
    user.press("Ctrl+W", "Ctrl+O")
    user.give_path(matter.path)
    review = user.go("Review")
    assert shown(review) == left_at
    user.qtbot.waitUntil(lambda: review.bar.count.text().startswith("30 responsive  ·  20 not  ·  150 unread"))


def test_two_keys_before_the_next_document_make_one_call(user, matter, review):
    user.choose("Responsive")
    user.settle()
    review.coding.yes.click()
    review.coding.no.click()
    user.settle()
    assert (matter.coding.responsive.sum(), matter.coding.not_responsive.sum()) == (2, 0)


@pytest.mark.parametrize(("glance", "changes"), [(600, True), (0, False)])
def test_a_new_request_changes_the_document_only_if_the_ranking_comes_at_once(
    user, matter, review, monkeypatch, glance, changes
):
    monkeypatch.setattr("tarapp.gui.review.desk._GLANCE", glance)
    user.window.session.open_document(1)
    ranked(user)
    set_request(matter, "cracked turbine blades")
    user.qtbot.waitUntil(
        lambda: shown(review) != 1 or "Press Q" in user.window.statusBar().currentMessage(), timeout=60_000
    )
    assert (shown(review) != 1) == changes


def test_undo_and_going_back(user, matter, review):
    first = shown(review)
    user.press("R", "Ctrl+Z")
    assert (shown(review), matter.coding.call(first)) == (first, None)
    user.press("N", "B")
    assert shown(review) == first
    user.press("S")
    assert shown(review) != first and matter.coding.call(first) == "not-responsive"


def test_no_key_leads_back_to_a_sequestered_document(user, matter, review):
    first = shown(review)
    user.press("N")
    second = shown(review)
    user.press("N")
    third = shown(review)
    sequester(matter, [second])
    user.press("Ctrl+Z")
    assert shown(review) == third
    user.press("B")
    assert shown(review) == first
    user.window.session.open_document(second)
    assert any("sequestered" in label.text() for label in user.dialog().findChildren(QLabel))
    assert shown(review) == first


def test_marks_stay_with_their_document_and_typing_codes_nothing(user, matter, review):
    first = shown(review)
    user.press("T")
    user.dialog().findChild(QLineEdit).setText("R&D")
    user.confirm()
    user.press("P", "H", "1", "E")
    user.qtbot.keyClicks(review.coding.note, "runs on")
    user.press("Esc", "R")
    coding = matter.coding
    assert (coding.tags(first), coding.notes.value(first), coding.privileged.value(first)) == (
        ["Hot", "R&D"],
        "runs on",
        True,
    )
    assert coding.calls.marked.sum() == 1 and not coding.notes.value(shown(review))


def test_a_key_codes_nothing_while_another_step_is_on_screen(user, matter, review):
    user.go("Collect")
    user.press("R")
    assert not matter.coding.calls.marked.any()


def test_a_responsive_call_offers_the_rest_of_its_family(user, matter, add_mail):
    add_mail(matter, [*OTHER, {"body": "See these", "attachments": {"a.txt": b"first part", "b.txt": b"second part"}}])
    review = user.open(matter, "Review")
    user.window.session.open_document(5)
    user.settle()
    user.press("F")
    assert shown(review) == 6
    user.press("R")
    assert shown(review) == 5
    user.press("N")
    assert shown(review) == 7


def test_a_search_is_listed_counted_highlighted_and_bulk_coded(user, matter, review):
    user.press("/")
    user.qtbot.keyClicks(review.browser.search, "cracked blade")
    user.press("Return")
    assert review.browser.total.text() == "2 documents"
    user.press("Shift+R")
    assert [mark.cursor.selectedText() for mark in review.viewer.text.page.extraSelections()] == ["cracked blade"]
    user.press("Ctrl+B")
    user.dialog(BulkCoding).call.setCurrentText("Responsive")
    assert not matter.coding.responsive.any()
    user.confirm()
    assert matter.coding.responsive.sum() == 2 and not matter.coding.calls.read.any()
    user.press("Ctrl+Z")
    assert not matter.coding.responsive.any()


def test_coding_and_export_outlive_the_model(user, matter, review, monkeypatch, tmp_path):
    def fail(*_, **__):
        raise RuntimeError("no convergence")

    monkeypatch.setattr("tarapp.learn.ranker.Ranker.update", fail)
    user.press("R", "N", "R")
    user.qtbot.waitUntil(lambda: "coding and export go on" in review.bar.status.text(), timeout=30_000)
    user.press("Ctrl+E")
    user.give_path(tmp_path / "calls.csv")
    assert (tmp_path / "calls.csv").read_text("utf-8").count(",responsive,") == 2


def test_a_document_is_never_read_as_markup(user, matter, add_mail):
    markup = "<img src='/etc/hostname'><b>bold</b>"
    add_mail(matter, [{"subject": markup, "body": markup}])
    review = user.open(matter, "Review")
    labels = [label for label in user.window.findChildren(QLabel) if markup in label.text()]
    assert labels and all(label.textFormat().name == "PlainText" and "<img" not in label.toolTip() for label in labels)
    assert markup in review.viewer.text.page.toPlainText()


def test_the_charts_take_none_of_the_documents_height_until_they_are_laid_across(user, review, matter):
    user.press("C")
    whole = review.viewer.height()
    user.press("C")
    assert review.charts.scores.isVisible() and review.viewer.height() == whole
    user.press("A")
    user.qtbot.waitUntil(lambda: review.viewer.height() < whole - 150)
    assert review.charts.scores.isVisible() and review.charts.elusion.isVisible()
    user.press("Ctrl+W")
    assert matter.setting("charts wide")


def test_a_list_is_exported_alone(user, review, tmp_path):
    user.press("/")
    user.qtbot.keyClicks(review.browser.search, "blade")
    user.press("Return", "Shift+E")
    user.give_path(tmp_path / "list.csv")
    rows = csv.DictReader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines())
    assert [row["id"] for row in rows] == [f"DOC{number:07}" for number in range(15, 21)]


@pytest.mark.parametrize("step", ["Collect", "Validate", "Produce"])
def test_no_key_codes_a_document_before_review_has_been_shown(user, matter, add_mail, step):
    add_mail(matter, mailbox(2, 2))
    user.window.show_matter(matter, begin=False)
    user.go(step)
    assert user.window.workspace.step("Review").desk.served
    user.press("R", "N", "P", "H")
    assert not [event for event in matter.ledger.events if "documents" in event.payload and "value" in event.payload]
    user.go("Review")
    user.press("R")
    assert matter.coding.responsive.sum() == 1
