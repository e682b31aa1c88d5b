"""Writes a volume: check, count the pages, stamp them, read it all back, and only then record it."""

import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import PRODUCED, Volume, next_bates
from tarapp.matter.produce.cover import cover
from tarapp.matter.produce.findings import Concern, Finding, Stopped
from tarapp.matter.produce.pooling import every_core
from tarapp.matter.produce.production_checks import checking, decide
from tarapp.matter.produce.production_plan import Plan, Specification, planning
from tarapp.matter.produce.protection import Protection
from tarapp.matter.produce.volume_check import inspecting
from tarapp.matter.produce.volume_files import UNFINISHED, VolumeFiles, volume_files
from tarapp.matter.produce.volume_run import Delivery, VolumeRun
from tarapp.matter.validation.subjects import freeze_scores


def produce(
    matter: Matter, specification: Specification, folder: Path, overrides: Mapping[Concern, str] = {}
) -> Job[Delivery]:
    """Write a volume into a new folder inside `folder`. `overrides` gives the reason to go past each kind of stop."""
    with _alone(matter):
        plan = yield from planning(matter, specification)
        _require_documents(plan)
        _settle(matter, (yield from checking(matter, plan)), overrides)
        # The workers must be gone before the folder is cleared away, or they would write into it again.
        with (
            volume_files(folder, plan.volume, plan.profile) as files,
            tempfile.TemporaryDirectory(dir=matter.scratch, ignore_cleanup_errors=True) as scratch,
            every_core() as workers,
        ):
            run = VolumeRun(matter, plan, workers, Path(scratch))
            yield from run.counting()
            yield from run.writing(files)
            facts, made = run.facts, run.delivery(files.final)
            manifest = files.seal(cover(plan, made, facts["legends"], run.custodians, matter.time_zone))
            facts |= {"manifest": manifest, "folder": str(files.final.resolve())}
            inspection = yield from inspecting(matter, Volume(matter, facts), files.root, workers, UNFINISHED)
            if inspection.faults:
                raise TarappError(" ".join(["The volume failed its check, and was discarded.", *inspection.faults[:5]]))
            _settle(matter, inspection.leaks, overrides)
            _record(matter, plan, facts, files)
        return made


def _turn(_: Matter) -> threading.Lock:
    return threading.Lock()


@contextmanager
def _alone(matter: Matter) -> Iterator[None]:
    if not (turn := matter.part(_turn)).acquire(blocking=False):
        raise TarappError("A volume is being produced already. Wait until it ends, or cancel it.")
    try:
        yield
    finally:
        turn.release()


def _require_documents(plan: Plan) -> None:
    if len(plan.numbers):
        return
    if plan.before:
        raise TarappError(f"Nothing new to produce: earlier volumes hold the {plural(plan.before)} chosen.")
    if len(plan.left_out):
        raise TarappError(f"Nothing to produce: all that was chosen is withheld ({plural(len(plan.left_out))}).")
    raise TarappError("Nothing to produce: no document meets these conditions.")


def _settle(matter: Matter, findings: Sequence[Finding], overrides: Mapping[Concern, str]) -> None:
    if standing := [finding for finding in findings if finding.concern not in overrides]:
        raise Stopped(standing)
    for concern, reason in overrides.items():
        decide(matter, [finding for finding in findings if finding.concern is concern], reason)


def _record(matter: Matter, plan: Plan, facts: Mapping[str, Any], files: VolumeFiles) -> None:
    with matter.ledger.lock:
        then, now, numbers = plan.protection, Protection(matter), plan.numbers
        gone = now.withheld | ~now.coding.catalogue.present
        changed = (gone[numbers] & ~then.withheld[numbers]).any()
        redacted = numbers[now.redacted[numbers] & ~then.withheld[numbers]].tolist()
        if changed or any(now.redactions[number] != then.redactions.get(number) for number in redacted):
            raise TarappError("A document was withheld or redacted while the volume was written. Produce it again.")
        if next_bates(matter, plan.numbering.prefix) > plan.first:
            raise TarappError("These Bates numbers were used while the volume was written. Produce it again.")
        if plan.cut and plan.specification.choice.cutoff is not None:
            freeze_scores(matter, plan.cut.label, plan.cut.scores)
        event = matter.ledger.append(PRODUCED, facts)
        try:
            files.finish()
        except OSError:
            matter.ledger.undo([event])
            raise
