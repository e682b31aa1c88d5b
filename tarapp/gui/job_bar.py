"""A long job's progress, time left and Cancel button."""

import time

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from tarapp.domain.jobs import Progress
from tarapp.gui.tasks import RunningJob
from tarapp.gui.widgets import OneLine, button, row


def time_left(seconds: float) -> str:
    if seconds >= 5400:
        return f"about {seconds / 3600:.0f} hours left"
    return (
        f"about {seconds / 60:.0f} minutes left" if seconds >= 90 else f"about {5 + seconds // 5 * 5:.0f} seconds left"
    )


class JobBar(QWidget):
    def __init__(self, job: RunningJob):
        super().__init__()
        self._job = job
        self._stage: tuple[Progress, float] | None = None
        self._text = OneLine(job.title, "small")
        self._text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self._bar.setFixedWidth(80)
        self._bar.setAccessibleName(job.title)
        self._cancel = button("Cancel", self._stop, role="link")
        self._cancel.setAccessibleName(f"Cancel: {job.title}")
        self.setLayout(row(self._text, self._bar, self._cancel, grow=self._text))
        job.progressed.connect(self._show)
        job.ended.connect(self.deleteLater)

    def sizeHint(self) -> QSize:
        """As wide as its words where there is room. Where there is not, they are shortened."""
        return super().sizeHint() + QSize(self._text.sizeHint().width() + 4, 0)

    def _stop(self) -> None:
        self._job.cancel()
        self._cancel.setEnabled(False)
        self._text.setText("Stopping…")

    def _show(self, progress: Progress) -> None:
        if self._job.cancelled.is_set():
            return
        if not self._stage or self._stage[0].doing != progress.doing:
            self._stage = progress, time.monotonic()
        done, elapsed = progress.done - self._stage[0].done, time.monotonic() - self._stage[1]
        known = progress.total > progress.done and done > 0 and elapsed > 1.5
        left = f", {time_left((progress.total - progress.done) * elapsed / done)}" if known else ""
        self._text.setText(f"{progress}{left}")
        self.updateGeometry()
        self._bar.setMaximum(1000 if progress.total else 0)
        self._bar.setValue(min(1000, 1000 * progress.done // (progress.total or 1)))
