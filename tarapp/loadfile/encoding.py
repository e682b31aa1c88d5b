"""Bytes to text."""

import codecs
import re

_NOT_PLAIN = re.compile(rb"[^\t\n\f\r\x14 -~]")
_CODE_PAGES = {10000: "mac-roman", 20127: "ascii", 20866: "koi8-r", 50220: "iso-2022-jp", 51932: "euc-jp"}
_CODE_PAGES |= {51949: "cp949", 65001: "utf-8"}


def encoding_of(data: bytes) -> str | None:
    """None for bytes that are not text."""
    telling = _NOT_PLAIN.search(data)  # a long file may be plain ASCII for longer than the library looks
    if telling is None:
        return "utf-8"
    import chardet

    start = max(telling.start() - 10_000, 0)
    return chardet.detect(data[start : start + 400_000], prefer_superset=True)["encoding"]


def code_page(number: int) -> str | None:
    """The encoding that Windows knows by this number, if Python has it."""
    name = f"iso-8859-{number - 28590}" if 28591 <= number <= 28605 else _CODE_PAGES.get(number, f"cp{number}")
    try:
        codecs.lookup(name)
    except LookupError:
        return None
    return name


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data) or "utf-8", "replace").removeprefix("\ufeff")
