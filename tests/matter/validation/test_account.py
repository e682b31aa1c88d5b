import pytest

from tarapp.domain.jobs import finish
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.produce.purges import imports, plan_import_purge, plan_purge, purge
from tarapp.matter.review.progress import tally
from tarapp.matter.validation.account import collected
from tarapp.matter.validation.population import population_of
from tarapp.matter.validation.sections import proof_facts


@pytest.mark.parametrize("purged", ["nothing", "a document", "an import"])
def test_the_count_from_collection_to_review_adds_up(matter, tmp_path, purged):
    for source, texts in (("ann", ["one", "two", "two"]), ("bob", ["three", "four"])):
        (folder := tmp_path / source).mkdir()
        for at, text in enumerate(texts):
            (folder / f"{at}.txt").write_text(text)
        (folder / "Thumbs.db").write_text("pictures")
        finish(import_sources(matter, [folder]))
    if purged == "a document":
        finish(purge(matter, plan_purge(matter, [2])))
    elif purged == "an import":
        finish(purge(matter, plan_import_purge(matter, imports(matter)[-1].id)))
    (_, total), *rows = collected(matter, population_of(matter)).rows
    for label, count in rows:
        total += {"Less": -count, "Plus": count}.get(label.split()[0], 0)
        assert label.startswith(("Less", "Plus")) or count == total


def test_the_certificate_says_why_it_counts_more_than_review(case):
    review = case()
    review.read(10)
    review.matter.mark(SEQUESTERED, [3], True)
    facts = dict(proof_facts(review.proof))
    assert (facts["Read and coded responsive"], facts["Of those, since culled or sequestered"]) == (10, 1)
    assert tally(review.matter).responsive == 9
