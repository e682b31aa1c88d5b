"""Plants code words in real mail: python tests/benchmarks/code_words.py ENRON.tarproj suggest|steer

`suggest` swaps five terms for code words in some of their emails, and gives each code word's place in the suggestions.
`steer` hides a cluster that shares only a code word, and counts the reads that find it with and without accepting it.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np

from tarapp.domain.calls import Call
from tarapp.domain.jobs import finish
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.matter import Matter
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner
from tarapp.matter.review.steering import accept_terms
from tarapp.matter.search.related import related
from tarapp.matter.search.searching import find

SWAPS = {"california": "narnia", "bankruptcy": "picnic", "dynegy": "walrus", "ferc": "grandma", "pipeline": "noodle"}
PLANTED, SIZE, LIMIT = 30, 10_000, 1000
rng = np.random.default_rng()


def matter_of(texts, folder):
    rows = (json.dumps({"id": f"n{at}", "text": text}) for at, text in enumerate(texts))
    (folder / "mail.jsonl").write_text("\n".join(rows))
    matter = Matter.create(folder / "planted.tarproj")
    finish(import_sources(matter, [folder / "mail.jsonl"], "All"))
    return matter


def suggest(texts, folder):
    for term, code in SWAPS.items():
        word = re.compile(rf"\b{term}\b", re.IGNORECASE)
        for at in rng.choice([at for at, text in enumerate(texts) if word.search(text)], PLANTED, False):
            texts[at] = word.sub(code, texts[at])
    with matter_of(texts, folder) as matter:
        for term, code in SWAPS.items():
            found = enumerate(finish(related(matter, term, 100)).suggestions, 1)
            place = next((f"place {at}, {made.relation}" for at, made in found if made.term == code), "not suggested")
            print(f"{code} for {term}, in {PLANTED} of its {find(matter, code).sum()} emails: {place}")


def steer(texts, folder):
    texts = [texts[at] for at in rng.choice(len(texts), SIZE, False)]
    hidden = rng.choice([at for at, text in enumerate(texts) if "bankruptcy" not in text.lower()], PLANTED, False)
    for at in hidden:
        texts[at] = f"About the noodle.\n{texts[at]}"
    with matter_of(texts, folder) as matter:
        cluster, topic = set((hidden + 1).tolist()), np.flatnonzero(find(matter, "bankruptcy")).tolist()
        for accepted in (False, True):
            with matter.rehearsal() as rehearsal:
                review, reached = rehearsal.part(Review), []
                review.code(review.open(topic[0]), Call.RESPONSIVE)
                for read in range(1, LIMIT + 1):
                    if accepted and read == 101:
                        accept_terms(rehearsal, ["noodle"])
                    rehearsal.part(Learner).update()
                    served = review.serve()
                    responsive = served.number in cluster or served.number in topic
                    review.code(served, Call.RESPONSIVE if responsive else Call.NOT_RESPONSIVE)
                    reached += [read] * (served.number in cluster)
                    if len(reached) >= 0.8 * PLANTED:
                        break
            print(
                "Accepted after 100 reads:" if accepted else "Not accepted:",
                f"{len(reached)} of {PLANTED} found in {read} reads, the first at {reached[0] if reached else '-'}",
            )


if __name__ == "__main__":
    with Matter.open(Path(sys.argv[1]), read_only=True) as source, tempfile.TemporaryDirectory() as scratch:
        mail = list(source.texts(np.flatnonzero(source.coding.visible)))
        {"suggest": suggest, "steer": steer}[sys.argv[2]](mail, Path(scratch))
