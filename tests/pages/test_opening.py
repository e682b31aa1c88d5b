import numpy as np
import pytest
from PIL import Image, ImageOps

from tarapp.pages.base import UnreadablePages
from tarapp.pages.opening import open_pages
from tests.paper import pdf, saved, scan


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_words_box_covers_its_ink_on_a_turned_and_cropped_page(degrees):
    def turn(book):
        book.pages[0].Rotate, book.pages[0].CropBox = degrees, [40, 300, 500, 760]

    with open_pages(pdf("Privileged", change=turn)) as pages:
        image, [word] = pages.render(0, 100), pages.text(0).words
    ink = np.array(ImageOps.invert(image).getbbox()) / (image.size * 2)
    assert word.box == pytest.approx(ink, abs=0.012)


def test_a_fax_keeps_its_shape():
    with open_pages(saved(Image.new("1", (1734, 1078)), "TIFF", dpi=(204, 98))) as pages:
        assert pages.render(0, 100).size == (850, 1100)


@pytest.mark.parametrize("form", ["JPEG", "TIFF", "PNG"])
def test_a_photograph_is_turned_as_its_camera_says(form):
    tags = Image.Exif()
    tags[0x0112] = 6
    with open_pages(saved(scan().rotate(90, expand=True), form, exif=tags)) as pages:
        assert np.abs(np.asarray(pages.render(0, 300), int) - np.asarray(scan())).mean() < 2


def test_transparency_and_deep_greys_stay_visible():
    with open_pages(saved(Image.new("RGBA", (9, 9), (0, 0, 0, 0)))) as pages:
        assert pages.render(0, 300).getpixel((1, 1)) == (255, 255, 255)
    with open_pages(saved(Image.new("I;16", (9, 9), 25_700))) as pages:
        assert pages.render(0, 300).getpixel((1, 1)) == pytest.approx(100, abs=1)


def test_a_damaged_image_says_so():
    with pytest.raises(UnreadablePages, match="damaged"):
        open_pages(saved(scan())[:400]).render(0, 72)
