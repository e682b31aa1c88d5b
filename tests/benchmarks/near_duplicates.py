"""Near duplicates against exact Jaccard: python tests/benchmarks/near_duplicates.py ENRON.tarproj"""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import triu
from sklearn.feature_extraction.text import CountVectorizer

from tarapp.domain.jobs import finish
from tarapp.matter.matter import Matter
from tarapp.search.duplicates import THRESHOLD, find_duplicates, runs


def grouped(count, text_of):
    return finish(find_duplicates(count, np.arange(count), lambda numbers: map(text_of, numbers.tolist())))


def recall(texts):
    rng = np.random.default_rng()
    start = rng.integers(len(texts) - 5000)
    for name, chosen in (("at random", rng.choice(len(texts), 5000, False)), ("in a row", range(start, start + 5000))):
        sample = [texts[at] for at in chosen]
        held = CountVectorizer(analyzer=runs, dtype=np.int32).fit_transform(sample)
        shared, sizes = triu(held @ held.T, 1).tocoo(), held.getnnz(1)
        jaccard = shared.data / (sizes[shared.row] + sizes[shared.col] - shared.data)
        groups, exact = grouped(5000, sample.__getitem__), jaccard >= THRESHOLD
        together = groups.leaders[shared.row] == groups.leaders[shared.col]
        inexact, paired = exact & (jaccard < 1), np.unique([shared.row[exact], shared.col[exact]])
        print(
            f"5,000 {name}: {together[exact].sum():,} of {exact.sum():,} pairs found;",
            f"{together[inexact].sum():,} of {inexact.sum():,} that are not identical;",
            f"{len(np.setdiff1d(np.flatnonzero(groups.sizes > 1), paired))} documents grouped without cause",
        )


if __name__ == "__main__":
    with Matter.open(Path(sys.argv[1]), read_only=True) as matter:
        mail = list(matter.texts(np.flatnonzero(matter.coding.visible)))
    recall(mail)
