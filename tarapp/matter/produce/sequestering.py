"""Sequestering hides documents, with their attachments and copies, until they are restored."""

from collections.abc import Iterable

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.errors import TarappError
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.families import with_descendants
from tarapp.matter.matter import Matter
from tarapp.store import purging


def with_copies(matter: Matter, numbers: Iterable[int]) -> list[int]:
    """These, their attachments, and the same files wherever else they are attached."""
    found = list(numbers)
    return with_attachments(matter, [*found, *purging.with_same_original(matter.store, found)])


def with_attachments(matter: Matter, numbers: Iterable[int]) -> list[int]:
    """Not those that were purged before, which keep the tombstone that they have."""
    found = with_descendants(numbers, purging.parents(matter.store))
    return [number for number in found if matter.catalogue.present[number]]


def sequester(matter: Matter, numbers: Iterable[int], reason: str = "") -> list[int]:
    """Hide documents, with their attachments and copies, from every list, search, queue, model and volume."""
    matter.require_whole("Sequestering")
    hidden = with_copies(matter, numbers)
    if not hidden:
        raise TarappError("No document was chosen.")
    matter.mark(SEQUESTERED, hidden, True, reason=reason.strip())
    return hidden


def sequestered(matter: Matter) -> Numbers:
    coding = matter.coding
    return np.flatnonzero(coding.catalogue.present & ~coding.visible)


def restore(matter: Matter, numbers: Iterable[int]) -> list[int]:
    matter.require_whole("Restoring")
    back = [number for number in with_copies(matter, numbers) if not matter.coding.visible[number]]
    if not back:
        raise TarappError("None of these documents is sequestered.")
    matter.mark(SEQUESTERED, back, None)
    return back
