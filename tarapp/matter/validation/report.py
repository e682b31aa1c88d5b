"""The documents for the other side: the validation report, and the summary of one sample."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

from tarapp.domain.counting import plural
from tarapp.domain.events import Payload
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.coding import CALL
from tarapp.matter.matter import Matter
from tarapp.matter.review.progress import gain_chart
from tarapp.matter.validation import account, sections
from tarapp.matter.validation.certificate import Mixer, issue
from tarapp.matter.validation.claims import conclusion, qualifications
from tarapp.matter.validation.cutoffs import measurements_of
from tarapp.matter.validation.finds import finds_of
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import GOAL, Proof, proof_of
from tarapp.matter.validation.results import result_of, results_of
from tarapp.matter.validation.samples import sample_named
from tarapp.matter.validation.sampling import close_samples
from tarapp.matter.validation.sealing import figures_of, seal_ledger, write_audit
from tarapp.matter.validation.spending import spending_of
from tarapp.output.report import (
    SUFFIXES,
    Block,
    Bullets,
    Facts,
    Heading,
    Paragraph,
    Report,
    Signature,
    Table,
    check_destination,
    writing,
)

SAMPLE_RULES = (
    "Each sample's population and size were logged before its seed. It was coded with scores, the model's highlights, "
    "earlier calls and groups hidden, except for any calls imported from a file and attested as read. No sampled "
    "document was replaced, and an undecided one counts against the producing party. Intervals are exact, two-sided "
    "and rounded outward."
)
_LIMITS = (
    "Recall is measured as the reviewers code it. The certificate and an elusion sample cannot see a reviewer's "
    "mistakes; only a blind check or an audit can.",
    "Nothing here covers data that was not collected, or documents set aside before review began.",
    "A count does not show how important a missed document is.",
    "A fixed sample's confidence holds for one look. Choosing the best of several attempts weakens it, which is why "
    "every attempt is listed.",
    "Offline software cannot stop someone from restoring a backup and drawing again. Ledger hashes exchanged during "
    "the review, or seeds from the other side, can.",
    "Dates come from the reviewers' own computers, and prove nothing.",
)
_MOST_LISTED = 500


@dataclass(frozen=True, slots=True)
class Written:
    report: Path
    audit: Path
    ledger_hash: str
    certified: bool


def _method(matter: Matter, proof: Proof, calls: Payload) -> Iterator[Block]:
    yield Heading("Method and settings")
    yield Paragraph(
        "The software ranks the unread documents with a model that it retrains as calls are made (continuous active "
        "learning). Reviewers may also read in another order, or import calls. Documents coded without being read are "
        "counted apart. The claims in this report rest on counts and random draws, not on the model."
    )
    reviewers = {mark.reviewer for mark in matter.ledger.of_kind(CALL)}
    population = population_of(matter)
    yield Facts(
        [
            ("Software", f"tarapp {version('tarapp')}"),
            ("Target", f"{proof.goal}{'' if matter.ledger.of_kind(GOAL) else ' (the default: none was set)'}"),
            ("Reviewers", len(reviewers)),
            ("Documents read and decided", calls["read"]),
            ("Calls imported, and attested as read", calls["attested"]),
            ("Documents on which reviewers disagree", calls["conflicts"]),
            ("Covered documents without usable text", count(population.covered & ~matter.catalogue.has_text)),
        ]
    )
    if (gain := gain_chart(matter)).series[0].x[-1]:
        yield gain


def _count(matter: Matter, private: bool) -> Iterator[Block]:
    population = population_of(matter)
    yield Heading("From collected to produced")
    yield account.collected(matter, population)
    if excluded := account.exclusions(matter, population, private):
        rows = [(one.reason, one.outside, one.inside) for one in excluded]
        yield Table(["Exclusion", "Before review: not covered", "Later: still covered"], rows)
    yield account.reviewed(population)
    yield account.produced(matter, population)


def _finds(matter: Matter, private: bool) -> Iterator[Block]:
    finds = finds_of(matter)
    if total := count(finds.documents):
        yield Heading("Responsive documents that samples and draws found")
        kind = "at least one is of a new kind" if finds.new_kind else "none is of a new kind"
        hot = (", and at least one is Hot" if finds.hot else ", and none is Hot") * private
        pending = count(finds.unassessed)
        said = f"Counsel has not yet assessed {pending:,} of them." if pending else f"In counsel's view, {kind}{hot}."
        yield Paragraph(f"They found {plural(total)} that the review had not. {said}")
    if total and private:
        documents = matter.documents(np.flatnonzero(finds.documents)[:_MOST_LISTED])
        rows = [(one.id, one.title[:120], "; ".join(matter.coding.tags(one.number))) for one in documents]
        yield Table(["Document", "Title", "Tags"], rows)


def _blocks(matter: Matter, figures: Payload, private: bool, reason: str, audit: str) -> Iterator[Block]:
    proof, results, measurements = proof_of(matter), results_of(matter), measurements_of(matter)
    claim, stopped = conclusion(proof, results, measurements)
    yield Paragraph(" ".join([claim, *qualifications(claim, results, figures["calls"])]), "callout")
    stopping = [("Reason for stopping", stopped), ("In counsel's words", reason.strip())]
    stopping.append(("Rules of thumb met (not proof)", " and ".join(figures["prompts"]).capitalize()))
    yield Facts([fact for fact in stopping if fact[1]])
    yield from _method(matter, proof, figures["calls"])
    yield from _count(matter, private)
    if proof.goal.is_set or proof.certified:
        yield from sections.certificate_section(matter, proof)
    yield Heading("Every sample drawn")
    yield Paragraph(SAMPLE_RULES if results else "No fixed sample was drawn.")
    if results:
        yield sections.attempts_table(matter, results)
    for result in results:
        yield from sections.sample_section(matter, result, private)
    if measurements:
        yield Heading("Every cutoff and selection recorded")
    for measurement in measurements:
        yield from sections.measurement_section(matter, measurement, private)
    yield from _finds(matter, private)
    yield from sections.calibration_section(matter)
    if private:
        yield from (Heading("Cost"), Facts(spending_of(matter).facts()))
    yield from (Heading("Limits"), Bullets(_LIMITS), Heading("Checking this report"))
    yield Paragraph(
        f"The file {audit} holds the ledger of the review with no document text, notes, tags or model terms. The "
        "command “tarapp verify”, given that file, repeats every draw and every statistic without the matter, and "
        "prints the hash below. The counts of items collected and produced are the producing party's own statement."
    )
    yield Facts([("Ledger hash (SHA-256)", matter.ledger.hash)])
    yield Signature("I have read this report. To the best of my knowledge, it describes the review accurately.")


def _audit_path(report: Path) -> Path:
    """The same report in another format has another ledger hash, and must keep the audit file that matches it."""
    twins = (report.with_suffix(suffix) for suffix in SUFFIXES if suffix != report.suffix.lower())
    return report.with_name(f"{report.name if any(map(Path.exists, twins)) else report.stem}.audit.json")


def export_report(matter: Matter, path: Path, private: bool = False, reason: str = "") -> Job[Written]:
    """The report and, beside it, its audit file. Unless it is `private`, it may be served."""
    matter.require_whole("Writing the validation report")
    check_destination(path)
    yield Progress("Working out the figures")
    with matter.ledger.lock:
        close_samples(matter)
        matter.part(Mixer).close_batches()
        issue(matter, proof_of(matter))
        seal_ledger(matter)
        sealed = matter.rehearsal(keep_work=True)  # so that review may go on meanwhile
    with sealed:
        figures, audit = figures_of(sealed), _audit_path(path)
        note = " · Attorney work product: do not serve" * private
        report = Report(
            "Validation report",
            f"{matter.name} · {sections.when(sealed, sealed.ledger.events[-1])}{note}",
            list(_blocks(sealed, figures, private, reason, audit.name)),
            f"Validation report · ledger {sealed.ledger.hash[:16]}{note}",
        )
        yield from writing(report, path)
        write_audit(sealed, figures, audit)
        return Written(path, audit, sealed.ledger.hash, figures["certificate"]["certified"])


def export_summary(matter: Matter, name: str, path: Path) -> Job[None]:
    """One sample or audit, fit to serve, with the other attempts of its kind."""
    yield Progress("Working out the figures")
    result = result_of(matter, sample_named(matter, name))
    sample = result.sample
    blocks = [Paragraph(result.reading, "callout"), *sections.sample_section(matter, result, False)]
    if len(attempts := [other for other in results_of(matter) if other.sample.purpose is sample.purpose]) > 1:
        blocks += [Heading("Every attempt of this kind", 2), sections.attempts_table(matter, attempts)]
    blocks += [Paragraph(SAMPLE_RULES, "small"), Facts([("Ledger hash (SHA-256)", matter.ledger.hash)]), Signature()]
    yield from writing(Report(sample.title, matter.name, blocks), path)
