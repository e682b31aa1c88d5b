"""A part of window.py: coding, the list, each step's first showing, and the looks."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tarapp.gui.workspace import STEPS
from tarapp.matter.review.learning import Learner, set_request
from tarapp.matter.search.searching import find


def run(bench):
    window, session, query = bench.window, bench.session, bench.options.query
    review, matter = bench.step("Review"), session.matter
    desk, browser, learner = review.desk, review.browser, matter.part(Learner)
    ask = partial(session.tasks.write, partial(set_request, matter, query))
    bench.time("first ranking", ask, lambda: learner.ranking and learner.ranking.model and bench.idle())
    responsive = find(matter, query)
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window), "the window cannot take keys"

    def code(idle=False):
        bench.pause(0.03)  # far quicker than any reader, so the model is always training
        bench.until(lambda: not desk.busy and not (idle and learner.busy))
        served = desk.served
        key = Qt.Key.Key_R if responsive[served.number] else Qt.Key.Key_N
        return bench.wait(partial(QTest.keyClick, window, key), lambda: desk.served is not served)

    bench.record("key to next document", lambda: [code() for _ in range(bench.options.calls)])
    bench.record("  once training is done", lambda: [code(idle=True) for _ in range(60)])
    bench.pause(1.5)
    bench.time("other charts", review.charts.turn)
    bar, header = browser.list.verticalScrollBar(), browser.list.horizontalHeader()
    places = np.random.default_rng(0).integers(0, bar.maximum() + 1, 30).tolist()
    bench.record("scroll", lambda: [bench.wait(partial(bar.setValue, place), lambda: True) for place in places])
    for name, column in (("score", 1), ("date", 3), ("subject", 2)):
        bench.time(f"sort by {name}", partial(header.setSortIndicator, column, Qt.SortOrder.AscendingOrder))
    browser.search.setText(query)
    bench.time("search the list", browser.search.returnPressed.emit, lambda: browser.query and bench.idle())
    bench.time("ask to code in bulk", browser.code_in_bulk)
    bench.dialog.tag.setCurrentIndex(1)
    bench.time(f"tag {len(browser.list.numbers):,} in bulk", bench.dialog.yes.click)
    bench.time("undo that", desk.undo)
    for name in (*STEPS, "Review"):
        bench.time(f"show {name}", partial(session.go, name))
    for entry in ("Switch between light", "Switch between light", "Presentation mode", "Presentation mode"):
        bench.time(entry.lower(), partial(bench.choose, entry))
        bench.pause(0.5)
