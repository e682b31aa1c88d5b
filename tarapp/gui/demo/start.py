"""Opens a demo: on the fictional matter, or on any matter whose answers are known."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tarapp.domain.jobs import Job
from tarapp.gui.widgets import EmptyState, label
from tarapp.matter.demo.source import the_case
from tarapp.matter.matter import Matter

if TYPE_CHECKING:
    from tarapp.gui.window import Window
    from tarapp.matter.demo.answers import Answers

_JOB = "Preparing the demo"


def start_demo(window: "Window", path: Path | None = None, **options: Any) -> None:
    """With a path, `options` are those of `answers_of`."""

    def play_opened() -> None:
        from tarapp.gui.demo.playing import play_known

        if window.session:
            play_known(window.session, **options)

    if path:
        window.open_matter(path, then=play_opened)
    elif not any(job.title == _JOB for job in window.tasks.jobs):
        _open_fictional(window)


def _open_fictional(window: "Window") -> None:
    def show(built: tuple[Matter, "Answers"]) -> None:
        from tarapp.gui.demo.playing import play

        matter, answers = built
        window.show_matter(matter, remember=False, begin=False)
        if session := window.session:
            notice = label("Fictional and model-written. It is discarded when closed.", "small")
            notice.setContentsMargins(0, 0, 10, 0)
            window.statusBar().addPermanentWidget(notice)
            session.closing.connect(notice.deleteLater)
            play(session, answers)

    job = window.tasks.run(_JOB, _fictional_matter(), show)
    if not window.session:
        case = the_case()
        meanwhile = EmptyState(case.title, f"{case.background}\n\nCollecting this fictional company's mail…")
        window.pages.setCurrentIndex(window.pages.addWidget(meanwhile))
        job.ended.connect(meanwhile.deleteLater)


def _fictional_matter() -> Job[tuple[Matter, "Answers"]]:
    """The demo's modules are slow to import, so that is done here, off the window's thread."""
    from tarapp.gui.workspace import FEATURES
    from tarapp.matter.demo.building import demo_matter

    for name in ("tarapp.gui.demo.playing", *FEATURES):
        import_module(name)
    return (yield from demo_matter())
