"""Finds documents by the ids that people give: a control number, a source id or a Bates number."""

import re
from collections import defaultdict
from collections.abc import Sequence

from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import PRODUCED, find_each
from tarapp.store.documents import with_source_ids

_CONTROL_NUMBER = re.compile(r"DOC(\d{7,12})", re.IGNORECASE)


def match_ids(matter: Matter, ids: Sequence[str], sequestered: bool = False) -> dict[str, int]:
    """The document that each id names. Unknown ids are left out; one that names two documents is an error."""
    visible = matter.catalogue.present if sequestered else matter.coding.visible
    named = with_source_ids(matter.store, ids)
    named += [(name, int(match[1])) for name in ids if (match := _CONTROL_NUMBER.fullmatch(name))]
    if matter.ledger.of_kind(PRODUCED):
        others = [name for name in set(ids) - {name for name, _ in named} if not name.endswith("*")]
        named += [(name, int(number)) for name, found in find_each(matter, others) for number in found]
    matches = defaultdict(set)
    for name, number in named:
        if number < len(visible) and visible[number]:
            matches[name].add(number)
    for name, numbers in matches.items():
        if len(numbers) > 1:
            listed = ", ".join(map(control_number, sorted(numbers)[:3]))
            raise TarappError(f"The id {name!r} matches {len(numbers)} documents ({listed}). Use a control number.")
    return {name: numbers.pop() for name, numbers in matches.items()}


def resolve_ids(matter: Matter, ids: Sequence[str], sequestered: bool = False) -> list[int]:
    matches = match_ids(matter, ids, sequestered)
    if unknown := [name for name in ids if name not in matches]:
        more = f" (nor {len(unknown) - 1:,} more)" if len(unknown) > 1 else ""
        raise TarappError(f"No document of this matter has the id {unknown[0]!r}{more}.")
    return [matches[name] for name in ids]
