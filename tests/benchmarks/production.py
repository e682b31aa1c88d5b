"""Times a production of real email, checks included, and watches its memory.

    python tests/benchmarks/production.py MATTER [--count 10000] [--format pdf] [--format tiff]

MATTER holds the Enron mail: `tarapp import MATTER maildir`. It is copied first, and is left as it was.
If it has responsive documents already, those are produced.
"""

import argparse
import shutil
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from tarapp.domain.calls import Call, How
from tarapp.domain.jobs import finish
from tarapp.domain.productions import Format
from tarapp.matter.coding import CALL, PRIVILEGED
from tarapp.matter.matter import Matter
from tarapp.matter.produce.production import produce
from tarapp.matter.produce.production_checks import DECISION, Concern
from tarapp.matter.produce.production_plan import Choice, Specification
from tarapp.matter.produce.redaction_hits import finding_hits, redacting_hits


class Watch:
    """Seconds in each stage, and the most memory that this process and the workers held while writing."""

    def __init__(self):
        self.seconds, self.memory = Counter(), {}
        self._stage, self._since, self._looked = "Planning", time.perf_counter(), 0

    def __call__(self, progress):
        now = time.perf_counter()
        self.seconds[self._stage] += now - self._since
        self._stage, self._since = progress.doing, now
        if progress.doing == "Writing the volume" and now - self._looked > 0.5:
            self._looked, own, quarter = now, psutil.Process(), 4 * progress.done // progress.total
            with suppress(psutil.Error):
                held = sum(process.memory_info().rss for process in [own, *own.children()]) >> 20
                self.memory[quarter] = max(held, self.memory.get(quarter, 0))


def prepare(matter, count):
    """One in a hundred is withheld, and phone numbers are redacted in another one in fifty."""
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(matter.catalogue.present))[:count]
    matter.mark(CALL, chosen, Call.RESPONSIVE, how=How.READ)
    matter.mark(PRIVILEGED, chosen[::100], True, how=How.READ)
    hits = finish(finding_hits(matter, patterns=["phone"], among=matter.catalogue.mask(chosen[1::50])))
    finish(redacting_hits(matter, hits, "Personal information"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matter", type=Path)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--format", action="append", type=Format)
    arguments = parser.parse_args()
    overrides = {concern: "Benchmark" for concern in Concern if concern.can_be_overridden}
    with tempfile.TemporaryDirectory() as name, Matter.open(Path(shutil.copy(arguments.matter, name))) as matter:
        if not matter.coding.responsive.any():
            prepare(matter, arguments.count)
        for kind in arguments.format or Format:
            watch, specification = Watch(), Specification("ABC", Choice(again=True), kind, legend="CONFIDENTIAL")
            start = time.perf_counter()
            made = finish(produce(matter, specification, Path(name), overrides), watch)
            seconds, size = time.perf_counter() - start, sum(path.stat().st_size for path in made.folder.rglob("*.*"))
            print(f"{kind}: {made.documents:,} documents, {made.pages:,} pages, {size >> 20:,} MB in {seconds:.1f} s")
            print("  seconds:", {stage: round(spent, 1) for stage, spent in watch.seconds.items()})
            print("  MB held in each quarter of the writing:", list(watch.memory.values()))
        stops = [(it.payload["concern"], len(set(it.payload["documents"]))) for it in matter.ledger.of_kind(DECISION)]
        print("Documents that the checks stopped for:", stops, flush=True)


if __name__ == "__main__":
    main()
