"""The pages of the Produce step."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from PySide6.QtWidgets import QTabWidget, QWidget

from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.produce.editor import RedactionEditor
from tarapp.gui.produce.log_page import LogPage
from tarapp.gui.produce.parts import LEGENDS, DocumentPicker, suggesting
from tarapp.gui.produce.privilege_page import PrivilegePage
from tarapp.gui.produce.production_page import ProductionPage
from tarapp.gui.produce.redaction_page import RedactionPage
from tarapp.gui.produce.removal_page import RemovalPage
from tarapp.gui.produce.volumes_page import VolumesPage
from tarapp.gui.session import Session
from tarapp.gui.widgets import column, holder, label
from tarapp.matter.produce.protection import LEGEND, checked_legend, set_legend

Page = TypeVar("Page", bound=QWidget)
_PAGES = {"privilege": "Privilege", "redaction": "Redaction"}
_LEADS_PAGES = {"production": "New volume", "volumes": "Volumes", "log": "Privilege log", "removal": "Take out"}


class ProduceTabs(QTabWidget):
    """Each page is built when it is first wanted: all at once, they would stall the window."""

    def __init__(self, session: Session, parent: QWidget):
        super().__init__(parent, documentMode=True)
        self.session, self.matter = session, session.matter
        titles = _PAGES if self.matter.assigned_to else _PAGES | _LEADS_PAGES
        self._names = list(titles)
        self._places = {name: column() for name in titles}
        self.currentChanged.connect(lambda at: getattr(self, self._names[at]))
        for name, title in titles.items():
            self.addTab(holder(self._places[name]), title)

    def _placed(self, name: str, page: Page) -> Page:
        self._places[name].addWidget(page)
        return page

    @cached_property
    def editor(self) -> RedactionEditor:
        return RedactionEditor(self.session)

    def _edit(self, number: int) -> None:
        self.editor.edit(number)

    @cached_property
    def privilege(self) -> PrivilegePage:
        return self._placed("privilege", PrivilegePage(self.session))

    @cached_property
    def redaction(self) -> RedactionPage:
        return self._placed("redaction", RedactionPage(self.session, self._edit))

    @cached_property
    def production(self) -> ProductionPage:
        return self._placed("production", ProductionPage(self.session, self._edit, self.give_legend))

    @cached_property
    def volumes(self) -> VolumesPage:
        return self._placed("volumes", VolumesPage(self.session, self.set_up_volume))

    @cached_property
    def log(self) -> LogPage:
        return self._placed("log", LogPage(self.session))

    @cached_property
    def removal(self) -> RemovalPage:
        return self._placed("removal", RemovalPage(self.session))

    def go(self, page: QWidget) -> None:
        self.setCurrentIndex(self.indexOf(page.parentWidget() or page))
        self.session.go("Produce")

    def add_attorneys(self) -> None:
        self.go(self.privilege)
        self.privilege.add()

    def set_up_volume(self) -> ProductionPage:
        self.go(self.production)
        self.production.prefix.setFocus()
        return self.production

    def give_legend(self, number: int | None = None) -> None:
        legend, picker = suggesting("Legend", LEGENDS), DocumentPicker()
        if number:
            legend.setEditText(self.matter.coding.register(LEGEND).value(number) or "")

        def save() -> None:
            text = checked_legend(legend.currentText())
            numbers: Callable[[], list[int]] = (lambda: [number]) if number else picker.finder(self.matter)
            self.session.tasks.write(
                lambda: set_legend(self.matter, numbers(), text), lambda _: self.session.say("The legend is saved.")
            )

        advice = label("It is stamped on every page, in place of the volume’s legend.", "secondary", wrap=True)
        fields = form(*([] if number else [("Documents", picker)]), ("Legend", legend))
        Dialog(self.session.window, "Confidentiality legend", advice, fields, verb="Save", action=save).open()
