"""Pages a minute: `tarapp ocr` on every core, against a single-threaded pytesseract loop with the same settings.

Usage: python tests/benchmarks/ocr_speed.py [PAGES]    (the text is Enron mail, from TARAPP_DATA)
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytesseract
from ocr_accuracy import passages, typeset
from PIL import Image


def timed(work):
    """Seconds on the clock, and of processor time. On a busy machine only the second can be trusted."""
    began, used = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - began, sum(os.times()[:4]) - used


def loop(folder):
    os.environ["OMP_THREAD_LIMIT"] = "1"
    for path in folder.iterdir():
        with Image.open(path) as page:
            pytesseract.image_to_data(page, "eng", "--psm 3 --dpi 300")


def main(count):
    with tempfile.TemporaryDirectory() as scratch:
        folder, matter = Path(scratch, "scans"), f"{scratch}/scans.tarproj"
        folder.mkdir()
        for number, text in enumerate(passages(count)):
            page = typeset(text, number).convert("1", dither=Image.Dither.NONE)
            page.save(folder / f"{number}.tif", dpi=(300, 300), compression="group4")
        tarapp = [sys.executable, "-m", "tarapp"]
        subprocess.run([*tarapp, "import", matter, folder, "--no-ocr"], check=True, capture_output=True)
        ours = timed(lambda: subprocess.run([*tarapp, "ocr", matter], check=True, capture_output=True))
        theirs = timed(lambda: loop(folder))
    for name, (seconds, processor) in ("tarapp", ours), ("loop", theirs):
        print(f"{name:7}{60 * count / seconds:.1f} pages a minute, on {processor / seconds:.2f} cores")
    print(f"{theirs[0] / ours[0]:.2f} times as fast")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
