"""Times what a user waits for in the window, and the longest stall of its event loop meanwhile.

Usage: python tests/benchmarks/window.py MATTER [PART...] [--calls N] [--query WORDS]

Each PART is the module window_PART.py beside this one; by default all run. They work on a copy of the matter, in which
the documents that QUERY finds are called responsive. Under Xvfb, it needs a window manager.
"""

import argparse
import resource
import shutil
import sys
import tempfile
import time
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
FIRST = ["review", "search", "team"]  # the other parts follow, and find these ones' calls in the matter


class Bench:
    def __init__(self, app, window, options, folder):
        from PySide6.QtCore import Qt, QTimer

        self.app, self.window, self.options, self.folder = app, window, options, folder
        self._beats = []
        self._heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=self._beat)
        self._heart.start()

    @property
    def session(self):
        return self.window.session

    @property
    def dialog(self):
        return self.app.activeModalWidget()

    def step(self, name):
        return self.window.workspace.step(name)

    def choose(self, text):
        """Use the menu entry that begins with this text."""
        next(action for action in self.window.menus.actions() if action.text().startswith(text)).trigger()

    def give_path(self, path):
        """Answer the file dialog."""
        dialog = self.dialog
        dialog.setDirectory(str(path.parent))
        dialog.focusWidget().clearFocus()
        dialog.selectFile(str(path))
        dialog.accept()

    def idle(self):
        """Whether nothing is awaited. The jobs that the app starts by itself may go on."""
        tasks = self.session.tasks
        return not self.window.tasks.pending and tasks.pending == sum(job.is_chore for job in tasks.jobs)

    def until(self, condition):
        from PySide6.QtCore import QEventLoop

        deadline = time.monotonic() + 900
        while not condition():
            assert time.monotonic() < deadline, f"stuck, with the dialog {self.dialog and self.dialog.windowTitle()}"
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def wait(self, action, done=None):
        """Seconds from the action until `done` holds, by default `idle`, and the window has been painted."""
        began = time.perf_counter()
        action()
        self._beat()
        self.until(done or self.idle)
        self.app.processEvents()
        return time.perf_counter() - began

    def time(self, name, action, done=None):
        self.record(name, lambda: [self.wait(action, done)])

    def record(self, name, waits):
        """Print the seconds that `waits()` gives, and the longest stall until things are quiet again."""
        self._beats.clear()
        self._beat()
        times = sorted(waits())
        self.pause(0.1)
        stall, own = max((after[0] - before[0], after[1] - before[1]) for before, after in pairwise(self._beats))
        p95 = f"{times[int(0.95 * len(times))] * 1000:.0f}" if times[1:] else ""
        print(f"{name:44}{median(times) * 1000:8.0f}{p95:>6}{stall * 1000:7.0f}{own * 1000:10.0f}", flush=True)

    def _beat(self):
        self._beats.append((time.perf_counter(), time.thread_time()))


def main(options, folder):
    path = Path(shutil.copy(options.matter, folder))
    began = time.perf_counter()
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication
    from shiboken6 import isValid

    from tarapp.gui.app import start

    app = QApplication([])
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    window = start()
    app.processEvents()
    print(f"{'ms':44}{'median':>8}{'p95':>6}{'stall':>7}{'its CPU':>10}")
    print(f"{'start':44}{(time.perf_counter() - began) * 1000:8.0f}")
    bench = Bench(app, window, options, folder)
    bench.time("open", lambda: window.open_matter(path), lambda: window.session and window.session.document)
    bench.time("the two seconds after", lambda: bench.pause(2), lambda: window.workspace.ready)
    found = (module.stem.removeprefix("window_") for module in sorted(HERE.glob("window_*.py")))
    for part in options.parts or dict.fromkeys([*FIRST, *found]):
        import_module(f"window_{part}").run(bench)
    workspace = window.workspace
    bench.time("close", window.close_matter, lambda: not isValid(workspace))
    window.close()
    print(f"{'peak memory of this process, MB':44}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10:8}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matter", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--calls", type=int, default=150)
    parser.add_argument("--query", default="california")
    sys.path.append(str(HERE.parents[1]))
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
