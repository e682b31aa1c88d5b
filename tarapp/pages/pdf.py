"""PDF pages, drawn by pdfium."""

import ctypes
import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import pypdfium2 as pdfium
import regex
from pypdfium2 import raw

from tarapp.domain.pages import Box, PageText, Word
from tarapp.pages.base import UNSPACED, LockedPages, Pages, UnreadablePages

if TYPE_CHECKING:
    from PIL.Image import Image

_PDFIUM = threading.RLock()  # pdfium is not thread-safe, even between documents
_RUN = regex.compile(rf"[{UNSPACED}]|[^\s\x02{UNSPACED}]+")
_UNMAPPED = regex.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\p{Co}\ufffd]")
_A_LOGO = 0.03  # of a page
_MIDDLE = 0.12, 0.12, 0.88, 0.88  # of a picture: stamps and legends go at its edges
_GRID = 1 << 20  # pdfium maps a page to whole device units only

logging.getLogger("pypdfium2").setLevel(logging.ERROR)  # it warns of every XFA form


def is_garbled(text: str) -> bool:
    """A font with no map to Unicode gives control codes and private characters for its letters."""
    return len(_UNMAPPED.findall(text)) > max(10, len(text) / 12)


class PdfPages(Pages):
    def __init__(self, data: bytes, passwords: Sequence[str] = ()) -> None:
        self._data = data
        self._document: Any = None
        self._flattened: Any = None
        with _PDFIUM:
            for password in ("", *passwords):
                try:
                    self._document = pdfium.PdfDocument(data, password=password or None)
                except pdfium.PdfiumError as error:
                    if error.err_code == raw.FPDF_ERR_SECURITY:
                        raise LockedPages("The PDF is encrypted with a certificate or a rights server.") from error
                    if error.err_code != raw.FPDF_ERR_PASSWORD:
                        raise UnreadablePages("The PDF is damaged.") from error
                else:
                    self.password = password
                    self._document.init_forms()
                    self._count = len(self._document)
                    return
        raise LockedPages("The PDF needs a password.")

    @contextmanager
    def _page(self, index: int) -> Iterator[Any]:
        with _PDFIUM:
            try:
                with closing(self._document[index]) as page:
                    yield page
            except pdfium.PdfiumError as error:
                raise UnreadablePages(f"Page {index + 1:,} of the PDF is damaged.") from error

    @contextmanager
    def _characters(self, index: int) -> Iterator[tuple[Any, Any]]:
        """A page and its text. Stamps, typed notes and form values are drawn on it, so their words must have boxes."""
        with self._page(index) as page:
            if not _has_drawn_annotations(page):
                with closing(page.get_textpage()) as characters:
                    yield page, characters
                return
            if self._flattened is None:
                self._flattened = pdfium.PdfDocument(self._data, password=self.password or None)
                self._flattened.init_forms()
            with closing(self._flattened[index]) as copy:
                raw.FPDFPage_Flatten(copy, raw.FLAT_NORMALDISPLAY)
            with closing(self._flattened[index]) as copy, closing(copy.get_textpage()) as characters:
                yield page, characters

    def __len__(self) -> int:
        return self._count

    def size(self, index: int) -> tuple[float, float]:
        with _PDFIUM:
            try:
                width, height = self._document.get_page_size(index)
            except pdfium.PdfiumError as error:
                raise UnreadablePages(f"Page {index + 1:,} of the PDF is damaged.") from error
        return max(width, 1), max(height, 1)

    def _draw(self, index: int, width: int, height: int) -> "Image":
        from PIL import Image

        with (
            self._page(index) as page,
            closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)) as bitmap,
        ):
            place = bitmap, page, 0, 0, width, height, 0, raw.FPDF_ANNOT
            raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xFFFFFFFF)
            raw.FPDF_RenderPageBitmap(*place)
            if self._document.formenv:
                raw.FPDF_FFLDraw(self._document.formenv, *place)
            return Image.frombytes("RGB", (width, height), bitmap.buffer, "raw", "BGRX", bitmap.stride)

    def survey(self, index: int) -> tuple[str, float, bool]:
        """Quickly: the page's text, the share of it that pictures cover, and whether anything else is drawn."""
        with self._characters(index) as (page, characters):
            text = characters.get_text_range().replace("\r\n", "\n").replace("\ufffe", "").replace("\x02", "")
            pictures, drawn = _pictures(page)
        return text, min(1, sum(share for _, share in pictures)), drawn

    def bare_pictures(self, index: int) -> float:
        """The share of the page covered by pictures with no text over them, as an earlier OCR would have left."""
        with self._characters(index) as (page, characters):
            return sum(
                share
                for place, share in _pictures(page)[0]
                if share > _A_LOGO and len(characters.get_text_bounded(*place.on_rect(*_MIDDLE)).split()) < 4
            )

    def text(self, index: int) -> PageText:
        with self._characters(index) as (page, characters):
            handle = characters.raw
            codes = [raw.FPDFText_GetUnicode(handle, at) for at in range(characters.count_chars())]
            # One character for each of pdfium's, so that an offset finds its box.
            spelled = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
            pieces: list[str] = []
            words: list[Word] = []
            length = last = 0
            for run in _RUN.finditer(spelled):
                gap = spelled[last : run.start()]
                # \x02 is a hyphen that ends a line: the two halves make one word, with a box each.
                gap = "" if not gap or "\x02" in gap else "\n" if "\n" in gap else " "
                word = run[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                start = length + len(gap)
                length, last = start + len(word), run.end()
                pieces += gap, word
                words.append(Word(start, length, _box(page, handle, range(*run.span()))))
        return PageText("".join(pieces), tuple(words))

    def close(self) -> None:
        with _PDFIUM:
            for document in (self._document, self._flattened):
                if document is not None:
                    document.close()
            self._document = self._flattened = None

    __del__ = close  # pypdfium2's own finaliser would not take the lock


def _has_drawn_annotations(page: Any) -> bool:
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK):
            return True
    return False


def _pictures(page: Any) -> tuple[list[tuple[Any, float]], bool]:
    """Each picture's matrix and share of the page, and whether the page has enough paths to be outlined letters."""
    pictures, segments = [], 0
    width, height = page.get_size()
    matrix, whole = raw.FS_MATRIX(), pdfium.PdfMatrix()
    pending = [(raw.FPDFPage_GetObject(page, at), whole) for at in range(raw.FPDFPage_CountObjects(page))]
    while pending:
        shape, outer = pending.pop()
        kind = raw.FPDFPageObj_GetType(shape)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            segments += raw.FPDFPath_CountSegments(shape)
        elif kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM) and raw.FPDFPageObj_GetMatrix(shape, matrix):
            place = pdfium.PdfMatrix.from_raw(matrix).multiply(outer)
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                pictures.append((place, abs(place.a * place.d - place.b * place.c) / max(width * height, 1)))
            else:
                count = raw.FPDFFormObj_CountObjects(shape)
                pending += [(raw.FPDFFormObj_GetObject(shape, at), place) for at in range(count)]
    return pictures, segments > 100


def _box(page: Any, characters: Any, span: range) -> Box:
    rectangle = raw.FS_RECTF()
    across: list[float] = []
    down: list[float] = []
    for at in span:
        if raw.FPDFText_GetLooseCharBox(characters, at, rectangle):
            across += rectangle.left, rectangle.right
            down += rectangle.top, rectangle.bottom
    if not across:
        return Box(0, 0, 0, 0)
    x, y = ctypes.c_int(), ctypes.c_int()
    corners = []
    for pick in (min, max):
        raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, pick(across), pick(down), x, y)
        corners.append(Box(x.value / _GRID, y.value / _GRID, x.value / _GRID, y.value / _GRID))
    return corners[0].joined(corners[1])
