"""The menu entries that every matter has: presentation mode, and playing the matter as a demo."""

from functools import partial

from tarapp.gui.demo.presentation import end_presentation, toggle_presentation
from tarapp.gui.session import Session


def install(session: Session) -> None:
    def ask() -> None:
        from tarapp.gui.demo.playing import ask_to_play

        ask_to_play(session)

    session.action("Demo", "Play this matter as a demo…", "Ctrl+Shift+B, P", ask)
    session.action("View", "Presentation mode", "F11", partial(toggle_presentation, session.window))
    session.closing.connect(partial(end_presentation, session.window))
