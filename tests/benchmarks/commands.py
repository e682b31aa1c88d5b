"""Times every command in one matter's natural order, on a copy of a matter made from generate.py's mail.

Usage: python tests/benchmarks/commands.py MATTER QRELS [--only WORD...]

It codes 1,000 documents (a fifth of a small matter) and produces the responsive ones.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

SCRIPT = """
collection M
collection M --by custodian
collection M --report processing.pdf
documents M
documents M --text
search M california
search M "price PRE/5 cap*" --facets
search M *ing --tag Long
terms M terms.txt --out terms.pdf
cull M --before 1999-01-15
request M "crude oil prices, OPEC"
code M calls.csv --read
next M
next M --count 100
search M oil --sort score
similar M DOC0000100
similar M DOC0000100 --thread
similar M DOC0000100 --duplicates
related M oil
related M gas
simulate M --qrels QRELS --topic crude --query "crude oil" --batch growing --limit 300
lab M
assign M Bob Cy --count 400
packet M Bob bob.tarpack
open-packet bob.tarpack bob.tarproj
code bob.tarproj bob.csv --read
return bob.tarproj bob.tarwork
merge M bob.tarwork
team M
conflicts M
plan cost M
sample draw M control --size 200
sample code M S1 sample.csv
sample show M S1
cutoff M --at 0.5
calibration M
certificate start M
next M --count 20
certificate status M
report M report.pdf
privilege-list M --add kay.mann@enron.com
privilege-queue M
redact M --pattern phone --query call:responsive
produce M volumes --prefix ABC --override unread --override privilege --override unseen --reason Benchmark
check-volume M volumes/VOL001
privilege-log M log.xlsx
export M export.csv
export-all M everything
backup M
verify M
copy M copy.tarproj
passphrase copy.tarproj
sequester M DOC0000200 --reason Benchmark
purge M DOC0000300 --reason Benchmark --yes
"""
TERMS = "oil\ncrude W/5 price*\nOPEC OR barrel*\ncalifornia AND NOT gas\nnegotiat!\n(price OR rate) PRE/5 cap*\n"


def tarapp(*arguments):
    """Gives its cost in words, and what it printed. Memory is that of all its processes together."""
    command = [sys.executable, "-m", "tarapp", *arguments, "--json"]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began, before, peak = time.perf_counter(), os.times(), 0
        process = psutil.Popen(command, stdout=output, stderr=errors)
        (waiter := threading.Thread(target=process.communicate)).start()
        while waiter.join(0.1) or waiter.is_alive():
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        cost = f"{time.perf_counter() - began:6.1f} s {cpu:6.1f} s of CPU {peak >> 20:6,} MB"
        errors.seek(0), output.seek(0)
        return f"{cost} FAILED {errors.read()[-300:]}" if process.returncode else cost, output.read()


def write_calls(name, responsive):
    """Each file of calls is written when its turn comes, from the documents that are then waiting."""
    if name == "sample.csv":
        waiting = set(json.loads(tarapp("sample", "next", "case.tarproj", "S1")[1]))
    listed = json.loads(tarapp("documents", "bob.tarproj" if name == "bob.csv" else "case.tarproj")[1])
    if name == "sample.csv":
        listed = [row for row in listed if row["id"] in waiting]
    elif name == "calls.csv":  # as a review would have them: rich in responsive documents
        dice = random.Random(0)
        listed.sort(key=lambda row: dice.random() / (12 if row["source_id"] in responsive else 1))
        listed = listed[: min(1000, len(listed) // 5)]
    calls = (f"{row['id']},{'' if row['source_id'] in responsive else 'not-'}responsive\n" for row in listed)
    Path(name).write_text("".join(["id,call\n", *calls]))


def main(matter, qrels, only):
    matter, qrels = matter.resolve(), qrels.resolve()
    responsive = {line.split("\t")[1] for line in qrels.read_text().splitlines()}
    os.environ["TARAPP_NEW_PASSPHRASE"] = "correct horse battery"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copy(matter, "case.tarproj")
        Path("terms.txt").write_text(TERMS)
        for line in SCRIPT.strip().splitlines():
            if only and not any(word in line for word in only):
                continue
            arguments = [{"M": "case.tarproj", "QRELS": str(qrels)}.get(word, word) for word in shlex.split(line)]
            for name in {"calls.csv", "bob.csv", "sample.csv"}.intersection(arguments):
                write_calls(name, responsive)
            print(tarapp(*arguments)[0], line, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matter", type=Path)
    parser.add_argument("qrels", type=Path)
    parser.add_argument("--only", nargs="+", help="Run only the commands that hold one of these words.")
    main(**vars(parser.parse_args()))
