"""Freezes sets of documents in the ledger, small enough to log a million before every batch of draws.

A *roster* lists the matter's keys once. A frozen set is one bit for each place in a roster, so it keeps its meaning
when documents are added, or imported again under other control numbers.
"""

import secrets
import zlib
from base64 import b64decode, b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.catalogue import Catalogue
from tarapp.domain.errors import TarappError
from tarapp.matter.matter import Matter
from tarapp.stats.draws import population_hash

ROSTER = "roster"  # {"after": the roster that it extends, "keys"}
Keys = NDArray[np.uint64]
_LONGEST_SEED, _MOST_BYTES = 200, 1 << 29


def pack(array: NDArray[Any]) -> str:
    data = (np.packbits(array) if array.dtype == bool else array).tobytes()
    return b64encode(zlib.compress(data, int(array.dtype == bool))).decode()  # keys and scores would not shrink


def unpack(packed: str, dtype: str) -> NDArray[Any]:
    return np.frombuffer(zlib.decompressobj().decompress(b64decode(packed), _MOST_BYTES), dtype)


def spelled_keys(keys: Keys) -> list[str]:
    return keys.astype(">u8").tobytes().hex(" ", 8).split()


def in_key_order(catalogue: Catalogue, mask: Mask) -> tuple[Numbers, str]:
    """A population as a draw counts it, and its hash."""
    numbers = catalogue.key_order[mask[catalogue.key_order]]
    return numbers, population_hash(catalogue.keys[numbers])


def seed_entry(supplied: str | None) -> dict[str, object]:
    if supplied is None:
        return {"seed": secrets.token_hex(16), "supplied": False}
    if not 0 < len(seed := supplied.strip()) <= _LONGEST_SEED or not seed.isprintable():
        raise TarappError(f"A seed is one line of 1 to {_LONGEST_SEED} characters, such as twenty rolls of a die.")
    return {"seed": seed, "supplied": True}


class Rosters:
    def __init__(self, matter: Matter):
        self._matter = matter
        self._keys: dict[str, Keys] = {}
        self._catalogue = matter.catalogue
        self._numbers: dict[str, Numbers | None] = {}

    def keys(self, roster: str) -> Keys:
        if (keys := self._keys.get(roster)) is None:
            parts, at = [], roster
            while at:
                payload = self._matter.ledger.by_hash[at].payload
                parts.append(unpack(payload["keys"], ">u8"))
                at = payload["after"]
            keys = np.concatenate(parts[::-1]).astype(np.uint64)
            self._keys = {**dict(list(self._keys.items())[-3:]), roster: keys}
        return keys

    def current(self) -> str:
        """The roster whose places are today's document numbers. Hold the ledger's lock."""
        ledger, keys = self._matter.ledger, self._matter.catalogue.keys
        last = next((event.hash for event in reversed(ledger.of_kind(ROSTER))), "")
        known = len(self.keys(last)) if last and self._moved(last) is None else 0
        if known == len(keys):
            return last
        return ledger.append(ROSTER, {"after": last if known else "", "keys": pack(keys[known:].astype(">u8"))}).hash

    def _moved(self, roster: str) -> Numbers | None:
        """Today's number for each place, or None where the two are the same."""
        catalogue = self._matter.catalogue
        if catalogue is not self._catalogue:
            self._catalogue, self._numbers = catalogue, {}
        if roster not in self._numbers:
            keys = self.keys(roster)
            same = np.array_equal(keys, catalogue.keys[: len(keys)])
            self._numbers[roster] = None if same else catalogue.numbers_of(spelled_keys(keys))
        return self._numbers[roster]

    def missing(self) -> int:
        """How many documents of the latest roster, or an earlier one that it does not extend, are gone altogether."""
        events = self._matter.ledger.of_kind(ROSTER)
        ends = {event.hash for event in events} - {event.payload.get("after") for event in events}
        moves = ((self.keys(roster), self._moved(roster)) for roster in ends)
        return max((int(((moved == 0) & (keys != 0)).sum()) for keys, moved in moves if moved is not None), default=0)

    def places(self, packed: str) -> Numbers:
        return np.flatnonzero(np.unpackbits(unpack(packed, "u1")).view(bool))

    def numbers(self, roster: str, places: Numbers) -> Numbers:
        """With 0 for a document that is gone."""
        moved = self._moved(roster)
        return places if moved is None else moved[places]

    def thaw(self, roster: str, packed: str) -> Mask:
        mask = np.zeros(self._matter.catalogue.size, bool)
        mask[self.numbers(roster, self.places(packed))] = True
        mask[0] = False
        return mask
