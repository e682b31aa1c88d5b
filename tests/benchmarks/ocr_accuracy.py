"""OCR's character accuracy on pages of known text, clean and damaged in the ways that scans are.

Usage: python tests/benchmarks/ocr_accuracy.py [PAGES] [CONDITION...]    (the text is Enron mail, from TARAPP_DATA)
"""

import os
import random
import sys
import tarfile
import tempfile
import textwrap
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tarapp.domain.resources import RESOURCES
from tarapp.ingest.ocr.scan import Scan, read_scan
from tarapp.ingest.workers import Workers

FONTS = "LiberationSans-Regular.ttf", "LiberationMono-Regular.ttf", "Inter-Regular.*"


def passages(count):
    """Running prose from the mail's bodies, a page's worth at a time."""
    lines = []
    with tarfile.open(Path(os.environ["TARAPP_DATA"], "enron-maildir.tar.xz"), "r|xz") as archive:
        for member in archive:
            if member.isfile():
                body = (
                    archive.extractfile(member).read().decode("ascii", "ignore").replace("\r", "").partition("\n\n")[2]
                )
                lines += [line for line in body.splitlines() if len(line.split()) > 9 and not set(line) & set("@=>_")]
            if len(lines) > 200 * count:
                break
    random.Random(0).shuffle(lines)
    return [" ".join(" ".join(lines[at * 40 : at * 40 + 40]).split())[:2400] for at in range(count)]


def typeset(text, number):
    font = ImageFont.truetype(
        next(RESOURCES.glob(f"fonts/{FONTS[number % len(FONTS)]}")), (42, 46, 50)[number // 3 % 3]
    )
    page = Image.new("L", (2550, 3300), 255)
    wrapped = "\n".join(textwrap.wrap(text, 68, break_on_hyphens=False))
    ImageDraw.Draw(page).multiline_text((260, 280), wrapped, font=font, fill=0, spacing=22)
    return page


def grainy(page, strength):
    noise = np.random.default_rng(0).normal(0, strength, page.size[::-1])
    return Image.fromarray(np.clip(np.asarray(page) + noise, 0, 255).astype(np.uint8))


def speckled(page):
    flipped = np.random.default_rng(0).random(page.size[::-1]) < 0.02
    return Image.fromarray((np.asarray(page) > 128) ^ flipped)


def tilted(page, degrees):
    return page.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


CONDITIONS = {
    "clean": lambda page: page,
    "sideways": lambda page: tilted(page, 90),
    "other-side": lambda page: tilted(page, 270),
    "upside-down": lambda page: tilted(page, 180),
    "skewed-3": lambda page: tilted(page, 3),
    "skewed-12": lambda page: tilted(page, -12),
    "faint": lambda page: grainy(page.point(lambda level: 205 + level * 35 // 255), 3),
    "shadowed": lambda page: Image.fromarray((np.asarray(page) * np.linspace(0.3, 1, page.width)).astype(np.uint8)),
    "speckled": speckled,
    "all-at-once": lambda page: grainy(
        tilted(page, 185).filter(ImageFilter.GaussianBlur(1)).point(lambda level: 170 + level // 4), 6
    ),
}


def errors(truth, read):
    """An upper bound on the edit distance."""
    changes = SequenceMatcher(None, truth, " ".join(read.split()), autojunk=False).get_opcodes()
    return sum(max(end - start, last - first) for kind, start, end, first, last in changes if kind != "equal")


def main(count, conditions):
    texts = passages(count)
    with tempfile.TemporaryDirectory() as folder, Workers() as workers:
        for condition in conditions:
            scans = [Scan(Path(folder, f"{condition}{number}.tif"), 0, ["eng"]) for number in range(count)]
            for number, scan in enumerate(scans):
                CONDITIONS[condition](typeset(texts[number], number)).save(scan.file, dpi=(300, 300))
            pages = list(workers.map(read_scan, scans))
            wrong = sum(errors(text, page.text) for text, page in zip(texts, pages, strict=True))
            turns = sorted({page.turn for page in pages})
            print(f"{condition:12} {1 - wrong / sum(map(len, texts)):.2%} of characters; turned by {turns}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 9, sys.argv[2:] or list(CONDITIONS))
