"""Divides coded documents so that duplicates stay together and each part has its share of both calls."""

import numpy as np

from tarapp.domain.arrays import Mask, Numbers

PARTS = 3


def thirds(responsive: Mask, groups: Numbers, seed: int) -> Numbers:
    """Each document's part: 0, 1 or 2. Those with the same value in `groups` get the same one."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    hits = np.bincount(group_of, responsive).astype(np.int64)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    parts, held = np.zeros(len(sizes), np.int64), [[0] * PARTS, [0] * PARTS]
    # Large groups go first, so that small ones can even the parts out.
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")].tolist():
        counts = held[bool(hits[group])]
        parts[group] = part = counts.index(min(counts))
        held[0][part] += sizes[group] - hits[group]
        held[1][part] += hits[group]
    return parts[group_of]


def subsample(responsive: Mask, most: int) -> Numbers:
    """At most about `most` positions, with the two calls in their own proportion and at least two of each."""
    if len(responsive) <= most:
        return np.arange(len(responsive))
    random = np.random.default_rng(0)
    sides = np.flatnonzero(responsive), np.flatnonzero(~responsive)
    taken = [random.permutation(side)[: max(2, round(most * len(side) / len(responsive)))] for side in sides]
    return np.sort(np.concatenate(taken))
