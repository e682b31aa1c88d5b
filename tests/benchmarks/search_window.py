"""Times the Search step, and its longest stall: python tests/benchmarks/search_window.py COPY-OF-ENRON.tarproj"""

import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from tarapp.gui.app import share_threads
from tarapp.gui.search.kin_dialog import KinDialog, show_duplicates, show_similar, show_thread
from tarapp.gui.window import Window
from tarapp.matter.duplicates import NEAR_DUPLICATES
from tarapp.matter.learning import Learner
from tarapp.matter.matter import Matter
from tarapp.matter.related import VECTORS
from tarapp.matter.threads import THREADS

SEARCHES = ["california", "the", "price PRE/5 cap*", "the PRE/3 of", "*gate", "*ing"]


def main(path):
    app, beats = QApplication([]), []
    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=lambda: beats.append(time.perf_counter()))

    def record(name, action, done):
        beats[:] = [began := time.perf_counter()]
        action()
        while not done() or len(beats) < 3:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        print(
            f"{name:24}{(time.perf_counter() - began) * 1e3:7.0f} ms, longest stall {np.diff(beats).max() * 1e3:.0f} ms"
        )

    def idle():
        return not window.session.tasks.pending

    window, collector = Window(), share_threads()
    window.show()
    heart.start()
    window.show_matter(matter := Matter.open(path), remember=False)
    record("(opening)", lambda: None, lambda: window.workspace.ready and not matter.part(Learner).busy)
    step = window.workspace.step("Search")
    page = step.results
    for query in SEARCHES:
        record(query, partial(step.search, query), lambda: page.results and page.list.hit(0))
        record("  and its facets", lambda: None, page.facets.topLevelItemCount)
    step.terms.terms.setPlainText("\n".join(SEARCHES[:3]))
    record("a report of three terms", step.terms.count, lambda: step.terms.report)
    for show in (show_thread, show_duplicates, show_similar):
        groups = (THREADS if show is show_thread else NEAR_DUPLICATES).known(matter)
        if groups:  # the largest group, once they have been found
            record(show.__name__, partial(show, window.session, int(groups.sizes.argmax())), idle)
            window.findChildren(KinDialog)[-1].close()
    if VECTORS.known(matter):
        step.tabs.setCurrentWidget(step.words)
        record("related words", partial(step.words.ask, "raptor"), lambda: step.words.found)
    collector.timer.stop()
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
