"""Every word of a matter."""

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.search.derived import Arrays, Derived, as_array, as_text
from tarapp.search.vocabulary import Vocabulary
from tarapp.store.connection import Store
from tarapp.store.index import word_counts


def _build(store: Store, _: Mask) -> Job[Arrays]:
    lines, counts, done = [], [np.zeros(0, np.int32)], 0
    for some_lines, some_counts in word_counts(store):
        lines.append(some_lines)
        counts.append(some_counts.astype(np.int32))
        done += len(some_counts)
        yield Progress("Listing the matter's words", done)
    return {"words": as_array("\n".join(lines)), "counts": np.concatenate(counts)}


VOCABULARY = Derived(
    "vocabulary", _build, lambda saved: Vocabulary(as_text(saved["words"]), saved["counts"]), np.inf, reads_text=False
)
