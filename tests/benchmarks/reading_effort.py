"""What a harder review costs: python tests/benchmarks/reading_effort.py [COLLECTION...]

Each labelled task in TARAPP_DATA is reviewed from two coded documents, from the topic's wording alone, and by a
reviewer who errs on a tenth of the calls. Then each news story is buried in others, to make long documents with one
responsive passage. A figure is the geometric mean of the non-responsive documents read before that recall, plus ten.
"""

import csv
import gzip
import json
import os
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from tarapp.domain.items import Header
from tarapp.learn.collection import Collection
from tarapp.learn.features import featurise
from tarapp.learn.ranker import Ranker
from tarapp.text.words import words

DATA = Path(os.environ["TARAPP_DATA"], "review")
LEVELS, NEWS, BURIED, AROUND = (80, 95), "reuters21578-labelled", 3000, 34


def collect(texts):
    block = np.arange(1, len(texts) + 1), [featurise(Header(), "", words(text), text) for text in texts]
    return Collection(lambda: [block], len(texts) + 1, np.arange(len(texts) + 1))


def review(collection, truth, start=(), wording="", errors=0.0):
    """A responsive document counts once it is read, whatever the call on it."""
    chance, order, batch = np.random.default_rng(0), np.array(start, np.int64), 1
    calls = truth ^ (chance.random(len(truth)) < errors)
    calls[order] = truth[order]
    needed = -(-truth.sum() * np.array(LEVELS) // 100)
    while truth[order].sum() < needed[-1]:
        unread = collection.featured.copy()
        unread[order] = False
        model = Ranker(collection).update(order[calls[order]], order[~calls[order]], unread, wording)
        scores, left = model.scores if model else chance.random(len(truth)), np.flatnonzero(unread)
        order, batch = np.r_[order, left[np.argsort(-scores[left])[:batch]]], batch - (-batch // 10)
    return np.flatnonzero(truth[order])[needed - 1] + 1 - needed


def buried(texts, truths):
    chance = np.random.default_rng(0)
    others = np.flatnonzero(~np.any(truths, axis=0)[1:])
    kept = np.r_[0, 1 + chance.choice(len(texts), BURIED, replace=False)]
    alone = [texts[number - 1] for number in kept[1:]]
    long = [
        "\n\n".join(chance.permutation([text, *(texts[at] for at in chance.choice(others, AROUND))])) for text in alone
    ]
    for name, collection in (("news stories alone", collect(alone)), ("each buried in 30 KB", collect(long))):
        for truth in (truth[kept] for truth in truths):
            yield name, review(collection, truth, [truth.argmax(), 1 + truth[1:].argmin()])


def table(path):
    return [line.split("\t")[:2] for line in path.read_text().splitlines()]


def reviews(name, tasks):
    rows = [json.loads(line) for line in gzip.decompress((DATA / name / "docs.jsonl.gz").read_bytes()).splitlines()]
    texts, numbers = [row["text"] for row in rows], {row["id"]: number for number, row in enumerate(rows, 1)}
    collection, topics, truths = collect(texts), dict(table(DATA / name / "topics.tsv")), []
    for task in tasks:
        truths.append(truth := np.zeros(collection.size, bool))
        truth[[numbers[doc] for topic, doc in table(DATA / name / "qrels.tsv") if topic == task["topic"]]] = True
        start = [numbers[task["start_responsive"]], numbers[task["start_not_responsive"]]]
        yield "two coded documents", review(collection, truth, start)
        yield "the wording alone", review(collection, truth, wording=topics[task["topic"]])
        yield "a tenth of calls wrong", review(collection, truth, start, errors=0.1)
    if name == NEWS:
        yield from buried(texts, truths)


if __name__ == "__main__":
    tasks, reads = defaultdict(list), defaultdict(list)
    for task in csv.DictReader((DATA / "tasks.tsv").read_text().splitlines(), delimiter="\t"):
        tasks[task["collection"]].append(task)
    for name in sys.argv[1:] or tasks:
        for condition, wasted in reviews(name, tasks[name]):
            reads[condition].append(wasted + 10)
    for condition, counts in reads.items():
        means = zip(LEVELS, np.exp(np.log(counts).mean(0)), strict=True)
        print(f"{condition:26}{len(counts):3} tasks", *(f"  {level}%: {mean:5.0f}" for level, mean in means))
