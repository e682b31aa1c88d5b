"""Named lists of terms that are highlighted in every document."""

from collections.abc import Sequence
from dataclasses import dataclass

from tarapp.domain.charts import Tone
from tarapp.domain.errors import TarappError
from tarapp.domain.query import QueryError, phrases_of
from tarapp.matter.matter import Matter
from tarapp.search.highlights import hit_spans
from tarapp.search.parser import parse
from tarapp.text.highlights import Span

HIGHLIGHT_SET = "highlight-set"  # {"name", "tone", "terms", "shown"}; with no terms, the set was deleted
COLOURS = {"Green": Tone.GREEN, "Purple": Tone.PURPLE, "Blue": Tone.SKY, "Gold": Tone.GOLD, "Brown": Tone.BROWN}


@dataclass(frozen=True)
class HighlightSet:
    name: str
    tone: Tone
    terms: tuple[str, ...]
    shown: bool = True

    @property
    def query(self) -> str:
        return " OR ".join(f"({term})" for term in self.terms)

    def spans(self, text: str) -> list[Span]:
        return hit_spans(self.query, text)


def highlight_sets(matter: Matter) -> list[HighlightSet]:
    latest = {event.payload["name"]: event.payload for event in matter.ledger.standing(HIGHLIGHT_SET) if event.payload}
    kept = (saved for _, saved in sorted(latest.items()) if saved.get("terms"))
    return [HighlightSet(saved["name"], Tone(saved["tone"]), tuple(saved["terms"]), saved["shown"]) for saved in kept]


def shown_sets(matter: Matter) -> list[HighlightSet]:
    return [found for found in highlight_sets(matter) if found.shown]


def checked_set(name: str, tone: Tone, terms: Sequence[str], shown: bool = True) -> HighlightSet:
    made = HighlightSet(" ".join(name.split()), tone, tuple(filter(None, map(str.strip, terms))), shown)
    if not made.name or not made.terms:
        raise TarappError("A highlight set needs a name and at least one term.")
    for term in made.terms:
        try:
            if not phrases_of(parse(term)):
                raise TarappError(f"“{term}” has no words to highlight.")
        except QueryError as error:
            raise TarappError(f"“{term}” cannot be read. {error.reason}") from None
    parse(made.query)
    return made


def save_highlight_set(matter: Matter, chosen: HighlightSet) -> None:
    payload = {"name": chosen.name, "tone": chosen.tone, "terms": chosen.terms, "shown": chosen.shown}
    matter.ledger.replace(HIGHLIGHT_SET, payload)


def delete_highlight_set(matter: Matter, name: str) -> None:
    if name not in (found.name for found in highlight_sets(matter)):
        raise TarappError(f"There is no highlight set {name!r}.")
    matter.ledger.replace(HIGHLIGHT_SET, {"name": name})
