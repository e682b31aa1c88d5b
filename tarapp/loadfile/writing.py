"""Writes Concordance DAT and Opticon OPT lines."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tarapp.loadfile.records import NEWLINE, QUOTE, SEPARATOR

DAT_ENCODING = "utf-8-sig"
_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x1f]")


def dat_line(cells: Iterable[str]) -> str:
    """The quote is also an Icelandic letter, so it is doubled inside a value."""
    plain = (_CONTROL.sub(" ", _BREAK.sub(NEWLINE, cell)).replace(QUOTE, QUOTE * 2) for cell in cells)
    return SEPARATOR.join(f"{QUOTE}{cell}{QUOTE}" for cell in plain) + "\r\n"


def windows_path(path: str) -> str:
    return path.replace("/", "\\")


def opt_lines(volume: str, images: Sequence[tuple[str, str]], pages: int) -> Iterator[str]:
    """One document's lines, from the Bates number and path of each image file."""
    for at, (bates, path) in enumerate(images):
        yield f"{bates},{volume},{windows_path(path)},{',,,' if at else f'Y,,,{pages}'}\r\n"
