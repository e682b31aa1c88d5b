"""What a validation report may claim."""

from collections.abc import Iterator

from tarapp.domain.counting import plural
from tarapp.domain.events import Payload
from tarapp.matter.validation.cutoffs import QBCB, Measurement
from tarapp.matter.validation.proof import Proof
from tarapp.matter.validation.results import Result
from tarapp.stats.intervals import percent_down
from tarapp.stats.levels import spelled


def conclusion(proof: Proof, results: list[Result], measurements: list[Measurement]) -> tuple[str, str]:
    """What may be claimed, and why the review stopped."""
    goal = proof.goal
    if proof.certified:
        scope = f", leaving aside {plural(proof.outside)} set aside before review began" * bool(proof.outside)
        claim = f"With {spelled(goal.confidence)} confidence, the review found at least {percent_down(proof.bound)}"
        if not proof.tally.found:
            claim = f"With {spelled(goal.confidence)} confidence, no document is responsive{scope}."
            return claim, "There was nothing to find."
        return (
            f"{claim} of the responsive documents{scope}. The target of {spelled(goal.target)} is met.",
            "The recall certificate met its target.",
        )
    attempts = [result for result in results if result.sample.gives_recall]
    unmet = f"The certificate has not met its target of {goal}: it shows at least {percent_down(proof.bound)}. "
    unmet, unproven = unmet * goal.is_set, "No sample or certificate shows that the target is met."
    if not (current := [result for result in attempts if result.state == "finished"]):
        if not measurements or (chosen := measurements[-1]).stale:
            return unmet + "No sample measures recall for the review as it now stands.", unproven
        figures, others = (
            chosen.figures(),
            f" It is the last of {len(measurements)}; all are listed." * (len(measurements) > 1),
        )
        claim = f"Selection {chosen.name}, by {figures['of']}, holds {plural(figures['selected'])}. On the control set"
        claim = f"{unmet}{claim}, its recall is {chosen.measures['recall']}. {chosen.basis}{others}"
        return claim, f"The cutoff of {chosen.name} was chosen by QBCB." if figures["method"] == QBCB else unproven
    last, recall = current[-1], current[-1].measures["Recall"]
    met = recall.low >= goal.target
    others = f" It is attempt {attempts.index(last) + 1} of {len(attempts)}; all are listed." * (len(attempts) > 1)
    claim = (
        f"{unmet}{last.sample.title} estimates recall at {recall}, with {spelled(1 - last.sample.alpha)} confidence."
    )
    verdict = f" Its lower bound {'meets' if met else 'is below'} the target of {spelled(goal.target)}."
    return (
        claim + verdict + others,
        f"The lower bound of sample {last.sample.name} met the target." if met else unproven,
    )


def qualifications(claim: str, results: list[Result], calls: Payload) -> Iterator[str]:
    """An unwelcome result must be as easy to find as the claim, though it is stale or another kind of sample passed."""
    latest = {one.sample.purpose: one for one in results if one.sample.gives_recall and one.measures}
    for one in latest.values():
        if f"{one.sample.title} " not in claim:
            yield f"{one.sample.title}{' (now stale)' * one.stale} estimates recall at {one.measures['Recall']}."
    if calls["attested"]:
        yield f"The calls on {plural(calls['attested'])} were imported, on a reviewer's word that each was read."
