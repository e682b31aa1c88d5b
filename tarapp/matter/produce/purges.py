"""Purging erases documents from the matter and its backups, and leaves a tombstone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tarapp.domain.counting import plural
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event, Payload
from tarapp.domain.items import Source
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.coding import NOTE
from tarapp.matter.families import attachment_field
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import GONE_OUT, volumes
from tarapp.matter.produce.sequestering import with_attachments, with_copies
from tarapp.matter.safety.backups import Backups
from tarapp.matter.safety.copies import copies_holding, holders_of
from tarapp.matter.search.duplicates import quoting
from tarapp.output.burning import without_fields
from tarapp.search.quotes import own_text
from tarapp.store import purging
from tarapp.store.kept_pages import kept_digests, load_kept_pages, save_kept_page
from tarapp.store.sources import load_sources

PURGED = "purged"  # the tombstone: {"documents", "holders", "source", "added", "reason", "erased": events' hashes}
LOG_ENTRY = "log-entry"
_FINISHED = "finished-purges"


@dataclass(frozen=True)
class Purge:
    """What would be erased, to confirm."""

    numbers: Sequence[int]
    holders: Sequence[int]  # they keep their text, but lose the original, which embeds an erased document
    out_of_reach: Sequence[str]
    source: Source | None = None
    shared: int = 0  # documents of the import that stay, because another import holds them too
    quoting: Sequence[int] = ()  # documents that stay, yet quote an erased one

    @property
    def warnings(self) -> list[str]:
        """What the user confirms."""
        what = plural(len(self.numbers))
        what = f"the import of {self.source.path}, with {what}," if self.source else f"{what} ({_some(self.numbers)})"
        lines = [f"This erases {what} from the matter and its backups. It cannot be undone."]
        if self.holders:
            lines.append(
                f"These embed one of them, so they keep their text but lose their original: {_some(self.holders)}."
            )
        if self.shared:
            lines.append(f"Documents that stay, because another import holds them too: {self.shared:,}.")
        if self.quoting:
            lines.append(f"These quote one of them, and are not erased: {_some(self.quoting)}.")
        return lines + [f"Beyond reach, to destroy yourself: {place}" for place in self.out_of_reach]


def _some(numbers: Sequence[int]) -> str:
    return ", ".join(map(control_number, numbers[:5])) + f" and {len(numbers) - 5:,} more" * (len(numbers) > 5)


def plan_purge(matter: Matter, numbers: Iterable[int]) -> Purge:
    plan = _plan(matter, with_copies(matter, numbers))
    if not plan.numbers:
        raise TarappError("No document was chosen.")
    return replace(plan, quoting=sorted(quoters(matter, plan.numbers)))


def quoters(matter: Matter, numbers: Sequence[int]) -> set[int]:
    """Other documents that hold at least half of what one of these says in its own words."""
    said = (text for text in map(own_text, matter.texts(numbers)) if len(text.split()) >= 4)
    return {number for text in said for number, share in quoting(matter, text).items() if share >= 0.5} - set(numbers)


def imports(matter: Matter) -> list[Source]:
    return load_sources(matter.store)


def plan_import_purge(matter: Matter, source_id: int) -> Purge:
    source = next((source for source in imports(matter) if source.id == source_id), None)
    if source is None:
        raise TarappError(f"This matter has no import number {source_id}.")
    numbers, shared = purging.only_in_source(matter.store, source_id)
    return replace(_plan(matter, with_attachments(matter, numbers)), source=source, shared=shared)


def _plan(matter: Matter, numbers: list[int]) -> Purge:
    matter.require_whole("Purging")
    holding = (it for it in volumes(matter) if np.isin(it.where(*GONE_OUT), numbers).any())
    sent = [f"Volume {volume.name}: {volume.facts['folder']}" for volume in holding]
    return Purge(numbers, sorted(holders_of(matter, numbers)), [*copies_holding(matter, numbers), *sent])


def purge(matter: Matter, plan: Purge, reason: str = "") -> Job[None]:
    """It cannot be undone, nor cancelled once it has begun. The tombstone comes first, so a crash can be made good."""
    matter.require_whole("Purging")
    yield Progress("Erasing")
    keys, source = matter.catalogue.keys_of(plan.numbers), plan.source
    payload = {"documents": keys, "holders": matter.catalogue.keys_of(plan.holders), "reason": reason.strip()}
    payload |= {"source": source.id, "added": source.added.isoformat()} if source else {}  # type: ignore[dict-item]
    matter.ledger.append(PURGED, payload | {"erased": [event.hash for event in _quoting(matter, set(keys), source)]})
    finish_purges(matter)


def _quoting(matter: Matter, keys: set[str], source: Source | None) -> list[Event]:
    """Events in which a person may have copied out a document's words, and those that name an erased import."""
    written = (*matter.ledger.of_kind(NOTE), *matter.ledger.of_kind(LOG_ENTRY))
    found = [event for event in written if event.payload and keys.issuperset(event.payload["documents"])]
    if source:
        name = source.path.replace("\\", "/").rpartition("/")[2]
        namesakes = [other for other in imports(matter) if other.id != source.id and other.path.endswith(name)]
        found += [it for it in matter.ledger.of_kind("import") if not namesakes and it.payload.get("source") == name]
    return found


def unfinished_purges(matter: Matter) -> list[Event]:
    done, catalogue = matter.setting(_FINISHED, []), matter.catalogue

    def came_back(facts: Payload) -> bool:
        """A matter that was rebuilt from a backup has the tombstone before it has the document."""
        return "source" not in facts and bool(catalogue.present[catalogue.numbers_of(facts["documents"])].any())

    tombstones = () if matter.assigned_to else matter.ledger.of_kind(PURGED)
    return [event for event in tombstones if event.hash not in done or came_back(event.payload)]


def finish_purges(matter: Matter) -> None:
    """Carry out every tombstone that this copy has not yet carried out."""
    store, tombstones = matter.store, unfinished_purges(matter)
    if not tombstones:
        return
    for tombstone in tombstones:
        facts, numbers_of = tombstone.payload, matter.catalogue.numbers_of
        holders = numbers_of(facts["holders"]).tolist()
        for holder in holders:
            _cover_names(matter, holder, facts["documents"])
        with store.write():
            for source in imports(matter):
                if (source.id, source.added.isoformat()) == (facts.get("source"), facts.get("added")):
                    purging.erase_source(store, source.id)
            stub = purging.UNTIL_IMPORTED if "source" in facts else purging.FOR_GOOD
            purging.erase(store, numbers_of(facts["documents"]).tolist(), stub)
            purging.drop_originals(store, holders)
            purging.erase_payloads(store, facts["erased"])
    matter.reload_ledger()
    matter.announce("sources")
    for leftover in matter.scratch.rglob("*"):  # such as an original that was opened in another program
        if leftover.is_file():
            leftover.unlink()
    matter.remember("place", {})  # it holds the last search
    purging.scrub(store, matter.scratch)
    matter.part(Backups).start_afresh()
    matter.remember(_FINISHED, [event.hash for event in matter.ledger.of_kind(PURGED)])


def _cover_names(matter: Matter, number: int, keys: Sequence[str]) -> None:
    """An email's kept pages list its attachments by name."""
    names = set(map(attachment_field, keys))
    for digest in kept_digests(matter.store, number):
        pages = load_kept_pages(matter.store, number, digest)
        for index, page in enumerate(pages):
            if (covered := without_fields(page, names)) is not page:
                save_kept_page(matter.store, number, digest, index, len(pages), covered)
