"""Chooses, orders and names a recipient's load file fields."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.widgets import button, label, row
from tarapp.matter.matter import Matter
from tarapp.matter.produce.field_profiles import DATE_STYLES, FIELDS, STANDARD, Profile, save_profile


class ProfileDialog(Dialog):
    def __init__(self, parent: QWidget, matter: Matter, profile: Profile, saved: Callable[[str], object]):
        name = QLineEdit("" if profile is STANDARD else profile.name, placeholderText="Such as the recipient’s")
        dates, tree, headings = QComboBox(), QTreeWidget(), dict(profile.columns)
        dates.addItems(list(DATE_STYLES))
        dates.setCurrentText(profile.dates)
        tree.setAccessibleName("Fields")
        tree.setHeaderLabels(["Column name", "What it holds"])
        tree.setRootIsDecorated(False)
        tree.setStyleSheet("QTreeView::item { padding: 2px; }")
        tree.setColumnWidth(0, 220)
        tree.setEditTriggers(tree.EditTrigger.NoEditTriggers)
        tree.itemActivated.connect(lambda item: tree.editItem(item, 0))
        for field in dict.fromkeys([*headings, *FIELDS]):
            item = QTreeWidgetItem(tree, [headings.get(field, field), FIELDS[field]])
            item.setData(0, Qt.ItemDataRole.UserRole, field)
            item.setCheckState(0, Qt.CheckState.Checked if field in headings else Qt.CheckState.Unchecked)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)

        def move(by: int) -> None:
            at = tree.currentIndex().row()
            if at >= 0 and 0 <= at + by < len(FIELDS) and (item := tree.takeTopLevelItem(at)):
                tree.insertTopLevelItem(at + by, item)
                tree.setCurrentItem(item)

        def save() -> None:
            items = filter(None, map(tree.topLevelItem, range(len(FIELDS))))
            ticked = (item for item in items if item.checkState(0) is Qt.CheckState.Checked)
            columns = tuple((item.data(0, Qt.ItemDataRole.UserRole), item.text(0).strip()) for item in ticked)
            save_profile(matter, Profile(name.text(), columns, dates.currentText()))
            saved(name.text())

        advice = label("Tick the fields to produce. Double-click one to rename it.", "secondary")
        order = row(advice, None, button("Move up", lambda: move(-1)), button("Move down", lambda: move(1)))
        fields = form(("Save as", name), ("Dates", dates))
        super().__init__(parent, "Load file fields", fields, order, tree, verb="Save", action=save)
        self.resize(640, 600)
