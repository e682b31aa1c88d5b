"""Image files, and the pictures inside documents."""

from collections.abc import Iterable

from PIL import ExifTags

from tarapp.domain.items import Kind, Part
from tarapp.ingest.files.findings import Findings
from tarapp.pages.base import UnreadablePages
from tarapp.pages.images import ImagePages, open_image
from tarapp.pages.opening import is_image

_WIDEST_LOGO = 480  # pixels
_A_FEW_WORDS = 100  # characters


def read_image(found: Findings, data: bytes) -> None:
    found.kind = Kind.IMAGE
    with ImagePages(data) as pages:
        found.scanned_pages = list(range(len(pages)))
    image = open_image(data)
    tags = image.getexif()
    taken = str(tags.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, ""))
    found.describe(
        [
            ("Pages", len(found.scanned_pages)),
            ("Pixels", f"{image.width} × {image.height}"),
            ("Taken", taken.replace(":", "-", 2)),
            ("Camera", tags.get(ExifTags.Base.Model)),
            ("Author", tags.get(ExifTags.Base.Artist)),
        ]
    )


def add_pictures(found: Findings, pictures: Iterable[Part]) -> None:
    """A pasted scan or screenshot joins the family, so that OCR reads it. Logos and illustrations stay in place."""
    wordless = len(found.body.strip()) < _A_FEW_WORDS
    seen = set()
    for picture in pictures:
        if picture.data in seen or not is_image(picture.data):
            continue
        seen.add(picture.data)
        try:
            size = open_image(picture.data).size
            if max(size) > _WIDEST_LOGO and (wordless or _looks_written(picture.data)):
                found.parts.append(picture)
        except UnreadablePages:
            found.parts.append(picture)  # it will be listed with its own problem


def _looks_written(data: bytes) -> bool:
    """Mostly one shade, as paper or a screen is, and broken by many small marks."""
    import numpy as np

    with ImagePages(data) as pages:
        shades = np.asarray(pages.render(0, 100).convert("L"), np.int16)
    away = np.abs(shades - int(np.median(shades)))
    edges = np.count_nonzero(np.diff(away > 40, axis=1), axis=1)
    return bool(np.mean(away < 25) > 0.55 and np.count_nonzero(edges > 40) >= 8)
