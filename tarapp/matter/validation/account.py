"""The count from collected to produced, with every exclusion."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from tarapp.domain.items import Disposition
from tarapp.domain.productions import Treatment
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.collect.culling import culls
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import produced_mask
from tarapp.matter.validation.population import Population, count
from tarapp.output.report import Table
from tarapp.store.sources import item_groups

_SEARCH = re.compile("by the search .*", re.DOTALL)  # counsel's terms, which may name tags and notes too


@dataclass(frozen=True, slots=True)
class Exclusion:
    reason: str
    outside: int  # set aside before the first call
    inside: int  # set aside later, and so still covered


def exclusions(matter: Matter, population: Population, private: bool = False) -> list[Exclusion]:
    """A document that two culls set aside is counted under the first. Only a `private` list words a search."""
    coding, listed = population.coding, []
    reasons = [
        (
            cull.reason if private else _SEARCH.sub("by a search, whose terms are not disclosed", cull.reason),
            cull.documents,
        )
        for cull in culls(matter)
    ]
    seen = np.zeros(coding.catalogue.size, bool)
    for reason, mask in [*reasons, ("Sequestered or purged", coding.register(SEQUESTERED).marked)]:
        if (new := mask & ~seen).any():
            listed.append(Exclusion(reason, count(new & population.outside), count(new & population.covered)))
        seen |= mask
    return listed


def collected(matter: Matter, population: Population) -> Table:
    items = Counter[str]()
    for _, _, disposition, ids, _ in item_groups(matter.store):
        items[disposition] += len(ids)
    documents = count(population.covered | population.outside)
    rows: list[tuple[str, int]] = [
        ("Items collected", sum(items[disposition] for disposition in Disposition)),
        ("Less duplicates", items[Disposition.DUPLICATE]),
        ("Less containers, whose contents are counted", items[Disposition.CONTAINER]),
        ("Less system files, and other excluded items", items[Disposition.EXCLUDED]),
    ]
    if purged := documents - items[Disposition.DOCUMENT]:
        rows.append(("Plus purged documents, which are still accounted for", purged))
    rows.append(("Documents", documents))
    if population.outside.any():
        rows.append(("Less documents set aside before review began (listed below)", count(population.outside)))
    return Table(
        ["From collection to review", "Count"], [*rows, ("Documents covered", count(population.covered))], True
    )


def reviewed(population: Population) -> Table:
    coding, pile = population.coding, population.pile
    coded, aside = coding.responsive | coding.not_responsive, ~coding.active
    rows = [
        ("Read and coded responsive", count(population.found)),
        ("Read and coded not responsive", count(population.covered & ~population.found & ~pile)),
        ("Coded responsive without being read", count(pile & coding.responsive)),
        ("Coded not responsive without being read", count(pile & coding.not_responsive)),
        ("Set aside after review began, unread", count(pile & ~coded & aside)),
        ("Undecided, or reviewers disagree", count(pile & ~coded & ~aside & ~coding.unread)),
        ("Unread", count(pile & coding.unread)),
    ]
    shown = [row for row in rows if row[1] or row in (rows[0], rows[1], rows[-1])]
    return Table(["The review", "Count"], [*shown, ("Documents covered", count(population.covered))], True)


def produced(matter: Matter, population: Population) -> Table:
    """What became of the documents found, and of the others that went out, such as their families."""
    coding, found = population.coding, population.found
    out, redacted = (coding.catalogue.fit(produced_mask(matter, *kinds)) for kinds in ((), (Treatment.REDACTED,)))
    slipped = coding.catalogue.fit(produced_mask(matter, Treatment.WITHHELD))
    withheld = ~out & (slipped | coding.privileged.where(True) | ~coding.visible)
    # A volume and the privilege log count family members too, so their figures are those of the last column.
    listed = found | out | slipped | (withheld & coding.catalogue.with_families(found))
    fates = {
        "Produced in full": out & ~redacted,
        "Produced with redactions": redacted,
        "Withheld": withheld & listed,
        "Not yet produced": found & ~out & ~withheld,
        "Total": listed,
    }
    rows = [(name, count(fate & found), count(fate & ~found), count(fate)) for name, fate in fates.items()]
    columns = ["From review to production", "Read and coded responsive", "Family members and others", "All"]
    return Table(columns, rows, True)
