"""The pages of a PDF or a scan in the matter, with what OCR read on them."""

from functools import partial
from typing import TYPE_CHECKING

from tarapp.domain.documents import Document
from tarapp.domain.items import Kind, Problem
from tarapp.domain.pages import PageText
from tarapp.matter.matter import Matter
from tarapp.pages.apart import PagesApart
from tarapp.pages.base import Pages
from tarapp.pages.opening import open_pages
from tarapp.store.contents import load_original
from tarapp.store.ocr import load_pages
from tarapp.store.sources import page_images

if TYPE_CHECKING:
    from PIL.Image import Image

_UNDRAWABLE = Problem.ENCRYPTED, Problem.CORRUPT, Problem.TOO_LARGE, Problem.UNSUPPORTED


def passwords(matter: Matter) -> tuple[str, ...]:
    from tarapp.matter.collect.importing import known_passwords

    return known_passwords(matter)


def page_file_hash(matter: Matter, document: Document) -> str | None:
    """Its own pages if it has any, and otherwise the images that were produced with it."""
    if document.kind in (Kind.PDF, Kind.IMAGE) and document.original and document.problem not in _UNDRAWABLE:
        return document.original
    return page_images(matter.store, document.number)


def page_files(matter: Matter, document: Document) -> tuple[bytes, ...]:
    """The file that holds its pages, or nothing."""
    digest = page_file_hash(matter, document)
    return (load_original(matter.store, digest),) if digest else ()


def pages_of(matter: Matter, document: Document) -> Pages | None:
    for data in page_files(matter, document):
        return _WithOcr(PagesApart(partial(open_pages, data, passwords(matter))), matter, document.number)
    return None


class _WithOcr(Pages):
    def __init__(self, pages: Pages, matter: Matter, number: int):
        self._pages, self._store, self._number = pages, matter.store, number

    def __len__(self) -> int:
        return len(self._pages)

    def size(self, index: int) -> tuple[float, float]:
        return self._pages.size(index)

    def _draw(self, index: int, width: int, height: int) -> "Image":
        return self._pages._draw(index, width, height)

    def text(self, index: int) -> PageText:
        read = load_pages(self._store, self._number, index).get(index)
        return read if read and read.words else self._pages.text(index)

    def close(self) -> None:
        self._pages.close()
