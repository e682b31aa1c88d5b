"""Searches kept by name. They are in the ledger, so they travel with the work."""

from tarapp.domain.errors import TarappError
from tarapp.matter.matter import Matter
from tarapp.search.parser import parse

SAVED_SEARCH = "saved-search"  # {"name", "query"}; with no query, the search was deleted


def saved_searches(matter: Matter) -> dict[str, str]:
    events = (event for event in matter.ledger.standing(SAVED_SEARCH) if event.payload)
    latest = {event.payload["name"]: event.payload.get("query") for event in events}
    return {name: query for name in sorted(latest, key=str.casefold) if (query := latest[name])}


def saved_search(matter: Matter, name: str) -> str:
    if name not in (saved := saved_searches(matter)):
        raise TarappError(f"No search is saved as {name!r}." + (f" There are: {', '.join(saved)}." if saved else ""))
    return saved[name]


def save_search(matter: Matter, name: str, query: str) -> None:
    """It takes the place of any search of that name."""
    if not name.strip():
        raise TarappError("A saved search needs a name.")
    parse(query)
    matter.ledger.replace(SAVED_SEARCH, {"name": " ".join(name.split()), "query": query})


def delete_search(matter: Matter, name: str) -> None:
    saved_search(matter, name)
    matter.ledger.replace(SAVED_SEARCH, {"name": name})
