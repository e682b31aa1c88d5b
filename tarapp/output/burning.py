"""Takes what is redacted out of a page's image, its text and its document's fields."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import PurePath
from typing import TYPE_CHECKING

from tarapp.domain.pages import Box, PageText, Word
from tarapp.domain.redactions import REDACTED, KeptPage, Redaction, Redactions
from tarapp.text.words import words

if TYPE_CHECKING:
    from PIL.Image import Image

PADDING = 4  # dots, for letters that lean or reach past their box
_FEWEST_LETTERS = 4


def burn(image: "Image", boxes: Sequence[Redaction]) -> "Image":
    from tarapp.pages.kept import pixels

    burnt = image.copy()
    for redaction in boxes:
        burnt.paste(0, pixels(redaction.box, image.size, PADDING))
    return burnt


def without_fields(page: KeptPage, names: Set[str]) -> KeptPage:
    """With these header lines gone from its image and its text. It is the same page if it shows none of them."""
    if not (spans := [page.places[name] for name in page.places.keys() & names]):
        return page
    from tarapp.pages.kept import encode, image_of

    text, boxes = page.text.text, []
    for start, end in spans:
        boxes += [Redaction(0, box, "") for box in by_line(page.text.boxes(start, end))]
        text = text[:start] + "-" * (end - start) + text[end:]
    return replace(page, image=encode(burn(image_of(page), boxes).convert("1")), text=replace(page.text, text=text))


def covers(boxes: Sequence[Redaction], wanted: Redaction) -> bool:
    """Nearly, since no hand draws the same box twice."""

    def shared(one: Box, other: Box) -> float:
        across = min(one.right, other.right) - max(one.left, other.left)
        return max(0, across) * max(0, min(one.bottom, other.bottom) - max(one.top, other.top))

    covered = sum(shared(wanted.box, box) for page, box, _ in boxes if page == wanted.page)
    return covered >= 0.7 * shared(wanted.box, wanted.box)


def is_covered(word: Word, page: KeptPage, boxes: Sequence[Redaction]) -> bool:
    """A box over any part of a word takes the whole word, unless it only grazes the white around it."""
    left, top, right, bottom = word.box
    inset = min((right - left) * page.width, (bottom - top) * page.height) / 5
    across, down = inset / page.width, inset / page.height
    core = Box(left + across, top + down, right - across, bottom - down)
    return any(core.overlaps(redaction.box) for redaction in boxes)


def split_text(
    page: KeptPage, boxes: Sequence[Redaction], span: tuple[int, int] | None = None
) -> tuple[PageText, list[str]]:
    """The text that stays, with a marker for each gap, and the passages that go."""
    start, end = span or (0, len(page.text.text))
    inside = (word for word in page.text.words if start <= word.start < end)
    kept, placed, passages, last = "", [], [], start
    for covered, group in groupby(inside, lambda word: is_covered(word, page, boxes)):
        run = list(group)
        if covered:
            passages.append(page.text.text[run[0].start : run[-1].end])
        for word in run[:1] if covered else run:
            # Only words are carried over, so that nothing without a place on the page can slip through.
            gap = page.text.text[last : word.start]
            kept += "\n" * min(gap.count("\n"), 2) or " " * bool(gap)
            spelled = REDACTED if covered else page.text.text[word.start : word.end]
            placed.append(Word(len(kept), len(kept) + len(spelled), word.box))
            kept, last = kept + spelled, word.end
        last = run[-1].end
    return replace(page.text, text=kept, words=tuple(placed)), passages


def with_fields_boxed(redactions: Redactions, pages: Sequence[KeptPage], more: Mapping[str, str] = {}) -> Redactions:
    """Adds boxes over the header lines that show a redacted field, or any of `more`."""
    reasons, boxes = {**more, **redactions.fields}, list(redactions.boxes)
    for index, page in enumerate(pages):
        for name in sorted(reasons.keys() & page.places.keys()):
            boxes += [Redaction(index, box, reasons[name]) for box in by_line(page.text.boxes(*page.places[name]))]
    return replace(redactions, boxes=tuple(dict.fromkeys(boxes)))


def by_line(boxes: Sequence[Box]) -> list[Box]:
    """One box for each run of neighbours on a line, so that the lengths of the words do not show."""
    lines: list[Box] = []
    for box in boxes:
        if lines and _adjoin(lines[-1], box):
            lines[-1] = lines[-1].joined(box)
        else:
            lines.append(box)
    return lines


def _adjoin(one: Box, other: Box) -> bool:
    across = min(one.right, other.right) - max(one.left, other.left)  # their overlap; a gap is negative
    down = min(one.bottom, other.bottom) - max(one.top, other.top)
    width, height = other.right - other.left, other.bottom - other.top
    level = down > 0.6 * height and -2 * height < across <= 0.2 * width
    sideways = height > width and across > 0.6 * width and -2 * width < down <= 0.2 * height
    return level or sideways


class Remains:
    """What is left of a redacted document, and what was taken."""

    def __init__(self, redactions: Redactions, pages: Sequence[KeptPage]):
        self._redactions, self._pages = redactions, pages
        split = self._split = [split_text(page, redactions.on(index)) for index, page in enumerate(pages)]
        self.passages = [passage for _, passages in split for passage in passages]
        self.text = "\n\n".join(
            text.text for index, (text, _) in enumerate(split) if pages[index].aligned or not redactions.on(index)
        )
        self._gone = set(words(" ".join(self.passages)))
        self._visible = set(words(self.text)) - self._gone

    @property
    def unredacted(self) -> str:
        return "\n".join(page.text.text for page in self._pages)

    def telltales(self) -> Iterator[str]:
        """What to look for elsewhere: each passage or, where it is as short as $9M, the words on either side too."""
        for kept, passages in self._split:
            for passage, (before, after) in zip(passages, pairwise(kept.text.split(REDACTED)), strict=False):
                if sum(map(len, said := words(passage))) >= _FEWEST_LETTERS:
                    yield passage
                elif said:
                    sides = [*words(before)[-3:], *said], [*said, *words(after)[:3]]
                    yield from (" ".join(side) for side in sides if len(side) >= len(said) + 2)

    def has_lost(self, text: str) -> bool:
        return bool(said := words(text)) and self._gone.issuperset(said)

    def field(self, name: str, value: str) -> str:
        """A field that the pages print is as they print it. Another stays only if the pages show all its words."""
        if not value:
            return value
        if name in self._redactions.fields:
            return REDACTED
        if name == "file_name":
            suffix = PurePath(value).suffix
            suffix = suffix if len(suffix) <= 5 and self._gone.isdisjoint(words(suffix)) else ""
            return value if self._visible.issuperset(words(value.removesuffix(suffix))) else REDACTED + suffix
        shown = [
            split_text(page, self._redactions.on(index), page.places[name])
            for index, page in enumerate(self._pages)
            if name in page.places
        ]
        if any(passages for _, passages in shown):
            return " ".join(" ".join(text.text for text, _ in shown).split())
        if name == "date" and not shown:
            return REDACTED if value[:4] in self._gone else value
        return value if shown or self._visible.issuperset(words(value)) else REDACTED
