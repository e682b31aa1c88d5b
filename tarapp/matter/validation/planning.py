"""What a sample could prove and would cost."""

from dataclasses import dataclass
from fractions import Fraction

from tarapp.matter.matter import Matter
from tarapp.matter.validation import designs
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import goal_of, proof_of
from tarapp.matter.validation.results import results_of
from tarapp.matter.validation.samples import Purpose
from tarapp.matter.validation.spending import pace_of
from tarapp.stats.certificate import breaking_point
from tarapp.stats.intervals import Stratum, percent, percent_down, percent_up, proportion, stratified_recall
from tarapp.stats.levels import spelled
from tarapp.stats.stopping import qbcb_rank

_SIZES = (100, 200, 385, 1000, 2399, 5000, 10_000)
_DRAWS_FOR_EACH = 18  # at 80% and 95%, with no hit: draws for each unit of 1 / richness


def richness_of(matter: Matter) -> tuple[float | None, str]:
    """The best guess at the responsive share of the collection, and where it comes from."""
    population = population_of(matter)
    known = count(population.coding.responsive & population.covered) / max(1, count(population.covered))
    for result in reversed(results_of(matter)):
        if "Richness" in result.measures:
            return max(known, result.measures["Richness"].estimate or 0), f"by sample {result.sample.name}"
    return known or None, "going by those found so far"


@dataclass(frozen=True, slots=True)
class Option:
    size: int
    hours: float
    proves: str
    enough: bool


@dataclass(frozen=True, slots=True)
class Plan:
    options: list[Option]
    basis: str
    warning: str
    size: int = 0  # the one that the warning is about


def _recall_option(
    layers: list[designs.Layer], size: int, found: int, target: Fraction, alpha: float
) -> tuple[str, bool]:
    sampled = list(zip(layers, designs.allocation(layers, size), strict=True))
    produced = [
        Stratum(found, found, found),
        *(Stratum(count(one.members), n, n) for one, n in sampled if one.produced),
    ]
    left = [Stratum(count(one.members), n, 0) for one, n in sampled if not one.produced]
    best = stratified_recall(produced, left, alpha).low
    return f"{percent_down(best)} recall, at best", best >= target


def _control_option(size: int, richness: float, target: Fraction, alpha: float) -> tuple[str, bool]:
    responsive = round(size * richness)
    if not qbcb_rank(responsive, target, 1 - Fraction(alpha)):
        return f"About {responsive:,} responsive: too few to measure recall", False
    around = proportion(round(responsive * target), responsive, alpha=alpha)
    return f"About {responsive:,} responsive: {spelled(target)} recall would read as {around.range}", True


def plan_sample(matter: Matter, purpose: Purpose, size: int | None = None, richness: float | None = None) -> Plan:
    """What each size could prove. The warning is about `size`, or else the usual size."""
    goal, pace, population = goal_of(matter), pace_of(matter), population_of(matter)
    # With a richness assumed, an elusion sample is planned for the day when the review has found that many.
    found = max(count(population.found), round((richness or 0) * count(population.covered)))
    richness, source = (richness, "as you gave it") if richness is not None else richness_of(matter)
    layers = [] if purpose.is_audit else designs.layers(population, purpose, None)
    layers = [layer for layer in layers if layer.members.any()]
    if not layers and not purpose.is_audit:
        return Plan([], "", designs.NOTHING_TO_DRAW[purpose])
    most = sum(count(layer.members) for layer in layers) or max(1, count(population.covered))
    chosen = min(most, size or designs.usual_size(purpose, layers))

    def option(size: int) -> Option:
        if purpose in (Purpose.ELUSION, Purpose.BLIND):
            said = _recall_option(layers, size, found * (purpose is Purpose.ELUSION), goal.target, goal.alpha)
        elif purpose is Purpose.CONTROL and richness is not None:
            said = _control_option(size, richness, goal.target, goal.alpha)
        else:
            each = max(1, size // 10) if purpose is Purpose.DECILES else size
            widest = proportion(each // 2, each, None if purpose.is_audit else most, goal.alpha)
            enough = not (purpose is Purpose.RICHNESS and richness is not None and size * richness < 3 and size < most)
            margin = percent_up((widest.high - widest.low) / 2)[:-1]
            share = f"A share to within {margin} points either way" if widest.high > widest.low else "The exact share"
            said = share + ", but few would be responsive" * (not enough), enough
        return Option(size, pace.hours(size), *said)

    usual = (size if size < 0.9 * most else most for size in _SIZES[: 4 if purpose.is_audit else None])
    options = [option(size) for size in sorted({chosen, *usual})]
    basis = f"Hours are at {pace}."
    if purpose.is_audit:
        basis += " The group to audit is found at the draw. If it is smaller than the sample, all of it is read."
    elif richness is not None:
        basis += f" Richness is {percent(richness, 2 if richness < 0.02 else 1)}, {source}."
    if next(one for one in options if one.size == chosen).enough:
        return Plan(options, basis, "", chosen)
    nothing_found = not population.coding.responsive.any() and not (found and purpose is Purpose.ELUSION)
    if purpose in (Purpose.ELUSION, Purpose.BLIND) and nothing_found:
        return Plan(
            options, basis, "Nothing has been coded responsive yet, so it could prove nothing. Review first.", chosen
        )
    aim = "measure it" if purpose is Purpose.RICHNESS else f"prove {spelled(goal.target)} recall"
    better = next((f"It takes about {one.size:,}." for one in options if one.enough), "No size listed would.")
    warning = f"Responsive documents are too scarce for a sample of {chosen:,} to {aim}. {better}"
    return Plan(options, basis, warning, chosen)


def certificate_warning(matter: Matter) -> str:
    """Before starting: with few responsive documents, no method can prove recall cheaply."""
    proof, (richness, source) = proof_of(matter), richness_of(matter)
    if proof.drawn:  # the forecast of documents still to read says it better
        return ""
    if richness is None and proof.covered <= _DRAWS_FOR_EACH * 100:
        return "In a collection this small, proving recall usually means reading much of it."
    if richness is None:
        return (
            f"The proof takes about {_DRAWS_FOR_EACH * 100:,} random documents if 1% are responsive, and more if fewer "
            "are. With only a few dozen responsive documents, most of the collection must be read."
        )
    responsive = round(richness * proof.covered)
    if proof.certified or breaking_point(responsive, 0, proof.goal.target) > 5 * proof.tally.required:
        return ""
    return (
        f"Responsive documents number only about {responsive:,}, {source}. Unless more turn up, "
        "proving recall will mean reading much of the collection, by this or any other method."
    )
