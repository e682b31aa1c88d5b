"""Which documents embed which."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

ATTACHMENT = "attachment:"


def attachment_field(key: str) -> str:
    """The name of the header line on which an email lists this attachment."""
    return ATTACHMENT + key


def ancestors(numbers: Iterable[int], parents: Mapping[int, int | None]) -> set[int]:
    """The documents that embed any of these, at whatever depth."""
    found: set[int] = set()
    for number in numbers:
        parent = parents.get(number)
        while parent and parent not in found:
            found.add(parent)
            parent = parents.get(parent)
    return found


def with_descendants(numbers: Iterable[int], parents: Mapping[int, int]) -> list[int]:
    children, found = defaultdict(list), list(dict.fromkeys(map(int, numbers)))
    for child, parent in parents.items():
        children[parent].append(child)
    for number in found:
        found += children.pop(number, ())
    return sorted(set(found))
