"""A list of words, searched by wildcard or by spelling."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from string import ascii_lowercase

from tarapp.domain.arrays import Numbers
from tarapp.domain.query import stem_of, word_pattern

_STRETCH = 10_000  # characters


class Vocabulary:
    """Scans can hold millions of words, so they are kept in stretches of text, not as a string each."""

    def __init__(self, lines: str, counts: Numbers):
        """`lines` has a word to each line, in order. `counts` says how many documents hold each."""
        self._counts = counts
        self._stretches = [f"\n{stretch}\n" for stretch in _cut(lines)] or ["\n\n"]
        self._firsts = [stretch.split("\n", 2)[1] for stretch in self._stretches]
        self._before = [0, *accumulate(stretch.count("\n") - 1 for stretch in self._stretches)]

    def count(self, word: str) -> int:
        at = self._stretch_of(word)
        place = self._stretches[at].find(f"\n{word}\n") if word else -1
        return int(self._counts[self._before[at] + self._stretches[at].count("\n", 0, place)]) if place >= 0 else 0

    def matching(self, word: str) -> list[str]:
        pattern, stem = word_pattern(word), stem_of(word)
        stretches = self._stretches[self._stretch_of(stem) : self._stretch_of(f"{stem}\U0010ffff") + 1]
        return [found for stretch in stretches for found in pattern.findall(stretch)]

    def slips(self, word: str) -> list[str]:
        """The words that one slip of the fingers makes of this one: a letter dropped, added, changed or swapped."""
        made = set()
        for at in range(len(word) + 1):
            head, tail = word[:at], word[at:]
            made |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
            made |= {head + letter + rest for letter in {*ascii_lowercase, *word} for rest in (tail, tail[1:])}
        return sorted(slip for slip in made - {word} if self.count(slip))

    def _stretch_of(self, word: str) -> int:
        return max(bisect_right(self._firsts, word) - 1, 0)


def _cut(lines: str) -> Iterator[str]:
    start = 0
    while start < len(lines):
        end = lines.find("\n", start + _STRETCH) % (len(lines) + 1)
        yield lines[start:end]
        start = end + 1
