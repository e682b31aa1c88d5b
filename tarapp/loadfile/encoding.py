"""Bytes to text."""

import re

_NOT_PLAIN = re.compile(rb"[^\t\n\f\r\x14 -~]")


def encoding_of(data: bytes) -> str | None:
    """None for bytes that are not text."""
    telling = _NOT_PLAIN.search(data)  # a long file may be plain ASCII for longer than the library looks
    if telling is None:
        return "utf-8"
    import chardet

    start = max(telling.start() - 10_000, 0)
    return chardet.detect(data[start : start + 400_000], prefer_superset=True)["encoding"]


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data) or "utf-8", "replace").removeprefix("\ufeff")
