"""Reads scans in the background whenever some are waiting, and asks which languages they are in."""

from collections.abc import Sequence

from PySide6.QtCore import QLocale, QObject, Qt
from PySide6.QtWidgets import QComboBox

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, form, show_error
from tarapp.gui.session import Session
from tarapp.gui.tasks import RunningJob
from tarapp.gui.widgets import TickList, label
from tarapp.ingest.ocr.tesseract import NoTesseract, installed_languages
from tarapp.matter.collect import ocr
from tarapp.matter.matter import DOCUMENTS

_WHICH = {"Those that are waiting": None, "Also those that were read poorly": "poor", "Every scan, again": "all"}


def install(session: Session) -> None:
    scanner = Scanner(session)
    session.action("File", "Read scans…", "Ctrl+Shift+S", scanner.ask)


def ask_about_scans(session: Session) -> None:
    for scanner in session.findChildren(Scanner):
        scanner.ask()


def language_name(code: str) -> str:
    stem, _, variety = code.partition("_")
    language = QLocale.codeToLanguage(stem)
    if language is QLocale.Language.AnyLanguage:
        return code
    return QLocale.languageToString(language) + (f" ({variety})" if variety else "")


class Scanner(QObject):
    def __init__(self, session: Session):
        super().__init__(session)
        self._session, self._matter = session, session.matter
        self._left: int | None = 0  # how many were waiting when it last stopped; None until they are counted
        session.changed.connect(self._notice)
        session.tasks.job_started.connect(self._watch)
        self._look()

    def _notice(self, changes: set[str]) -> None:
        if DOCUMENTS in changes:
            self._look()

    def _watch(self, job: RunningJob) -> None:
        job.ended.connect(self._look, Qt.ConnectionType.QueuedConnection)

    def _look(self) -> None:
        """Other jobs, such as the import that brings the scans, go first."""
        if not (self._session.tasks.awaited or self._matter.is_rehearsal or self._matter.store.read_only):
            self._session.tasks.fetch(self, lambda: ocr.count_scans(self._matter).waiting, self._begin_if_more)

    def _begin_if_more(self, waiting: int) -> None:
        """After Cancel or a failure, only new scans start it again."""
        if not self._session.tasks.awaited:
            left, self._left = self._left, waiting
            if left is not None and waiting > left:
                self._begin()

    def _begin(self, languages: Sequence[str] = (), again: str | None = None) -> None:
        self._left, job = None, ocr.read_scans(self._matter, languages, again)
        self._session.tasks.run("Reading scans", job, self._done, self._failed, self)

    def _done(self, pages: int) -> None:
        self._left = 0
        said = f"Read {plural(pages, 'scanned page')}. Their words can now be searched."
        self._session.say(said if pages else "No scanned page is waiting to be read.")

    def _failed(self, error: Exception) -> None:
        if isinstance(error, NoTesseract):  # no dialog, since it would come at every opening
            self._session.window.statusBar().showMessage(str(error))
        else:
            show_error(self._session.window, error)

    def ask(self) -> None:
        matter = self._matter
        self._session.tasks.fetch(
            (self, "ask"), lambda: (installed_languages(), ocr.languages_of(matter), ocr.count_scans(matter)), self._ask
        )

    def _ask(self, state: tuple[list[str], list[str], ocr.Scans]) -> None:
        installed, chosen, scans = state
        languages = TickList("Languages", {code: language_name(code) for code in installed}, chosen)
        which = QComboBox()
        languages.setMaximumHeight(130)
        for text, again in _WHICH.items():
            which.addItem(text, again)

        def begin() -> None:
            if not (ticked := languages.ticked()):
                raise TarappError("Choose at least one language.")
            self._begin(ticked, which.currentData())

        summary = (
            f"Documents with scanned pages: {scans.documents:,}. Waiting: {scans.waiting:,}. "
            f"Read poorly: {scans.poor:,}. Without text: {scans.empty:,}."
        )
        advice = "Each further language slows reading. Others can be added by installing Tesseract’s language packs."
        Dialog(
            self._session.window,
            "Read scans",
            label(summary, wrap=True),
            form(("Languages", languages), ("Read", which)),
            label(advice, "small", wrap=True),
            verb="Read",
            action=begin,
        ).open()
