"""OCR of page images that are no original's, such as redacted ones. It is called in the worker processes."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tarapp.domain.pages import PageText
from tarapp.domain.redactions import KeptPage
from tarapp.ingest.ocr.tesseract import NoTesseract
from tarapp.matter.collect.ocr import languages_of
from tarapp.matter.matter import Matter

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Reader:
    languages: tuple[str, ...]
    scratch: Path

    def __call__(self, image: "Image") -> PageText:
        from tarapp.ingest.ocr.reading import read_image

        usual, tempfile.tempdir = tempfile.tempdir, str(self.scratch)
        try:
            return read_image(image, self.languages)
        finally:
            tempfile.tempdir = usual

    def kept(self, page: KeptPage) -> PageText:
        from tarapp.pages.kept import image_of

        return self(image_of(page))


def reader_of(matter: Matter) -> Reader:
    return Reader(tuple(languages_of(matter)), matter.scratch)


def reader_if_any(matter: Matter) -> Reader | None:
    try:
        return reader_of(matter)
    except NoTesseract:
        return None
