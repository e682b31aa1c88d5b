import csv

import pytest
from PySide6.QtCore import QPointF, Qt

from tarapp.matter.coding import CALL
from tarapp.matter.lab.trials import NAMES


@pytest.fixture
def lab(user, matter, add_mail):
    add_mail(matter, [f"kettle fault {at}" if at % 2 else f"lunch plan {at}" for at in range(1, 41)])
    return user.open(matter, "Lab")


def code(user, lab):
    lab.matter.mark(CALL, range(1, 31, 2), "responsive", how="read", queue="likely")
    lab.matter.mark(CALL, range(2, 31, 2), "not-responsive", how="read", queue="likely")
    user.qtbot.waitUntil(lab.start.isEnabled)


def test_comparing_dragging_the_band_and_exporting(user, lab, tmp_path):
    assert not lab.start.isEnabled()
    code(user, lab)
    user.press("F5")
    table = lab.accuracy.table
    assert [table.item(at, 0).text().strip() for at in range(table.rowCount())] == list(NAMES)
    assert lab.warning.isVisible() and "active learning" in lab.warning.text()
    lab.tabs.setCurrentIndex(1)
    lab.calibration.which.setCurrentText("SVC")
    assert [series.name for series in lab.calibration.after.chart.series[1:]] == ["SVC, with 95% intervals"]
    lab.tabs.setCurrentIndex(2)
    user.qtbot.waitUntil(lambda: sum(bool(chart.showing) for chart in lab.bands.histograms.values()) == len(NAMES))
    plot, keywords = lab.bands.histograms["SGD"].plot, lab.bands.histograms["Keywords"]
    assert keywords.chart.reading == "0 to review, 0 responsive"

    def at(score):
        return plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(score, 0.5)))

    user.qtbot.mouseMove(plot.viewport(), at(0.6))
    user.qtbot.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=at(0.6))

    def dragged():
        user.qtbot.mouseMove(plot.viewport(), at(0.9))
        user.qtbot.mouseMove(plot.viewport(), at(1.02))
        return lab.bands.band[1] > 0.8

    user.qtbot.waitUntil(dragged)
    user.qtbot.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=at(1.02))
    lab.bands.high.setValue(1)
    assert keywords.region.getRegion() == (0.4, 1) and keywords.chart.reading == "5 to review, 5 responsive"
    user.choose("Export the table")
    user.give_path(tmp_path / "lab.csv")
    saved = list(csv.DictReader((tmp_path / "lab.csv").read_text("utf-8-sig").splitlines()))
    assert (saved[-1]["classifier"], saved[-1]["in_band"]) == ("Keywords", "5")


def test_cancelling_leaves_the_rest_marked(user, lab):
    code(user, lab)
    lab.start.click()
    user.qtbot.waitUntil(lambda: lab.comparison is not None, timeout=60_000)
    lab.stop.click()
    user.settle()
    assert lab.start.isVisible()
    assert "Cancelled" in [lab.accuracy.table.item(at, 1).text() for at in range(len(NAMES))]
