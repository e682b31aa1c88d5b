"""Documents read to a certified 80% at 95%, beside three other methods, and whether the intervals cover.

Usage: certificate_cost.py SCRATCH [--enron MATTER] [--runs N]

The certificate runs through the real review cycle. The other methods leave the ranking alone, so each is played 200
times against the order of one real review. Every document that a method reads counts once.
"""

import argparse
from collections import Counter, defaultdict
from math import ceil, sqrt
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np
from review_tasks import folder_tasks, labelled_tasks, read_elsewhere

from tarapp.domain.jobs import finish
from tarapp.matter.review.simulation import Plan, simulate
from tarapp.matter.validation.results import result_of
from tarapp.matter.validation.samples import Purpose, sample_named
from tarapp.matter.validation.sampling import Order, draw_sample
from tarapp.stats.intervals import Stratum, elusion_recall
from tarapp.stats.levels import CONFIDENCE, TARGET
from tarapp.stats.pacing import Gain, Pacing
from tarapp.stats.stopping import qbcb_rank

LONGEST_REVIEW, PLAYS, SAMPLES = 8000, 200, 10


def sampled_until(labels, wanted, random):
    """Draw until `wanted` are responsive, then review to the one that QBCB names. With 385, it is a control set."""
    order = random.permutation(len(labels))
    hits = np.flatnonzero(labels[order])
    if len(hits) < wanted:
        return len(labels)
    depth = np.sort(order[hits[:wanted]])[qbcb_rank(wanted, TARGET, CONFIDENCE) - 1] + 1
    return depth + int((order[: hits[wanted - 1] + 1] >= depth).sum())


def first_draw(labels):
    gain, pacing = Gain(), Pacing()
    for read, label in enumerate(labels.tolist(), 1):
        gain.add(1, label)
        if pacing.worth_drawing(gain, gain.found[-1], len(labels) - read):
            break
    return read


def retested(labels, depth, random):
    """A sample of 2,399 where the certificate would begin to draw. On failing, read a quarter deeper and retest."""
    read = np.zeros(len(labels), bool)
    while True:
        read[:depth] = True
        pile, found = np.flatnonzero(~read), int(labels[read].sum())
        drawn = random.choice(pile, min(2399, len(pile)), replace=False)
        read[drawn] = True
        one_sided = elusion_recall(found, Stratum(len(pile), len(drawn), int(labels[drawn].sum())), alpha=0.1)
        if one_sided.low >= TARGET or read.all():
            return int(read.sum())
        depth = ceil(depth * 1.25)


def coverage(task, order, labels):
    """Real samples of a review that stopped at three quarters of the responsive documents."""
    depth = int(labels.cumsum().searchsorted(0.75 * len(task.responsive))) + 1
    recall = labels[:depth].sum() / len(task.responsive)
    asked = [(Purpose.RICHNESS, "Richness", labels.mean()), (Purpose.ELUSION, "Recall", recall)]
    for purpose, measure, truth in [*asked, (Purpose.BLIND, "Recall", recall)]:
        for seed in range(SAMPLES):
            with task.matter.rehearsal() as matter:
                read_elsewhere(matter, order[:depth], task.responsive)
                sample = finish(draw_sample(matter, Order(purpose, 385), f"{task.name} {seed}"))
                read_elsewhere(matter, sample.numbers, task.responsive, sample=sample.id)
                interval = result_of(matter, sample_named(matter, sample.name)).measures[measure]
                yield purpose.value, interval.low - 1e-12 <= truth <= interval.high + 1e-12


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--enron", type=Path, help="a matter of the Enron maildir, to use in place of the tasks")
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()
    costs, checks, random = defaultdict(list), defaultdict(Counter), np.random.default_rng(0)
    for task in folder_tasks(options.enron) if options.enron else labelled_tasks(options.scratch):
        plan = Plan(task.start, growing=True, until_recall=1, limit=LONGEST_REVIEW)
        order = finish(simulate(task.matter, task.responsive, plan)).order
        order = np.r_[order, random.permutation(np.setdiff1d(np.flatnonzero(task.matter.catalogue.present), order))]
        order = order.astype(np.int64)
        labels, reads = np.isin(order, list(task.responsive)), []
        for seed in range(options.runs):
            plan = Plan(task.start, growing=True, seed=seed, certify=(TARGET, CONFIDENCE))
            outcome = finish(simulate(task.matter, task.responsive, plan))
            recall = outcome.found / len(task.responsive)
            reads.append(len(outcome.order))
            checks["certified rightly"][outcome.certified and recall >= 0.8] += 1
            checks["running bound"][outcome.proof.bound <= recall] += 1
        depth = first_draw(labels)
        row = {
            "certificate": fmean(reads),
            "control set": fmean(sampled_until(labels, 385, random) for _ in range(PLAYS)),
            "2,399 retested": fmean(retested(labels, depth, random) for _ in range(PLAYS)),
            "QBCB-30": fmean(sampled_until(labels, 30, random) for _ in range(PLAYS)),
        }
        for method, cost in row.items():
            costs[method].append(cost)
        for name, covered in coverage(task, order, labels):
            checks[name][bool(covered)] += 1
        print(task.name, task.size, len(task.responsive), *(f"{cost:.0f}" for cost in row.values()), flush=True)
    for method, spent in costs.items():
        ratios = np.log(np.divide(costs["certificate"], spent))
        spread = np.exp(ratios.mean()) * ratios.std(ddof=1) / sqrt(len(ratios))
        print(f"{method}: {geometric_mean(spent):,.0f}; certificate / this {np.exp(ratios.mean()):.2f} ± {spread:.2f}")
    for name, seen in checks.items():
        share = seen[True] / seen.total()
        print(f"{name}: {seen[True]} of {seen.total()}, {share:.1%} ± {sqrt(share * (1 - share) / seen.total()):.1%}")


if __name__ == "__main__":
    main()
