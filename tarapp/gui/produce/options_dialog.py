"""The choices that few volumes need."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from tarapp.gui.dialogs import Dialog, form
from tarapp.matter.produce.production_plan import Specification


def ask_options(
    parent: QWidget, options: Specification, tags: Sequence[str], use: Callable[[Specification], None]
) -> None:
    name = QLineEdit(options.volume, placeholderText="VOL001, VOL002 and so on")
    digits = QSpinBox(minimum=3, maximum=12, value=options.digits)
    start = QSpinBox(maximum=2_000_000_000, value=options.start or 0)
    start.setSpecialValueText("The next free one")
    natives, tag = QCheckBox("Add every native that holds nothing withheld or redacted"), QComboBox()
    natives.setChecked(options.all_natives)
    tag.addItems(["None", *tags])
    tag.setCurrentText(options.native_tag)

    def save() -> None:
        chosen = replace(options, volume=name.text(), digits=digits.value(), start=start.value() or None)
        use(
            replace(chosen, all_natives=natives.isChecked(), native_tag=tag.currentText() if tag.currentIndex() else "")
        )

    fields = form(
        *(("Volume name", name), ("First Bates number", start), ("Digits in a new series", digits)),
        ("Tag to produce natively", tag),
    )
    Dialog(parent, "More options", fields, natives, verb="OK", action=save).open()
