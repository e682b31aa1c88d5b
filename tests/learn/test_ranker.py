from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from tarapp.domain.items import Header
from tarapp.learn import collection as collection_module
from tarapp.learn.collection import Collection
from tarapp.learn.emphasis import novelty
from tarapp.learn.features import Features, codes, featurise
from tarapp.learn.ranker import Ranker
from tarapp.text.words import words

NONE = np.zeros(0, np.int64)
VALVES, PICNICS, ALL = np.arange(1, 41), np.arange(41, 61), np.arange(1, 401)


def blob(text, header=Header()):  # noqa: B008
    return featurise(header, "", words(text), text)


def collect(blobs, size=None, definition=None, families=None):
    """From features by number."""
    size = size or max(blobs) + 1
    blocks = [(np.array(sorted(blobs)), [blobs[number] for number in sorted(blobs)])] if blobs else []
    return Collection(lambda: blocks, size, np.arange(size) if families is None else families, definition)


def learn(collection, yes=NONE, no=NONE, **hints):
    unread = collection.featured.copy()
    unread[np.r_[yes, no]] = False
    return Ranker(collection).update(np.array(yes), np.array(no), unread, **hints)


def best(model, count, among=ALL):
    return set(among[np.argsort(-model.scores[among])[:count]].tolist())


@pytest.fixture(scope="module")
def blobs():
    chance = np.random.default_rng(0)

    def text(number):
        said = [f"word{at}" for at in chance.integers(300, size=25)]
        if number in VALVES:
            said += ["valve", *chance.choice(["leak", "seal", "pressure", "gasket"], 3)]
        said += ["company", "picnic"] * (number in PICNICS) + ["documents", "concerning"] * (number > 380)
        return " ".join(said) + " to the 2807"

    return {number: blob(text(number)) for number in ALL.tolist()}


@pytest.fixture(scope="module")
def collection(blobs):
    return collect(blobs, size=403)


def test_a_few_calls_put_the_rest_of_their_kind_first_and_above_the_boundary(collection):
    model = learn(collection, VALVES[:12], ALL[-30:])
    assert best(model, 40) == set(VALVES)
    assert set(np.flatnonzero(model.scores > 0.5)) == set(VALVES)
    assert np.isnan(model.scores[[0, 401, 402]]).all()
    assert model.scores.dtype == np.float32
    assert 0 <= np.nanmin(model.scores) < np.nanmax(model.scores) <= 1


def test_one_call_of_either_kind_is_enough(collection):
    assert len(best(learn(collection, VALVES[:1]), 20) & set(VALVES)) > 15
    scores = learn(collection, no=VALVES[:1]).scores
    assert scores[VALVES].mean() < scores[PICNICS].mean() < 0.5


def test_the_request_alone_is_enough_and_its_boilerplate_is_ignored(collection):
    assert best(learn(collection, wording="All documents concerning the valves"), 40) == set(VALVES)


def test_there_is_no_model_without_something_to_learn_from(collection):
    assert learn(collection) is None
    assert learn(collection, wording="zeppelin") is None
    assert learn(collection, np.array([402])) is None
    assert learn(collect({}, size=3), wording="valve") is None


def test_a_term_steers_late_in_a_review_and_fades_when_it_proves_wrong(collection):
    yes, no, rest = VALVES, ALL[200:], ALL[50:200]
    assert best(learn(collection, yes, no, terms=["picnic"]), 10, rest) == set(PICNICS[10:])
    hopeful, refuted = (learn(collection, yes, np.r_[no, seen], terms=["picnic"]) for seen in (NONE, PICNICS[:10]))
    assert (refuted.scores[PICNICS] < hopeful.scores[PICNICS]).all()


def test_a_seed_repeats_the_scores_even_beside_another_ranker(collection):
    def scores(seed):
        return learn(collection, VALVES[:5], ALL[-5:], seed=seed).scores.tobytes()

    with ThreadPoolExecutor(2) as threads:
        assert set(threads.map(scores, [1] * 6)) == {scores(1)} != {scores(2)}


def test_the_explanation_names_telling_words_of_the_text(collection):
    effects = dict(learn(collection, VALVES[:10], PICNICS).explain("The valves went to the company picnic 2807 unseen"))
    assert effects.keys() == {"valves", "company", "picnic", "company picnic"}
    assert effects["valves"] > 0 > effects["company picnic"]
    assert learn(collection, VALVES[:1]).explain("") == []


def test_a_word_of_two_late_documents_is_learnt(blobs):
    later = collect(blobs | {401: blob("narnia word1"), 402: blob("word2 narnia")})
    assert best(learn(later, np.array([401])), 1, np.r_[ALL, 402]) == {402}


def test_one_passage_at_the_end_of_a_long_document_counts():
    chance = np.random.default_rng(0)
    texts = {n: " ".join(f"w{at}" for at in chance.integers(9000, size=3000)) for n in range(1, 121)}
    long = collect({n: blob(text + " the valve seal leaked badly" * (n <= 15)) for n, text in texts.items()})
    assert best(learn(long, np.arange(1, 9), np.arange(100, 121)), 15, np.arange(1, 121)) == set(range(1, 16))


def test_a_telling_word_counts_in_a_long_document_among_short_ones(blobs):
    filler = " ".join(f"other{at}" for at in range(4000))
    mixed = collect(blobs | {401: blob(f"{filler} valve leak"), 402: blob(filler), 403: blob(filler)})
    scores = learn(mixed, VALVES[:20], ALL[-30:]).scores
    assert scores[401] > scores[402] + 0.1
    assert scores[401] > np.quantile(scores[60:401], 0.95)


def test_one_document_of_a_new_kind_outweighs_each_of_many_alike():
    many, one = np.tile(np.float32([1, 0]), (900, 1)), np.float32([[0, 1]])
    weights = novelty(np.r_[many, one])
    assert weights[-1] > 10 * weights[0]
    assert weights.mean() == pytest.approx(1)


def test_the_weeks_of_the_finds_count_for_emails_and_their_attachments():
    def dated(day):
        return blob("the same words", Header(sender="a@b.c", date=datetime(2024, 1, 1, tzinfo=UTC) + timedelta(day)))

    blobs = {number: dated(10 * number) for number in range(1, 61)} | {61: blob("sheet"), 62: blob("sheet")}
    scores = learn(collect(blobs | {63: dated(900_000)}, families=np.r_[:61, 5, 50, 63]), np.array([3, 4, 6, 7])).scores
    assert scores[5] > scores[50]
    assert scores[61] > scores[62]


@pytest.mark.parametrize("texts", [["alone"], ["", ""], ["same", "same"], ["same"] * 250, ["", "word"] * 20])
def test_tiny_and_empty_collections_are_scored(texts):
    tiny = collect({number: blob(text) for number, text in enumerate(texts, 1)})
    assert np.isfinite(learn(tiny, np.array([1])).scores[1:]).all()


def test_batches_and_shards_change_nothing(blobs, collection, monkeypatch):
    monkeypatch.setattr(collection_module, "_BATCH_BYTES", 900)
    monkeypatch.setattr(collection_module, "_SHARD_TERMS", 1000)
    expected, divided = (learn(each, VALVES[:5]).scores for each in (collection, collect(blobs, size=403)))
    np.testing.assert_allclose(divided, expected, atol=1e-4)


def test_similar_documents_and_rows(blobs, collection):
    texts = {401: "barge permit for the harbour", 402: "harbour permit", 403: "the barge permit for the harbour lapsed"}
    assert collect(blobs | {n: blob(text) for n, text in texts.items()}).similar(401, 2).tolist() == [403, 402]
    assert len(collection.similar(402, 5)) == 0
    rows = collection.rows(np.array([7, 402, 3]))
    assert rows.min() == 0 == rows[1].nnz
    assert (rows[2] != collection.rows(np.array([3]))).nnz == 0


def test_a_packet_learns_from_features_that_cannot_be_read_back(blobs, collection):
    hidden = Features.unpack(collection.without_order(blob("word9 secret valve word1")))
    assert hidden.text == sorted(codes(["word9", "valve", "word1"]))
    stubs = {number: collection.without_order(blobs[number]) for number in [*VALVES[:10], *ALL[-30:]]}
    assigned = ALL[30:100]
    packet = collect(stubs | {number: blobs[number] for number in assigned}, definition=collection.definition())
    assert (packet.rows(assigned) != collection.rows(assigned)).nnz == 0
    assert best(learn(packet, VALVES[:10], ALL[-30:]), 10, assigned) == set(VALVES[30:])


def test_a_packet_of_unusually_long_documents_holds_all_their_terms(collection):
    long = blob(" ".join(f"word{at}" for at in range(300)))
    packet = collect(dict.fromkeys([1, 2, 3], long), size=4, definition=collection.definition())
    assert packet.rows(np.array([3])).nnz > 2 * collection.vocabulary.shares.sum()
    assert abs(packet.rows(np.arange(1, 4)) - collection.vocabulary.rows([long] * 3)).max() < 2e-5


def test_a_hurried_update_scores_the_likeliest_now_and_the_rest_in_turn(blobs, monkeypatch):
    monkeypatch.setattr(collection_module, "_SHARD_TERMS", 500)
    monkeypatch.setattr("tarapp.learn.ranker._SHORTLIST", 50)
    collection = collect(blobs)
    earlier, rescored = learn(collection, VALVES[:5]).scores, np.zeros(collection.size, bool)
    for calls in range(1, 17):
        whole, hurried = (learn(collection, VALVES[:5], ALL[-calls:], earlier=each).scores for each in (None, earlier))
        fresh = np.isclose(hurried, whole, rtol=0, atol=1e-6)
        assert fresh[VALVES[5:]].all()
        assert fresh.sum() < 120
        np.testing.assert_array_equal(hurried[~fresh], earlier[~fresh])
        rescored |= fresh
    assert rescored[ALL].all()


def test_scores_do_not_depend_on_how_the_term_index_is_divided(monkeypatch):
    chance = np.random.default_rng(0)
    blobs = {n: blob(" ".join(f"w{word}" for word in chance.integers(0, 60, n % 40))) for n in range(2, 300)}
    whole = learn(collection := collect(blobs, 310), VALVES[5:9], PICNICS)
    rows = collection.rows(np.arange(310))
    assert collection.flagged(whole.flags) == pytest.approx([whole.flags.shared_out(row).sum() for row in rows], 1e-5)
    assert collection.flagged(whole.flags).max() > 0.1
    for name, most in (("flags.Holders.MOST", 50), ("collection._INDEXED_TERMS", 40)):
        monkeypatch.setattr(f"tarapp.learn.{name}", most)
        np.testing.assert_array_equal(learn(collect(blobs, 310), VALVES[5:9], PICNICS).scores, whole.scores)
