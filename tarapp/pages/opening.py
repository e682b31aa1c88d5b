"""Opens a PDF or an image as pages, by its content."""

import re
from collections.abc import Sequence

from tarapp.pages.base import Pages, UnreadablePages

# Readers accept a PDF behind a printer's or a web server's preamble. An email that merely holds one is not a PDF.
_PDF = re.compile(rb"%PDF-\d\.\d")
_MAIL_OR_MARKUP = re.compile(
    rb"(?im)^(from|to|subject|received|date|mime-version)[: ]|^PK\x03\x04|ustar|^Rar!|^\{\\rtf"
)
_IMAGE = re.compile(
    rb"\xff\xd8\xff|\x89PNG\r\n|II[*+]\x00|MM\x00[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0....[\x0c\x28\x34\x38\x6c\x7c]\0"
    rb"|....ftyp(heic|heix|hevc|hevx|heim|heis|mif1|msf1|avif)|\0\0\0\x0cjP  ",
    re.DOTALL,
)


def is_pdf(data: bytes) -> bool:
    found = _PDF.search(data, 0, 1032)
    if found is None or found.start() == 0:
        return data.startswith(b"%PDF-")
    return (
        not _MAIL_OR_MARKUP.search(data, 0, found.start())
        and not data.startswith((b"\xd0\xcf\x11\xe0", b"7z\xbc\xaf", b"\x1f\x8b", b"\x78\x9f\x3e\x22"))
        and b" obj" in data[found.end() : found.end() + 1024]
    )


def is_image(data: bytes) -> bool:
    return _IMAGE.match(data) is not None


def open_pages(data: bytes, passwords: Sequence[str] = ()) -> Pages:
    if is_image(data):
        from tarapp.pages.images import ImagePages

        return ImagePages(data)
    if is_pdf(data):
        from tarapp.pages.pdf import PdfPages

        return PdfPages(data, passwords)
    raise UnreadablePages("This file is neither a PDF nor an image.")
