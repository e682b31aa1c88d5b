import pytest

from tarapp.output.patterns import Letters, pattern_spans


@pytest.mark.parametrize(
    ("name", "text", "hits"),
    [
        ("ssn", "078-05-1120, 078 05 1120 and SSN: 078051120", ["078-05-1120", "078 05 1120", "078051120"]),
        ("ssn", "Call 713-555-0100 about invoice 078051120", []),
        ("account", "Paid by 4111 1111 1111 1111, not 1234 5678 9012 3456", ["4111 1111 1111 1111"]),
        (
            "account",
            "Acct. no. 00123-45678; GB82 WEST 1234 5698 7654 32",
            ["00123-45678", "GB82 WEST 1234 5698 7654 32"],
        ),
        ("account", "The account holds $1200000 since 2001", []),
        (
            "phone",
            "(713) 555-0100 or 713.555.0101x2, +44 20 7946 0000",
            ["(713) 555-0100", "713.555.0101", "+44 20 7946 0000"],
        ),
        ("phone", "On 2001-05-14 we sold 1234567890 units", []),
        ("birth-date", "DOB: 3/4/71. Born on the 3rd of May, 1971. Met 5/6/01.", ["3/4/71", "3rd of May, 1971"]),
    ],
)
def test_patterns(name, text, hits):
    assert [text[start:end] for start, end in pattern_spans(name, text)] == hits


@pytest.mark.parametrize(
    ("term", "hits"),
    [("ann", ["ANN", "Ann"]), ("ann*", ["ANN", "Ann", "annual"]), ("Renee Blue-Sky", ["Renée\nblue sky"])],
)
def test_a_term_is_found_however_it_is_spaced(term, hits):
    text = "ANN is planning Ann's annual visit to Renée\nblue sky."
    assert [text[start:end] for start, end in Letters(text).find(term)] == hits
