"""Accepted terms, which lift the documents that use them in the ranking."""

from collections.abc import Iterable

from tarapp.domain.errors import TarappError
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import STEER
from tarapp.text.words import words


def accepted_terms(matter: Matter) -> list[str]:
    return list(
        dict.fromkeys(term for event in matter.ledger.standing(STEER) for term in event.payload.get("terms", ()))
    )


def accept_terms(matter: Matter, terms: Iterable[str]) -> None:
    """Each has an event of its own, so that it can be taken back alone."""
    plain = [steerable(term) for term in terms]
    with matter.ledger.lock:
        new = [term for term in dict.fromkeys(plain) if term not in accepted_terms(matter)]
        matter.ledger.append_all((STEER, {"terms": [term]}, ()) for term in new)


def withdraw_term(matter: Matter, term: str) -> None:
    with matter.ledger.lock:
        events = [event for event in matter.ledger.standing(STEER) if steerable(term) in event.payload.get("terms", ())]
        if not events:
            raise TarappError(f"“{term}” is not an accepted term.")
        matter.ledger.undo(events)


def steerable(term: str) -> str:
    if not words(term) or "*" in term or "?" in term:
        raise TarappError(f"“{term}” cannot steer the ranking. Give a whole word or a phrase.")
    return " ".join(words(term))
