"""Reading effort as a ratio to ASReview's and HiCAL's: python tests/benchmarks/beside_peers.py

Each labelled task in TARAPP_DATA is simulated from the two documents that the peers started from, retraining after
batches that grow by a tenth. The effort is the non-responsive documents read before a level of recall, plus ten.
"""

import tempfile
from collections import defaultdict
from itertools import product
from math import ceil
from pathlib import Path

import numpy as np
from review_tasks import labelled_tasks

from tarapp.domain.jobs import finish
from tarapp.matter.review.simulation import Plan, simulate

COLUMNS = list(product(("asreview", "hical"), (80, 95)))


def ratios(task):
    order = finish(simulate(task.matter, task.responsive, Plan(task.start, growing=True, until_recall=0.95))).order
    found_at = 1 + np.flatnonzero(np.isin(order, list(task.responsive)))
    for peer, level in COLUMNS:
        found = ceil(len(task.responsive) * level / 100)
        yield (found_at[found - 1] - found + 10) / (int(task.listed[f"{peer}_{level}"]) - found + 10)


if __name__ == "__main__":
    by_collection = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for task in labelled_tasks(Path(scratch)):
            by_collection[task.listed["collection"]].append(list(ratios(task)))
    print(f"{'geometric means':28}{'tasks':>6}", *(f"{peer:>10} {level}%" for peer, level in COLUMNS))
    for name, rows in {**by_collection, "all": np.vstack(list(by_collection.values()))}.items():
        print(f"{name:28}{len(rows):6}", *(f"{mean:14.3f}" for mean in np.exp(np.log(rows).mean(0))))
