"""Times tarapp and ASReview on the same mail and the same calls, one after the other, and prints the ratios.

    python tests/benchmarks/beside_asreview.py FOLDER [--copies 16] [--long] [--calls 1000 10000 50000]

FOLDER keeps the mail, the matter and the figures. ASReview is installed there from PyPI, unless --asreview names the
Python of an environment that has it. --only repeats some steps and keeps the figures of the others.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tarfile
import time
from contextlib import suppress
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil

TOPIC = "california"  # an email that says this is responsive: about one in twenty
LONG_BYTES, LONG_DOCUMENTS = 30_000, 5_000
TIMED_UPDATES = 15
STEPS = ("import", "review", "asreview")


def emails(maildir):
    for path in sorted(path for path in maildir.rglob("*") if path.is_file()):
        message = message_from_bytes(path.read_bytes())
        row = {name: " ".join(str(message.get(name, "")).split()) for name in ("subject", "from", "to", "cc")}
        date, text = parsedate_to_datetime(message["date"]).isoformat(), message.get_payload()
        yield row | {"date": date, "custodian": path.relative_to(maildir).parts[0], "text": str(text)}


def lengthened(rows):
    """Each document is a run of emails, of 30 KB on average."""
    run = round(LONG_BYTES * len(rows) / sum(len(row["text"]) for row in rows))
    for number in range(LONG_DOCUMENTS):
        first = number * (len(rows) - run) // LONG_DOCUMENTS
        yield rows[first] | {"text": "\n\n".join(row["text"] for row in rows[first : first + run])}


def write_mail(path, rows):
    """Rows with ids of their own are never left out as duplicates, so both programs hold every one."""
    with path.open("w") as file:
        file.writelines(json.dumps(row | {"id": f"m{at}"}) + "\n" for at, row in enumerate(rows))


def time_import(source, matter):
    """Memory is that of the command and its workers together."""
    matter.unlink(missing_ok=True)
    began, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-m", "tarapp", "import", matter, source], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(process.memory_info().rss for process in [command, *command.children(True)]))
            time.sleep(0.2)
    if command.returncode:
        raise SystemExit("The import failed.")
    return {"ready": time.perf_counter() - began, "memory in import": peak / 2**30}


def time_review(path, counts, calls):
    """Through the review cycle itself. A full update rescores every document, however large the matter."""
    from tarapp.domain.jobs import finish
    from tarapp.matter.matter import Matter
    from tarapp.matter.review.learning import collection_of
    from tarapp.matter.review.simulation import Plan, simulate
    from tarapp.matter.search.searching import find

    with Matter.open(path) as matter:
        began = time.perf_counter()
        collection_of(matter)
        figures = {"loading the model": time.perf_counter() - began}
        responsive = set(find(matter, TOPIC).nonzero()[0].tolist())
        plan = Plan(request="energy crisis", growing=True, limit=max(counts) + TIMED_UPDATES)
        order = finish(simulate(matter, responsive, plan)).order
        for count in counts:
            for name, growing in (("update", False), ("full update", True)):
                plan = Plan(order[:count], growing=growing, limit=count + TIMED_UPDATES)
                figures[f"{name} at {count:,} calls"] = median(
                    finish(simulate(matter, responsive, plan)).update_seconds
                )
        rows = [int(document.source_id[1:]) for document in matter.documents(order)]
        calls.write_text(json.dumps({"counts": counts, "order": rows, "labels": [+(n in responsive) for n in order]}))
    return figures | {"memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}


def time_asreview(python, *arguments):
    script = Path(__file__).with_name("asreview_side.py")
    return json.loads(subprocess.run([python, script, *map(str, arguments)], stdout=subprocess.PIPE, check=True).stdout)


def install_asreview(folder):
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/python", "-m", "pip", "install", "--quiet", "asreview==3.0.8"], check=True)
    return folder / "bin/python"


def report(figures):
    peer = figures.get("asreview", {})
    print(f"{'':36}{'tarapp':>10}{'ASReview ' + peer.get('version', ''):>16}{'ratio':>8}")
    for name, ours in (figures.get("import", {}) | figures.get("review", {})).items():
        theirs = peer.get(name.removesuffix(" from mail folders").removeprefix("full "))
        line = f"{name:36}{ours:7.3f} {'GB' if name.startswith('memory') else 's '}"
        print(line + (f"{theirs:16.3f}{ours / theirs:8.2f}" if theirs else ""))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--long", action="store_true")
    parser.add_argument("--calls", type=int, nargs="+", default=[1000])
    parser.add_argument("--asreview", type=Path)
    parser.add_argument("--only", choices=STEPS, nargs="+", default=STEPS)
    options = parser.parse_args()
    folder, kind, copies = options.folder, "long" if options.long else "mail", options.copies
    if not (folder / "maildir").exists():
        with tarfile.open(Path(os.environ["TARAPP_DATA"], "enron-maildir.tar.xz")) as archive:
            archive.extractall(folder, filter="data")
    once, whole = folder / f"{kind}-1.jsonl", folder / f"{kind}-{copies}.jsonl"
    if not once.exists():
        rows = list(emails(folder / "maildir"))
        write_mail(once, lengthened(rows) if options.long else rows)
    if not whole.exists():
        write_mail(whole, [json.loads(line) for line in once.read_text().splitlines()] * copies)

    matter, calls, saved = (whole.with_suffix(suffix) for suffix in (".tarproj", ".calls", ".figures"))
    figures = json.loads(saved.read_text()) if saved.exists() else {}
    if "import" in options.only:
        figures["import"] = time_import(whole, matter)
        if whole.stem == "mail-1":
            from_folders = time_import(folder / "maildir", folder / "maildir.tarproj")
            figures["import"] |= {f"{name} from mail folders": figure for name, figure in from_folders.items()}
    if "review" in options.only:
        with get_context("spawn").Pool(1) as fresh:  # so that the memory is the review's alone
            figures["review"] = fresh.apply(time_review, (matter, options.calls, calls))
    if "asreview" in options.only:
        figures["asreview"] = time_asreview(options.asreview or install_asreview(folder / "peer"), once, calls, copies)
    saved.write_text(json.dumps(figures))
    report(figures)


if __name__ == "__main__":
    main()
