"""A part of window.py: privilege, redaction, a volume of the responsive documents, the log and a purge."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox
from window_validate import end_review, prepare

from tarapp.domain.calls import How
from tarapp.domain.jobs import finish
from tarapp.matter.coding import PRIVILEGED
from tarapp.matter.produce.privilege_list import add_entries, entries_in
from tarapp.matter.produce.production_checks import checking, decide
from tarapp.matter.produce.production_plan import planning

ATTORNEYS = "Sara Shackleton\nKay Mann\nMark Taylor\nRichard Sanders\nJames Derrick\nvelaw.com\nBracewell & Patterson"


def decide_all(matter, specification):
    decide(matter, finish(checking(matter, finish(planning(matter, specification)))), "Benchmark")


def run(bench):
    def time(name, action):
        bench.time(name, action)
        while bench.dialog:
            bench.dialog.close()

    end_review(bench)
    session, matter = bench.session, bench.session.matter
    found = np.flatnonzero(matter.coding.responsive)
    prepare(bench, lambda _: matter.mark(PRIVILEGED, found[1::20], True, how=How.READ))
    prepare(bench, add_entries, entries_in(ATTORNEYS))
    time("show Privilege, with 7 attorneys", partial(session.go, "Produce"))
    tabs, number = bench.step("Produce").tabs, int(found[0])
    time("open the privilege queue", tabs.privilege.review)
    time("show Redaction", lambda: tabs.go(tabs.redaction))
    for pattern, scope, where in (("ssn", 1, "all documents"), ("phone", 0, "the responsive")):
        for name, box in tabs.redaction.patterns.items():
            box.setChecked(name == pattern)
        tabs.redaction.scope.setCurrentIndex(scope)
        time(f"find a pattern in {where}", tabs.redaction.find_hits)
    tabs.redaction.model.fill(hits := tabs.redaction.model.hits[:100])
    time(f"redact {len(hits)} hits", tabs.redaction.redact)
    bench.time("open the redaction editor", lambda: tabs.editor.edit(number), lambda: tabs.editor.view.is_drawn)
    time("save a box", partial(tabs.editor.view.marked.emit, 0, [(0.1, 0.3, 0.5, 0.33)]))
    time("show New volume", tabs.set_up_volume)
    tabs.production.prefix.setText("ABC")
    time("check before production", tabs.production.check)
    prepare(bench, decide_all, tabs.production.specification())
    tabs.production.start()
    time(f"produce {len(found):,} and their families", partial(bench.give_path, bench.folder))
    assert (bench.folder / "VOL001").is_dir()
    for page in ("Volumes", "Privilege log"):
        time(f"show {page}", partial(bench.choose, page))
    tabs.log.save()
    time("save the log", partial(bench.give_path, bench.folder / "log.xlsx"))
    tabs.removal.sequester(number)
    time("sequester", bench.dialog.yes.click)
    bench.time("plan a purge", partial(tabs.removal.purge, number))
    bench.dialog.findChild(QCheckBox).setChecked(True)
    time("purge", bench.dialog.yes.click)
