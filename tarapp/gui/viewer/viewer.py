"""The viewer: a document as it looks, its extracted text, and its metadata."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from tarapp.domain.documents import Document
from tarapp.domain.items import Kind
from tarapp.domain.pages import PAGE_END
from tarapp.gui.dialogs import show_error
from tarapp.gui.session import Session
from tarapp.gui.tasks import Tasks
from tarapp.gui.viewer import originals
from tarapp.gui.viewer.details import Details
from tarapp.gui.viewer.finding import FindBar, Place, seek
from tarapp.gui.viewer.grid_pane import GridPane
from tarapp.gui.viewer.heading import Heading
from tarapp.gui.viewer.marks import HIT, QUOTED, Layer, Marks
from tarapp.gui.viewer.page_view import PageView
from tarapp.gui.viewer.text_pane import FormattedPane, TextPane
from tarapp.gui.viewer.toolbar import Toolbar
from tarapp.gui.widgets import Slot, column
from tarapp.matter.matter import TIME_ZONE
from tarapp.matter.review.originals import format_original, is_quick, may_be_formatted
from tarapp.matter.review.pages import pages_of
from tarapp.matter.review.reading import Reading
from tarapp.matter.search.highlight_sets import HIGHLIGHT_SET, shown_sets
from tarapp.search.quotes import quoted_spans
from tarapp.text.highlights import Highlighter

if TYPE_CHECKING:
    from tarapp.ingest.formatting import Formatted

DOCUMENT, TEXT, METADATA = range(3)
Pane = PageView | FormattedPane | GridPane | TextPane
_PATIENCE_MS = 150  # after this long, the text stands in until the document is ready
_FIRST_HIT_WITHIN = 50  # pages or parts


class Viewer(QFrame):
    relative_chosen = Signal(int)

    def __init__(self, session: Session):
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._matter = session, session.matter
        # Its own threads, so that a heavy page never holds up the next document.
        self.tasks = tasks = Tasks(self, partial(show_error, session.window))
        self._reading: Reading | None = None
        self._blind = False
        self._native: QWidget | None = None  # what the Document tab shows
        self._wanted_tab = DOCUMENT
        self.marks = marks = Marks(self)
        self.heading, self.find_bar, self.details = Heading(session.matter), FindBar(), Details(session.matter)
        self.pages, self.grid = PageView(tasks, marks), GridPane(marks)
        self.text, self.formatted = TextPane(tasks, marks), FormattedPane(tasks, marks)
        self._waiting, self._stack = QWidget(), QStackedWidget()
        for pane in (self.text, self.pages, self.formatted, self.grid, self.details, self._waiting):
            self._stack.addWidget(pane)
        self.toolbar = Toolbar(["Document", "Text", "Metadata"], self._tools())
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self.setLayout(
            column(self.heading, self.toolbar, self.find_bar, self._stack, margin=6, spacing=2, grow=self._stack)
        )
        self._connect()
        self._mark_sets({HIGHLIGHT_SET})
        self._show_pane()

    def _tools(self) -> dict[str, tuple[str, str, Slot]]:
        use = self._use_original
        return {
            "caret-left": ("Previous page", "[", partial(self._turn, -1)),
            "caret-right": ("Next page", "]", partial(self._turn, 1)),
            "magnifying-glass-minus": ("Zoom out", "-", partial(self._zoom, 0.8)),
            "magnifying-glass-plus": ("Zoom in", "+", partial(self._zoom, 1.25)),
            "frame-corners": ("Fit the width", "0", partial(self._zoom, None)),
            "arrow-clockwise": ("Rotate", "O", self.pages.rotate),
            "file-search": ("Find in this document", "Ctrl+F", self.find_bar.open),
            "download-simple": ("Save the original…", "Ctrl+S", partial(use, originals.save)),
            "arrow-square-out": ("Open the original…", "Ctrl+Shift+O", partial(use, originals.open_outside)),
        }

    def _connect(self) -> None:
        self.heading.relative_chosen.connect(self.relative_chosen)
        self.toolbar.tabs.currentChanged.connect(self._choose_tab)
        self.toolbar.page_wanted.connect(self._go_to)
        self.find_bar.wanted.connect(self.find_next)
        self.find_bar.closed.connect(self._close_find)
        self.pages.opened.connect(lambda: self._offer(self.pages))
        self.pages.failed.connect(self._withdraw)
        self._patience.timeout.connect(lambda: self._offer(self.text))
        for pane in (self.text, self.pages, self.formatted):
            pane.moved.connect(self._show_place)
        self._session.changed.connect(self._mark_sets)
        self._session.changed.connect(self._follow_zone)
        self._session.closing.connect(self._close)

    def commands(self) -> list[tuple[str, str, Slot]]:
        """The text, shortcut and slot of each entry for the Document menu."""
        return [
            ("Document, text or metadata", "V", self._next_tab),
            ("Find next, or next hit", "F3", partial(self.find_next, 1)),
            ("Find previous, or previous hit", "Shift+F3", partial(self.find_next, -1)),
            *self._tools().values(),
        ]

    def show_reading(self, reading: Reading, blind: bool = False) -> None:
        """With `blind`, nothing shows how the document or its family was coded."""
        before, self._reading, self._blind = self._reading, reading, blind
        self.heading.show_reading(reading, blind)
        document = reading.document
        if before and (before.document, before.text) == (document, reading.text):
            self._show_pane()
            return  # the reviewer keeps their place
        for key in (seek, format_original):
            self.tasks.cancel(key)
        self.find_bar.outcome.clear()
        self.marks.set(QUOTED, Layer(QUOTED, quoted_spans) if document.kind is Kind.EMAIL else None)
        self.text.show_text(reading.text, "No text could be read from this document.")
        self.pages.open(partial(pages_of, self._matter, document) if reading.paged else None)
        self.formatted.show_parts(() if reading.paged else reading.formatted)
        self._native = self.formatted if reading.formatted else None
        self._patience.stop()
        if reading.paged or may_be_formatted(document):
            self._native = self._waiting if reading.paged or is_quick(document) else self.text
            self._patience.start()
            if not reading.paged:
                job = format_original(self._matter, document)
                self.tasks.run("Formatting", job, self._show_formatted, self._withdraw, format_original)
        if reading.whole:
            self._take_text(reading, reading.text)
        else:
            self.tasks.fetch(self, partial(self._matter.text, document.number), partial(self._take_text, reading))
        self._wanted_tab = DOCUMENT if self._wanted_tab == METADATA else self._wanted_tab
        self._show_pane()
        self._show_first_hit()

    def highlight(self, colour: str, highlighter: Highlighter | None) -> None:
        """Set or remove the highlights of one of the theme's colours. The highlighter runs off the window's thread."""
        self.marks.set(colour, Layer(colour, highlighter) if highlighter else None)
        if colour == HIT:
            self._show_first_hit()

    @property
    def pane(self) -> Pane | None:
        shown = self._stack.currentWidget()
        return shown if isinstance(shown, Pane) else None

    def find_next(self, step: int) -> None:
        """The next or previous match of what was typed, or else of the search. With 0, the first from here."""
        hits = self.marks.layers.get(HIT)
        finder = self.find_bar.finder or (hits.find if hits and step else None)
        self.find_bar.outcome.clear()
        if finder:
            self._seek(self.pane or self.text, finder, step)
        elif step:
            self.find_bar.open()
        elif self.pane:
            self.pane.point_at(None)

    def _seek(self, pane: Pane, finder: Highlighter, step: int) -> None:
        def arrive(place: Place | None) -> None:
            if place is None and pane is not self.text:
                self._seek(self.text, finder, step)  # it may be in a comment, a hidden part or a load file's text
                return
            if place and pane is not self.pane:
                self._show_pane(TEXT)
            pane.point_at(place)
            self.find_bar.outcome.setText("" if place else "Not found")
            if place is None and self.find_bar.isHidden():
                self._session.say("The search has no hit in this document's text.")

        here = pane.found if pane.found and pane.found.unit == pane.current else None
        past = here.span[0] - (not step) if here else float("inf") if step < 0 else -1
        self.tasks.run("Finding", seek(pane.units(), finder, pane.current, past, step or 1), arrive, key=seek)

    def _show_first_hit(self) -> None:
        pane, hits = self.pane, self.marks.layers.get(HIT)
        if pane and hits and not pane.found:
            units = pane.units()
            near = units._replace(total=min(units.total, _FIRST_HIT_WITHIN))
            self.tasks.run("Finding", seek(near, hits.find, 0, -1, 1), pane.scroll_to, key=seek)

    def _take_text(self, reading: Reading, text: str) -> None:
        if self._reading and reading.document == self._reading.document:
            self.text.continue_with(text)
            self.pages.texts = text.split(PAGE_END)[:-1] if reading.paged else []

    def _show_formatted(self, formatted: "Formatted") -> None:
        if formatted.sheets:
            self.grid.show_sheets(formatted.sheets)
        self.formatted.show_parts(formatted.parts)
        self._offer(self.grid if formatted.sheets else self.formatted if formatted.parts else None)

    def _offer(self, native: QWidget | None) -> None:
        self._patience.stop()
        self._native = native
        self._show_pane()
        self._show_first_hit()

    def _withdraw(self, reason: str | Exception) -> None:
        if self._reading and not self._reading.document.problem:
            self._session.say(f"Only its text can be shown. {reason}")
        self._offer(None)

    def _choose_tab(self, tab: int) -> None:
        self._wanted_tab = tab
        self._show_pane()

    def _next_tab(self) -> None:
        self._choose_tab((self.toolbar.tabs.currentIndex() + 1) % 3)

    def _show_pane(self, tab: int | None = None) -> None:
        tab = self._wanted_tab if tab is None else tab
        tab = TEXT if tab == DOCUMENT and self._native is None else tab
        tabs, reading = self.toolbar.tabs, self._reading
        tabs.blockSignals(True)
        if tabs.isTabVisible(DOCUMENT) != (self._native is not None):
            tabs.setTabVisible(DOCUMENT, self._native is not None)
            tabs.updateGeometry()
        tabs.setCurrentIndex(tab)
        tabs.blockSignals(False)
        if tab == METADATA and reading:
            self.details.show_reading(reading, self._blind)
        shown = (self._native or self.text, self.text, self.details)[tab]
        focused = self._stack.isAncestorOf(self.window().focusWidget() or self)
        self._stack.setCurrentWidget(shown)
        self.setFocusProxy(shown)
        if focused:
            shown.setFocus()
        for icon in ("frame-corners", "arrow-clockwise"):
            self.toolbar.tools[icon].setVisible(shown is self.pages)
        for icon in ("magnifying-glass-minus", "magnifying-glass-plus"):
            self.toolbar.tools[icon].setVisible(shown not in (self.grid, self.details))
        for icon in ("download-simple", "arrow-square-out"):
            self.toolbar.tools[icon].setEnabled(bool(reading and reading.document.original))
        self._show_place()

    def _show_place(self) -> None:
        pane = self.pane
        self.toolbar.show_place(*((pane.current, pane.units().total) if pane and pane is not self.grid else (0, 0)))

    def _turn(self, units: int) -> None:
        if self.pane:
            self.pane.turn(units)

    def _go_to(self, unit: int) -> None:
        if pane := self.pane:
            pane.turn(min(unit, pane.units().total - 1) - pane.current)
            pane.setFocus()  # so that the next key codes
            self._show_place()

    def _zoom(self, factor: float | None) -> None:
        for pane in [self.pages] if self.pane is self.pages else [self.text, self.formatted]:
            pane.zoom_by(factor)

    def _close_find(self) -> None:
        self.find_bar.hide()
        self.setFocus()
        self.find_next(0)

    def _use_original(self, use: Callable[[Session, Document], None]) -> None:
        if self._reading and self._reading.document.original and self.isVisible():
            use(self._session, self._reading.document)
        else:
            self._session.say("There is no original to save or open.")

    def _mark_sets(self, changes: set[str]) -> None:
        if HIGHLIGHT_SET in changes:
            layers = {f"set {found.name}": Layer(found.tone.value, found.spans) for found in shown_sets(self._matter)}
            for name in {*layers, *(name for name in self.marks.layers if name.startswith("set "))}:
                self.marks.set(name, layers.get(name))

    def _follow_zone(self, changes: set[str]) -> None:
        if TIME_ZONE in changes and self._reading:
            self.show_reading(self._reading, self._blind)

    def _close(self) -> None:
        self._patience.stop()
        self.tasks.close()
