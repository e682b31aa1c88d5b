"""One page's work for a worker process. Only the worker imports what does the reading."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tarapp.domain.pages import PageText
from tarapp.pages.base import POINTS_PER_INCH, Pages
from tarapp.pages.opening import open_pages

_DPI = 300
_MOST_PIXELS = 40_000_000


@dataclass(frozen=True, slots=True)
class Scan:
    file: Path  # in the matter's private folder, where the temporary files go too
    page: int
    languages: Sequence[str]
    passwords: tuple[str, ...] = ()
    give_way: bool = False  # to someone who is reviewing


@lru_cache(maxsize=1)
def _opened(file: Path, passwords: tuple[str, ...]) -> Pages:
    return open_pages(file.read_bytes(), passwords)


def read_scan(scan: Scan) -> PageText:
    from tarapp.ingest.ocr.reading import read_image, with_own_text

    pages = _opened(scan.file, scan.passwords)
    width, height = pages.size(scan.page)
    own = pages.resolution(scan.page)
    dpi = own if own and 250 <= own <= 400 else min(_DPI, 2.5 * (own or _DPI))
    dpi = min(dpi, POINTS_PER_INCH * (_MOST_PIXELS / (width * height)) ** 0.5)
    usual, tempfile.tempdir = tempfile.tempdir, str(scan.file.parent)
    try:
        read = read_image(pages.render(scan.page, dpi), scan.languages, round(dpi), scan.give_way)
    finally:
        tempfile.tempdir = usual
    return with_own_text(read, pages.text(scan.page))
