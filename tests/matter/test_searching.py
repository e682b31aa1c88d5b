import csv
import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest

from tarapp.domain.calls import Call
from tarapp.domain.charts import Tone
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.domain.query import Field, QueryError, Zone
from tarapp.matter.coding import CULLED, SEQUESTERED
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.marking import code_in_bulk
from tarapp.matter.matter import TIME_ZONE, Matter
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner
from tarapp.matter.search.facets import facets
from tarapp.matter.search.highlight_sets import checked_set, delete_highlight_set, save_highlight_set, shown_sets
from tarapp.matter.search.saved_searches import delete_search, save_search, saved_searches
from tarapp.matter.search.searching import Finder, find
from tarapp.matter.search.term_export import export_terms
from tarapp.matter.search.terms import term_report
from tarapp.store import contents, index
from tarapp.store.index import Lookup, remove_from_index


def found(matter, query):
    return np.flatnonzero(find(matter, query)).tolist()


@pytest.fixture
def case(matter, add_mail):
    first = {
        "body": "The price cap in São Paulo",
        "from": "Ken Lay <ken@enron.com>",
        "cc": "clerk@mail.ferc.gov",
        "subject": "Caps",
        "date": "Wed, 31 Jan 2001 23:30:00 -0600",
        "attachments": {"model.txt": b"gas curve 123-45-6789", "locked.bin": bytes(range(256))},
    }
    add_mail(
        matter, [first, {"body": "我们在北京大学开会。東京タワーで会議", "date": "1 Mar 2001 09:00 +0000"}], "Ken Lay"
    )
    add_mail(matter, [{"body": "to be or not to be: gas price", "date": "5 May 2001 09:00 +0000"}], "Sara Shackleton")
    return matter


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("SAO paulo", [1]),
        ('"to be or not to be"', [5]),
        ("北京", [4]),
        ("京北", []),
        ("タワー W/3 会議", [4]),
        ("===-==-====", [2]),
        ("from:ken@enron.com", [1]),
        ("to:ken", []),
        ("cc:clerk AND participant:lay", [1]),
        ("filename:model", [2]),
        ("custodian:shackleton", [5]),
        ("custodian:(sara OR k*) AND type:email", [1, 4, 5]),
        ("domain:ferc.gov", [1]),
        ("domain:erc.gov", []),
        ("type:email date:2001-02-01..2001-03-01", [1, 4]),
        ("type:email date>2001-03", [5]),
        ("date:2001-02", [1, 2, 3]),
        ("is:attachment", [2, 3]),
        ("is:unsearchable", [3]),
        ("NOT gas", [1, 3, 4]),
        ("DOC0000002 OR id:4..99", [2, 4, 5]),
        ("(gas AND be) W/1 price", []),
        ("(" * 100 + "gas" + " AND price)" * 100, [5]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_words_and_fields(case, query, numbers):
    assert found(case, query) == numbers


def test_days_are_those_of_the_matters_time_zone(case):
    case.ledger.replace(TIME_ZONE, {"zone": "America/Chicago"})
    assert found(case, "type:email date:2001-01-31") == [1]
    assert next(iter(finish(facets(case, find(case, "type:email"))).timeline.periods)) == "2001-01"


def test_calls_tags_and_scores(case):
    code_in_bulk(case, [1], Call.RESPONSIVE, tags=[("Price caps", True)])
    code_in_bulk(case, [4], Call.NOT_RESPONSIVE, privileged=True)
    assert found(case, 'call:responsive tag:"price caps"') == [1]
    assert found(case, "privileged:yes") == found(case, "call:not-responsive") == [4]
    assert found(case, "call:none") == [2, 3, 5]
    high = found(case, "score>=0.5")
    assert high == np.flatnonzero(case.part(Learner).scores(case.catalogue) >= 0.5).tolist()


@pytest.mark.parametrize("query", ["custodian:shakleton", "gas AND tag:warm", "absent AND tag:warm"])
def test_a_name_that_the_matter_lacks_is_a_fault_and_not_zero_hits(case, query):
    with pytest.raises(QueryError, match="has no"):
        find(case, query)


def test_bates_numbers_of_a_received_production(matter, tmp_path):
    (tmp_path / "load.csv").write_text("BEGBATES,ENDBATES,text\nABC0001,ABC0004,one\nABC0005,ABC0005,two\n")
    finish(import_sources(matter, [tmp_path / "load.csv"], "Ann"))
    assert found(matter, "bates:abc0003") == found(matter, "ABC0002") == [1]
    assert found(matter, "bates:ABC0004..ABC0009") == found(matter, "bates:ABC*") == [1, 2]


@pytest.mark.parametrize("heading", ["Bates_End", "Last Bates", "PageCount"])
def test_received_bates_numbers_beside_another_id(matter, tmp_path, heading):
    ends = ["4", "1"] if heading == "PageCount" else ["AB-24-00004", "AB-24-00005"]
    rows = f"DocID,Prod Beg,{heading},text\nREV1,AB-24-00001,{ends[0]},one\nREV2,AB-24-00005,{ends[1]},two\n"
    (tmp_path / "load.csv").write_text(rows)
    finish(import_sources(matter, [tmp_path / "load.csv"], "Ann"))
    assert found(matter, "bates:AB-24-00003") == found(matter, "AB-24-00002") == found(matter, "bates:4") == [1]
    assert found(matter, "AB-24-00002, AB-24-00005") == found(matter, "AB-24-00004-05") == [1, 2]


def test_half_of_a_name_is_not_taken_for_a_word(case):
    with pytest.raises(QueryError, match='custodian:"Ken Lay"'):
        find(case, "custodian:Ken Lay")
    assert found(case, "custodian:Ken price") == [1]


def test_a_domains_count_is_what_clicking_it_finds(case, add_mail):
    add_mail(case, [{"body": "Filed", "cc": "judge@ferc.gov, clerk@mail.ferc.gov"}])
    counts = dict(finish(facets(case, case.coding.visible)).counts[Field.DOMAIN])
    assert counts == {domain: len(found(case, f"domain:{domain}")) for domain in counts}
    assert counts["ferc.gov"] == 2


def test_sequestered_documents_are_never_found_and_culled_ones_are(case):
    case.mark(CULLED, [2], True, name="noise")
    case.mark(SEQUESTERED, [5], True)
    assert found(case, "gas") == found(case, "*as") == found(case, "gas is:culled") == [2]
    assert 5 not in found(case, "NOT absent")


def test_wildcards_see_documents_that_were_added_later(case, add_mail):
    assert found(case, "*gate") == []
    add_mail(case, ["Watergate"])
    assert found(case, "*gate") == [6]


def test_a_removed_documents_words_leave_the_index(case):
    for number, word in ((1, "paulo"), (2, "curve")):
        remove_from_index(case.store, [number])
        assert not any(word.encode() in block for (block,) in case.store.rows("SELECT block FROM words_data"))
    assert found(case, "gas PRE/1 pri?e") == [5]


def test_closing_a_job_interrupts_the_index(case):
    finder, began, ended = Finder(case), threading.Event(), []

    def endless():
        began.set()
        try:
            sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n"
            with finder._lookup._asking(sql, []) as rows:
                rows.fetchall()
        except CancelledError:
            ended.append(True)

    job = finder.job(endless)
    next(job)
    began.wait()
    job.close()
    assert ended
    assert len(Lookup(case.store).places(["gas"], Zone.BODY, case.coding.visible)) == 2


@pytest.mark.parametrize("query", ["score>0.5", "gas AND call:responsive", "is:read", "NOT privileged:yes"])
def test_a_blind_reviewer_cannot_search_by_score_or_coding(case, query):
    case.part(Review).queue.blind = True
    with pytest.raises(QueryError, match="hidden"):
        find(case, query)


def test_a_long_answer_from_the_index_is_read_in_pieces(case, monkeypatch):
    monkeypatch.setattr(contents, "_CHARACTERS_AT_ONCE", 1)
    assert found(case, "from:example") == [4, 5]
    assert found(case, "to PRE/1 be") == [5]


def test_a_wildcard_too_broad_to_place_is_refused(case, monkeypatch):
    monkeypatch.setattr(index, "MOST_PLACES", 2)
    with pytest.raises(TarappError, match="more letters"):
        find(case, "*e* PRE/3 price")


def test_facets_count_the_hits(case):
    counted = finish(facets(case, find(case, "price")))
    assert counted.counts[Field.CUSTODIAN] == [("Ken Lay", 1), ("Sara Shackleton", 1)]
    assert counted.counts[Field.DOMAIN] == [("example.com", 2), ("enron.com", 1), ("mail.ferc.gov", 1)]
    assert {month: len(hits) for month, hits in counted.timeline.periods.items()} == {
        f"2001-0{m}": n for m, n in enumerate([1, 0, 0, 1], 2)
    }


def test_saved_searches_and_highlight_sets_outlast_the_session(tmp_path):
    with Matter.create(tmp_path / "kept.tarproj") as matter:
        save_search(matter, "Caps", "old")
        save_search(matter, "Caps", "price W/5 cap")
        save_search(matter, "Gone", "x")
        delete_search(matter, "Gone")
        for name, shown in (("Names", True), ("Hidden", False), ("Gone", True)):
            save_highlight_set(matter, checked_set(name, Tone.GREEN, ["ken lay", "skill*"], shown))
        delete_highlight_set(matter, "Gone")
    with Matter.open(tmp_path / "kept.tarproj") as matter:
        assert saved_searches(matter) == {"Caps": "price W/5 cap"}
        assert [chosen.spans("Ken Lay, Skilling") for chosen in shown_sets(matter)] == [[(0, 7), (9, 17)]]


def test_the_term_report_counts_hits_families_and_unique_hits(case, tmp_path):
    code_in_bulk(case, [1, 4], Call.RESPONSIVE)
    code_in_bulk(case, [5], Call.NOT_RESPONSIVE)
    report = finish(term_report(case, ["price", "gas", "=absent", "PRICE"]))
    counts = [(len(c.hits), c.with_family, len(c.unique), c.precision) for c in (*report.terms, report.total)]
    assert counts == [(2, 4, 1, 0.5), (2, 4, 1, 0), (0, 0, 0, None), (3, 4, 2, 0.5)]
    assert report.repeats == ["PRICE"]
    assert (np.flatnonzero(report.missed).tolist(), np.flatnonzero(report.unsearchable).tolist()) == ([4], [3])
    finish(export_terms(report, tmp_path / "terms.csv"))
    rows = list(csv.reader((tmp_path / "terms.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0] == ["Term", "Hits", "With family", "Unique hits"]  # nothing that comes from calls
    assert rows[3][0] == "'=absent"
    assert ["Unsearchable documents", "1"] in rows


def test_a_term_report_names_every_faulty_term(case):
    with pytest.raises(TarappError, match=r"(?s)2 terms.*\(gas.*never closed.*a /s b.*W/n"):
        finish(term_report(case, ["price", "(gas", "a /s b"]))


def test_the_classifier_is_judged_on_calls_that_it_has_not_seen(matter, add_mail):
    """Calls that have nothing to do with the text can only be recalled, not predicted."""
    rng = np.random.default_rng(0)
    add_mail(
        matter, [f"{'cap' * (at < 40)} " + " ".join(f"w{w}" for w in rng.integers(300, size=6)) for at in range(80)]
    )
    code_in_bulk(matter, np.arange(1, 41), Call.RESPONSIVE)
    code_in_bulk(matter, np.arange(41, 81), Call.NOT_RESPONSIVE)
    learnable = finish(term_report(matter, ["cap"])).contest
    code_in_bulk(matter, np.arange(1, 81), Call.NOT_RESPONSIVE)
    code_in_bulk(matter, np.arange(1, 81, 2), Call.RESPONSIVE)
    arbitrary = finish(term_report(matter, ["cap"])).contest
    assert learnable.picks == arbitrary.picks == 40
    assert learnable.both + learnable.classifier_only > 28 > arbitrary.both + arbitrary.classifier_only
