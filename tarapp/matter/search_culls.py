"""Culling by a search. Families stay whole, and whatever is in doubt stays in the review."""

import secrets

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.matter.coding import CULLED, Coding
from tarapp.matter.fields import unsearchable
from tarapp.matter.matter import Matter


def culled_by_search(coding: Coding, hits: Mask, keeping: bool) -> Mask:
    """With `keeping`, the hits are what stays. A document that could not be searched might have been one."""
    hits = coding.catalogue.fit(hits, keeping)  # what was added since the search stays too
    staying = hits | unsearchable(coding) if keeping else coding.active & ~hits
    return coding.active & ~coding.catalogue.with_families(staying)


def cull_by_search(matter: Matter, query: str, hits: Mask, keeping: bool) -> int:
    numbers = np.flatnonzero(culled_by_search(matter.coding, hits, keeping))
    reason = f"{'Not found' if keeping else 'Found'} by the search {query}"
    matter.mark(CULLED, numbers, True, name=secrets.token_hex(4), reason=reason)
    return len(numbers)
