"""Times what a reviewer waits for in the window.

Usage: python tests/benchmarks/window.py MATTER [--calls N] [--query WORDS]

It codes documents, so give it a copy. Those that QUERY finds are called responsive.
Under Xvfb, it needs a window manager.
"""

import time

STARTED = time.perf_counter()


def main():
    import argparse
    import json
    from pathlib import Path

    import numpy as np
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from tarapp.gui.app import share_threads
    from tarapp.gui.window import Window
    from tarapp.gui.workspace import STEPS, load_code
    from tarapp.matter.learning import Learner, set_request
    from tarapp.matter.searching import find

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matter", type=Path)
    parser.add_argument("--calls", type=int, default=150)
    parser.add_argument("--query", default="california")
    options = parser.parse_args()
    app, beats, figures = QApplication([]), [], {}
    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=lambda: beats.append(time.perf_counter()))

    def until(condition):
        while not condition():
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def pause(seconds):
        end = time.perf_counter() + seconds
        until(lambda: time.perf_counter() > end)

    def timed(action, done):
        began = time.perf_counter()
        action()
        until(done)
        app.processEvents()  # paints
        return (time.perf_counter() - began) * 1000

    def record(name, *times):
        pause(0.01)
        waits = {"median_ms": np.median(times), "p95_ms": np.percentile(times, 95)} if times[1:] else {"ms": times[0]}
        waits["longest_stall_ms"] = np.diff(beats).max() * 1000
        figures[name] = {key: round(float(value)) for key, value in waits.items()}
        print(name, figures[name], flush=True)
        del beats[:-1]

    window = Window()
    collector = share_threads()
    window.show()
    window.tasks.write(load_code)
    heart.start()
    until(lambda: len(beats) > 2)
    record("start", (time.perf_counter() - STARTED) * 1000)
    opened = timed(lambda: window.open_matter(options.matter), lambda: window.session and window.session.document)
    record("open", opened)
    session, review = window.session, window.workspace.step("Review")
    matter, desk, browser = session.matter, review.desk, review.browser
    learner = matter.part(Learner)

    def idle():
        return session.tasks.pending == len(session.tasks.jobs)  # threading goes on in the background for minutes

    session.tasks.write(lambda: set_request(matter, options.query))
    record("first ranking", timed(lambda: None, lambda: learner.ranking and learner.ranking.model and idle()))
    responsive, waits = find(matter, options.query), []
    until(lambda: window.workspace.ready and not desk.busy)
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window), "the window cannot take keys"
    del beats[:]
    for _ in range(options.calls):
        served = desk.served
        key = Qt.Key.Key_R if responsive[served.number] else Qt.Key.Key_N
        waits.append(timed(lambda key=key: QTest.keyClick(window, key), lambda was=served: desk.served is not was))
        pause(0.03)  # far quicker than any reader, so the model is always training
    record("key to next document", *waits)
    pause(1.5)
    bar = browser.list.verticalScrollBar()
    places = np.random.default_rng(0).integers(0, bar.maximum() + 1, 30).tolist()
    record("scroll", *(timed(lambda place=place: bar.setValue(place), lambda: True) for place in places))
    header = browser.list.horizontalHeader()
    for name, column in (("score", 1), ("date", 3), ("subject", 2)):
        record(
            f"sort by {name}", timed(lambda at=column: header.setSortIndicator(at, Qt.SortOrder.AscendingOrder), idle)
        )
    browser.search.setText(options.query)
    record("search", timed(browser.search.returnPressed.emit, lambda: browser.query and idle()))
    browser.code_in_bulk()
    bulk = app.activeModalWidget()
    bulk.tag.setCurrentIndex(1)
    record(f"bulk tag {len(browser.list.numbers):,}", timed(bulk.yes.click, idle))
    for name in STEPS:
        record(f"show {name}", timed(lambda name=name: session.go(name), idle))
    record("close", timed(window.close, lambda: True))
    collector.timer.stop()
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
