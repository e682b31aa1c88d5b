"""What travels on the stick: packets going out, and work coming back."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job
from tarapp.gui.dialogs import (
    Dialog,
    FolderField,
    choose_files,
    choose_folder,
    choose_to_save,
    form,
    inform,
    offer,
)
from tarapp.gui.recent import recent_matters
from tarapp.gui.safety.unlocking import Refused, secret_field, unlocking
from tarapp.gui.session import Session
from tarapp.gui.team.conflicts import show_conflicts
from tarapp.gui.widgets import Item, caption, label
from tarapp.matter.coding import ASSIGNED
from tarapp.matter.matter import SUFFIX
from tarapp.matter.safety.parcels import file_name
from tarapp.matter.safety.passphrase import check_new
from tarapp.matter.team import merging, packets
from tarapp.matter.team.assignments import outstanding
from tarapp.matter.team.queues import Assigned

if TYPE_CHECKING:
    from tarapp.gui.window import Window


def ask_for_packets(session: Session, chosen: Sequence[str] = ()) -> None:
    matter, window = session.matter, session.window
    matter.require_whole("Writing a packet")
    waiting = {name: int(outstanding(matter, name).sum()) for name in matter.coding.names(ASSIGNED)}
    if not waiting:
        raise TarappError("Nothing has been assigned yet. Choose Team, then Assign documents.")
    boxes = {name: QCheckBox(caption(f"{name} ({count:,} to code)")) for name, count in waiting.items()}
    for name, box in boxes.items():
        box.setChecked(name in chosen if chosen else bool(waiting[name]))
    own = secret_field("The matter's own" if matter.store.key else "None: not encrypted")
    advice = "A packet holds the reviewer's documents and their families, and no other text. A later one tops it up."

    def write_each(names: list[str], passphrase: str, folder: Path) -> Job[list[packets.Packed]]:
        written = []
        for name, path in zip(names, packets.packet_paths(matter, names, folder), strict=True):
            written.append((yield from packets.write_packet(matter, name, path, passphrase)))
        return written

    def report(written: list[packets.Packed]) -> None:
        lines = "\n".join(f"{packed.path.name}: {packed.assigned:,} to code" for packed in written)
        inform(window, "The packets are ready", f"{lines}\n\nThey are in {written[0].path.parent}.")

    def choose_place() -> None:
        names, passphrase = [name for name, box in boxes.items() if box.isChecked()], own.text()
        if not names:
            raise TarappError("Tick at least one reviewer.")
        if passphrase:
            check_new(passphrase)
        choose_folder(
            window,
            "Write the packets in",
            lambda folder: session.tasks.run("Writing packets", write_each(names, passphrase, folder), report),
        )

    items: list[Item] = [label(advice, "secondary", wrap=True), *boxes.values(), form(("Passphrase", own))]
    Dialog(window, "Write work packets", *items, verb="Choose a folder…", action=choose_place).open()


def ask_to_open_packet(window: "Window", packet: Path) -> None:
    name = packet.stem + SUFFIX
    known = next((path for path in recent_matters() if path.name == name and path.is_file()), None)
    folder = FolderField(known.parent if known else None)
    advice = f"You will work in your own copy, {name}. If it is in this folder already, the packet tops it up."

    def start(path: Path, passphrase: str | None, refused: Refused) -> None:
        job = merging.open_packet(packet, path, passphrase)
        window.tasks.run("Opening the packet", job, lambda made: window.open_matter(made, passphrase), refused)

    def begin() -> None:
        path = folder.path / name
        if window.session and window.session.matter.path == path.resolve():
            merge_files(window.session, [packet])
        else:
            unlocking(window, partial(start, path))

    fields = form(("Folder", folder.row))
    Dialog(window, "Open a work packet", label(advice, wrap=True), fields, verb="Open", action=begin).open()


def choose_to_return(session: Session) -> None:
    def report(returned: merging.Returned) -> None:
        left = f"You have {plural(returned.left)} still to code." if returned.left else "Your assignment is finished."
        message = f"{returned.path} holds all your work so far: {plural(returned.calls, 'call')}. {left}"
        inform(session.window, "Give this file to the lead", message)

    def write(path: Path) -> None:
        session.tasks.write(partial(merging.return_work, session.matter, path), report)

    name = file_name(f"Work of {session.matter.reviewer} in {session.matter.name}", merging.SUFFIX)
    choose_to_save(session.window, "Return my work", name, write)


def choose_to_merge(session: Session) -> None:
    wanted = packets.SUFFIX if session.matter.assigned_to else merging.SUFFIX
    kinds = f"Packets and returned work (*{wanted});;Another copy of this matter (*{SUFFIX});;All files (*)"
    choose_files(session.window, "Merge", kinds, partial(merge_files, session))


def merge_files(session: Session, paths: Sequence[Path], lines: Sequence[str] = ()) -> None:
    """One after another, so that each may ask for its own passphrase."""

    def merged(outcome: merging.Merged) -> None:
        said = [*lines, f"{paths[0].name}: {_in_words(outcome)}"]
        if paths[1:]:
            merge_files(session, paths[1:], said)
        elif outcome.conflicts and not session.matter.assigned_to:
            said.append(f"\nReviewers disagree on {plural(outcome.conflicts)}, left for you to decide.")
            show = partial(show_conflicts, session)
            offer(session.window, "The work has been merged", "\n".join(said), "Settle the conflicts", show, "Later")
        else:
            inform(session.window, "The work has been merged", "\n".join(said))
            if session.matter.assigned_to:
                session.review(Assigned(session.matter))

    def start(passphrase: str | None, refused: Refused) -> None:
        session.tasks.run("Merging", merging.merge(session.matter, paths[0], passphrase), merged, refused)

    unlocking(session.window, start)


def _in_words(outcome: merging.Merged) -> str:
    if not outcome.events and not outcome.documents:
        return "nothing new, as it had been merged already."
    calls = plural(outcome.calls, "new call") + (f" by {', '.join(outcome.reviewers)}" if outcome.reviewers else "")
    return f"{plural(outcome.documents, 'new document')} and {calls}." if outcome.documents else f"{calls}."
