"""Makes a page easier to read: even, dark enough, and level."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from tarapp.domain.pages import Box

_SURVEY_PIXELS = 1000  # the long side at which a page's slant is measured
_SAMPLE = 8000  # points of ink
_STEEPEST = 35  # degrees
_LEVEL_ENOUGH = 0.6
_TILE = 48  # pixels, about a letter
_MARGIN = 40  # pixels


def evened(page: Image.Image) -> Image.Image | None:
    """Dark print on white, whatever the lighting and however faint. None if the page is blank."""
    page = page if page.mode == "L" else page.convert("L")
    counts = np.cumsum(page.histogram())
    if counts[0] == counts[254] and 0 < counts[0] < counts[-1] / 2:  # black on white already
        return page
    if np.searchsorted(counts, counts[-1] // 2) < 80 and np.searchsorted(counts, counts[-1] * 0.75) < 110:
        page = ImageOps.invert(page)
    coarse = page.reduce(max(1, max(page.size) // 100)).filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.BoxBlur(2))
    if np.percentile(np.asarray(coarse), 20) < 235:  # grey paper, or a shadow
        paper = np.maximum(np.asarray(coarse.resize(page.size, Image.Resampling.BILINEAR)), 60)
        page = Image.fromarray(np.minimum(np.asarray(page, np.uint16) * 255 // paper, 255).astype(np.uint8))
    counts = np.cumsum(page.histogram())
    ink, background = (int(np.searchsorted(counts, count)) for count in (min(200, counts[-1] / 500), counts[-1] / 2))
    if background - ink < 10:
        return None
    if ink < 60:
        return page
    return page.point([min(255, max(0, (level - ink) * 255 // (background - ink))) for level in range(256)])


def lifted(page: Image.Image) -> Image.Image | None:
    """The page with its faint areas darkened, if it has many: beside a black stamp, Tesseract would drop them."""
    across, down = page.width // _TILE, page.height // _TILE
    if min(across, down) < 3 or not any(page.histogram()[120:235]):
        return None
    smooth = np.asarray(page.reduce(2))[: down * _TILE // 2, : across * _TILE // 2]
    darkest = Image.fromarray(smooth.reshape(down, _TILE // 2, across, _TILE // 2).min(axis=(1, 3)))
    nearby = np.asarray(darkest.filter(ImageFilter.MinFilter(3)))
    paper = int(np.median(smooth[::8, ::8]))
    faint = (nearby > 120) & (nearby < paper - 20)
    if np.count_nonzero(faint) < max(20, np.count_nonzero(nearby <= 120) / 10):
        return None
    ink = Image.fromarray(np.where(faint, nearby, 0).astype(np.uint8)).resize(page.size, Image.Resampling.NEAREST)
    shades, floor = np.asarray(page, np.float32), np.asarray(ink)
    return Image.fromarray(
        np.clip((shades - floor) * 255 / np.maximum(np.float32(paper) - floor, 1), 0, 255).astype(np.uint8)
    )


def is_speckled(page: Image.Image) -> bool:
    """Whether many dark dots stand alone, as on a fax."""
    dark = np.asarray(page.crop((0, page.height // 3, page.width, page.height // 2))) < 128
    alone = dark[1:-1, 1:-1] & ~(dark[:-2, 1:-1] | dark[2:, 1:-1] | dark[1:-1, :-2] | dark[1:-1, 2:])
    return bool(np.count_nonzero(alone) > 0.002 * dark.size)


def despeckled(page: Image.Image) -> Image.Image:
    return page.filter(ImageFilter.MedianFilter(3)).filter(ImageFilter.GaussianBlur(1))


def slant(page: Image.Image) -> float:
    """Degrees clockwise that level the lines. Level lines pile their ink into the fewest rows."""
    small = np.asarray(page.reduce(max(1, round(max(page.size) / _SURVEY_PIXELS))), np.int16)
    # Only where the shade changes, so that dark borders and photographs count for little.
    edges = (np.abs(np.diff(small, axis=0))[:, 1:] > 40) & (np.abs(np.diff(small, axis=1))[1:] > 10)
    points, chance = np.argwhere(edges), np.random.default_rng(0)
    if len(points) < 200:
        return 0
    # Each is moved within its pixel, or the grid of pixels would itself look like level lines.
    down, across = (points[chance.integers(len(points), size=_SAMPLE)] + chance.random((_SAMPLE, 2))).T

    def sharpness(degrees: float) -> float:
        rows = down * math.cos(math.radians(degrees)) + across * math.sin(math.radians(degrees))
        return float(np.sum(np.diff(np.bincount(((rows - rows.min()) / 2).astype(np.intp))) ** 2))

    rough = max((step + turn for step in np.arange(-_STEEPEST, _STEEPEST, 0.5) for turn in (0, 90)), key=sharpness)
    best = float(max(np.arange(rough - 0.5, rough + 0.5, 0.1), key=sharpness))
    square = round(best / 90) * 90
    if sharpness(best) < 1.3 * sharpness(0):
        return 0
    return square if abs(best - square) < _LEVEL_ENOUGH else best


@dataclass(frozen=True)
class Turned:
    """A page turned clockwise and trimmed, which knows where its words stand on the page as it was."""

    image: Image.Image
    degrees: float
    size_before: tuple[int, int]
    centre: tuple[float, float]  # of the whole page, within `image`

    @classmethod
    def of(cls, page: Image.Image, degrees: float) -> "Turned":
        """Tesseract's time grows with blank paper too, and it reads black and white sooner than grey."""
        turned = page.rotate(-degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255) if degrees else page
        inked = np.asarray(turned) < 200
        down, across = (np.flatnonzero(inked.any(axis)) if inked.any() else [0] for axis in (1, 0))
        left, top = max(0, int(across[0]) - _MARGIN), max(0, int(down[0]) - _MARGIN)
        right, bottom = min(turned.width, int(across[-1]) + _MARGIN), min(turned.height, int(down[-1]) + _MARGIN)
        image = turned.crop((left, top, right, bottom))
        if not any(image.histogram()[1:255]):
            image = image.convert("1", dither=Image.Dither.NONE)
        return cls(image, degrees, page.size, (turned.width / 2 - left, turned.height / 2 - top))

    def box(self, left: int, top: int, width: int, height: int) -> Box:
        cosine, sine = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        left_of_centre, above_centre = left - self.centre[0], top - self.centre[1]
        corners = [(left_of_centre + x, above_centre + y) for x in (0, width) for y in (0, height)]
        across = [0.5 + (x * cosine + y * sine) / self.size_before[0] for x, y in corners]
        down = [0.5 + (y * cosine - x * sine) / self.size_before[1] for x, y in corners]
        return Box(*(round(min(1, max(0, side)), 5) for side in (min(across), min(down), max(across), max(down))))
