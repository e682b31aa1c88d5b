"""Puts the tour of an open matter on screen, asking first for its answers if need be."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit

from tarapp.gui.demo.step import DemoStep
from tarapp.gui.dialogs import Dialog, choose_file, form
from tarapp.gui.session import Session
from tarapp.gui.widgets import OneLine, button, label, row
from tarapp.matter.demo.answers import Answers, answers_of, topics_in
from tarapp.matter.lab import KEYWORDS_SETTING
from tarapp.matter.review.learning import request_of


def play_known(session: Session, *details: Any, **options: Any) -> None:
    """The arguments are those of `answers_of`."""
    session.tasks.fetch(play, partial(answers_of, session.matter, *details, **options), partial(play, session))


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
        play_known(session, chosen[0] if chosen else None, topics.currentText(), request.text(), keywords.text())

    browse = button(
        "From a file…", lambda: choose_file(dialog, "Answers: a topic, a tab and an id to a line", "", take)
    )
    advice = "A simulated reviewer reviews this matter afresh, from answers that are already known. Nothing is saved."
    fields = form(
        ("Answers", row(source, browse, grow=source)), ("Topic", topics), ("Request", request), ("Keywords", keywords)
    )
    dialog = Dialog(window, "Play this matter as a demo", label(advice, wrap=True), fields, verb="Play", action=begin)
    dialog.setMinimumWidth(760)
    dialog.open()
