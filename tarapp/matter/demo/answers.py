"""What a demo plays: the known answers, the request and a keyword search to compare with."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import finish
from tarapp.matter.collect.ocr import read_scans
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import request_of
from tarapp.matter.review.simulation import read_answers
from tarapp.matter.search.searching import find

FICTION = (
    "This matter is fictional and model-written. Its figures show how TAR works, not how well it would do on yours."
)


@dataclass(frozen=True, eq=False)
class Answers:
    title: str
    background: str
    request: str
    responsive: Mask
    keywords: str
    fictional: bool = False


def read_demo_scans(matter: Matter) -> None:
    """Without a working Tesseract, the fictional matter's few scans stay pictures."""
    with suppress(TarappError):
        finish(read_scans(matter))


def topics_in(qrels: Path) -> list[str]:
    lines = qrels.read_text("utf-8-sig", "replace").splitlines()
    return sorted({line.partition("\t")[0].strip() for line in lines if "\t" in line})


def answers_of(
    matter: Matter, qrels: Path | None = None, topic: str = "", request: str = "", keywords: str = ""
) -> Answers:
    """From a qrels file or, without one, from the matter's own calls, which must cover every document with text."""
    if keywords.strip():
        find(matter, keywords)  # so that a mistyped search is refused now
    coding = matter.coding
    if qrels:
        if not topic and len(topics := topics_in(qrels)) != 1:
            raise TarappError(f"Name a topic. {qrels.name} lists {', '.join(topics[:20]) or 'none'}.")
        responsive = coding.catalogue.mask(read_answers(matter, qrels, topic or topics[0]))
    elif unread := np.count_nonzero(coding.unread & coding.catalogue.has_text):
        raise TarappError(
            f"A demo needs the answer for every document, and has no call for {unread:,}. Finish the review, or give a "
            "file that lists the responsive ones."
        )
    else:
        responsive = coding.responsive
    if not (responsive := responsive & coding.active).any():
        raise TarappError("No document under review is responsive, so a demo would have nothing to find.")
    background = "The answer for every document is known, but hidden from the ranking. Nothing done here is saved."
    request = request.strip() or request_of(matter)
    return Answers(matter.name, background, request, responsive, keywords.strip())
