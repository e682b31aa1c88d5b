"""Takes back a document that should not have gone out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.productions import Produced, Treatment
from tarapp.matter.coding import PRIVILEGED
from tarapp.matter.families import ancestors
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import CLAWED_BACK, Volume, volumes
from tarapp.matter.produce.field_profiles import FIELDS, STANDARD, Profile, profiles
from tarapp.matter.produce.purges import quoters
from tarapp.matter.produce.sequestering import with_copies
from tarapp.matter.produce.volume_files import volume_files
from tarapp.matter.produce.volume_run import volume_folder
from tarapp.output.report import Block, Bullets, Heading, Paragraph, Report, Table
from tarapp.output.volume import Task, write_document
from tarapp.store.purging import parents

SLIP = "Clawed back"
_BLANKED = ("BEGATTACH", "ENDATTACH", "PARENTBATES", "CUSTODIAN", "ALLCUSTODIANS", "CONFIDENTIALITY", "VOLUME")


@dataclass(frozen=True)
class Clawback:
    folder: Path
    replaced: Sequence[Produced]
    natives: Sequence[Produced]  # parents whose natives went out with a clawed-back document inside
    quoting: Sequence[Produced]  # their produced attachments, copies and quotations, to look at next


def claw_back(matter: Matter, numbers: Iterable[int], folder: Path, privileged: bool = True) -> Job[Clawback]:
    """Mark the documents, and write a slip sheet for each of their Bates numbers, named as the files it replaces."""
    matter.require_whole("Clawing back")
    chosen = sorted(set(map(int, numbers)))
    replaced = _entries(matter, chosen)
    if missing := sorted(set(chosen) - {entry.number for _, entry in replaced}):
        raise TarappError(f"{control_number(missing[0])} has not been produced, so it cannot be clawed back.")
    if not chosen:
        raise TarappError("No document was chosen.")
    holders = ancestors(chosen, parents(matter.store)) - set(chosen)
    natives = [entry for volume, entry in _entries(matter, holders) if entry.first in volume.facts["natives"]]
    name = f"CLAWBACK{len(matter.ledger.of_kind(CLAWED_BACK)) + 1:03}"
    # An overlay with these fields blank wipes them at the recipient's, and leaves the family as it was.
    saved = next((it for it in profiles(matter) if it.name == replaced[-1][0].facts["profile"]), STANDARD)
    columns = tuple(column for column in saved.columns if column[0] in FIELDS and column[0] not in _BLANKED)
    with volume_files(folder, name, Profile(saved.name, columns)) as files:
        slip = f"{SLIP} as privileged" if privileged else SLIP
        for done, (volume, entry) in enumerate(replaced):
            yield Progress("Writing slip sheets", done, len(replaced))
            place = files.root, volume_folder(volume.first, entry), entry.numbering, entry.first, entry.pages
            row = {"BEGBATES": entry.first_bates, "ENDBATES": entry.last_bates, "PAGECOUNT": str(entry.pages)}
            written = write_document(Task(*place, volume.format, "", slip, slip=slip))
            files.add(row | {"WITHHELD": "Yes", "REDACTED": "No"}, written)
        files.seal(_notice(matter, name, [entry for _, entry in replaced], natives))
        with matter.ledger.lock:
            marks = [CLAWED_BACK, PRIVILEGED] if privileged else [CLAWED_BACK]
            matter.ledger.append_all([matter.coding.entry(kind, chosen, True) for kind in marks])
        files.finish()
    return Clawback(files.final, [entry for _, entry in replaced], natives, _quoting(matter, chosen))


def lift(matter: Matter, numbers: Iterable[int]) -> None:
    """The document may be produced again, unless it is still coded privileged."""
    matter.mark(CLAWED_BACK, numbers, None)


def _entries(matter: Matter, numbers: Iterable[int]) -> list[tuple[Volume, Produced]]:
    wanted = matter.catalogue.mask(numbers)
    found = ((it, it.entry(at)) for it in volumes(matter) for at in wanted[it.numbers].nonzero()[0].tolist())
    return [(volume, entry) for volume, entry in found if entry.treatment is not Treatment.WITHHELD]


def _quoting(matter: Matter, chosen: Sequence[int]) -> list[Produced]:
    clawed = matter.coding.register(CLAWED_BACK)
    related = {*quoters(matter, chosen), *with_copies(matter, chosen)}
    return [entry for _, entry in _entries(matter, related) if not clawed.value(entry.number)]


def _notice(matter: Matter, name: str, replaced: Sequence[Produced], natives: Sequence[Produced]) -> Report:
    rows = [(entry.volume, entry.first_bates, entry.last_bates, entry.pages) for entry in replaced]
    request = (
        "These documents are clawed back. Please destroy their images, text, natives and load file fields, and every "
        "copy, and load the slip sheets in this folder in their place."
    )
    embedded = Heading("Native files to destroy"), Paragraph("Each of these embeds a document that is clawed back.")
    blocks: list[Block] = [
        Paragraph(request),
        Table(["Volume", "First Bates number", "Last Bates number", "Pages"], rows),
    ]
    more: list[Block] = [*embedded, Bullets([entry.first_bates for entry in natives])] if natives else []
    return Report(f"Replacement slip sheets {name}", f"{datetime.now(matter.time_zone):%Y-%m-%d}", [*blocks, *more])
