"""Culling by a search. Whatever is in doubt stays in the review."""

from tarapp.domain.arrays import Mask
from tarapp.matter.collect.culling import Cull, cull, cullable
from tarapp.matter.matter import Matter
from tarapp.matter.search.fields import unsearchable


def culled_by_search(matter: Matter, hits: Mask, keeping: bool) -> Mask:
    """With `keeping`, the hits stay, and so does what might have been one: the unsearchable and the newly added."""
    coding = matter.coding
    hits = coding.catalogue.fit(hits, keeping)
    return cullable(matter, ~(hits | unsearchable(coding)) if keeping else hits)


def cull_by_search(matter: Matter, query: str, hits: Mask, keeping: bool) -> Cull:
    reason = f"{'Not found' if keeping else 'Found'} by the search {query}"
    return cull(matter, culled_by_search(matter, hits, keeping), reason)
