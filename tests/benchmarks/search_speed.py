"""Times searches against the bare FTS5 count: python tests/benchmarks/search_speed.py ENRON.tarproj"""

import sys
import time
from pathlib import Path
from statistics import median

from tarapp.domain.jobs import finish
from tarapp.matter.matter import Matter
from tarapp.matter.search.searching import find, searching
from tarapp.matter.search.vocabulary import VOCABULARY
from tarapp.search.parser import parse

PLAIN = {
    "chewco": "chewco",
    "raptor": "raptor",
    "california": "california",
    "the": "the",
    '"price cap"': '"price cap"',
    "natural gas": '"natural gas"',
    '"of the"': '"of the"',
    "negotiat*": "negotiat*",
    "negotiat!": "negotiat*",
    "con*": "con*",
}
HARD = ["price W/5 cap", "price PRE/5 cap", "(price OR rate) PRE/5 cap*", "the PRE/3 of", "*gate", "*ing", "wom?n"]


def seconds(work, rounds):
    """The median. What takes microseconds is run more often, or noise would decide."""
    times = []
    while len(times) < rounds or (rounds > 1 and sum(times) < 0.1):
        parse.cache_clear()
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return median(times), result


def cancelling(job, after):
    began = time.perf_counter()
    for _ in job:
        if time.perf_counter() - began > after:
            break
    return seconds(job.close, 1)[0]


def main(path):
    with Matter.open(path, read_only=True) as matter, matter.store.read() as db:
        print(f"{matter.coding.visible.sum():,} documents")
        sql = "SELECT count(*) FROM words WHERE words MATCH ?"
        for query, bare in PLAIN.items():
            theirs, count = seconds(lambda bare=bare: db.conn.execute(sql, [bare]).fetchone()[0], 9)
            ours, found = seconds(lambda query=query: find(matter, query), 9)
            assert found.sum() == count
            print(f"{query:28}{count:>9,} hits {ours * 1e3:9.2f} ms, bare {theirs * 1e3:8.2f} ms, x{ours / theirs:.1f}")
        print(f"Listing the words, once: {seconds(lambda: finish(VOCABULARY.get(matter, afresh=True)), 1)[0]:.2f} s")
        for query in HARD:
            ours, found = seconds(lambda query=query: find(matter, query), 1)
            stopped = (
                f", cancelled in {cancelling(searching(matter, query), ours / 2) * 1e3:.0f} ms" if ours > 0.2 else ""
            )
            print(f"{query:28}{found.sum():>9,} hits {ours * 1e3:9.0f} ms{stopped}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
