"""What the certificate adds to serving a document, and what its other work takes, at any size. In CPU time.

Usage: certificate_speed.py [DOCUMENTS]
"""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import process_time

import numpy as np
from review_tasks import read_elsewhere

from tarapp.domain.calls import Call
from tarapp.domain.jobs import finish
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner, Ranking
from tarapp.matter.validation import audit, sealing
from tarapp.matter.validation.certificate import set_goal
from tarapp.matter.validation.replica import Replica
from tarapp.matter.validation.samples import Purpose
from tarapp.matter.validation.sampling import Order, SampleQueue, draw_sample
from tarapp.matter.validation.summary import summary_of


@contextmanager
def timing(name):
    began = process_time()
    yield
    print(f"{name}: {1000 * (process_time() - began):,.0f} ms")


def turns(name, review, responsive, most):
    spent = []
    while len(spent) < most and not (review.mixer.certified and not review.queue.blind):
        began = process_time()
        served = review.serve()
        review.code(served, Call.RESPONSIVE if served.number in responsive else Call.NOT_RESPONSIVE)
        spent.append(1000 * (process_time() - began))
    print(f"{name}, {len(spent)} calls: median, p95, worst = {np.percentile(spent, [50, 95, 100]).round(1)} ms")


def main(size):
    keys = np.random.default_rng(0).integers(1, 2**63, size + 1).astype(np.uint64) * (np.arange(size + 1) > 0)
    matter, found = Replica(keys, keys > 0), size // 50
    responsive = {*range(1, found + 1), *range(size - found // 10, size)}
    matter.part(Learner).ranking = Ranking(np.linspace(1, 0, size + 1, dtype=np.float32), "fixed")
    read_elsewhere(matter, range(1, 2 * found), responsive)
    review = matter.part(Review)
    turns("No certificate", review, responsive, 100)
    set_goal(matter)
    turns("Certificate", review, responsive, 1500)
    with timing("The panel"):
        summary_of(matter)
    with timing("Drawing 3,000"):
        sample = finish(draw_sample(matter, Order(Purpose.BLIND)))
    review.choose(SampleQueue(matter, sample))
    turns("Blind check", review, responsive, 100)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "audit.json"
        with timing("Writing the audit file"):
            sealing.seal_ledger(matter)
            sealing.write_audit(matter, sealing.figures_of(matter), path)
        with timing(f"Verifying its {path.stat().st_size / 1e6:.1f} MB"):
            assert finish(audit.verify_audit(path)).ok


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
