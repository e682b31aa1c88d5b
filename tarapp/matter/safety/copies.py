"""Full copies of a matter, and the record of everything that has left it with documents inside."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job
from tarapp.matter.families import ancestors
from tarapp.matter.matter import SUFFIX, Matter
from tarapp.matter.safety.parcels import with_suffix
from tarapp.store import purging
from tarapp.store.copying import copy_matter

COPIED = "copied"  # {"what", "where", and either "documents" (keys) or "below" (every number under it)}


def full_copy(matter: Matter, path: Path) -> Job[Path]:
    path = with_suffix(path, SUFFIX)
    if path.exists():
        raise TarappError(f"{path.name} already exists, and a copy never replaces a matter. Choose another name.")
    yield from copy_matter(matter.store, path)
    note_copy(matter, "Full copy", path, below=matter.catalogue.size)
    return path


def holders_of(matter: Matter, numbers: Sequence[int]) -> set[int]:
    """The other documents whose originals have one of these inside them."""
    inner = set(numbers)
    if not inner:
        return set()
    archives = [archive for archive, files in purging.opened_archives(matter.store).items() if files & inner]
    return {*archives, *ancestors([*numbers, *archives], purging.parents(matter.store))} - inner


def enclosing_sequestered(matter: Matter) -> set[int]:
    """The documents whose originals must stay behind."""
    return holders_of(matter, np.flatnonzero(matter.catalogue.present & ~matter.coding.visible).tolist())


def note_copy(matter: Matter, what: str, path: Path, **holds: object) -> None:
    matter.ledger.append(COPIED, {"what": what, "where": str(path.resolve()), **holds})


def copies_holding(matter: Matter, numbers: Iterable[int]) -> list[str]:
    """What a purge of these documents cannot reach, in words."""
    chosen = list(numbers)
    keys, lowest = set(matter.catalogue.keys_of(chosen)), min(chosen, default=matter.catalogue.size)
    return [
        f"{event.payload['what']} of {event.time[:10]}: {event.payload['where']}"
        for event in matter.ledger.of_kind(COPIED)
        if lowest < event.payload.get("below", 0) or not keys.isdisjoint(event.payload.get("documents", ()))
    ]
