"""The one-page protocol that is offered to the other side before review."""

from fractions import Fraction
from pathlib import Path

from tarapp.domain.counting import plural
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.coding import CALL
from tarapp.matter.matter import Matter
from tarapp.matter.validation.account import exclusions
from tarapp.matter.validation.certificate import set_goal
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import goal_of
from tarapp.output.report import Bullets, Facts, Heading, Paragraph, Report, Signature, check_destination, writing

METHODS = {
    "certificate": (
        "The running certificate (recommended)",
        "Unread documents will be drawn at random and mixed into the review, unmarked. Review will go on until the "
        "draws prove the target, by a sequential test whose confidence holds however often it is checked. The tally "
        "cannot be reset. The test's proof is published in the tarapp manual, and has not been peer reviewed.",
    ),
    "elusion": (
        "An elusion sample",
        "When review ends, a random sample of the unread documents will be coded, its size fixed before the draw. "
        "The target is met if the lower end of the exact interval for recall reaches it.",
    ),
    "blind-check": (
        "A blind check",
        "When review ends, random samples of the documents coded responsive (500), coded not responsive (500), unread "
        "(2,000) and culled (500) will be shuffled and coded afresh, blind. The target is met if the lower end of the "
        "exact interval for recall reaches it.",
    ),
    "control": (
        "A control set and a cutoff",
        "A random control set will be coded and kept out of training. The score cutoff will be chosen from it by the "
        "QBCB rule, which reaches the target with the stated confidence.",
    ),
}
_MOST_EXCLUSIONS, _LONGEST = 6, 90


def export_protocol(
    matter: Matter,
    path: Path,
    method: str = "certificate",
    target: Fraction | None = None,
    confidence: Fraction | None = None,
) -> Job[None]:
    """It also sets the matter's goal, so that what is promised is what is measured."""
    check_destination(path)
    set_goal(matter, target, confidence, mixing=method == "certificate")
    yield Progress("Writing the protocol")
    population = population_of(matter)
    excluded = exclusions(matter, population)
    culls = [(one.reason, one.outside + one.inside) for one in excluded]
    if len(culls) > _MOST_EXCLUSIONS:  # it must stay one page
        rest = culls[_MOST_EXCLUSIONS - 1 :]
        culls[_MOST_EXCLUSIONS - 1 :] = [(f"{len(rest)} more, itemised in the report", sum(size for _, size in rest))]
    listed = [f"{reason[:_LONGEST]}{'…' * (len(reason) > _LONGEST)} ({size:,})" for reason, size in culls]
    later = sum(one.inside for one in excluded)
    covered, outside = count(population.covered), count(population.outside)
    blocks = (
        Facts(
            [
                ("Target", str(goal_of(matter))),
                ("Documents covered", f"{covered:,}, after removing duplicates and system files"),
                ("Set aside before review", plural(outside) + f"; {later:,} later, and still covered" * bool(later)),
                ("Culling", "\n".join(listed) or "None"),
                ("Status", "Review has begun" if matter.ledger.of_kind(CALL) else "No document has been coded"),
            ]
        ),
        Heading("Review", 2),
        Paragraph("A model will rank the documents and learn from each call. People will make the calls."),
        Heading("Validation", 2),
        Paragraph(METHODS[method][1]),
        Heading("Safeguards and disclosure", 2),
        Bullets(
            [
                "Documents coded in bulk, culled after review begins or without usable text can still be drawn.",
                "Each population's hash is logged before its seed. The requesting party may supply the seeds.",
                "No sampled document is replaced. An undecided one counts against the producing party.",
                "The producing party will serve a report of every attempt, with raw counts, intervals and exclusions, "
                "and an audit file from which each draw can be repeated. Neither holds any document's text.",
            ]
        ),
        Paragraph(f"Ledger hash today (SHA-256): {matter.ledger.hash}", "small"),
        Signature("", ("For the producing party", "For the requesting party", "Date")),
    )
    yield from writing(Report("Review and validation protocol", matter.name[:_LONGEST], blocks), path)
