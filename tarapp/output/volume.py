"""Writes one document's files into a volume. It runs in the worker processes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import file_digest
from pathlib import Path

from PIL.Image import Image

from tarapp.domain.pages import PageText
from tarapp.domain.productions import Format, Numbering
from tarapp.domain.redactions import KeptPage, Redactions
from tarapp.output.burning import burn, split_text
from tarapp.output.sheets import Sheet, slip_sheet, write_image, write_pdf
from tarapp.pages.base import Pages, UnreadablePages
from tarapp.pages.kept import black_and_white, image_of
from tarapp.pages.layout import DPI, HEIGHT, WIDTH, TextPages
from tarapp.pages.sources import Source

_UNDRAWN = "This page of the original is damaged, and could not be drawn."


@dataclass(frozen=True)
class Task:
    """Its pages come from `source`; or from `kept`, redacted; or else are slip sheets that say `text`."""

    root: Path
    folder: str
    numbering: Numbering
    first: int
    pages: int
    format: Format
    legend: str
    text: str
    source: Source | None = None
    kept: Sequence[KeptPage] = ()
    redactions: Redactions = field(default_factory=Redactions)
    slip: str = ""
    native: tuple[str, bytes] | None = None  # its extension and content
    scanned: Mapping[int, PageText] = field(default_factory=dict)  # what OCR read on pages of `source`
    ocr: Callable[[Image], PageText] | None = None


@dataclass(frozen=True)
class Written:
    """Paths are within the volume, with forward slashes."""

    images: Sequence[tuple[str, str]]  # the Bates number and path of each file
    text: str
    native: str
    hashes: Sequence[tuple[str, str]]


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def write_document(task: Task) -> Written:
    bates, texts = task.numbering(task.first), list[str]()

    def place(kind: str, name: str) -> Path:
        (task.root / kind / task.folder).mkdir(parents=True, exist_ok=True)
        return task.root / kind / task.folder / name

    def inside(path: Path) -> str:
        return path.relative_to(task.root).as_posix()

    numbers = map(task.numbering, range(task.first, task.first + task.pages))
    sheets = zip(_sheets(task, texts), numbers, strict=True)
    if task.format is Format.PDF:
        images = [(bates, place("IMAGES", f"{bates}.pdf"))]
        write_pdf(sheets, task.legend, images[0][1])
    else:
        images = [(name, write_image(sheet, name, task.legend, place("IMAGES", name))) for sheet, name in sheets]
    others = [place("TEXT", f"{bates}.txt")]
    others[0].write_text("\n\n".join(texts) if task.kept else task.text, "utf-8-sig", "replace", newline="\r\n")
    if task.native:
        others.append(place("NATIVES", bates + (task.native[0] or ".bin")))
        others[1].write_bytes(task.native[1])
    return Written(
        [(name, inside(path)) for name, path in images],
        inside(others[0]),
        inside(others[1]) if task.native else "",
        [(hash_of(path), inside(path)) for path in [*(path for _, path in images), *others]],
    )


def _sheets(task: Task, texts: list[str]) -> Iterator[Sheet]:
    if task.kept:
        for index, page in enumerate(task.kept):
            sheet = _redacted(page, index, task)
            texts.append(sheet.text.text)
            yield sheet
    elif task.source:
        with task.source.open() as pages:
            for index in range(len(pages)):
                yield _whole(pages, index, task)
    else:
        yield from [slip_sheet(task.slip)] * task.pages


def _whole(pages: Pages, index: int, task: Task) -> Sheet:
    if isinstance(pages, TextPages):
        return Sheet(WIDTH, HEIGHT, partial(pages.paint, index=index))
    try:
        image = pages.render(index, DPI)
        text = pages.text(index) if task.format is Format.PDF else PageText()
    except UnreadablePages:
        return slip_sheet(_UNDRAWN)
    read = task.scanned.get(index)
    return Sheet(*image.size, picture=black_and_white(image) or image, text=read if read and read.words else text)


def _redacted(page: KeptPage, index: int, task: Task) -> Sheet:
    boxes = task.redactions.on(index)
    image = burn(image_of(page), boxes)
    if boxes and not page.aligned:  # its own text may say what is under a box, somewhere else on the page
        page = replace(page, text=task.ocr(image) if task.ocr else PageText())
    text, _ = split_text(page, boxes)
    return Sheet(*image.size, picture=black_and_white(image) or image, text=text, boxes=boxes)
