"""Checks an audit file, as the other side does: repeats every draw and figure, without the matter."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import isclose
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event, Payload, chain_faults
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.matter import Matter
from tarapp.matter.register import was_read
from tarapp.matter.validation import designs
from tarapp.matter.validation.batches import Batches
from tarapp.matter.validation.certificate import drawn_keys
from tarapp.matter.validation.frozen import ROSTER, Rosters, in_key_order, unpack
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import ISSUED, proof_of
from tarapp.matter.validation.replica import Replica
from tarapp.matter.validation.samples import LETTERS, NO, YES, Purpose, Sample, samples_of
from tarapp.matter.validation.sealing import FORMAT, REPORTED, SHOWN, figures_of, seal_of
from tarapp.stats.intervals import Interval, percent_down

_LARGEST = 2 << 30


def is_audit(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() == ".json" or (b'"tarapp audit' in file.read(200))


@dataclass(frozen=True)
class Finding:
    faults: list[str]
    ledger_hash: str = ""
    events: int = 0
    draws: int = 0  # repeated from their seeds
    figures: Payload | None = None  # as worked out again

    @property
    def ok(self) -> bool:
        return not self.faults

    @property
    def claims(self) -> dict[str, str]:
        """The main figures as they were worked out again, to compare with the report."""
        if not self.figures:
            return {}
        proof = self.figures["certificate"]
        met = f"{'met' if proof['certified'] else 'not met'}; recall at least {percent_down(proof['recall_at_least'])}"
        draws = plural(proof["draws"], "draw")
        claims = {"certificate": f"{met}; {proof['found']:,} found, {proof['hits']:,} of {draws}"}
        for sample in self.figures["samples"]:
            measures = (f"{name.replace('_', ' ')} {Interval(**one)}" for name, one in sample["measures"].items())
            claims[sample["name"]] = "; ".join([f"{Purpose(sample['kind']).label}, {sample['state']}", *measures])
        return claims | {one["name"]: f"recall {Interval(**one['recall'])}" for one in self.figures["measurements"]}


def verify_audit(path: Path) -> Job[Finding]:
    if path.stat().st_size > _LARGEST:
        raise TarappError(f"{path.name} is over 2 GB, which is too large for an audit file.")
    yield Progress("Checking the ledger")
    try:
        audit = orjson.loads(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        if audit["format"] != FORMAT:
            raise TarappError(f"{path.name} is not an audit file of a kind that this version of tarapp knows.")
        return (yield from _verify(audit))
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, zlib.error) as error:
        raise TarappError(f"{path.name} is not an audit file, or it is damaged.") from error


def _as_at(events: Sequence[Event], place: int, rosters: Rosters) -> Matter:
    """The matter just before an event that took the roll of its documents."""
    keys = rosters.keys(events[place].payload["roster"])
    absent = np.unpackbits(unpack(events[place].payload["absent"], "u1"), count=len(keys)).view(bool)
    return Replica(keys, ~absent, events[:place])


def _verify(audit: Payload) -> Job[Finding]:
    events, extracts = [Event.from_row(row) for row in audit["events"]], audit["extracts"]
    if faults := chain_faults(events):
        return Finding(faults)
    if events[-1].kind != REPORTED or events[-1].payload.get("seal") != seal_of(events[:-1], extracts):
        return Finding(["Events have been added, removed, moved or altered since the report was sealed."])
    events = [
        replace(one, body=orjson.dumps(extracts[one.hash]).decode()) if one.hash in extracts else one for one in events
    ]
    if bare := [event for event in events if event.kind in SHOWN and event.body is None]:
        return Finding([f"Event {bare[0].sequence} of copy {bare[0].copy} has lost its content."])
    whole = Replica(np.zeros(1, np.uint64), np.zeros(1, bool), [one for one in events if one.kind == ROSTER])
    rosters = whole.part(Rosters)
    matter = _as_at(events, len(events) - 1, rosters)
    matter.ledger.merge(events[-1:])
    if matter.ledger.hash != audit["ledger_hash"]:
        faults.append("The ledger's hash is not the one stated.")
    batches, samples = matter.part(Batches).all(), samples_of(matter)
    for done, batch in enumerate(batches, 1):
        yield Progress("Repeating the draws", done, len(batches))
        keys, digest = drawn_keys(matter, batch, batch.seed["seed"] if batch.seed else "")
        size = count(matter.part(Batches).pile_of(batch))
        if (digest, size) != (batch.pile.payload["hash"], batch.pile.payload["size"]):
            faults.append(f"The pile of batch {done} does not match its hash.")
        elif batch.seed and keys != batch.seed["keys"]:
            faults.append(f"The seed of batch {done} does not give the draws on record.")
    for sample in samples:
        yield Progress(f"Repeating sample {sample.name}")
        faults += _sample_faults(matter, _as_at(events, events.index(sample.event), rosters), sample)
    if faults:
        return Finding(faults)
    for place, event in enumerate(events):
        if event.kind == ISSUED:
            yield Progress("Repeating the certificates")
            then = proof_of(_as_at(events, place, rosters)).figures()
            faults += _differences(event.payload["figures"], then, f"the certificate of {event.time[:10]}")
    yield Progress("Working out the figures")
    figures = orjson.loads(orjson.dumps(figures_of(matter), option=orjson.OPT_SERIALIZE_NUMPY))
    faults += _differences(audit["figures"], figures, "figures")
    draws = sum(len(batch.drawn) for batch in batches) + sum(len(sample.numbers) for sample in samples)
    return Finding(faults, matter.ledger.hash, len(events), draws, figures)


def _sample_faults(matter: Matter, then: Matter, sample: Sample) -> Iterator[str]:
    design, population = sample.design, population_of(then)
    members = [then.part(Rosters).thaw(design["roster"], stratum["members"]) for stratum in design["strata"]]
    logged = [(stratum["hash"], stratum["population"]) for stratum in design["strata"]]
    if logged != [(in_key_order(then.catalogue, mask)[1], count(mask)) for mask in members]:
        yield f"The population of {sample.name} does not match its hash."
    if not design["subject"] and not sample.purpose.is_audit:
        due = [layer.members for layer in designs.layers(population, sample.purpose, None) if layer.members.any()]
        found = count(population.found) if sample.purpose is Purpose.ELUSION else 0
        if not np.array_equal(due, members) or found != design["found"]:
            yield f"{sample.name} was not drawn from the population that the calls then gave."
    for number, answer in zip(sample.numbers.tolist(), sample.answers.tolist(), strict=True):
        calls = (LETTERS.get(mark.payload["value"]) for mark in matter.coding.calls.history(number) if was_read(mark))
        if answer in (YES, NO) and answer not in calls:
            yield f"An answer in {sample.name} matches no call in the ledger."
            return


def _differences(stated: Any, repeated: Any, name: str) -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(repeated, dict) and stated.keys() == repeated.keys():
        for key in stated:
            yield from _differences(stated[key], repeated[key], f"{name}, {key}")
    elif isinstance(stated, list) and isinstance(repeated, list) and len(stated) == len(repeated):
        for at, pair in enumerate(zip(stated, repeated, strict=True), 1):
            yield from _differences(*pair, f"{name} {at}")
    elif stated != repeated:
        # Another computer may round the last place differently.
        near = 2e-3 if name.endswith("probability") else 1e-12
        if not (type(stated) is type(repeated) is float and isclose(stated, repeated, rel_tol=1e-8, abs_tol=near)):
            yield f"In {name}: {str(stated)[:60]} is stated, but the ledger gives {str(repeated)[:60]}."
