"""What is known about recall, in the few lines of Review's Recall panel."""

from dataclasses import dataclass

from tarapp.domain.counting import plural
from tarapp.matter.matter import Matter
from tarapp.matter.review.cycle import Review
from tarapp.matter.validation.proof import goal_of, proof_of
from tarapp.matter.validation.ranked import prompt
from tarapp.matter.validation.results import Result, result_of
from tarapp.matter.validation.samples import Purpose, Sample, sample_named, samples_of
from tarapp.matter.validation.sampling import SampleQueue
from tarapp.stats.intervals import percent, percent_down, percent_up
from tarapp.stats.levels import spelled


@dataclass(frozen=True)
class Summary:
    headline: str
    reading: str
    warning: str = ""
    progress: float | None = None
    open_sample: Sample | None = None
    offers: bool = False  # a sample or the certificate could be started


def _under_way(result: Result) -> Summary:
    sample = result.sample
    if not sample.seed:
        return Summary(
            "Waiting for a seed", f"{sample.title} is frozen. Give its seed in Validate.", open_sample=sample
        )
    name = "elusion" if sample.purpose is Purpose.ELUSION else "responsive share"
    so_far = "" if result.provisional is None else f"Provisional {name}: {percent(result.provisional)}. "
    reading = f"{so_far}Nothing is claimed until the last document is coded."
    return Summary(result.counts, reading, result.warning, sample.coded / sample.size, sample)


def _finished(result: Result) -> Summary:
    sample, recall = result.sample, result.measures["Recall"]
    elusion = f"Elusion {result.measures['Elusion']}. " if "Elusion" in result.measures else ""
    reading = f"{elusion}Sample {sample.name}: {result.counts}; {spelled(1 - sample.alpha)} confidence."
    warning = "Stale: documents or calls have changed since this sample was drawn." * result.stale
    return Summary(f"Recall {recall}", reading, warning, offers=result.stale)


def summary_of(matter: Matter) -> Summary:
    if matter.assigned_to:
        return Summary("Measured by the lead", "Recall is proven in the lead's matter, once your work is returned.")
    # The certificate's figures would move with a blind call, and so tell how that document had been coded.
    if isinstance(queue := matter.part(Review).queue, SampleQueue):
        coded = result_of(matter, sample_named(matter, queue.sample_name))
        if coded.sample.is_open:
            return _under_way(coded)
        if coded.sample.finished and coded.sample.purpose is not Purpose.ELUSION:
            return Summary(coded.sample.title, coded.reading, coded.warning)
    samples = [one for one in samples_of(matter) if one.purpose is Purpose.ELUSION and not one.design["subject"]]
    kept = [sample for sample in samples if not sample.abandoned]
    result, goal = result_of(matter, kept[-1]) if kept else None, goal_of(matter)
    if result and result.sample.is_open:
        return _under_way(result)
    if result and not (goal.is_set and result.stale):
        return _finished(result)
    proof = proof_of(matter)
    if not goal.is_set and not proof.certified:
        abandoned = f" {plural(len(samples), 'abandoned sample')} on record." * bool(samples)
        reading = f"Only random draws from the unread documents can show what was missed.{abandoned}"
        return Summary("Not measured yet", reading, prompt(matter), offers=True)
    tally, reading = proof.tally, proof.reading
    if tally.draws and tally.most_missed < tally.pile and not proof.hold:
        reading += f" Elusion at most {percent_up(tally.most_missed / tally.pile, 2)}."
    if matter.part(Review).mixer.active:
        reading += " Scores are hidden while random draws are mixed in."
    paused = "Draws are paused." * (not goal.mixing and not proof.certified)
    headline = f"Proven: recall at least {percent_down(proof.bound)}" if proof.certified else proof.headline
    return Summary(headline, reading, paused, min(1, proof.bound / goal.target))
