import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from tarapp.domain.calls import Call
from tarapp.domain.jobs import finish
from tarapp.gui.validate.drawing import DrawDialog
from tarapp.matter.coding import CALL
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.review.call_files import CallFile, apply_calls
from tarapp.matter.review.cycle import Review
from tarapp.matter.validation.cutoffs import measurements_of
from tarapp.matter.validation.samples import Purpose, samples_of
from tarapp.matter.validation.sampling import Order, answer_from_file, draw_sample


@pytest.fixture
def fifths(matter, tmp_path):
    """Every fifth of 400 documents is responsive."""
    rows = (f"d{at},{'lunch menu' if at % 5 else 'kickback payment'} w{at % 31} x{at}\n" for at in range(1, 401))
    (tmp_path / "mail.csv").write_text("id,text\n" + "".join(rows))
    finish(import_sources(matter, [tmp_path / "mail.csv"]))
    return matter


def read_elsewhere(matter, numbers):
    numbers = np.asarray(numbers)
    marks = {
        (CALL, "", Call.RESPONSIVE): numbers[numbers % 5 == 0],
        (CALL, "", Call.NOT_RESPONSIVE): numbers[numbers % 5 > 0],
    }
    apply_calls(matter, CallFile(len(numbers), marks), attested=True)


def code(user):
    user.press("N" if user.window.session.document % 5 else "R")


def test_the_panel_draws_a_sample_that_is_coded_blind(user, qtbot, fifths):
    read_elsewhere(fifths, range(1, 301))
    review = user.open(fifths, "Review")
    review.charts.show_recall()
    panel = review.charts.elusion
    qtbot.waitUntil(panel.draw.isVisible)
    panel.draw.click()
    dialog = user.dialog(DrawDialog)
    user.settle()
    dialog.count.setValue(4)
    qtbot.waitUntil(lambda: "too scarce" in dialog.warning.text())
    user.confirm()
    assert fifths.part(Review).queue.blind and "score" not in review.coding.state.text()
    for _ in range(3):
        code(user)
    qtbot.waitUntil(lambda: "3 of 4" in panel.headline.text())
    assert "Provisional" in panel.reading.text()
    code(user)
    qtbot.waitUntil(lambda: panel.headline.text().startswith("Recall "))
    read_elsewhere(fifths, range(301, 321))
    qtbot.waitUntil(lambda: "Stale" in panel.warning.text())


def test_from_a_target_to_a_report_that_checks(user, qtbot, fifths, tmp_path):
    read_elsewhere(fifths, range(5, 401, 5))
    read_elsewhere(fifths, range(1, 331))
    page = user.open(fifths, "Validate").page("Certificate")
    page.start.click()
    user.confirm()
    review = user.go("Review")
    while not fifths.part(Review).mixer.certified:
        assert "score" not in review.coding.state.text()
        code(user)
    user.go("Validate")
    qtbot.waitUntil(page.report.isVisible)
    page.report.click()
    user.confirm()
    user.give_path(tmp_path / "report.html")
    user.confirm()
    assert "The target of 80% is met" in (tmp_path / "report.html").read_text("utf-8")
    user.choose("Check an audit file")
    user.give_path(tmp_path / "report.audit.json")
    assert user.dialog().windowTitle() == "Every draw and figure is confirmed"


def test_a_sample_can_wait_for_the_other_sides_seed_or_be_abandoned(user, qtbot, fifths):
    page = user.open(fifths, "Validate").page("Samples")
    dialog = DrawDialog(user.window.session, Purpose.RICHNESS)
    dialog.open()
    dialog.seeding.setCurrentIndex(1)
    user.confirm()
    user.dialog().findChild(QLineEdit).setText("3 1 4 1 5")
    user.confirm()
    user.go("Validate")
    qtbot.waitUntil(page.from_file.isVisible)
    page.abandon.click()
    user.confirm()
    assert "Give a reason" in user.dialog().error.text()
    user.dialog().findChild(QLineEdit).setText("Too large")
    user.confirm()
    [sample] = samples_of(fifths)
    assert (sample.seed["seed"], sample.state) == ("3 1 4 1 5", "abandoned")
    desk = user.go("Review").desk
    assert desk.served and not desk.served.queue.blind


def test_the_cutoff_moves_the_figures_and_warns_of_junk(user, qtbot, fifths):
    read_elsewhere(fifths, finish(draw_sample(fifths, Order(Purpose.CONTROL, 150), "seed")).numbers)
    read_elsewhere(fifths, range(1, 101))
    step = user.open(fifths, "Validate")
    page = step.page("Cutoff")
    user.settle()
    page.line.setValue(0)
    page.line.sigDragged.emit(page.line)
    assert page.selected.text() == "400 documents selected" and "not responsive" in page.warning.text()
    page.method.setCurrentIndex(1)
    page.method.activated.emit(1)
    user.settle()
    assert page.facts.values["Precision"].text().startswith("100.0%") and "QBCB" in page.basis.text()
    page.record.click()
    user.settle()
    assert measurements_of(fifths)[0].figures()["method"] == "qbcb"
    step.page("Calibration")
    planner = step.page("Planner")
    planner.read.setValue(3)
    read = int((~fifths.coding.unread).sum()) - 1
    qtbot.waitUntil(lambda: any(value.text().endswith(f"{3 * read}.00") for value in planner.facts.values.values()))


def test_the_calculator_gives_what_the_command_does_with_no_matter_open(user):
    user.choose("Check a sample's figures")
    dialog = user.dialog()
    for box, count in ((dialog.sample, 500), (dialog.hits, 50), (dialog.pile, 8000), (dialog.found, 1200)):
        box.setValue(count)
    user.settle()
    assert dialog.answers.values["Recall"].text() == "60.0% (53.8% to 66.5%)"
    dialog.pile.setValue(100)
    user.settle()
    assert "cannot be drawn" in dialog.answers.values["Responsive share"].text()


def test_an_older_control_set_can_be_chosen(user, fifths, tmp_path):
    for size in (60, 150):
        sample = finish(draw_sample(fifths, Order(Purpose.CONTROL, size), str(size)))
        rows = (f"d{number},{'not-' * bool(number % 5)}responsive\n" for number in sample.numbers)
        (tmp_path / "calls.csv").write_text("id,call\n" + "".join(rows))
        answer_from_file(fifths, sample.name, tmp_path / "calls.csv")
    read_elsewhere(fifths, range(1, 101))
    page = user.open(fifths, "Validate").page("Cutoff")
    user.settle()
    assert "S2" in page.chart.chart.reading
    page.control.setCurrentText("Control set S1")
    page.control.activated.emit(page.control.currentIndex())
    user.settle()
    page.record.click()
    user.settle()
    assert measurements_of(fifths)[0].control.name == "S1"


def test_a_sample_takes_a_known_seed_and_a_cutoff_on_the_model(user, fifths):
    read_elsewhere(fifths, range(1, 101))
    user.open(fifths, "Validate")
    dialog = DrawDialog(user.window.session, Purpose.PRECISION)
    dialog.open()
    dialog.subject.relist("This model, at a cutoff")
    dialog.subject.cutoff.setValue(0)
    dialog.seeding.setCurrentText("Already agreed")
    user.confirm()
    assert "A seed is one line" in dialog.error.text() and not samples_of(fifths)
    dialog.seed.setText("3 1 4")
    user.confirm()
    [sample] = samples_of(fifths)
    assert sample.seed["seed"] == "3 1 4" and sample.seed["foreknown"]
    assert [stratum["population"] for stratum in sample.design["strata"]] == [400]


def test_enter_does_not_withdraw_the_calls(user, fifths):
    read_elsewhere(fifths, range(1, 11))
    user.open(fifths, "Validate")
    user.choose("The request has widened")
    user.press_in_dialog("Ctrl+Return", "Return")
    assert not user.dialogs() and fifths.coding.not_responsive.sum() == 8
    user.choose("The request has widened")
    user.press_in_dialog("Tab", "Return")
    assert fifths.coding.not_responsive.sum() == 0
