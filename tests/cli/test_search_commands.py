import pytest

DRAFT = " ".join(f"clause{at}" for at in range(60))


@pytest.fixture
def case(cli, write_mail, tmp_path):
    mails = ["The price cap holds", f"{DRAFT} gas", f"{DRAFT} oil", "No cap on the prcie of gas"]
    cli("import", path := tmp_path / "mail.tarproj", write_mail(mails), "--custodian", "Ann")
    return path


def test_search_counts_saves_and_tags(cli, case):
    found = cli("search", case, "cap", "--limit", 1, "--facets", "--save", "Caps", "--tag", "Prices")
    assert (found["count"], found["ids"]) == (2, ["DOC0000001", "DOC0000004"])
    assert [(hit["snippet"], hit["highlights"]) for hit in found["hits"]] == [("The price cap holds", [[10, 13]])]
    assert found["facets"]["custodian"] == {"Ann": 2}
    assert cli("search", case, "--saved", "Caps")["meaning"] == "Documents that contain “cap”."
    assert [row["id"] for row in cli("documents", case, "--query", "tag:prices AND g?s")] == ["DOC0000004"]


def test_saved_searches_and_highlight_sets_are_listed_and_deleted(cli, case):
    cli("search", case, "cap", "--save", "Caps")
    assert cli("saved-searches", case) == [{"name": "Caps", "query": "cap"}]
    assert cli("saved-searches", case, "--delete", "Caps") == []
    [made] = cli("highlights", case, "Prices", "cap", "price*", "--colour", "gold")
    assert made == {"name": "Prices", "colour": "Gold", "shown": True, "terms": ["cap", "price*"]}
    assert "no highlight set" in cli("highlights", case, "Costs", "--delete", fails=True)
    assert cli("highlights", case, "Prices", "--delete") == []


def test_hits_are_sorted_by_the_present_scores(cli, case):
    assert "no scores yet" in cli("search", case, "gas", "--sort", "score", fails=True)
    cli("request", case, "prcie")
    assert cli("search", case, "gas", "--sort", "score")["ids"] == ["DOC0000004", "DOC0000002"]


def test_culling_by_keywords_keeps_what_could_not_be_searched(cli, case, write_mail):
    cli("import", case, write_mail([{"body": "See this", "attachments": {"scan.bin": bytes(range(256))}}]))
    assert cli("search", case, "cap", "--cull", "rest")["newly_culled"] == 2
    assert cli("search", case, "is:culled")["ids"] == ["DOC0000002", "DOC0000003"]


def test_an_empty_matter_has_no_hits_and_nothing_to_suggest(cli, matter):
    assert cli("search", matter.path, "*a W/2 b OR is:inclusive OR is:near-duplicate", "--facets")["count"] == 0
    assert cli("terms", matter.path, "--term", "gas")["total"]["hits"] == 0
    assert cli("related", matter.path, "price") == []


@pytest.mark.parametrize("command", [["search"], ["documents", "--query"]])
def test_a_faulty_search_fails_and_shows_the_place(cli, case, command):
    message = cli(command[0], case, *command[1:], "gas AND (cap", fails=True)
    assert "never closed.\n  gas AND (cap\n          ^" in message


def test_terms(cli, case, tmp_path):
    (listed := tmp_path / "terms.txt").write_text("cap\ngas\n")
    report = cli("terms", case, listed, "--term", "oil", "--out", tmp_path / "report.pdf")
    assert [(row["hits"], row["unique"]) for row in report["terms"]] == [(2, 1), (2, 1), (1, 1)]
    assert report["total"]["hits"] == 4
    assert (tmp_path / "report.pdf").stat().st_size
    assert "must end in" in cli("terms", case, listed, "--out", case, fails=True)


def test_related_and_steering(cli, case):
    assert "prcie" in [row["term"] for row in cli("related", case, "price")]
    assert cli("related", case, "--accept", "Gas", "--accept", "oil") == ["gas", "oil"]
    assert cli("related", case, "--withdraw", "oil") == ["gas"]
    assert "request" in cli("related", case, fails=True)


def test_similar_and_its_group(cli, case):
    assert cli("similar", case, "DOC0000002")[0]["id"] == "DOC0000003"
    group = cli("similar", case, "DOC0000002", "--duplicates", "--code", "responsive")
    assert [(row["id"], row["call"]) for row in group] == [("DOC0000002", "responsive"), ("DOC0000003", "responsive")]
    assert [row["inclusive"] for row in cli("similar", case, "DOC0000001", "--thread")] == [True]
