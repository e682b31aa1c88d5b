"""The account of what was collected. Every item has one disposition, so the totals add up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from threading import Lock

import numpy as np

from tarapp.domain.arrays import Mask, Numbers, distinct
from tarapp.domain.catalogue import PROBLEMS, Catalogue
from tarapp.domain.charts import Chart
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.items import Disposition, Item, Kind, Problem, Source, Totals
from tarapp.loadfile.deficiencies import Deficiency, gaps_and_overlaps
from tarapp.matter.coding import CULLED
from tarapp.matter.collect.culling import Cull, culls
from tarapp.matter.matter import Matter
from tarapp.matter.timeline import timeline
from tarapp.store import sources as stored

SOURCES = "sources"  # announced when the account changes
ITEM_COLUMNS = ("Disposition", "Document", "Custodian", "Found at", "Note")
TOTAL_COLUMNS = ("Items", "Documents", "Duplicates", "Containers", "Excluded", "Problems")
NOBODY = "(no custodian)"
_PROBLEMS, _HELD, _NUMBERS = "problems", "held", "numbers"
_NONE: Numbers = np.zeros(0, np.int64)


def import_turn(_: Matter) -> Lock:
    return Lock()


def is_importing(matter: Matter) -> bool:
    return matter.part(import_turn).locked()


@dataclass
class Share:
    """Some of the items: all of them, one source's, or one custodian's."""

    _ids: defaultdict[str, list[Numbers]] = field(default_factory=lambda: defaultdict(list))

    def add(self, name: str, ids: Numbers) -> None:
        self._ids[name].append(ids)

    def ids(self, *names: str) -> Numbers:
        """Of the items with these dispositions, or with any."""
        return np.sort(np.concatenate([_NONE, *(ids for name in names or Disposition for ids in self._ids[name])]))

    @property
    def problems(self) -> Numbers:
        return self.ids(_PROBLEMS)

    @property
    def documents(self) -> Numbers:
        return self.ids(_NUMBERS)

    @property
    def held(self) -> Numbers:
        """The documents under review that these items are, or are duplicates of."""
        return distinct(self.ids(_HELD))

    @property
    def totals(self) -> Totals:
        return Totals(*(sum(map(len, self._ids[name])) for name in (*Disposition, _PROBLEMS)))


@dataclass(frozen=True)
class Account:
    catalogue: Catalogue
    whole: Share
    sources: list[tuple[Source, Share]]
    custodians: list[tuple[str, Share]]
    kinds: list[tuple[Kind, Mask]]
    problems: list[tuple[Problem, Mask]]
    dates: Chart
    culls: list[Cull]
    deficiencies: list[Deficiency]


def account(matter: Matter) -> Account:
    """A document that is culled or set aside counts as excluded."""
    groups, coding = stored.item_groups(matter.store), matter.coding
    catalogue = coding.catalogue
    size = max([catalogue.size, *(documents.max() + 1 for *_, documents in groups)])  # an import may be under way
    active = np.pad(coding.active, (0, size - catalogue.size), constant_values=True)
    troubled = np.pad(coding.active & ~catalogue.with_problem(None), (0, size - catalogue.size))
    whole, by_source, by_custodian = Share(), defaultdict[int | None, Share](Share), defaultdict[str, Share](Share)
    for source, custodian, disposition, ids, documents in groups:
        lists = {disposition: ids, _HELD: documents[active[documents]]}
        if disposition == Disposition.DOCUMENT:
            lists[disposition], lists[Disposition.EXCLUDED] = ids[active[documents]], ids[~active[documents]]
            lists[_PROBLEMS], lists[_NUMBERS] = ids[troubled[documents]], lists[_HELD]
        for share in (whole, by_source[source], by_custodian[custodian or NOBODY]):
            for name, listed in lists.items():
                share.add(name, listed)
    kinds = [(kind, mask) for kind in Kind if (mask := catalogue.of_kind(kind) & coding.active).any()]
    return Account(
        catalogue,
        whole,
        [(source, by_source[source.id]) for source in stored.load_sources(matter.store)],
        sorted(by_custodian.items(), key=lambda pair: pair[0].casefold()),
        sorted(kinds, key=lambda pair: -pair[1].sum()),
        [(problem, mask) for problem in Problem if (mask := catalogue.with_problem(problem) & coding.active).any()],
        timeline(catalogue.dates[catalogue.families], coding.active, matter.time_zone).chart("Documents"),
        culls(matter),
        deficiencies(matter),
    )


def items(matter: Matter, ids: Sequence[int] | Numbers) -> Iterator[Item]:
    coding = matter.coding
    reasons = {mark.payload.get("name", ""): mark.payload.get("reason", "") for mark in matter.ledger.standing(CULLED)}
    for item in stored.load_items(matter.store, ids):
        number = item.document or 0
        if number >= coding.catalogue.size or not number:
            yield item
        elif not coding.visible[number]:
            disposition = Disposition.EXCLUDED if item.disposition is Disposition.DOCUMENT else item.disposition
            yield replace(item, disposition=disposition, source_path="", detail="Sequestered.")
        elif item.disposition is not Disposition.DOCUMENT:
            yield item
        elif not coding.active[number]:
            why = "; ".join(reason for name, reason in reasons.items() if coding.register(CULLED, name).value(number))
            yield replace(item, disposition=Disposition.EXCLUDED, detail=f"Culled. {why}")
        else:
            problem = PROBLEMS[coding.catalogue.problems[number]]
            yield replace(item, detail=f"{problem.label}. {item.detail}".strip() if problem else "")


def item_row(item: Item) -> tuple[str, ...]:
    """Under ITEM_COLUMNS."""
    document = control_number(item.document) if item.document else ""
    return item.disposition.capitalize(), document, item.custodian, item.source_path, item.detail


def total_row(totals: Totals) -> tuple[int, ...]:
    """Under TOTAL_COLUMNS."""
    return tuple(totals.named().values())


def deficiencies(matter: Matter) -> list[Deficiency]:
    found, ranges = stored.load_findings(matter.store)
    return sorted([*found, *gaps_and_overlaps(ranges)], key=lambda it: (it.load_file, it.line))


def rename_custodian(matter: Matter, old: str, new: str) -> None:
    """Giving two the same name merges them."""
    matter.require_whole("Renaming a custodian")
    if not new.strip():
        raise TarappError("A custodian needs a name.")
    if not stored.rename_custodian(matter.store, "" if old == NOBODY else old, new.strip()):
        raise TarappError(f"This matter has no custodian {old!r}.")
    matter.ledger.append("custodian-renamed", {"old": old, "new": new.strip()})
    matter.documents_changed()
