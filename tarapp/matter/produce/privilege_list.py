"""The list of attorneys, firms and domains, and the documents that name them."""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.catalogue import Catalogue
from tarapp.domain.errors import TarappError
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.matter import Matter
from tarapp.matter.search.searching import find
from tarapp.store.purging import parents
from tarapp.text.words import words

SCREEN = "privilege-screen"  # one for each entry: {"name": its words, "role", "text"}
_ADDRESS = re.compile(r"[^\s<>,;\"']+@[^\s<>,;\"']+")
_DOMAIN = re.compile(r"(?:\*?@|https?://(?:www\.)?|www\.)?((?:[\w-]+\.)+[a-z]{2,})/?", re.IGNORECASE)
_TITLES = {"mr", "ms", "mrs", "dr", "esq", "esquire", "jr", "sr", "ii", "iii", "jd"}
_FIRM_ENDINGS = {"llp", "llc", "pllc", "pc", "pa", "lp", "ltd", "inc", "plc", "apc"}


class Role(StrEnum):
    ATTORNEY = "attorney"
    FIRM = "firm"
    DOMAIN = "domain"
    PHRASE = "phrase"


class Entry(NamedTuple):
    role: Role
    text: str

    @property
    def spellings(self) -> list[list[str]]:
        """The runs of words that stand for it."""
        said = words(_ADDRESS.sub(" ", self.text))
        found = list(map(words, _ADDRESS.findall(self.text)))
        if self.role is Role.ATTORNEY and (said := [word for word in said if word not in _TITLES]):
            last, comma, rest = _ADDRESS.sub(" ", self.text).partition(",")
            if comma and set(words(rest)) - _TITLES:
                said = [word for word in [*words(rest), *words(last)] if word not in _TITLES]
            first, surname = said[0], said[-1]
            found += [said]
            if len(said) > 1:
                found += [[first, surname], [surname, first], [first + surname]]
                found += [[first[0] + surname]] * (len(surname) > 4)
        elif self.role is Role.FIRM:
            name = words(self.text.replace(".", ""))
            name = name[:-1] if len(name) > 1 and name[-1] in _FIRM_ENDINGS else name
            name = [word for word in name if word != "and"] or name
            found += [said, name, [*name[:-1], "and", name[-1]] if len(name) > 1 else name]
        else:
            found += [said]
        return [list(run) for run in dict.fromkeys(map(tuple, filter(None, found)))]

    @property
    def query(self) -> str:
        runs = self.spellings
        phrases = ['"' + " ".join(run) + '"' for run in runs]
        if self.role is Role.ATTORNEY:  # a middle name or initial may stand between
            phrases += [f'("{run[0]}" PRE/2 "{run[1]}")' for run in runs if len(run) == 2 and min(map(len, run)) > 1]
        return " OR ".join(phrases)


def counsel_test(entries: Sequence[Entry]) -> Callable[[str], bool]:
    """Tells whether a sender or a recipient is on the list."""
    runs = [(entry.role, run) for entry in entries if entry.role is not Role.PHRASE for run in entry.spellings]
    pairs = [set(run) for role, run in runs if role is Role.ATTORNEY and len(run) == 2]
    phrases = [f" {' '.join(run)} " for _, run in runs]

    @cache
    def is_counsel(person: str) -> bool:
        spaced = f" {' '.join(said := words(person))} "
        return any(phrase in spaced for phrase in phrases) or any(pair.issubset(said) for pair in pairs)

    return is_counsel


def entry_of(text: str, role: Role | None = None) -> Entry:
    """Without a role, it is told from the spelling."""
    text = " ".join(text.split())
    if not (said := words(text.replace(".", ""))) or len(text) > 200:
        raise TarappError(f"An entry needs letters or digits, and at most 200 characters: {text[:40]!r}.")
    if (domain := _DOMAIN.fullmatch(text)) and role in (None, Role.DOMAIN):
        return Entry(Role.DOMAIN, domain[1].lower())
    if role is Role.DOMAIN:
        raise TarappError(f"{text!r} is not a domain. Give one such as lawfirm.com.")
    return Entry(role or (Role.FIRM if said[-1] in _FIRM_ENDINGS or "&" in text else Role.ATTORNEY), text)


def entries_in(text: str, role: Role | None = None) -> list[Entry]:
    """A list as it is typed or pasted: an entry on each line, or between semicolons or tabs."""
    return [entry_of(piece.strip(' ",'), role) for piece in re.split(r"[\r\n;\t]", text) if words(piece)]


def screen_entries(matter: Matter) -> list[Entry]:
    payloads = (event.payload for event in matter.ledger.standing(SCREEN))
    return sorted({Entry(Role(payload["role"]), payload["text"]) for payload in payloads})


def add_entries(matter: Matter, entries: Iterable[Entry]) -> None:
    known = {(role, text.casefold()) for role, text in screen_entries(matter)}
    new = {(role, text.casefold()): {"role": role, "text": text} for role, text in entries}
    matter.ledger.append_all((SCREEN, payload, ()) for key, payload in new.items() if key not in known)


def remove_entry(matter: Matter, text: str) -> None:
    events = [event for event in matter.ledger.standing(SCREEN) if event.payload["text"].casefold() == text.casefold()]
    if not events:
        raise TarappError(f"{text!r} is not on the privilege list.")
    matter.ledger.undo(events)


class Screen:
    """The list's hits, kept until the list or the documents change. Get it with `matter.part(Screen)`."""

    def __init__(self, matter: Matter):
        self._matter = matter
        self._found: tuple[Catalogue, list[Entry], dict[Entry, NDArray[np.int64]], Mask] | None = None
        self._parents: tuple[Catalogue, Numbers, Numbers] | None = None
        matter.subscribe(lambda changes: setattr(self, "_found", None) if SEQUESTERED in changes else None)

    def hits(self, catalogue: Catalogue) -> tuple[dict[Entry, NDArray[np.int64]], Mask]:
        """Each entry's documents; and all of them with their attachments."""
        matter, found, entries = self._matter, self._found, screen_entries(self._matter)
        if not found or found[0] is not catalogue or found[1] != entries:
            each = {entry: np.flatnonzero(find(matter, entry.query)) for entry in entries}
            named = catalogue.mask(np.concatenate([np.zeros(0, np.int64), *each.values()]))
            found = self._found = catalogue, entries, each, named | self.attached_to(catalogue, named)
        return found[2], found[3]

    def attached_to(self, catalogue: Catalogue, holders: Mask) -> Mask:
        """Their attachments, at whatever depth."""
        attached = np.zeros_like(holders)
        if not holders.any():
            return attached
        if not (known := self._parents) or known[0] is not catalogue:
            pairs = np.array([*parents(self._matter.store).items()], np.int64).reshape(-1, 2)
            pairs = pairs[pairs.max(axis=1) < catalogue.size]
            known = self._parents = catalogue, pairs[:, 0], pairs[:, 1]
        _, children, above = known
        while (new := (holders | attached)[above] & ~attached[children]).any():
            attached[children[new]] = True
        return attached & catalogue.present
