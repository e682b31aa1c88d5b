import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tarapp.domain.errors import TarappError
from tarapp.domain.query import Field, Is, Phrase, QueryError, word_pattern
from tarapp.search.highlights import hit_spans, snippet
from tarapp.search.parser import narrowed, parse, quoted, widened, with_value
from tarapp.search.readback import read_back
from tarapp.search.term_lists import terms_in, terms_in_file
from tarapp.text.words import words


@pytest.mark.parametrize(
    ("query", "meaning"),
    [
        ("Price Cap", "contain the phrase “price cap”"),
        ("“terms and conditions”", "contain the phrase “terms and conditions”"),
        ("a OR b AND c", "contain “a” or (contain “b” and contain “c”)"),
        ("a but not b", "contain “a” and do not contain “b”"),
        ("NOT (a & b)", "are not among those that (contain “a” and contain “b”)"),
        (
            "negotiat! /1 *gate",
            "contain a word that starts with “negotiat” within 1 word of a word that ends with “gate”",
        ),
        ("(a OR b) pre/3 c", "contain (“a” or “b”) followed within 3 words by “c”"),
        ("a NOT W/3 b", "contain “a” somewhere not within 3 words of “b”"),
        ("(a AND b) W/2 c", "contain “a” within 2 words of “c” and contain “b” within 2 words of “c”"),
        ("from:lay gas", "contain “lay” in From and contain “gas”"),
        ("(subject contains price cap)", "contain the phrase “price cap” in the subject"),
        ("date:2001-02", "are dated 1 February 2001 to 28 February 2001"),
        ("date:[13/4/2001 TO 2002]", "are dated 13 April 2001 to 31 December 2002"),
        ('before:"March 4, 2001"', "are dated 3 March 2001 or earlier"),
        ("score>0.8", "have a score above 0.8"),
        ("bates:ABC0001-ABC0009", "bear the Bates number ABC0001 to ABC0009"),
        ("type:XLSX call:Not_Responsive", "are of the type spreadsheet and are coded not responsive"),
        ("401(k) and/or Rule 10(b)(5)", "contain the phrase “401 k” or contain the phrase “rule 10 b 5”"),
        ("a w/5(cap)", "contain “a” within 5 words of “cap”"),
        ("call:not responsive", "are coded not responsive"),
        ("bates:ABC0000112-15", "bear the Bates number ABC0000112 to ABC0000115"),
        ("bates:X24-0001", "bear the Bates number X24-0001"),
        ("id:3-5", "bear the control number DOC0000003 to DOC0000005"),
        ("paid within 30 days", "contain the phrase “paid within 30 days”"),
        ("Enron, Inc. [sic]", "contain the phrase “enron inc sic”"),
        ("date(March 1, 2001 to March 5, 2001)", "are dated 1 March 2001 to 5 March 2001"),
        ("RE: lunch at 10:30", "contain the phrase “re lunch at 10 30”"),
    ],
)
def test_a_search_is_read_back(query, meaning):
    assert read_back(parse(query)) == f"Documents that {meaning}."


@pytest.mark.parametrize(
    ("query", "marked", "reason"),
    [
        ("gas AND (price OR cap", "(", "never closed"),
        ("gas) OR cap", ")", "closes nothing"),
        ('gas OR "price cap', '"', "no partner"),
        ("gas AND", "AND", "must follow"),
        ("OR gas", "OR", "must come before"),
        ('"price cap" "rate freeze"', '"rate freeze"', "Put AND, OR"),
        ("price /s cap", "/s", "W/n"),
        ("price w/p cap", "w/p", "W/n"),
        ("price W/ cap", "W/", "needs a number"),
        ("price W/0 cap", "W/0", "distance"),
        ("price -cap", "-cap", "AND NOT"),
        ("price W5 cap", "W5", "W/n"),
        ("price w / 5 cap", "w / 5", "W/n"),
        ("price NEAR cap", "NEAR", "W/n"),
        ("price within five words of cap", "within five words of", "W/n"),
        ("price/5 cap", "/5", "space"),
        ("pric*w/5 cap", "pric*w/5", "space"),
        ("[price OR cap] AND gas", "[price", "round brackets"),
        ("gas AND ‘terms and conditions’", "‘", "double quotes"),
        ("raptor, jedi, chewco", ",", "OR between"),
        ("raptor; jedi", ";", "OR between"),
        ("from:(ken@enron.com, jeff@enron.com)", "jeff@enron.com", "OR between"),
        ("price|cap", "price|cap", "Write OR"),
        ("+price +cap", "+price", "Write AND"),
        ("price ANDNOT cap", "ANDNOT", "AND NOT"),
        ("negotiat$", "negotiat$", "endings"),
        ("from=lay", "from=lay", "colon"),
        ("bates:*002", "*002", "Write a number"),
        ("apply~", "apply~", "endings"),
        ("custodain:lay", "custodain:lay", "no field"),
        ("date:3/4/2001", "3/4/2001", "two ways"),
        ("date:2001-02-30", "2001-02-30", "not a date"),
        ("date:2002..2001", "2002..2001", "after the second"),
        ("score>80", "80", "from 0 to 1"),
        ("type:letter", "letter", "write one of"),
        ("$$$", "$$$", "no letter"),
        ("from:a W/5 b", "W/5", "one field"),
        ("(a AND b) W/5 (c AND d)", "W/5", "unclear"),
        ("(" * 500 + "a" + ")" * 500, "(", "nested"),
        ("a W/1 " * 500 + "a", "a", "nested"),
        ("caf\udce9", "\udce9", "encoding"),
        ("", "", "Type something"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_fault_says_where_and_why(query, marked, reason):
    with pytest.raises(QueryError, match=reason) as caught:
        parse(query)
    assert query[caught.value.start : caught.value.end] == marked


PIECES = [
    *'()"“”*?!=:/.-<>[] \nß京é',
    " and ",
    " OR ",
    " not ",
    " w/3 ",
    " pre/",
    "from:",
    "date:",
    "id:",
    "score",
    "2001",
    "a",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_is_either_understood_or_refused(query):
    try:
        tree = parse(query)
    except QueryError as error:
        assert 0 <= error.start <= len(query)
    else:
        assert read_back(tree).startswith("Documents that ")
        assert all(start < end for start, end in hit_spans(query, "a 2001 é 京 ss"))


@given(st.text().filter(words) | st.sampled_from(["and", "NOT", "w/5", "from:x"]))
def test_quoted_text_stays_text(text):
    assert parse(quoted(text)) == Phrase(tuple(words(text)))


def test_a_search_is_narrowed_and_widened_as_a_whole():
    assert narrowed("a OR b", with_value(Field.CUSTODIAN, "Lay, Ken")) == '(a OR b) AND custodian:"Lay, Ken"'
    assert widened("a AND b", ["death star", "or"]) == '(a AND b) OR "death star" OR "or"'
    assert parse(widened("a", ["andnot"])).parts[1] == Phrase(("andnot",))
    assert parse(with_value(Field.TAG, "and")) == Is(Field.TAG, "and")


def test_many_stars_do_not_make_matching_slow():
    assert not word_pattern("*a" * 40 + "*b").match("a" * 5000)


def test_only_what_makes_the_match_is_highlighted():
    text = "😀 The PRICÉ of gas; later, a price cap. No newsletter."
    spans = hit_spans("price W/1 cap OR g?s OR (x AND NOT newsletter) OR subject:later", text)
    assert [text[start:end] for start, end in spans] == ["gas", "price", "cap"]


def test_a_snippet_comes_from_around_the_first_hit_however_far_in():
    found = snippet("raptor", "filler  words\n" * 20_000 + "the Raptor\n deal, and raptor again")
    assert [found.text[start:end] for start, end in found.hits] == ["Raptor", "raptor"]
    assert found.text.startswith("…")
    assert found.text.endswith("the Raptor deal, and raptor again")


def test_a_pasted_list_loses_its_heading_numbers_and_bullets():
    pasted = "Search terms:\r\n1. price cap;\r\n\r\n2)\t(a OR b) W/5 c\r\n• *gate\r\n401 k\r\n7\tgas"
    assert terms_in(pasted) == ["price cap", "(a OR b) W/5 c", "*gate", "401 k", "gas"]


@pytest.mark.parametrize("labels", ["a. b. c.", "(i) (ii) (iii)", "A) B) C)", "1 2 3"])
def test_a_list_may_be_counted_in_any_way(labels):
    terms = ["price cap", "J. Smith", "5 percent"]
    assert terms_in("\n".join(map(" ".join, zip(labels.split(), terms, strict=True)))) == terms
    assert terms_in("A. Fastow\nK. Lay\n1 percent") == ["A. Fastow", "K. Lay", "1 percent"]


def test_pasted_columns_are_not_run_together_as_a_phrase():
    assert terms_in("No.\tTerm\n1\traptor") == ["raptor"]
    with pytest.raises(TarappError, match="several columns"):
        terms_in("raptor\t1,204\njedi\t77")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("terms.txt", '"prix café" OR x\ngas\n'.encode("utf-16")),
        ("terms.csv", b'Proposal\n\nNo.;Search Term\n1;"""prix caf\xc3\xa9"" OR x"\n2;gas\n'),
        ("terms.csv", b'"""prix caf\xc3\xa9"" OR x"\ngas\n'),
    ],
)
def test_a_list_is_read_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert terms_in_file(tmp_path / name) == ['"prix café" OR x', "gas"]
