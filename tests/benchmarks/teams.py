"""Times teams, backups and copies on a copy of a matter: python tests/benchmarks/teams.py MATTER"""

import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tarapp.domain.calls import Call
from tarapp.domain.jobs import finish
from tarapp.matter.assignments import assign
from tarapp.matter.backups import Backups
from tarapp.matter.copies import full_copy
from tarapp.matter.learning import Learner
from tarapp.matter.matter import Matter
from tarapp.matter.merging import merge, open_packet, return_work
from tarapp.matter.open_export import export_everything
from tarapp.matter.packets import write_packet
from tarapp.matter.passphrase import change_passphrase
from tarapp.matter.review import Review
from tarapp.matter.searching import find
from tarapp.matter.team_queues import Assigned
from tarapp.matter.team_report import team_report


@contextmanager
def timed(name, path=None):
    began, cpu = time.perf_counter(), time.process_time()
    yield
    size = f", {path.stat().st_size / 1e6:.2f} MB" if path else ""
    print(f"{name}: {time.perf_counter() - began:.2f} s ({time.process_time() - cpu:.2f} s of CPU){size}", flush=True)


def main(source, folder):
    with Matter.open(Path(shutil.copy(source, folder / "case.tarproj"))) as lead:
        wanted = find(lead, "california")
        coded = np.random.default_rng(0).choice(np.flatnonzero(lead.coding.active), 1000, replace=False).tolist()

        def call(number):
            return Call.RESPONSIVE if wanted[number] else Call.NOT_RESPONSIVE

        lead.ledger.append_all(lead.coding.entry("call", [number], call(number), how="read") for number in coded)
        theirs = lead.part(Learner).update().scores
        print(f"{lead.catalogue.present.sum():,} documents, 1,000 calls")
        with timed("Assign 6,000 to three, a tenth double-coded"):
            finish(assign(lead, ["Bob", "Cy", "Di"], 6000, 0.1))
        with timed("Write a packet", packet := folder / "bob.tarpack"):
            finish(write_packet(lead, "Bob", packet))
        with timed("Open it"):
            copy = finish(open_packet(packet, folder / "bob"))
        with Matter.open(copy) as bob:
            review, held = bob.part(Review), np.flatnonzero(bob.catalogue.has_text)
            own = bob.part(Learner).update().scores
            for whose, scores in (("the lead's", theirs), ("the reviewer's", own)):
                first = held[np.argsort(-scores[held])[: wanted[held].sum()]]
                print(f"R-precision of {whose} ranking on the packet: {wanted[first].mean():.2f}")
            review.choose(Assigned(bob))
            with timed(f"Serve and code its {review.queue.remaining():,} documents"):
                while served := review.serve():
                    review.code(served, call(served.number), 30)
            with timed("Return the work", work := folder / "bob.tarwork"):
                return_work(bob, work)
        with timed("Merge it"):
            finish(merge(lead, work))
        with timed("Report on the team"):
            team_report(lead)
        with timed("Full copy", safe := folder / "safe.tarproj"):
            finish(full_copy(lead, safe))
        with timed("Open export"):
            finish(export_everything(lead, folder / "export"))
        rest = np.flatnonzero(lead.coding.uncoded).tolist()
        lead.ledger.append_all(lead.coding.entry("call", [number], call(number), how="read") for number in rest)
        with timed(f"Back up {len(lead.ledger.events):,} events"):
            backup = lead.part(Backups).make()
        print(f"The backup: {backup.stat().st_size / 1e6:.2f} MB")
    with timed("Add a passphrase"):
        finish(change_passphrase(safe, None, "correct horse"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
