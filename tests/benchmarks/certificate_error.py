"""How often the certificate passes while true recall is under 80%, through the real review cycle.

Usage: certificate_error.py hidden SCRATCH [--runs N]    a quarter of the responsive documents are unlike the rest
       certificate_error.py boundary [--runs N]          the ranking has found 79%, and will never find more
"""

import argparse
from collections import defaultdict
from itertools import count
from math import sqrt
from pathlib import Path

import numpy as np
from review_tasks import labelled_tasks, read_elsewhere

from tarapp.domain.calls import Call
from tarapp.domain.jobs import finish
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner, Ranking, collection_of
from tarapp.matter.review.simulation import Plan, simulate
from tarapp.matter.validation.certificate import set_goal
from tarapp.matter.validation.replica import Replica
from tarapp.stats.intervals import proportion
from tarapp.stats.levels import CONFIDENCE, TARGET

LARGEST_TASK = 4400


def hidden(scratch, runs):
    """The cluster is one other subject. Scattered documents share nothing, so no model can learn them."""
    random = np.random.default_rng(0)
    for task in (task for task in labelled_tasks(scratch) if task.size <= LARGEST_TASK):
        others = np.setdiff1d(np.flatnonzero(task.matter.catalogue.present), [*task.responsive, *task.start])
        for seed in range(runs):
            alike = collection_of(task.matter).similar(int(random.choice(others)), task.size)
            cluster = np.r_[alike[np.isin(alike, others)], np.setdiff1d(others, alike)]
            for name, order in (("cluster", cluster), ("scattered", random.permutation(others))):
                responsive = task.responsive | set(order[: -(-len(task.responsive) // 3)].tolist())
                plan = Plan(task.start, growing=True, seed=seed, certify=(TARGET, CONFIDENCE))
                outcome = finish(simulate(task.matter, responsive, plan))
                recall = outcome.found / len(responsive)
                yield f"{name}: certified while short", outcome.certified and recall < 0.8
                yield f"{name}: bound above true recall", outcome.proof.bound > recall


def boundary(runs, size=6000, found=1580, missed=420):
    keys = np.random.default_rng(0).integers(1, 2**63, size + 1).astype(np.uint64) * (np.arange(size + 1) > 0)
    responsive = {*range(1, found + 1), *range(size - missed + 1, size + 1)}
    for run in range(runs):
        matter, total = Replica(keys, keys > 0), found
        matter.part(Learner).ranking = Ranking(np.linspace(1, 0, size + 1, dtype=np.float32), "fixed")
        read_elsewhere(matter, range(1, found + 600), responsive)
        set_goal(matter)
        review = matter.part(Review)
        review.mixer.rehearsal_seeds = map(f"{run},{{}}".format, count()).__next__
        while total < 0.8 * len(responsive) and (served := review.serve()) and not review.mixer.certified:
            review.code(served, Call.RESPONSIVE if served.number in responsive else Call.NOT_RESPONSIVE)
            total += served.number in responsive
        yield "certified while short", review.mixer.certified


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("case", choices=["hidden", "boundary"])
    parser.add_argument("scratch", type=Path, nargs="?")
    parser.add_argument("--runs", type=int)
    options, outcomes = parser.parse_args(), defaultdict(list)
    trials = hidden(options.scratch, options.runs or 3) if options.case == "hidden" else boundary(options.runs or 1000)
    for name, wrong in trials:
        outcomes[name].append(bool(wrong))
    for name, seen in outcomes.items():
        rate = proportion(sum(seen), len(seen))
        error = sqrt(rate.estimate * (1 - rate.estimate) / len(seen))
        print(f"{name}: {sum(seen)} of {len(seen)}, {rate}, standard error {error:.2%}")


if __name__ == "__main__":
    main()
