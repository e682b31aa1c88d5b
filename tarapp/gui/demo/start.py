"""Opens a demo: on the fictional matter, or on any matter whose answers are known."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QComboBox, QLineEdit

from tarapp.domain.jobs import Job
from tarapp.gui.demo.step import DemoStep
from tarapp.gui.dialogs import Dialog, choose_file, form
from tarapp.gui.lab.step import KEYWORDS_SETTING
from tarapp.gui.session import Session
from tarapp.gui.widgets import OneLine, button, label, row
from tarapp.matter.demo.answers import Answers, answers_of, topics_in
from tarapp.matter.learning import request_of
from tarapp.matter.matter import Matter

if TYPE_CHECKING:
    from tarapp.gui.window import Window

_JOB = "Preparing the demo"


def start_demo(window: "Window", path: Path | None = None, **options: Any) -> None:
    """With a path, `options` are those of `answers_of`."""

    def play_opened() -> None:
        if session := window.session:
            session.tasks.fetch(_JOB, partial(answers_of, session.matter, **options), partial(play, session))

    def show(built: tuple[Matter, Answers]) -> None:
        matter, answers = built
        matter.remember(KEYWORDS_SETTING, answers.keywords)
        window.show_matter(matter, remember=False)
        if session := window.session:
            notice = label("Fictional and model-written. It is discarded when closed.", "small")
            window.statusBar().addPermanentWidget(notice)
            session.closing.connect(notice.deleteLater)
            play(session, answers)

    if path:
        window.open_matter(path, then=play_opened)
    elif not any(job.title == _JOB for job in window.tasks.jobs):
        window.tasks.run(_JOB, _fictional_matter(), show)


def _fictional_matter() -> Job[tuple[Matter, Answers]]:
    from tarapp.matter.demo.building import demo_matter  # slow to import, so not on the window's thread

    return (yield from demo_matter())


def play(session: Session, answers: Answers) -> None:
    if workspace := session.window.workspace:
        if step := workspace.findChild(DemoStep):
            step.play_other(answers)
        else:
            workspace.add_step("Demo", "presentation-chart", DemoStep(session, answers), "Ctrl+7")
        session.go("Demo")


def ask_to_play(session: Session) -> None:
    matter, window = session.matter, session.window
    chosen: list[Path] = []
    source, topics = OneLine("This matter's own calls"), QComboBox()
    topics.setEnabled(False)
    request, keywords = QLineEdit(request_of(matter)), QLineEdit(matter.setting(KEYWORDS_SETTING, ""))
    keywords.setPlaceholderText("A search to race against, such as: price OR bid*")

    def take(path: Path) -> None:
        names, chosen[:] = topics_in(path), [path]
        source.setText(path.name)
        topics.clear()
        topics.addItems(names)
        topics.setEnabled(True)

    def begin() -> None:
        qrels = chosen[0] if chosen else None
        work = partial(answers_of, matter, qrels, topics.currentText(), request.text(), keywords.text())
        session.tasks.fetch(_JOB, work, partial(play, session))

    browse = button(
        "From a file…", lambda: choose_file(dialog, "Answers: a topic, a tab and an id to a line", "", take)
    )
    advice = "A simulated reviewer reviews this matter afresh, from answers that are already known. Nothing is saved."
    fields = form(
        ("Answers", row(source, browse, grow=source)), ("Topic", topics), ("Request", request), ("Keywords", keywords)
    )
    dialog = Dialog(window, "Play this matter as a demo", label(advice, wrap=True), fields, verb="Play", action=begin)
    dialog.open()
