import shutil

import numpy as np
import pytest
from PIL import Image

from tarapp.ingest.ocr.scan import Scan, read_scan
from tests.paper import LINES, saved, scan

pytestmark = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")

    def run(image):
        (tmp_path / "page").write_bytes(saved(image))
        page = read_scan(Scan(tmp_path / "page", 0, ["eng"]))
        assert [path.name for path in tmp_path.iterdir()] == ["page"]
        return page

    return run


@pytest.mark.parametrize(("degrees", "turn"), [(0, 0), (90, 90), (180, 180), (270, 270), (-25, 0)])
def test_a_turned_page_is_read_and_its_boxes_stay_on_the_ink(read, degrees, turn):
    image = scan().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    page = read(image)
    assert (page.text.split(), page.turn) == (" ".join(LINES).split(), turn)
    assert page.confidence > 0.9
    pixels = np.array(image)
    for word in page.words:
        left, top, right, bottom = (np.array(word.box) * (image.size * 2)).round().astype(int)
        assert pixels[top:bottom, left:right].min() < 128
        pixels[top - 2 : bottom + 2, left - 2 : right + 2] = 255
    assert np.count_nonzero(pixels < 128) < 0.01 * np.count_nonzero(np.array(image) < 128)


@pytest.mark.parametrize("shade", [lambda level: 215 + level // 10, lambda level: 255 - level])
def test_faint_and_reversed_print_is_read(read, shade):
    assert read(scan().point(shade)).text.split() == " ".join(LINES).split()


def test_faint_print_is_read_beside_a_black_stamp(read):
    page = scan().point(lambda level: 205 + level * 50 // 255)
    page.paste(scan(["CONFIDENTIAL ABC0000123"]).crop((0, 60, 1200, 140)), (0, 500))
    assert set(" ".join([*LINES, "CONFIDENTIAL"]).split()) <= set(read(page).text.split())


def test_a_word_broken_between_lines_is_whole_and_has_both_boxes(read):
    page = read(scan(["We have asked the same sup-", "plier for another blade."]))
    at = page.text.index("supplier")
    assert len(page.boxes(at, at + 8)) == 2


def test_a_blank_page_is_not_a_poor_one(read):
    page = read(scan([]))
    assert (page.text, page.confidence) == ("", 1)
