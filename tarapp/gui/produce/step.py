"""The last step: hold back what is privileged, and hand over the rest."""

from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING

from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import column
from tarapp.matter.produce.privilege import PrivilegeQueue

if TYPE_CHECKING:
    from tarapp.gui.produce.tabs import ProduceTabs

_KEYS = "Ctrl+Shift+P, "


class ProduceStep(View):
    """Its pages need the PDF and image libraries, which load in the background so that the window does not stall."""

    watches = frozenset()

    def __init__(self, session: Session):
        super().__init__(session)
        self._column = column(margin=12)
        self.setLayout(self._column)
        session.queues.append(PrivilegeQueue)
        self._entry("Privilege", _KEYS + "S", lambda tabs: tabs.go(tabs.privilege))
        self._entry("Add to the privilege list…", _KEYS + "A", lambda tabs: tabs.add_attorneys())
        self._entry("Read possibly privileged documents", _KEYS + "Q", lambda tabs: tabs.privilege.review())
        self._entry("Redact every hit", _KEYS + "R", lambda tabs: tabs.go(tabs.redaction))
        session.document_action("Redact…", "X", lambda number: self.tabs.editor.edit(number), icon="marker-circle")
        session.document_action("Confidentiality legend…", _KEYS + "G", lambda number: self.tabs.give_legend(number))
        if not self.matter.assigned_to:  # a reviewer's copy lacks the documents to produce from
            self._entry("New volume", "Ctrl+P", lambda tabs: tabs.set_up_volume())
            self._entry("Check the new volume", _KEYS + "K", lambda tabs: tabs.set_up_volume().check())
            self._entry("Produce the new volume…", _KEYS + "P", lambda tabs: tabs.set_up_volume().start())
            self._entry("Volumes", _KEYS + "V", lambda tabs: tabs.go(tabs.volumes))
            self._entry("Privilege log", _KEYS + "L", lambda tabs: tabs.go(tabs.log))
            self._entry("Save the privilege log…", _KEYS + "E", lambda tabs: tabs.log.save())
            self._entry("Take out", _KEYS + "T", lambda tabs: tabs.go(tabs.removal))
            session.document_action("Claw back…", _KEYS + "C", lambda number: self.tabs.volumes.claw_back(number))
            session.document_action("Sequester…", _KEYS + "H", lambda number: self.tabs.removal.sequester(number))
            session.document_action("Purge…", _KEYS + "U", lambda number: self.tabs.removal.purge(number))
        session.tasks.fetch(self, partial(import_module, f"{__package__}.tabs"), self._loaded)

    def _entry(self, text: str, keys: str, slot: Callable[["ProduceTabs"], object]) -> None:
        self.session.action("Produce", text, keys, lambda: slot(self.tabs))

    def _loaded(self, _: object) -> None:
        from tarapp.matter.produce.purges import finish_purges, unfinished_purges

        if unfinished_purges(self.matter):  # the program ended in the middle of one
            self.session.tasks.write(partial(finish_purges, self.matter))

    @cached_property
    def tabs(self) -> "ProduceTabs":
        from tarapp.gui.produce.tabs import ProduceTabs

        self._column.addWidget(tabs := ProduceTabs(self.session, self), 1)
        return tabs

    def refresh(self) -> None:
        self.tabs.show()
