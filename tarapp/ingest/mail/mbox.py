"""MBOX files, of any size."""

import re
from itertools import pairwise

from tarapp.ingest.entries import Listing, Span
from tarapp.ingest.workers import begin_step

# A header must follow, because some programs do not quote a body's own lines that begin with "From ".
_SEPARATOR = re.compile(rb"\nFrom (?:[^\n]{0,300}\d:\d\d[^\n]{0,60}|\S{0,300} ?\r?)\n(?=>?[!-9;-~]{1,80}:)")
_QUOTED = re.compile(rb"\n>(>*From )")
_BLOCK, _OVERLAP = 1 << 22, 1000


def is_mbox(name: str, head: bytes) -> bool:
    return _SEPARATOR.match(b"\n" + _trimmed(head)) is not None and not name.lower().endswith(".eml")


def _trimmed(head: bytes) -> bytes:
    return head.removeprefix(b"\xef\xbb\xbf").lstrip()


def list_mbox(span: Span) -> Listing:
    starts: dict[int, None] = {}
    with span.open() as file:
        head = file.read(_OVERLAP)
        at = file.seek(len(head) - len(_trimmed(head))) - 1
        held = b"\n"
        while block := file.read(_BLOCK):
            begin_step(0)
            held += block
            starts |= {at + found.start() + 1: None for found in _SEPARATOR.finditer(held)}
            at += max(len(held) - _OVERLAP, 0)
            held = held[-_OVERLAP:]
    spans = [Span(span.path, span.start + start, end - start, True) for start, end in pairwise([*starts, span.size])]
    return Listing([(f"{number}.eml", message) for number, message in enumerate(spans, 1)], len(spans))


def unquote(message: bytes) -> bytes:
    """A message as it was before it was filed."""
    text = _QUOTED.sub(rb"\n\1", message.partition(b"\n")[2])
    return text.rstrip(b"\r\n") + (b"\r\n" if text.endswith(b"\r\n") else b"\n")
