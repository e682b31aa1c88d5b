"""What to look for on behalf of a withheld or redacted document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from tarapp.domain.arrays import Mask, distinct
from tarapp.output.runs import RUN, Hashes, joined, runs
from tarapp.output.stock import stock_words
from tarapp.text.words import words

_SENTENCE = re.compile(r"(?<=[.?!])\s|\n\s*\n")
_LONG_NUMBERS = re.compile(r"\d(?:[-./]?\d){7,}"), re.compile(r"\d(?:[-./ ]?\d){7,}")
_FEWEST_OWN = 3  # words of a run that are not stock


@dataclass(frozen=True, slots=True)
class Origin:
    number: int
    family: int
    sent: int | None = None  # for an email, in seconds
    topic: str = ""  # the words of its subject, without RE and FW
    reply: bool = False
    original: str | None = None  # the hash


def opening(said: Sequence[str]) -> int:
    """By which an email is known where it is quoted."""
    return hash(tuple(said[:5]))


def long_numbers(text: str) -> set[str]:
    """As bare digits, which is how a spreadsheet holds them."""
    return {re.sub(r"^0+|\D", "", number) for pattern in _LONG_NUMBERS for number in pattern.findall(text)}


class Secret:
    """A document that is withheld or, if `passages` is not None, redacted.

    `messages` gives its own words first, then those that it quotes.
    """

    def __init__(self, origin: Origin, messages: Sequence[str], file_name: str, passages: Sequence[str] | None):
        self.origin, self.withheld, self.lengths = origin, passages is None, set[int]()
        signed = origin.sent is not None
        own, *quoted = said = [_Text(message, signed) for message in messages]
        self.openings = {opening(text.words) for text in quoted if text.words}
        self.own = self._telling([own] * (len(own.words) >= 3 or sum(map(len, own.words)) >= 8))
        self.quoted = np.setdiff1d(self._telling(text for text in quoted if len(text.words) >= RUN), self.own)
        self.size = len(self.whole) + sum(int(text.stock.sum()) for text in said)  # in words, roughly

        boxed = [_Text(passage, signed) for passage in passages or ()]
        for text in boxed:
            text.stock &= np.count_nonzero(~text.stock) >= RUN  # or else it was redacted for its own sake
        numbers = [number for text in boxed for piece in text.pieces() for number in long_numbers(piece)]
        brief = [*(text.words for text in boxed if len(text.words) < RUN), *([number] for number in numbers)]
        self.has_numbers = bool(numbers)
        self.passages = self._telling(text for text in boxed if len(text.words) >= RUN)
        self.brief = self._hashed(text for text in brief if sum(map(len, text)) >= 4)
        # Shorter than a run, so they count only within the thread.
        sentences = (words(piece) for text in (said if self.withheld else boxed) for piece in text.pieces())
        self.sentences = self._hashed(text for text in sentences if 4 <= len(text) < RUN)

        subject, stem = words(origin.topic), words(PurePath(file_name).stem)
        self.subject = self._hashed([subject] * (signed and len(subject) >= 4))
        self.name = self._hashed([words(file_name)] * ("." in file_name))
        self.stem = self._hashed([stem] * (len(stem) >= 3))
        self.title = " ".join(stem) * (len(stem) >= 2)  # as the subject of the email that sends it

    @property
    def whole(self) -> Hashes:
        return np.append(self.own, self.quoted)

    @property
    def hashes(self) -> Hashes:
        return joined([self.whole, self.passages, self.brief, self.sentences, self.subject, self.name, self.stem])

    def _runs(self, said: Sequence[str]) -> Hashes:
        self.lengths.add(length := min(len(said), RUN))
        return next(runs(said, [length]))

    def _hashed(self, texts: Iterable[Sequence[str]]) -> Hashes:
        return distinct(joined(map(self._runs, filter(None, texts))))

    def _telling(self, texts: Iterable["_Text"]) -> Hashes:
        return distinct(joined(self._runs(text.words)[text.telling] for text in texts))


class _Text:
    def __init__(self, text: str, signed: bool):
        self._text, self.words, self.stock = text, words(text), stock_words(text, signed)

    @property
    def telling(self) -> Mask:
        """For each run, whether it is more than a signature or a notice."""
        own = np.convolve(~self.stock, np.ones(min(len(self.words), RUN), int), "valid")
        return own >= max(1, min(int(own.max()), _FEWEST_OWN))

    def pieces(self) -> Iterator[str]:
        """Its sentences, but for those that are mostly stock."""
        at = 0
        for sentence in _SENTENCE.split(self._text):
            stock = self.stock[at : (at := at + len(words(sentence)))]
            if np.count_nonzero(~stock) >= min(len(stock), _FEWEST_OWN):
                yield sentence
