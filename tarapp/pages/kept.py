"""Page images made once and kept, so that a redaction never lands on a fresh layout."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter, QPainter

from tarapp.domain.pages import Box, PageText
from tarapp.domain.redactions import KeptPage
from tarapp.pages.base import Pages, UnreadablePages
from tarapp.pages.images import open_image
from tarapp.pages.layout import DPI, HEIGHT, WIDTH, TextPages

_INK = 176  # anything darker prints black
_CONTRAST = 40
_GROUP_4 = 4
_DOTS_PER_METRE = round(DPI / 0.0254)


def black_and_white(image: Image.Image) -> Image.Image | None:
    """The page in mode 1, or None if that would lose colour, shading or a photograph."""
    if image.mode == "1":
        return image
    if image.mode == "RGB":
        small = np.asarray(image.reduce(4))
        red, green, blue = (small[..., band].astype(np.int16) for band in range(3))
        if np.count_nonzero((abs(red - green) > 40) | (abs(green - blue) > 40)) > 20:
            return None
    grey = image.convert("L")
    levels = np.asarray(grey)[::2, ::2]
    middling = (levels > 64) & (levels < 224)
    # The edges of black letters are grey too, but never a patch of it.
    patches = middling[1:, 1:] & middling[1:, :-1] & middling[:-1, 1:] & middling[:-1, :-1]
    if np.count_nonzero(patches) > 200 + np.count_nonzero(levels <= 64) // 20:
        return None
    return grey.point([0] * _INK + [255] * (256 - _INK), "1")


def pixels(box: Box, size: tuple[int, int], padding: int = 0) -> tuple[int, int, int, int]:
    """Rounded outwards, and within the image."""
    width, height = size
    left, right = np.clip([box.left * width - padding, np.ceil(box.right * width) + padding], 0, width)
    top, bottom = np.clip([box.top * height - padding, np.ceil(box.bottom * height) + padding], 0, height)
    return int(left), int(top), int(right), int(bottom)


def encode(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    if image.mode == "1":
        image.save(buffer, "TIFF", compression="group4")
    else:
        image.save(buffer, "JPEG", quality=90)
    return buffer.getvalue()


def blank(width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_Mono)
    image.setColorTable([0xFFFFFFFF, 0xFF000000])
    image.fill(0)
    return image


def as_file(image: QImage) -> bytes:
    """Group 4 TIFF, or JPEG if it is not in black and white."""
    image.setDotsPerMeterX(_DOTS_PER_METRE)
    image.setDotsPerMeterY(_DOTS_PER_METRE)
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"tiff" if image.depth() == 1 else b"jpeg")
    writer.setCompression(_GROUP_4)
    writer.setQuality(85)
    if not writer.write(image):
        raise UnreadablePages(f"A page could not be drawn: {writer.errorString()}")
    return bytes(buffer.data().data())


def keep(pages: Pages, index: int, text: PageText, pictured: bool = False, aligned: bool = True) -> KeptPage:
    width, height = pages.size(index)
    if isinstance(pages, TextPages):
        with QPainter(sheet := blank(WIDTH, HEIGHT)) as painter:
            pages.paint(painter, index)
        return KeptPage(as_file(sheet), width, height, text, pages.places(index))
    image = pages.render(index, DPI)
    if aligned and text.confidence is None:
        text = _only_visible(text, image)
    return KeptPage(encode(black_and_white(image) or image), width, height, text, {}, pictured, aligned)


def _only_visible(text: PageText, image: Image.Image) -> PageText:
    """Blank out words that are white on white, painted over or off the page: nobody could know to redact them."""
    levels, letters, visible = np.asarray(image.convert("L")), list(text.text), []
    for word in text.words:
        left, top, right, bottom = pixels(word.box, image.size)
        inset = min(right - left, bottom - top) // 5
        patch = levels[top + inset : bottom - inset, left + inset : right - inset]
        if patch.size and np.ptp(patch) >= _CONTRAST:
            visible.append(word)
        else:
            letters[word.start : word.end] = " " * (word.end - word.start)
    return replace(text, text="".join(letters), words=tuple(visible))


def image_of(page: KeptPage) -> Image.Image:
    image = open_image(page.image)
    return image.convert("RGB" if image.mode == "RGB" else "L")


class KeptPages(Pages):
    """Loads each page when it is asked for."""

    def __init__(self, sizes: Sequence[tuple[float, float]], load: Callable[[int], KeptPage]):
        self._sizes, self._load = sizes, load

    def __len__(self) -> int:
        return len(self._sizes)

    def size(self, index: int) -> tuple[float, float]:
        return self._sizes[index]

    def text(self, index: int) -> PageText:
        return self._load(index).text

    def _draw(self, index: int, width: int, height: int) -> Image.Image:
        return image_of(self._load(index)).resize((width, height), Image.Resampling.BICUBIC, reducing_gap=2)

    def close(self) -> None:
        pass
