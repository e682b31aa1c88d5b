"""A list of words, searched by wildcard or by spelling."""

from bisect import bisect_left
from collections.abc import Iterator
from string import ascii_lowercase

from tarapp.domain.arrays import Numbers
from tarapp.domain.query import stem_of, word_pattern

_STRETCH = 200_000  # characters matched at a time, since no other thread runs meanwhile


class Vocabulary:
    def __init__(self, lines: str, counts: Numbers):
        """`lines` has a word to each line, in order. `counts` says how many documents hold each."""
        self._counts = counts
        self._stretches = list(_cut(lines))
        self._words = [word for stretch in self._stretches for word in stretch.split("\n")]

    def count(self, word: str) -> int:
        at = bisect_left(self._words, word)
        return int(self._counts[at]) if self._words[at : at + 1] == [word] else 0

    def matching(self, word: str) -> list[str]:
        pattern, stem = word_pattern(word), stem_of(word)
        if not stem:
            return [found for stretch in self._stretches for found in pattern.findall(stretch)]
        first, after = (bisect_left(self._words, limit) for limit in (stem, f"{stem}\U0010ffff"))
        return [found for found in self._words[first:after] if pattern.match(found)]

    def slips(self, word: str) -> list[str]:
        """The words that one slip of the fingers makes of this one: a letter dropped, added, changed or swapped."""
        made = set()
        for at in range(len(word) + 1):
            head, tail = word[:at], word[at:]
            made |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
            made |= {head + letter + rest for letter in {*ascii_lowercase, *word} for rest in (tail, tail[1:])}
        return sorted(slip for slip in made - {word} if self.count(slip))


def _cut(lines: str) -> Iterator[str]:
    start = 0
    while start < len(lines):
        end = lines.find("\n", start + _STRETCH) % (len(lines) + 1)
        yield lines[start:end]
        start = end + 1
