"""Reads one document back from a finished volume, as its recipient would. It runs in the worker processes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL.Image import Image

from tarapp.domain.pages import Box, PageText
from tarapp.domain.productions import Format, Produced
from tarapp.output.natives import buried_text
from tarapp.output.volume import hash_of
from tarapp.pages.base import POINTS_PER_INCH, UnreadablePages
from tarapp.pages.images import open_image
from tarapp.pages.kept import pixels
from tarapp.pages.layout import DPI
from tarapp.pages.pdf import PdfPages


@dataclass(frozen=True)
class Expected:
    root: Path
    entry: Produced
    format: Format
    hashes: Mapping[str, str]  # by path, from the manifest
    legends: Sequence[str]
    native: str | None  # the hash of the only native that it may have
    blacked: Mapping[int, tuple[tuple[int, int], Sequence[Box]]] = field(default_factory=dict)  # page: size, boxes
    ocr: Callable[[Image], PageText] | None = None


@dataclass
class Reading:
    faults: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    native: str = ""


class _Pdf(PdfPages):
    def words(self, index: int) -> str:
        """Without their boxes, which would take several times as long."""
        with self._characters(index) as (_, characters):
            return str(characters.get_text_range()).replace("\ufffe", "-")


def read_back(expected: Expected) -> Reading:
    entry, reading = expected.entry, Reading()
    found: dict[str, list[Path]] = {"IMAGES": [], "TEXT": [], "NATIVES": []}
    for name, digest in expected.hashes.items():
        if not (path := expected.root / name).is_file():
            reading.faults.append(f"{name} is missing.")
        elif hash_of(path) != digest:
            reading.faults.append(f"{name} has changed since it was written.")
        if path.is_file():
            found.setdefault(name.partition("/")[0], []).append(path)
        if name.startswith("NATIVES/") and digest != expected.native:
            reading.faults.append(f"{name} is a native that may not go out.")
    if entry.treatment == "native" and not found["NATIVES"]:
        reading.faults.append(f"{entry.first_bates} has no native.")
    if len(found["TEXT"]) != 1:
        reading.faults.append(f"{entry.first_bates} has no text file.")
    reading.texts += [path.read_text("utf-8-sig", "replace") for path in found["TEXT"]]
    reading.native = "\n".join(buried_text(path.read_bytes()) for path in found["NATIVES"])
    try:
        pages = (_read_pdf if expected.format is Format.PDF else _read_images)(expected, found["IMAGES"], reading)
    except UnreadablePages as error:
        reading.faults.append(f"{entry.first_bates} cannot be opened. {error}")
    else:
        if pages != entry.pages:
            reading.faults.append(f"{entry.first_bates} has {pages} pages for {entry.pages} Bates numbers.")
    return reading


def _read_pdf(expected: Expected, paths: Sequence[Path], reading: Reading) -> int:
    if not paths:
        return 0
    with _Pdf(paths[0].read_bytes()) as pages:
        texts = []
        for index in range(len(pages)):
            text, bates = pages.words(index), expected.entry.numbering(expected.entry.first + index)
            if bates not in "".join(text.split()):
                reading.faults.append(f"Page {bates} is not stamped with its number.")
            texts.append(_unstamped(text, bates, expected.legends))
            if index in expected.blacked or expected.ocr:
                image = pages.render(index, DPI)
                _look_at(image, image.width / pages.size(index)[0] * POINTS_PER_INCH / DPI, expected, index, reading)
        reading.texts.append("\n".join(texts))
        return len(pages)


def _read_images(expected: Expected, paths: Sequence[Path], reading: Reading) -> int:
    for index, path in enumerate(paths):
        image = open_image(path.read_bytes())
        if path.stem != expected.entry.numbering(expected.entry.first + index):
            reading.faults.append(f"There is a gap in the Bates numbers before {path.stem}.")
            break
        if image.format == "TIFF" and image.info["compression"] != "group4":
            reading.faults.append(f"{path.name} is not a Group 4 TIFF.")
        if index in expected.blacked or expected.ocr:
            _look_at(image, 1, expected, index, reading)
    return len(paths)


def _unstamped(text: str, bates: str, legends: Sequence[str]) -> str:
    stamps = "|".join(r"\s*".join(map(re.escape, "".join(legend.split()))) for legend in legends)
    return re.sub(rf"(?:{stamps})?\s*{re.escape(bates)}\s*\Z", "", text)


def _look_at(image: Image, scale: float, expected: Expected, index: int, reading: Reading) -> None:
    bates, grey = expected.entry.numbering(expected.entry.first + index), image.convert("L")
    (width, height), boxes = expected.blacked.get(index, ((0, 0), ()))
    for box in boxes:
        dark = np.asarray(grey.crop(pixels(box, (round(width * scale), round(height * scale))))) < 96
        if dark.size and dark.mean() < 0.6:  # its reason is printed in white
            reading.faults.append(f"A redaction on page {bates} is not blacked out.")
            break
    if expected.ocr:
        reading.texts.append(_unstamped(expected.ocr(grey).text, bates, expected.legends))
