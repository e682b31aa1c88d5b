import random

import numpy as np
import pytest

from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner, set_request
from tarapp.matter.review.steering import accept_terms, accepted_terms, withdraw_term
from tarapp.matter.search.related import VECTORS, related, train_vectors
from tarapp.search.suggestions import Relation
from tarapp.search.vectors import Vectors, arithmetic

TOPICS = {
    "payments": ["pay", "official", "wire", "cash", "envelope", "offshore", "minister", "permit", "quietly", "account"],
    "lunch": ["lunch", "noon", "table", "menu", "salad", "booking", "waiter", "dessert", "coffee", "hungry"],
    "gas": ["gas", "pipeline", "pressure", "valve", "flow", "meter", "volume", "station", "storage", "winter"],
    "golf": ["golf", "course", "tee", "putt", "green", "caddie", "club", "swing", "bunker", "birdie"],
}


def about(rng, topic, *extra):
    said = [*rng.choices(TOPICS[topic], k=12), *extra]
    rng.shuffle(said)
    return " ".join(said)


@pytest.fixture
def talk(matter, add_mail, monkeypatch):
    """Some say "bribe" where others say "chocolates"."""
    monkeypatch.setattr(VECTORS, "large", np.inf)
    rng = random.Random(0)
    mails = [about(rng, "payments", *[word] * 2) for word in ("bribe", "chocolates") * 25]
    add_mail(
        matter, [*mails, *(about(rng, topic) for topic in ("lunch", "gas", "golf") * 50), "the brbie went", "bribing"]
    )
    return matter


def test_code_words_and_misspellings_are_suggested_for_a_search_or_the_request(talk):
    set_request(talk, "All documents concerning any bribe.")
    for question in ("bribe AND NOT golf", ""):
        found = finish(related(talk, question, count=11, mapped=True))
        kinds = {made.term: (made.relation, made.new_documents) for made in found.suggestions}
        assert found.seeds == ["bribe"]
        assert kinds["chocolates"] == (Relation.CODE_WORD, 25)
        assert kinds["brbie"] == (Relation.MISSPELLING, 1)
        assert kinds["bribing"] == (Relation.VARIANT, 1)
        assert kinds["cash"][0] is Relation.RELATED
        assert not set(kinds) & set(TOPICS["golf"])
        assert {"bribe", "chocolates"} <= set(found.places)


def test_background_reading_teaches_words_but_adds_no_document(talk, tmp_path):
    rng, size = random.Random(1), talk.catalogue.size
    (folder := tmp_path / "reading").mkdir()
    with pytest.raises(TarappError, match="No text"):
        finish(train_vectors(talk, folder))
    (folder / "glossary.txt").write_text("\n".join(about(rng, "gas", "methane") for _ in range(60)))
    finish(train_vectors(talk, folder))
    assert {made.term for made in finish(related(talk, "methane", count=3)).suggestions} <= set(TOPICS["gas"])
    assert talk.catalogue.size == size


@pytest.mark.parametrize(
    "question", ["Man is to king as woman is to ?", "man : king :: woman : ?", "king - man + woman"]
)
def test_analogies_and_sums(question):
    points = {"man": (1, 0, 0), "woman": (0, 1, 0), "king": (1, 0, 1), "queen": (0, 1, 1), "prince": (1, 0, 0.8)}
    vectors = Vectors(list(points), np.array(list(points.values()), float))
    assert vectors.answer(arithmetic(question), 1)[0][0] == "queen"
    with pytest.raises(TarappError, match="duke"):
        vectors.answer(arithmetic("duke + man"), 1)


def test_a_search_is_not_mistaken_for_a_sum():
    assert arithmetic("round-trip +5 trade") is None


def test_a_hidden_cluster_is_reached_sooner_once_its_code_word_is_accepted(matter, add_mail):
    rng = random.Random(2)
    mails = [about(rng, "payments") for _ in range(10)] + [about(rng, topic) for topic in ("lunch", "gas", "golf") * 40]
    add_mail(matter, mails + [about(rng, "golf", "chocolates") for _ in range(5)])
    hidden = set(range(131, 136))

    def reads_to_find_it(accept, withdraw=False):
        with matter.rehearsal() as rehearsal:
            review, read = rehearsal.part(Review), []
            review.code(review.open(1), Call.RESPONSIVE)
            while not hidden <= set(read):
                if len(read) == 12 and accept:
                    accept_terms(rehearsal, ["Chocolates"])
                    if withdraw:
                        withdraw_term(rehearsal, "chocolates")
                    assert accepted_terms(rehearsal) == ["chocolates"] * (not withdraw)
                rehearsal.part(Learner).update()
                served = review.serve()
                read.append(served.number)
                responsive = served.number <= 10 or served.number in hidden
                review.code(served, Call.RESPONSIVE if responsive else Call.NOT_RESPONSIVE)
            return len(read)

    assert reads_to_find_it(True) < reads_to_find_it(False) == reads_to_find_it(True, withdraw=True)
