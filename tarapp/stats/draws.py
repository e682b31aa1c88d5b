"""Random draws that anyone can repeat from the population's keys and the seed, with nothing but SHA-256."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count

import numpy as np
from numpy.typing import NDArray


def population_hash(sorted_keys: NDArray[np.uint64]) -> str:
    """Of the keys in rising order, each as eight bytes, most significant first."""
    return sha256(sorted_keys.astype(">u8").tobytes()).hexdigest()


def places(seed: str, size: int) -> Iterator[int]:
    """Every place in a list of `size`, in random order.

    Try n, from 1, picks SHA-256("seed,n") modulo the size; a place that is already taken is passed over.
    The work grows with the sample and not with the population, so a reviewer never waits for a draw.
    """
    taken: set[int] = set()
    for attempt in count(1):
        if len(taken) == size:
            return
        place = int.from_bytes(sha256(f"{seed},{attempt}".encode()).digest()) % size
        if place not in taken:
            taken.add(place)
            yield place
