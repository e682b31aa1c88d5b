"""A part of window.py: samples, the certificate, the cutoff, the report and the Lab, at the end of a review."""

from functools import partial

import numpy as np

from tarapp.domain.calls import Call, How
from tarapp.gui.validate.drawing import DrawDialog
from tarapp.matter.coding import CALL
from tarapp.matter.review.learning import Learner
from tarapp.matter.search.searching import find
from tarapp.matter.validation import certificate, sampling
from tarapp.matter.validation.samples import Purpose, samples_of


def prepare(bench, work, *arguments):
    """Untimed, and off the window's thread."""
    bench.wait(lambda: bench.session.tasks.write(partial(work, bench.session.matter, *arguments)))
    bench.pause(0.6)
    bench.until(bench.idle)


def read(matter, numbers, responsive, **details):
    """One event for each call, as the window makes them."""
    scores = np.nan_to_num(matter.part(Learner).scores(matter.catalogue)).tolist()
    details = {"how": How.READ, "queue": "likely", "seconds": 40, **details}
    calls = ((it, Call.RESPONSIVE if responsive[it] else Call.NOT_RESPONSIVE) for it in numbers.tolist())
    matter.ledger.append_all([matter.coding.entry(CALL, [it], call, score=scores[it], **details) for it, call in calls])


def end_review(bench):
    """At most 3% are responsive. Nine tenths of those are read, and as many others."""
    matter, shuffled = bench.session.matter, np.random.default_rng(0).permutation
    hits = shuffled(np.flatnonzero(find(matter, bench.options.query)))[: matter.catalogue.size * 3 // 100]
    responsive, unread = matter.catalogue.mask(hits), matter.coding.unread
    found = [number for number in hits[: len(hits) * 9 // 10] if unread[number]]
    others = shuffled(np.flatnonzero(~responsive & unread))[: len(found)]
    prepare(bench, read, np.r_[found, others].astype(int), responsive)
    prepare(bench, lambda _: matter.part(Learner).update())
    return responsive


def code_samples(matter, responsive):
    for sample in samples_of(matter):
        read(matter, sample.waiting, responsive, sample=sample.id)
    sampling.close_samples(matter)


def prove(matter, responsive):
    certificate.set_goal(matter)
    while len(due := matter.part(certificate.Mixer).due(lambda: False)):
        read(matter, due, responsive)


def run(bench):
    responsive, session = end_review(bench), bench.session
    bench.time("show Validate", partial(session.go, "Validate"))
    for purpose in (Purpose.CONTROL, Purpose.ELUSION, Purpose.BLIND, Purpose.DECILES):
        bench.time(f"plan: {purpose.label}", lambda purpose=purpose: DrawDialog(session, purpose).open())
        bench.dialog.count.setValue(min(bench.dialog.count.value(), len(responsive) // 5))
        bench.time(f"draw: {purpose.label}", bench.dialog.yes.click)
        prepare(bench, code_samples, responsive)
    prepare(bench, prove, responsive)
    bench.time("show the certificate", partial(session.go, "Validate"))
    for page in ("Samples", "Audits", "Calibration", "Planner", "Cutoff"):
        bench.time(f"show {page}", partial(bench.choose, page))
    cutoff = bench.step("Validate").page("Cutoff")
    bench.time("move the cutoff", partial(cutoff.cutoff.setValue, 0.4))
    bench.time("round by round", cutoff.rounds.click)
    bench.dialog.close()
    bench.choose("Write the validation report")
    bench.dialog.yes.click()
    bench.time("write the report", partial(bench.give_path, bench.folder / "validation.pdf"))
    bench.dialog.close()
    bench.choose("Check an audit file")
    bench.time("check its audit file", partial(bench.give_path, bench.folder / "validation.audit.json"))
    bench.dialog.close()
    bench.time("run the Lab", bench.step("Lab").run)
    for at, name in ((1, "calibration"), (2, "bands")):
        bench.time(f"show the Lab's {name}", lambda at=at: bench.step("Lab").tabs.setCurrentIndex(at))
        bench.record("and the second after", lambda: [bench.wait(partial(bench.pause, 1))])
