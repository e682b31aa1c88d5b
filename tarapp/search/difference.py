"""Sets two texts side by side, and marks the words that differ."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from os.path import commonprefix
from zlib import crc32

from tarapp.text.highlights import Span

_WORD = re.compile(r"[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+")
_SHOWN = 40_000  # characters
_FINEST = 2500  # words; a longer stretch is first matched in pieces, because matching takes the square of the time


@dataclass(frozen=True, slots=True)
class Change:
    left: Span  # empty where the other side only adds
    right: Span


def shortened_alike(left: str, right: str) -> tuple[str, str, str]:
    """Texts short enough to show, from just before they first differ, and a note if anything was left out."""
    if max(len(left), len(right)) <= _SHOWN:
        return left, right, ""
    start = max(len(commonprefix([left, right])) - 500, 0)  # noqa: RUF071 - these are not paths
    note = f"These are long: {_SHOWN:,} characters of each are compared, from where they first differ."
    return left[start : start + _SHOWN], right[start : start + _SHOWN], note


def changes(left: str, right: str) -> list[Change]:
    """Spacing and line breaks make no difference. Case, digits and punctuation do."""
    found = [list(_WORD.finditer(text)) for text in (left, right)]
    said = [[match[0] for match in side] for side in found]
    stretches = [(0, len(said[0]), 0, len(said[1]))]
    if max(map(len, said)) > _FINEST:
        cuts = [_cuts(side) for side in said]
        pieces = [[tuple(side[a:b]) for a, b in pairwise(at)] for side, at in zip(said, cuts, strict=True)]
        coarse = SequenceMatcher(None, pieces[0], pieces[1]).get_opcodes()
        stretches = [(cuts[0][a], cuts[0][b], cuts[1][c], cuts[1][d]) for kind, a, b, c, d in coarse if kind != "equal"]

    def span(side: int, first: int, after: int) -> Span:
        start = found[side][first].start() if first < len(found[side]) else len((left, right)[side])
        return start, found[side][after - 1].end() if after > first else start

    listed = []
    for a, b, c, d in stretches:
        if max(b - a, d - c) > _FINEST:
            listed.append(Change(span(0, a, b), span(1, c, d)))
            continue
        fine = SequenceMatcher(None, said[0][a:b], said[1][c:d], autojunk=False).get_opcodes()
        listed += [Change(span(0, a + i, a + j), span(1, c + k, c + m)) for kind, i, j, k, m in fine if kind != "equal"]
    return listed


def _cuts(said: list[str]) -> list[int]:
    """Where pieces begin. The words themselves decide, so that both texts are cut alike however they are wrapped."""
    inner = (at for at in range(1, len(said)) if not crc32(f"{said[at - 1]} {said[at]}".encode(errors="replace")) % 12)
    return [0, *inner, len(said)]
