"""Reads the image of one page."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pytesseract
from PIL import Image

from tarapp.domain.pages import PageText, Word
from tarapp.ingest.ocr import tesseract
from tarapp.ingest.ocr.cleaning import Turned, despeckled, evened, is_speckled, lifted, slant
from tarapp.text.words import words

_SPECKS = 0.002  # the share of a blank page that dust and punched holes may cover
_GOOD = 0.8  # the confidence at which no other way of reading is tried
_SURE = 75  # Tesseract's confidence in a word, of 100
_WHOLE_PAGE, _SCATTERED = 3, 11  # Tesseract's page segmentation modes


def read_image(image: Image.Image, languages: Sequence[str], dpi: int = 300, give_way: bool = False) -> PageText:
    """A blank page has full confidence, and one whose marks cannot be read has none."""
    return _Reader(languages, dpi, give_way).read(image)


def is_working(languages: Sequence[str]) -> bool:
    pytesseract.pytesseract.tesseract_cmd = tesseract.program()
    try:
        pytesseract.image_to_string(Image.new("L", (100, 100), 255), "+".join(languages))
    except (pytesseract.TesseractError, OSError):
        return False
    return True


@dataclass(frozen=True)
class _Attempt:
    text: PageText
    degrees: float
    sure_letters: int

    @property
    def is_good(self) -> bool:
        return (self.text.confidence or 0) >= _GOOD and self.sure_letters > 0


class _Reader:
    def __init__(self, languages: Sequence[str], dpi: int, give_way: bool) -> None:
        pytesseract.pytesseract.tesseract_cmd = tesseract.program()
        self._languages, self._nice = "+".join(languages), 10 if give_way and shutil.which("nice") else 0
        self._options = f"--dpi {max(dpi, 70)}"

    def read(self, original: Image.Image) -> PageText:
        """Most pages are upright and clean, so they are read once. Each remedy is tried only while reading is poor."""
        page = evened(original)
        if page is None:
            return PageText(confidence=1)
        page, other = (despeckled(page), page) if is_speckled(page) else (page, None)
        darker = lifted(page)
        level = slant(darker or page)
        best = self._attempt(page, level)
        mode = _WHOLE_PAGE
        if not best.text.words:
            best = self._attempt(page, level, mode := _SCATTERED)
        if darker and (second := self._attempt(darker, level)).sure_letters > best.sure_letters:
            best, page = second, darker
        if not best.is_good and level % 90:  # the slant may be that of a picture or a watermark
            best = _better(best, self._attempt(page, 0))
        if not best.is_good and best.text.words:
            for turn in self._likely_turns(page, level):
                if not best.is_good:
                    best = _better(best, self._attempt(page, level + turn, mode))
        if not best.is_good:
            best = _better(best, self._attempt(other or despeckled(page), best.degrees))
        if best.sure_letters or len(best.text.words) > 30 or (best.text.confidence or 0) > 0.9:
            return best.text
        return PageText(confidence=float(sum(page.histogram()[:128]) < _SPECKS * page.width * page.height))

    def _likely_turns(self, page: Image.Image, level: float) -> list[int]:
        try:
            guess = pytesseract.image_to_osd(
                _uncompressed(Turned.of(page, level).image), config=self._options, nice=self._nice, output_type="dict"
            )
        except pytesseract.TesseractError:  # too few letters to tell
            return [180, 90, 270]
        if guess["orientation_conf"] < 3:
            return [180, 90, 270]
        return [guess["rotate"]] if guess["rotate"] else []

    def _attempt(self, page: Image.Image, degrees: float, mode: int = _WHOLE_PAGE) -> _Attempt:
        turned = Turned.of(page, degrees)
        table = pytesseract.run_and_get_output(
            _uncompressed(turned.image),
            "tsv",
            self._languages,
            f"--psm {mode} {self._options} -c tessedit_create_tsv=1",
            self._nice,
        )
        return _parsed(table, turned)


def _uncompressed(image: Image.Image) -> Image.Image:
    image.format = "BMP"  # pytesseract would spend a tenth of the page's time making a PNG
    return image


def _better(first: _Attempt, second: _Attempt) -> _Attempt:
    return second if second.sure_letters > first.sure_letters else first


def _parsed(table: str, turned: Turned) -> _Attempt:
    text, last_line = "", None
    found: list[Word] = []
    letters = weight = sure = tall = 0.0
    for row in table.split("\n")[1:]:
        cells = row.rstrip("\r").split("\t")
        if len(cells) < 12 or not (word := cells[11].strip()):
            continue
        line, confidence = cells[2:5], float(cells[10])
        if last_line is None:
            pass
        elif line == last_line:
            text += " "
        elif word[0].islower() and re.search(r"[^\W\d]-$", text[-2:]):  # a word broken between lines
            text = text[:-1]
            found[-1] = found[-1]._replace(end=len(text))
        else:
            text += "\n" if line[:2] == last_line[:2] else "\n\n"
        left, top, width, height = map(int, cells[6:10])
        found.append(Word(len(text), len(text) + len(word), turned.box(left, top, width, height)))
        text, last_line = text + word, line
        letters, weight = letters + len(word), weight + len(word) * confidence / 100
        if confidence >= _SURE and (sum(map(str.isalnum, word)) > 2 or max(word) > "\u2e80"):
            sure += len(word)
            tall += len(word) * (height > width and len(word) > 3)
    # Tesseract reads lines that run down the page without saying so.
    turn = round(turned.degrees / 90 - (tall > sure / 2)) * 90 % 360
    return _Attempt(PageText(text, tuple(found), weight / (letters or 1), turn), turned.degrees, int(sure))


def with_own_text(read: PageText, own: PageText) -> PageText:
    """A PDF page may have a few lines of real text, such as a stamp. Those that OCR got wrong or missed are kept."""
    from tarapp.pages.pdf import is_garbled

    if is_garbled(own.text) and read.words:
        return read
    text, found, seen = read.text, list(read.words), f" {' '.join(words(read.text))} "
    for line in re.finditer(r".+", own.text):
        if f" {' '.join(words(line[0]))} " not in seen:
            text += "\n" if text else ""
            shift = len(text) - line.start()
            within = (word for word in own.words if line.start() <= word.start < line.end())
            found += (Word(word.start + shift, word.end + shift, word.box) for word in within)
            text += line[0]
    return replace(read, text=text, words=tuple(found))
