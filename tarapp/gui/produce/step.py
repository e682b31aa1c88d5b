"""The last step: hold back what is privileged, and hand over the rest."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QTabWidget

from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.produce import removal
from tarapp.gui.produce.editor import RedactionEditor
from tarapp.gui.produce.log_page import LogPage
from tarapp.gui.produce.parts import LEGENDS, DocumentPicker, suggesting
from tarapp.gui.produce.privilege_page import PrivilegePage
from tarapp.gui.produce.production_page import ProductionPage
from tarapp.gui.produce.redaction_page import RedactionPage
from tarapp.gui.produce.volumes_page import VolumesPage
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import column, label
from tarapp.matter.privilege import PrivilegeQueue
from tarapp.matter.protection import LEGEND, checked_legend, set_legend


class ProduceStep(View):
    def __init__(self, session: Session):
        super().__init__(session)
        self.editor = RedactionEditor(session, self)
        self.privilege, self.redaction = PrivilegePage(session), RedactionPage(session, self.editor.edit)
        self.production = ProductionPage(session, self.editor.edit, self.give_legend)
        self.volumes, self.log, self.removal = VolumesPage(session), LogPage(session), removal.RemovalPage(session)
        self.tabs = QTabWidget(documentMode=True)
        pages = {"Privilege": self.privilege, "Redaction": self.redaction}
        if not self.matter.assigned_to:  # a reviewer's copy lacks the documents to produce from
            pages |= {"New volume": self.production, "Volumes": self.volumes, "Privilege log": self.log}
            pages |= {"Take out": self.removal}
        for part in (self.production, self.volumes, self.log, self.removal):
            part.setParent(self)
            part.hide()
        for (name, view), key in zip(pages.items(), ("S", "R", "", "V", "L", "T"), strict=False):
            self.tabs.addTab(view, name)
            session.action("Produce", name, f"Ctrl+Shift+P, {key}" if key else "Ctrl+P", partial(self.go, view))
        self.setLayout(column(label("Produce", "title"), self.tabs, margin=16, grow=self.tabs))
        session.queues.append(PrivilegeQueue)
        session.action("Produce", "Read possibly privileged documents", "Ctrl+Shift+P, Q", self.privilege.review)
        session.document_action("Redact…", "X", self.editor.edit, icon="marker-circle")
        session.document_action("Confidentiality legend…", "Ctrl+Shift+P, G", self.give_legend)
        if not self.matter.assigned_to:
            session.action("Produce", "Save the privilege log…", "Ctrl+Shift+P, E", self.log.save)
            session.document_action("Claw back…", "Ctrl+Shift+P, C", self.volumes.claw_back)
            session.document_action("Sequester…", "Ctrl+Shift+P, H", partial(removal.ask_sequester, session))
            session.document_action("Purge…", "Ctrl+Shift+P, U", partial(removal.ask_purge, session))

    def go(self, view: View) -> None:
        self.session.go("Produce")
        self.tabs.setCurrentWidget(view)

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
