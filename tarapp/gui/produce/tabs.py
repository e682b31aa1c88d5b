"""The pages of the Produce step."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.produce.editor import RedactionEditor
from tarapp.gui.produce.log_page import LogPage
from tarapp.gui.produce.parts import LEGENDS, DocumentPicker, suggesting
from tarapp.gui.produce.privilege_page import PrivilegePage
from tarapp.gui.produce.production_page import ProductionPage
from tarapp.gui.produce.redaction_page import RedactionPage
from tarapp.gui.produce.removal import RemovalPage
from tarapp.gui.produce.volumes_page import VolumesPage
from tarapp.gui.session import Session
from tarapp.gui.widgets import label
from tarapp.matter.protection import LEGEND, checked_legend, set_legend


class ProduceTabs(QTabWidget):
    def __init__(self, session: Session, parent: QWidget):
        super().__init__(parent, documentMode=True)
        self.session, self.matter = session, session.matter
        self.editor = RedactionEditor(session, self)
        self.privilege, self.redaction = PrivilegePage(session), RedactionPage(session, self.editor.edit)
        self.addTab(self.privilege, "Privilege")
        self.addTab(self.redaction, "Redaction")
        if not self.matter.assigned_to:
            self.production = ProductionPage(session, self.editor.edit, self.give_legend)
            self.volumes, self.log, self.removal = VolumesPage(session), LogPage(session), RemovalPage(session)
            self.addTab(self.production, "New volume")
            self.addTab(self.volumes, "Volumes")
            self.addTab(self.log, "Privilege log")
            self.addTab(self.removal, "Take out")

    def go(self, view: QWidget) -> None:
        self.setCurrentWidget(view)
        self.session.go("Produce")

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
