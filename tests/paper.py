"""Makes PDFs and scans for tests."""

import io

import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image, ImageDraw, ImageFont

from tarapp.domain.resources import RESOURCES

LINES = [
    "The turbine blade cracked during the second test,",
    "and the supplier was told about the fault in March.",
    "Nobody has inspected the remaining units since then.",
    "Please keep this letter with the warranty papers.",
]
FONTS = Dictionary(Font=Dictionary(F=Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)))


def scan(lines=LINES):
    """Four inches by two, at 300 dpi."""
    page = Image.new("L", (1200, 600), 255)
    font = ImageFont.truetype(RESOURCES / "fonts/LiberationSans-Regular.ttf", 42)
    ImageDraw.Draw(page).multiline_text((80, 80), "\n".join(lines), font=font, spacing=24)
    return page


def saved(image, form="PNG", **options):
    image.save(file := io.BytesIO(), form, **{"dpi": (300, 300), **options})
    return file.getvalue()


def written(text, x=72, y=700):
    return b"BT /F 14 Tf %d %d Td (%b) Tj ET" % (x, y, text.encode())


def pdf(*pages, change=lambda _: None, **options):
    """Each page is a line of text, or an image."""
    with pikepdf.new() as book:
        for content in pages:
            if isinstance(content, str):
                page = book.add_blank_page()
                page.Resources, page.Contents = FONTS, book.make_stream(written(content))
            else:
                scanned = pikepdf.open(io.BytesIO(saved(content.convert("1"), "PDF")))
                book.pages.extend(scanned.pages)
        change(book)
        book.save(file := io.BytesIO(), **options)
    return file.getvalue()
