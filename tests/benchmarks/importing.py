"""Times `tarapp import`, and checks that an import killed at random moments ends as an undisturbed one does.

Usage: python tests/benchmarks/importing.py SOURCE... [--kills N]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from commands import tarapp

TARAPP = [sys.executable, "-m", "tarapp"]


def start(matter, sources):
    command = [*TARAPP, "import", matter, *sources, "--no-ocr", "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def await_writes(matter, process, count):
    """Start-up would otherwise take most of the kills."""
    journal, sizes = Path(f"{matter}-wal"), set()
    while process.poll() is None and len(sizes) <= count:
        with suppress(OSError):
            sizes.add(journal.stat().st_size >> 18)
        time.sleep(0.01)


def contents(matter):
    commands = ["documents", matter, "--text"], ["collection", matter, "--list", "all"], ["deficiencies", matter]
    return [subprocess.check_output([*TARAPP, *command, "--json"]) for command in commands]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--kills", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        calm, killed = Path(folder, "calm.tarproj"), Path(folder, "killed.tarproj")
        cost, totals = tarapp("import", calm, *options.sources, "--no-ocr")
        print(f"{totals.decode()}{cost}, and a file of {calm.stat().st_size >> 20:,} MB")
        if not options.kills:
            return
        kills = 0
        for _ in range(options.kills):
            process = start(killed, options.sources)
            await_writes(killed, process, random.randint(1, 5))
            time.sleep(random.uniform(0, 0.3))
            if process.poll() is None:
                process.kill()
                kills += 1
            process.communicate()
        print("The last run added", json.loads(start(killed, options.sources).communicate()[0]))
        subprocess.run([*TARAPP, "verify", killed], check=True, stdout=subprocess.DEVNULL)
        same = contents(killed) == contents(calm)
        print(f"After {kills} kills, the documents, text and items {'are the same' if same else 'DIFFER'}.")
        sys.exit(not same)


if __name__ == "__main__":
    main()
