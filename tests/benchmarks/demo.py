"""Times `tarapp demo` from the start of the process: until the tour shows, and until a document can be coded.

Give a folder, and a screenshot of each page of the tour is saved there.
"""

import sys
import time
from pathlib import Path

import psutil


def main():
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from tarapp.gui.app import start

    def wait(until):
        while not until():
            QTimer.singleShot(20, (loop := QEventLoop()).quit)
            loop.exec()

    def note(what):
        print(f"{time.time() - psutil.Process().create_time():5.1f} s  {what}")

    _app, window = QApplication([]), start()
    window.start_demo()
    wait(lambda: window.session)
    note("the tour shows")
    step = window.workspace.step("Demo")
    director = step.director
    wait(lambda: director.turn)
    note("the first document is ranked")
    step.speed.setCurrentText("Fastest")
    for page in range(step.tabs.count() if sys.argv[1:] else 0):
        step.tabs.setCurrentIndex(page)
        while page == 1 and (turn := director.turn).made < 3:
            wait(lambda: not window.session.tasks.pending)
            director.call(bool(director.play.responsive[turn.served.number]))
            wait(lambda: director.turn.made > turn.made)
        wait(lambda: not director.playing and not window.session.tasks.pending)
        window.grab().save(str(Path(sys.argv[1]) / f"tour-{page + 1}.png"))
        note(step.tabs.tabText(page))
    window.close()


if __name__ == "__main__":
    main()
