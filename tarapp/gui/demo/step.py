"""The Demo step: the tour's pages, and the controls of the simulated reviewer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSpinBox, QStackedWidget, QTabBar

from tarapp.gui.demo.director import FASTEST, USUAL_SPEED, Director
from tarapp.gui.demo.opening import CasePage, YourTurnPage
from tarapp.gui.demo.parts import Page
from tarapp.gui.demo.presentation import toggle_presentation
from tarapp.gui.demo.proving import CertificatePage, SamplePage, TruthPage
from tarapp.gui.demo.racing import RacePage, SavingsPage
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.view import View
from tarapp.gui.widgets import OneLine, button, column, holder, icon_button, label, row, tooltip
from tarapp.matter.coding import CULLED, SEQUESTERED
from tarapp.matter.demo.answers import Answers
from tarapp.matter.demo.outcome import Rates
from tarapp.matter.demo.play import Stage
from tarapp.matter.demo.standing import Standing
from tarapp.matter.matter import DOCUMENTS

PAGES = (CasePage, YourTurnPage, RacePage, SavingsPage, SamplePage, CertificatePage, TruthPage)
_SPEEDS = {"1 a second": 1, "5 a second": 5, "25 a second": USUAL_SPEED, "100 a second": 100, "Fastest": FASTEST}
_ERROR = "The share of responsive documents that the reviewer misses. About as many others are wrongly included."


class DemoStep(View):
    watches = frozenset({DOCUMENTS, CULLED, SEQUESTERED})

    def __init__(self, session: Session, answers: Answers):
        super().__init__(session)
        self.director = Director(session, answers)
        self._built: dict[type[Page], Page] = {}
        self.tabs, self._stack = QTabBar(expanding=False), QStackedWidget()
        self.tabs.setAccessibleName("The tour")
        for kind in PAGES:
            self.tabs.addTab(kind.name)
        self._title, self._words = OneLine("", "title"), label("", "secondary", wrap=True)
        self._add_controls()
        self._badge = label("", "warning")
        present = icon_button(
            "projector-screen", "Presentation mode (F11)", partial(toggle_presentation, session.window)
        )
        top = row(self.tabs, self._badge, present, grow=self.tabs)
        bottom = row(self._transport, None, self.skip, self.explore, self.back, self.next)
        words = column(self._title, self._words, spacing=2)
        self.setLayout(column(top, words, self._stack, bottom, margin=14, spacing=10, grow=self._stack))
        self._add_actions()
        self.tabs.currentChanged.connect(self._turn_to)
        self.director.moved.connect(self._show_standing)
        self.director.switched.connect(self._show_controls)
        self._turn_to()

    @property
    def page(self) -> Page:
        return self.page_of(PAGES[self.tabs.currentIndex()])

    def page_of(self, kind: type[Page]) -> Page:
        """Each is built when it is first wanted, so that the demo opens sooner."""
        if kind not in self._built:
            makers: dict[type[Page], Callable[[], Page]] = {
                CasePage: partial(CasePage, self.director.answers),
                YourTurnPage: partial(YourTurnPage, self.session, self.director, self.director.answers),
                RacePage: partial(RacePage, self.director.answers),
                TruthPage: partial(TruthPage, self.director.answers, self._rates),
            }
            self._built[kind] = makers.get(kind, kind)()
            self._stack.addWidget(self._built[kind])
        return self._built[kind]

    def go(self, step: int) -> None:
        self.session.go("Demo")
        self.tabs.setCurrentIndex(self.tabs.currentIndex() + step)

    def play_or_pause(self) -> None:
        self.session.go("Demo")
        if self.director.playing:
            self.director.pause()
        elif self.tabs.currentIndex() < PAGES.index(RacePage):
            self.skip_tour()
        else:
            self._play()

    def skip_tour(self) -> None:
        self.session.go("Demo")
        self.tabs.setCurrentIndex(PAGES.index(RacePage))

    def reset(self) -> None:
        """The simulated reviewer starts again, after the client's own calls."""
        self.director.restart(keep_yours=True)
        self.skip_tour()
        self.director.pause()

    def start_over(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.director.restart(keep_yours=False)

    def play_other(self, answers: Answers) -> None:
        self.director.answers = answers
        while self._built:
            self._stack.removeWidget(page := self._built.popitem()[1])
            page.deleteLater()
        self.start_over()
        self._turn_to()

    def refresh(self) -> None:
        """A play is of the documents as they were. One that has since been sequestered must not be shown."""
        if self.director.play.outdated:
            self.director.restart(keep_yours=True)
            self._play()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.next.setFocus(Qt.FocusReason.OtherFocusReason)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.director.pause()

    def _add_controls(self) -> None:
        self.play = button("Pause", self.play_or_pause, "pause")
        self.speed = QComboBox()
        self.speed.setAccessibleName("Speed")
        self.speed.addItems(list(_SPEEDS))
        self.speed.setCurrentIndex(list(_SPEEDS.values()).index(USUAL_SPEED))
        self.speed.currentTextChanged.connect(lambda name: setattr(self.director, "speed", _SPEEDS[name]))
        self.error = QSpinBox(maximum=50, singleStep=5, value=round(self.director.error * 100), suffix="%")
        self.error.setAccessibleName("Human error")
        self.error.setToolTip(tooltip(_ERROR))
        self.error.setKeyboardTracking(False)
        self.error.valueChanged.connect(self._change_error)
        again = button("Reset", self.reset, "arrow-counter-clockwise")
        self._transport = holder(row(self.play, again, label(" Speed"), self.speed, label(" Human error"), self.error))
        self.skip = button("Skip to the simulated reviewer", self.skip_tour, role="link")
        self.explore = button("Open these calls in the Lab", self._explore, role="link")
        self.back = button("Back", partial(self.go, -1))
        self.next = button("Next", self._next, role="primary")
        self.next.setAutoDefault(True)  # so that Enter presses it

    def _add_actions(self) -> None:
        add = partial(self.session.action, "Demo")
        add("Next page", "Alt+Right", partial(self.go, 1))
        add("Previous page", "Alt+Left", partial(self.go, -1))
        add("Skip to the simulated reviewer", "Ctrl+Shift+B, S", self.skip_tour)
        add("Play or pause", "F6", self.play_or_pause)
        add("Faster", "F8", lambda: self.speed.setCurrentIndex(min(self.speed.currentIndex() + 1, len(_SPEEDS) - 1)))
        add("Slower", "F7", lambda: self.speed.setCurrentIndex(max(self.speed.currentIndex() - 1, 0)))
        add("Reset the simulated reviewer", "Ctrl+Shift+B, R", self.reset)
        add("Start the tour again", "Ctrl+Shift+B, T", self.start_over)

    def _rates(self) -> Rates:
        savings = self._built.get(SavingsPage)
        return savings.rates() if isinstance(savings, SavingsPage) else Rates()

    def _next(self) -> None:
        if isinstance(self.page, TruthPage):
            self.start_over()
        else:
            self.go(1)

    def _explore(self) -> None:
        self.session.tasks.write(lambda: self.director.play.keep_calls(), lambda _: self.session.go("Lab"))

    def _change_error(self, percentage: int) -> None:
        """The review starts again, since all three ways must share one reviewer."""
        self.director.error = percentage / 100
        self.director.restart(keep_yours=True)
        self._play()

    def _play(self) -> None:
        page = self.page
        if page.plays is not None or page.needs > Stage.REVIEW:
            self.director.start(Stage(page.needs - 1) if page.plays is None else page.plays, page.needs)

    def _turn_to(self) -> None:
        page = self.page
        self._stack.setCurrentWidget(page)
        self._title.setText(page.title)
        self._words.setText(page.words)
        self.director.pause()
        if self.director.standing:
            page.show_standing(self.director.standing)
        if isinstance(page, YourTurnPage):
            self.director.refresh()
        self._play()
        self.next.setFocus(Qt.FocusReason.OtherFocusReason)

    def _show_standing(self, standing: Standing) -> None:
        self.page.show_standing(standing)
        self._show_controls()

    def _show_controls(self) -> None:
        at, playing, standing, page = self.tabs.currentIndex(), self.director.playing, self.director.standing, self.page
        racing, last = at >= PAGES.index(RacePage), at == len(PAGES) - 1
        until = page.needs if page.plays is None else page.plays + 1
        self._transport.setVisible(racing)
        self.skip.setVisible(not racing)
        self.explore.setVisible(last and self.director.answers.fictional)
        self._badge.setText(
            "Fictional and model-written" if self.director.answers.fictional else "Simulated: nothing is saved"
        )
        self.back.setEnabled(at > 0)
        self.next.setText("Start the tour" if not at else "Start again" if last else "Next")
        self.play.setText("Pause" if playing else "Play")
        self.play.setEnabled(not standing or standing.stage < until)
        theme().set_icon(self.play, "pause" if playing else "play")
