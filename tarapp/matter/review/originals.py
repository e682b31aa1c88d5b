"""A document's original: formatted for the viewer, saved, or set out for another program."""

import re
import tempfile
from concurrent.futures import wait
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from tarapp.domain.documents import Document
from tarapp.domain.errors import TarappError
from tarapp.domain.files import whole_or_nothing
from tarapp.domain.items import Kind, Problem
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.matter import Matter
from tarapp.matter.review.pages import passwords
from tarapp.matter.review.reading import QUICK_MAIL
from tarapp.matter.safety.copies import enclosing_sequestered

if TYPE_CHECKING:
    from tarapp.ingest.formatting import Formatted

_QUICK = 100_000  # bytes; the parser of a larger file would hold up every thread
_ENDINGS = {Kind.EMAIL: ".eml", Kind.PDF: ".pdf", Kind.TEXT: ".txt", Kind.WEB_PAGE: ".html", Kind.IMAGE: ".tif"}
_NOT_PROGRAMS = re.compile(
    r"\.(eml|msg|ics|vcf|txt|log|csv|tsv|html?|mht(ml)?|pdf|xps|rtf|wpd|do[ct][xm]?|xls[xmb]?|pp[ts][xm]?|f?od[tspg]"
    r"|vsdx?|pub|dwg|tiff?|jpe?g|png|gif|bmp|webp|hei[cf]|mp[34g]|m4[av]|wav|wm[av]|avi|mov|ogg|amr|zip|7z|rar)",
    re.IGNORECASE,
)


def may_be_formatted(document: Document) -> bool:
    """A small message is formatted already, in its `Reading`."""
    if not document.original or document.problem in (Problem.ENCRYPTED, Problem.UNSUPPORTED, Problem.TOO_LARGE):
        return False
    if document.kind is Kind.EMAIL:
        return document.size > QUICK_MAIL
    return document.kind in (Kind.WORD, Kind.SPREADSHEET, Kind.PRESENTATION, Kind.WEB_PAGE)


def is_quick(document: Document) -> bool:
    """Others are formatted in another process. Even a small spreadsheet can fill the memory, with one far-off cell."""
    return document.size <= _QUICK and not document.problem and document.kind is not Kind.SPREADSHEET


def format_original(matter: Matter, document: Document) -> "Job[Formatted]":
    from tarapp.ingest.formatting import formatted
    from tarapp.ingest.workers import Failure, Workers

    yield Progress("Formatting")
    original = document.kind, matter.original(document), passwords(matter)
    if is_quick(document):
        return formatted(original)
    with Workers(1, seconds=60) as workers:
        running = workers.submit(formatted, [original])
        while wait([running], timeout=0.05).not_done:
            yield Progress("Formatting")
    [result] = running.result()
    if isinstance(result, Failure):
        raise TarappError(result.reason)
    return result


def file_name_of(document: Document) -> str:
    """Safe in any folder of any system, and led by the control number."""
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f\u202a-\u202e]', "_", document.file_name).strip(". ")
    ending = PurePosixPath(name).suffix[:12]
    stem = name.removesuffix(ending).encode()[:150].decode(errors="ignore")
    return f"{document.id} {stem}".strip() + (ending or _ENDINGS.get(document.kind, ""))


def save_original(matter: Matter, document: Document, path: Path) -> None:
    if not matter.coding.visible[document.number] or document.number in enclosing_sequestered(matter):
        raise TarappError("This original holds a sequestered document. Restore that first.")
    if path.resolve() == matter.path:
        raise TarappError("That is the matter's own file. Choose another name.")
    with whole_or_nothing(path) as unfinished:
        unfinished.write_bytes(matter.original(document))


def set_out(matter: Matter, document: Document) -> Path:
    """A copy in the matter's private folder, under a name that the system will not run."""
    name = file_name_of(document)
    if not _NOT_PROGRAMS.fullmatch(PurePosixPath(name).suffix):
        if document.kind not in _ENDINGS:
            raise TarappError("This type of file might be a program, so it is not opened from here. Save it instead.")
        name += _ENDINGS[document.kind]
    path = Path(tempfile.mkdtemp(dir=matter.scratch), name)
    save_original(matter, document, path)
    return path
