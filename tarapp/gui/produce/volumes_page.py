"""What has gone out, and clawing some of it back."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QStackedWidget

from tarapp.domain.counting import plural
from tarapp.domain.documents import control_number
from tarapp.domain.jobs import Job
from tarapp.domain.productions import Treatment
from tarapp.gui.dialogs import Dialog, choose_folder, form, inform
from tarapp.gui.produce.parts import DocumentPicker, Rows, day_of, page, section
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import EmptyState, Slot, button, holder, label, row
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.produce.bates import CLAWED_BACK, PRODUCED, Volume, bates_of, volumes
from tarapp.matter.produce.clawback import Clawback, claw_back, lift
from tarapp.matter.produce.volume_check import Inspection, check_volume

_COLUMNS = ("Volume", "Date", "Format", "Folder", "Bates numbers", "Documents", "Redacted", "Slip sheets")
_SHOWN = 12


class VolumesPage(View):
    watches = frozenset({PRODUCED, CLAWED_BACK, DOCUMENTS})

    def __init__(self, session: Session, set_up: Slot):
        super().__init__(session)
        self._volumes: list[Volume] = []
        self._clawed: list[int] = []
        self.table = Rows("Volumes", _COLUMNS, (11, 13, 9, 0, 28, 12, 11, 12))
        self.table.activated.connect(self.list_documents)
        self.clawed = Rows("Clawed back", ("Document", "Bates numbers"), (15, 0))
        self.clawed.when_empty = "Nothing has been clawed back."
        self.clawed.activated.connect(lambda index: session.open_document(self._clawed[index.row()]))
        self.ocr = QCheckBox("Read its images by OCR too (slow)")
        listing = button("List its documents", self.list_documents, "list")
        checks = button("Check it again", self.check, "shield-check"), button("Check a copy…", self.check_copy)
        sent = section(
            "Volumes",
            "",
            self.table,
            row(listing, *checks, self.ocr, None),
            grow=self.table,
        )
        back = section(
            "Clawed back",
            "A clawback withholds the document from now on, and writes a slip sheet for each of its Bates numbers.",
            self.clawed,
            row(button("Claw back…", self.claw_back, "arrow-u-up-left"), button("Lift the clawback", self.lift), None),
            grow=self.clawed,
        )
        self._pages = QStackedWidget()
        begin = button("Set up the first volume", set_up, role="primary")
        self._pages.addWidget(EmptyState("Nothing has been produced yet", "Each volume will be listed here.", begin))
        self._pages.addWidget(holder(page(sent, back)))
        self.setLayout(row(self._pages))

    def refresh(self) -> None:
        self.session.tasks.fetch(self, self._load, self._show)

    def _load(self) -> tuple[list[Volume], list[tuple[object, ...]], dict[int, str]]:
        made, clawed = volumes(self.matter), self.matter.coding.register(CLAWED_BACK).marked.nonzero()[0].tolist()
        rows: list[tuple[object, ...]] = [
            (
                *(it.name, day_of(self.matter, it.event), it.format.upper(), it.facts["folder"]),
                *(f"{it.numbering(it.first)}–{it.numbering(it.last)}", len(it.numbers)),
                *(len(it.where(Treatment.REDACTED)), len(it.where(Treatment.WITHHELD))),
            )
            for it in made
        ]
        return made, rows, {number: "; ".join(bates_of(self.matter, number)) for number in clawed}

    def _show(self, loaded: tuple[list[Volume], list[tuple[object, ...]], dict[int, str]]) -> None:
        self._volumes, rows, clawed = loaded
        self._clawed = list(clawed)
        self.table.fill(rows)
        self.clawed.fill([(control_number(number), ranges) for number, ranges in clawed.items()])
        self._pages.setCurrentIndex(int(bool(rows)))

    @property
    def _volume(self) -> Volume:
        return self._volumes[-1 if self.table.chosen is None else self.table.chosen]

    def list_documents(self) -> None:
        self.session.list_documents(self._volume.name, self.matter.catalogue.mask(self._volume.numbers))

    def check(self) -> None:
        if (folder := Path(self._volume.facts["folder"])).is_dir():
            self._check(folder)
        else:
            choose_folder(self.session.window, f"Where is {self._volume.name} now?", self._check)

    def check_copy(self) -> None:
        choose_folder(self.session.window, "The folder that holds the copy’s DAT file", self._check)

    def _check(self, folder: Path) -> None:
        job = check_volume(self.matter, folder, self.ocr.isChecked())
        self.session.tasks.run("Checking the volume", job, self._checked)

    def _checked(self, found: Inspection) -> None:
        faults = found.complaints
        lines = [*faults[:_SHOWN], *[f"And {len(faults) - _SHOWN:,} more."] * (len(faults) > _SHOWN)]
        passed = f"No leak, gap or missing file was found in its {plural(found.files, 'file')}."
        title = f"{found.volume} {'passes' if found.ok else 'fails'} its check"
        inform(self.session.window, title, "\n".join(lines) or passed)

    def claw_back(self, number: int | None = None) -> None:
        picker, privileged, window = DocumentPicker(), QCheckBox("Code them privileged"), self.session.window
        picker.text.setText(control_number(number) if number else "")
        privileged.setChecked(True)

        def ask_where() -> None:
            find, ticked = picker.finder(self.matter), privileged.isChecked()

            def job(folder: Path) -> Job[Clawback]:
                return (yield from claw_back(self.matter, find(), folder, ticked))

            choose_folder(
                window,
                "Where to put the slip sheets",
                lambda it: self.session.tasks.run("Clawing back", job(it), self._done),
            )

        advice = label("Next, choose a folder for the replacement slip sheets.", "secondary")
        Dialog(
            window, "Claw back", form(("Documents", picker)), privileged, advice, verb="Continue…", action=ask_where
        ).open()

    def _done(self, made: Clawback) -> None:
        groups = {
            "Slip sheets replace": made.replaced,
            "These natives embed them, and must be destroyed too:": made.natives,
            "These copy, quote or were attached to them, and may need clawing back too:": made.quoting,
        }
        lines = [
            f"{said} {', '.join(it.range for it in group[:_SHOWN])}{'…' * (len(group) > _SHOWN)}"
            for said, group in groups.items()
            if group
        ]
        inform(
            self.session.window,
            "Clawed back",
            "\n\n".join([*lines, f"Send the other side this folder:\n{made.folder}"]),
        )

    def lift(self) -> None:
        if numbers := [self._clawed[at] for at in self.clawed.selected()]:
            said = "The clawback is lifted. What is still coded privileged stays withheld."
            self.session.tasks.write(partial(lift, self.matter, numbers), lambda _: self.session.say(said))
        else:
            self.session.say("Select one or more clawed-back documents first.")
