"""Kills tarapp at random moments, or fills its disk, and checks that no acknowledged call is lost.

    python tests/benchmarks/kills.py --rounds 200
    unshare --map-root-user --mount python tests/benchmarks/kills.py --rounds 40 --full-disk

Rounds take turns among coding, import, merge and production, and among a plain matter, an encrypted one and one in a
synced folder. A reviewer is coding in every round.
"""

import argparse
import itertools
import multiprocessing
import os
import random
import re
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tarapp.domain.calls import Call
from tarapp.domain.errors import explain
from tarapp.domain.jobs import finish
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import volumes
from tarapp.matter.produce.production import produce
from tarapp.matter.produce.production_plan import Choice, Specification
from tarapp.matter.review.cycle import Review
from tarapp.matter.safety import backups
from tarapp.matter.safety.verifying import verify
from tarapp.matter.team.assignments import assign
from tarapp.matter.team.merging import merge, open_packet, return_work
from tarapp.matter.team.packets import write_packet

KINDS = (("plain", None), ("encrypted", "correct horse"), ("Dropbox", None))
MAIL, RETURNS = 300, 40


def apart(task, *arguments):
    """Run in a fork, so that this process starts no workers for its later forks to inherit."""
    (child := multiprocessing.get_context("fork").Process(target=task, args=arguments)).start()
    child.join()
    assert not child.exitcode, f"{task.__name__} failed"


def write_mail(folder, count):
    folder.mkdir()
    for at in range(count):
        body = " ".join(f"word{random.randrange(5000)}" for _ in range(200))
        (folder / f"{at}.eml").write_text(f"From: ann@example.com\nSubject: {folder.name} {at}\n\n{body}\n")
    return folder


def prepare(folder, passphrase):
    """A matter with a few responsive documents, a reviewer's returns that it has not merged, and mail to import."""
    folder.mkdir()
    with Matter.create(folder / "case.tarproj", passphrase) as matter:
        finish(import_sources(matter, [write_mail(folder / "first", 40)], "Ann"))
        matter.mark("call", range(1, 11), Call.RESPONSIVE, how="read")
        finish(assign(matter, ["Bob"], within=matter.catalogue.mask(range(31, 41))))
        packet = finish(write_packet(matter, "Bob", folder / "bob")).path
    with Matter.open(finish(open_packet(packet, folder / "bob", passphrase)), passphrase) as bob:
        for at in range(RETURNS):
            bob.ledger.append_all(bob.coding.entry("call", [31 + n % 10], Call.NOT_RESPONSIVE) for n in range(20))
            return_work(bob, folder / f"{at:02}")
    write_mail(folder / "more", MAIL)


def coding(matter, source, acknowledge):
    time.sleep(0.3)


def importing(matter, source, acknowledge):
    finish(import_sources(matter, [source / "more"], "Ann"))


def merging(matter, source, acknowledge):
    for path in sorted(source.glob("*.tarwork")):
        finish(merge(matter, path))
        for head in list(matter.ledger.heads.values()):
            acknowledge(head.hash)


def producing(matter, source, acknowledge):
    finish(produce(matter, Specification(prefix="ABC", choice=Choice(again=True)), matter.path.with_name("out")))


def work(activity, path, passphrase, source, pipe):
    """The process that is killed. Each line that it writes is an event that it has acknowledged, or a message."""

    def say(line):
        os.write(pipe, f"{line}\n".encode())

    def reporting(task):
        try:
            task()
        except Exception as error:
            say(f"! {explain(error) or traceback.format_exc()!r}")

    def code():
        review = matter.part(Review)
        for number in itertools.cycle(range(11, 31)):
            review.code(review.open(number), Call.NOT_RESPONSIVE)
            say(matter.coding.calls.standing([number])[-1].hash)
            if ended.wait(0.002 if activity is coding else 0.02):
                return

    backups._SECONDS, ended = 0.1, threading.Event()
    with Matter.open(path, passphrase) as matter:
        matter.part(backups.Backups)
        say("opened")
        (coder := threading.Thread(target=reporting, args=[code])).start()
        reporting(lambda: activity(matter, source, say))
        ended.set()
        coder.join()


def one_round(activity, source, passphrase, disk, seconds=None, free_bytes=None):
    """Gives how long it ran, whether it was killed, the events that it acknowledged, and its messages."""
    folder = disk / source.name
    folder.mkdir()
    path = Path(shutil.copy(source / "case.tarproj", folder))
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.setpgrp()
            os.set_inheritable(writing, False)
            work(activity, path, passphrase, source, writing)
        except BaseException:
            os.write(writing, f"! {traceback.format_exc()!r}\n".encode())
        finally:
            os._exit(0)
    os.close(writing)
    heard, began = os.read(reading, 7), time.monotonic()
    if free_bytes is not None:
        with suppress(OSError), (disk / "ballast").open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, max(shutil.disk_usage(disk).free - free_bytes, 1))
    while select.select([reading], [], [], seconds and max(began + seconds - time.monotonic(), 0))[0]:
        if not (chunk := os.read(reading, 1 << 16)) or (seconds and time.monotonic() > began + seconds):
            heard += chunk
            break
        heard += chunk
    if seconds:
        os.kill(child, signal.SIGKILL)
    ran, killed = time.monotonic() - began, os.WIFSIGNALED(os.waitpid(child, 0)[1])
    with suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    with os.fdopen(reading, "rb") as rest:
        lines = (heard + rest.read()).decode().splitlines()
    (disk / "ballast").unlink(missing_ok=True)
    acknowledged = {line for line in lines if len(line) == 64 and line.isalnum()}
    messages = [line for line in lines if line.startswith("!")]
    apart(check, path, passphrase, acknowledged, source if activity is importing and (killed or messages) else None)
    shutil.rmtree(folder)
    return ran, killed, acknowledged, messages


def check(path, passphrase, acknowledged, resumed):
    with Matter.open(path, passphrase) as matter:
        assert acknowledged <= matter.ledger.by_hash.keys(), "an acknowledged call was lost"
        if resumed:
            finish(import_sources(matter, [resumed / "more"], "Ann"))
            assert matter.catalogue.present.sum() == 40 + MAIL, "the import did not resume rightly"
        assert (verdict := finish(verify(matter))).ok, verdict.faults
        kept = matter.part(backups.Backups)
        assert len(kept.listed()) == len(list(kept.folder.glob("*.tarback"))), "a backup is damaged"
        assert not kept.missing
        finished = {folder.name for folder in path.with_name("out").glob("VOL[0-9][0-9][0-9]")}
        assert finished <= {volume.name for volume in volumes(matter)}, "an unrecorded volume looks finished"


def main(rounds, full_disk, root):
    os.environ["XDG_CACHE_HOME"] = str(root / "cache")
    (disk := root / "disk").mkdir()
    kinds = KINDS[:rounds]
    for name, passphrase in kinds:
        apart(prepare, root / name, passphrase)
    if full_disk:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "none", disk], check=True)
    turns = zip(itertools.cycle((coding, importing, merging, producing)), itertools.cycle(kinds))
    usual, stopped, calls = {}, Counter(), 0
    try:
        for activity, (name, passphrase) in itertools.islice(turns, rounds):
            while True:
                if full_disk:
                    room = random.randrange(100_000 if activity is producing else 400_000)
                    _, _, acknowledged, messages = one_round(activity, root / name, passphrase, disk, None, room)
                    assert all(
                        re.search("is full|No space left", said) and "Traceback" not in said for said in messages
                    ), messages
                    struck = bool(messages)
                else:
                    seconds = random.uniform(0.001, usual.get(activity, 2))
                    ran, struck, acknowledged, messages = one_round(activity, root / name, passphrase, disk, seconds)
                    assert not messages, messages
                    usual[activity] = usual.get(activity, 2) * 1.2 if struck else ran
                calls += len(acknowledged)
                if struck:  # a round that ran to its end proves nothing, and is tried again
                    break
            stopped[activity.__name__] += 1
            print(".", end="", file=sys.stderr, flush=True)
    finally:
        if full_disk:
            subprocess.run(["umount", "--lazy", disk], check=True)
    print(f"\n{stopped.total()} {'full disks' if full_disk else 'kills'}: {dict(stopped)}")
    print(f"{calls:,} acknowledged events, none lost; verify passed each time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--full-disk", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random.seed(options.seed)
    del sys.modules["__main__"].__file__  # or every worker would import all that this script does
    with tempfile.TemporaryDirectory() as scratch:
        main(options.rounds, options.full_disk, Path(scratch))
