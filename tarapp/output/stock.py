"""Tells an email's signature and its legal notice from what it says. When in doubt, words are not stock."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.output.patterns import pattern_spans
from tarapp.text.highlights import Span
from tarapp.text.words import words

_PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)
_SENTENCE = re.compile(r"\S.*?(?:[.?!](?=\s+[^\sa-z])|(?=\n[A-Z])|\Z)", re.DOTALL)
_LINE, _LETTER = re.compile(r"\S.*"), re.compile(r"[^\W_]")
_NOTICE = re.compile(
    r"intended (?:recipient|only|solely|exclusively)|addressee|(?:received|sent) .{0,50}(?:in error|by mistake)"
    r"|circular 230|tax advice contained|\b(?:this|the) (?:\w+ ){0,3}(?:e ?mail|message|communication|transmission)\b"
    r".{0,150}\b(?:confidential|privileged|viruse?s?)\b"
)
_NOTICE_WORDS = frozenset(
    words("""230 a about above accept acceptance accompanying action addressed addressee addressees advice advise
    advised affiliate affiliates agent agreement all also an and another any anyone applicable are as at attached
    attachment attachments attorney author authorised authorized avoiding basis be been between binding by can cannot
    caused check circular client code communication communications company compliance computer confidential
    confidentiality constitute contact contain contained containing contains content contents contract copies copy
    copying create damage delete deliver delivering destroy disclaimer disclose disclosed disclosure disseminate
    dissemination distribute distribution do doctrine document documents does e electronic else email emails employee
    enforceable ensure entity error estoppel evidence exclusively exempt expressed federal file files firm for forward
    forwarding free from has have hereby herein hereto if immediately important imposed in include including
    individual individuals inform information intended internal irs is it its kindly law legal legally liability mail
    marketing material matter may message mistake must named necessarily no nor not note notice notified notify of
    offer on only opinions or original other others otherwise our parties party penalties permanently person persons
    please printing private privilege privileged product prohibited promoting property proprietary protected purpose
    read reader reading receive received receiving recipient recipients recommending relevant reliance relied rely
    reply replying requirements responsible retain retransmission return revenue review s scanned sender sent should
    sole solely strictly subject such system take taking tax telephone than thank that the then thereof this those to
    transaction transmission transmitted u unauthorised unauthorized under unlawful upon us use used views virus
    viruses waived waiver we which whom with without work written you your""")
)
_SHORTEST_NOTICE = 12  # words
_TAG_LINE = re.compile(
    r"sent from my(?: \w+){1,4}|get outlook for \w+|please consider the environment before printing(?: \w+){0,3}"
    r"|(?:privileged (?:and )?confidential ?"
    r"|attorney (?:client |work product ?)(?:privileged? ?)?(?:communication ?)?)+"
)
_SIGN_OFF = re.compile(
    r"--|(?:(?:best|kind|warm|many|very|yours|truly|sincerely|regards|wishes|thanks|thank you|cheers)\W*)+",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\S{1,80}@\S+|(?:www\.|https?://)\S+")
_IN_A_SIGNATURE = frozenset(words("of and at the for e mail email fax phone ph tel cell mobile office direct ext x"))
_IN_A_SENTENCE = re.compile(r"[$£€%?!]|\b(?:not?|is|are|was|we|you|to|must|should)\b", re.IGNORECASE)
_LONGEST_SIGNATURE = 10  # lines


def stock_words(text: str, signed: bool) -> Mask:
    """For each of the text's words, whether it is stock. Only a `signed` text, an email, can have a signature."""
    spans = list(_notices(text))
    spans += [
        line.span() for line in _LINE.finditer(text) if len(line[0]) < 90 and _TAG_LINE.fullmatch(_plain(line[0]))
    ]
    rest = _blanked(text, spans)
    spans += _signatures(rest) if signed else ()
    marks, at = list[bool](), 0
    for start, end in sorted(spans):
        marks += [False] * len(words(text[at:start])) + [True] * len(words(text[max(at, start) : end]))
        at = max(at, end)
    return np.array(marks + [False] * len(words(text[at:])), bool)


def _plain(text: str) -> str:
    return " ".join(words(text))


def _blanked(text: str, spans: list[Span]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return "".join(letters)


def _notices(text: str) -> Iterator[Span]:
    """Sentence by sentence, since advice may run straight into a notice."""
    for paragraph in _PARAGRAPH.finditer(text):
        if not _NOTICE.search(_plain(paragraph[0])):
            continue
        found, length, begun = [], 0, False
        for sentence in _SENTENCE.finditer(text, *paragraph.span()):
            said = words(_ADDRESS.sub("", sentence[0]))
            usual = sum(word in _NOTICE_WORDS for word in said) >= 0.75 * len(said)
            if usual and (begun or _NOTICE.search(" ".join(said)) or {"confidential", "prohibited"} & {*said}):
                found.append(sentence.span())
                length, begun = length + len(said), True
            elif len(said) > 5:
                begun = False
        yield from found * (length >= _SHORTEST_NOTICE)


def _is_label(line: str) -> bool:
    """A name, a title, an address or a number."""
    said = re.findall(r"\w+", _ADDRESS.sub("", line))
    named = all(word[0].isupper() or word[0].isdigit() or word in _IN_A_SIGNATURE for word in said)
    return bool(_SIGN_OFF.fullmatch(line.strip())) or (named and len(said) < 20 and not _IN_A_SENTENCE.search(line))


def _signatures(text: str) -> Iterator[Span]:
    """Lines without a sentence that give a way to reach someone, and follow a sign-off or end the message."""
    for labels, group in groupby(_LINE.finditer(text), lambda line: _is_label(line[0])):
        if not labels or not (lines := [line for line in group if words(line[0]) or line[0].strip() == "--"]):
            continue
        signed = [at for at, line in enumerate(lines[:-1]) if _SIGN_OFF.fullmatch(line[0].strip())]
        lines = lines[signed[0] :] if signed else [] if _LETTER.search(text, lines[-1].end()) else lines
        if 1 < len(lines) <= _LONGEST_SIGNATURE + len(signed):
            block = text[lines[0].start() : lines[-1].end()]
            if _ADDRESS.search(block) or pattern_spans("phone", block):
                yield lines[0].start(), lines[-1].end()
