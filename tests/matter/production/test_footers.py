"""A shared signature or notice stops nothing, yet hides no advice that stands beside it."""

import pytest

from tarapp.domain.pages import Box
from tarapp.domain.redactions import Redaction

ADVICE = "My advice is that we settle the harbour claim for no more than four million before the trial begins."
NOTICE = """CONFIDENTIALITY NOTICE: This e-mail is the property of Harbour Holdings and/or its relevant
affiliate and may contain confidential and privileged material for the sole use of the intended
recipient(s). Any review, use, distribution or disclosure by others is strictly prohibited. If you have
received it in error, please notify the sender and delete all copies of the message."""
SIGNATURE = "Best regards,\n\nJane Roe\nGeneral Counsel, Harbour Holdings\n100 Main Street, Suite 400\n713-555-0100"
LATER = {"date": "Tue, 04 Mar 2025 09:00:00 +0000"}
footers = pytest.mark.parametrize("footer", [NOTICE, SIGNATURE, f"{SIGNATURE}\n\nSent from my iPad\n\n{NOTICE}"])


@footers
@pytest.mark.parametrize("redacted", [False, True])
def test_a_later_email_with_the_same_footer_goes_out(case, footer, redacted):
    secret, _ = case.add(f"{ADVICE}\n\n{footer}", {"body": f"Lunch is at noon.\n\n{footer}"} | LATER)
    if redacted:
        case.draw(secret, Redaction(0, Box(0, 0.142, 1, 1), "Attorney-client"))
    else:
        case.withhold(secret)
    assert "lunch" in case.contents(case.produce().folder)


@footers
@pytest.mark.parametrize("advice", [ADVICE, "Please do not forward this to the agent.", "Settle."])
def test_advice_that_runs_into_a_footer_is_still_guarded(case, footer, advice):
    said = f"{advice}\n{footer}"
    secret, forward = case.add(said, {"body": f"Look what she wrote:\n\n{said}"} | LATER)
    case.withhold(secret)
    assert case.stops() == {("quoted", forward)}


@pytest.mark.parametrize(
    "advice",
    [
        "The intended recipient of the payment was the minister, and we must tell the regulator before Friday.",
        "Settlement Range For Harbour Claim\nLow $4,000,000\nHigh $9,000,000",
    ],
)
def test_advice_that_looks_like_a_footer(case, advice):
    secret, pasted = case.add(f"{ADVICE}\n\n{advice}\nJane Roe\n713-555-0100", {"body": advice} | LATER)
    case.withhold(secret)
    assert case.stops() == {("quoted", pasted)}


def test_a_signature_that_is_redacted_for_its_own_sake_is_guarded(case):
    first, second = case.add(f"{ADVICE}\n\n{SIGNATURE}", {"body": f"Lunch is at noon.\n\n{SIGNATURE}"} | LATER)
    case.redact(SIGNATURE, among=[first], reason="Personal information")
    assert case.stops() == {("quoted", second)}
