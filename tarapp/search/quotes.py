"""Tells an email's own words from the messages that it quotes."""

import re
from dataclasses import dataclass, field
from itertools import accumulate

from tarapp.text.highlights import Span

_FIELD = "from|sent|sent by|date|to|cc|bcc|reply-to|importance|attachments|de|von|à|an|para|envoyé|gesendet|enviado"
_SUBJECT = re.compile(r"\*?(?:subject|subj|objet|betreff|asunto) ?:\*?(.*)", re.IGNORECASE)
_HEADER = re.compile(rf"\*?(?:{_FIELD}) ?:|please respond", re.IGNORECASE)
_RUN_ON = re.compile(r"\scc:.{0,3000}?\sSubject:(.*)")  # a header that lost its line breaks
_SENDER = re.compile(r"\*?(?:from|de|von) ?:", re.IGNORECASE)
_RULE = re.compile(
    r"-{2,} ?(?:original (?:message|appointment)|forwarded (?:by|message)"
    r"|ursprüngliche|message d'origine|mensaje original)"
    r"|begin forwarded message|_+ ?(?:reply|forward) (?:separator|header)",
    re.IGNORECASE,
)
_WROTE = re.compile(r".*[\d@].*(?:wrote|a écrit|schrieb.*|escribió) ?:$", re.IGNORECASE)
_TIME = re.compile(r"\d\d?/\d\d?/\d{2,4},? \d\d?:\d\d")
_DASHES = re.compile(r"[-_]{5,}$|.{0,40}-{20,}$")
_QUOTED_LINE = re.compile(r"\n[ \t]*>")
_SIGNS = ("--", "subj", "forward", "wrote:", "wrote :", "objet", "betreff", "asunto", "écrit", "schrieb", "escribió")
_REPLY = re.compile(r"^(?:\s*(?:re|fwd?|aw|wg|tr|rv|sv)\s*(?:\[\d+\])?\s*:)+", re.IGNORECASE)
_LONGEST_HEADER = 400  # lines; a list of recipients can run to pages


@dataclass(slots=True)
class Message:
    """One of the messages that an email's text holds, without its header."""

    subject: str = ""
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def messages(text: str) -> list[Message]:
    """The email's own words first, then each message that it quotes, in order."""
    return _divide(text)[0]


def own_text(text: str) -> str:
    return messages(text)[0].text


def quoted_spans(text: str) -> list[Span]:
    return _divide(text)[1]


def topic(subject: str) -> str:
    return _REPLY.sub("", subject).strip()


def _divide(text: str) -> tuple[list[Message], list[Span]]:
    if not any(map(text.lower().__contains__, _SIGNS)) and not _QUOTED_LINE.search(f"\n{text}"):
        return [Message(lines=[text])], []
    raw = text.split("\n")
    lines = [line.lstrip("> \t\xa0").rstrip() for line in raw]
    starts = [0, *accumulate(len(line) + 1 for line in raw)]
    headers = _headers(lines)
    found = [Message()]
    current = {0: found[0]}  # by the number of > signs, so that a reply between quoted lines does not split them
    spans: list[Span] = []
    header_ends, subject, quoting = -1, None, False
    for at, line in enumerate(lines):
        if at in headers:
            header_ends, subject = headers[at]
        if not line:
            continue
        was_quoting, quoting = quoting, True
        if at > header_ends:
            depth = raw[at].count(">", 0, raw[at].find(line))
            if subject is not None or depth not in current:
                current[depth] = Message(subject or "")
                found.append(current[depth])
                subject = None
            current[depth].lines.append(line)
            quoting = current[depth] is not found[0]
        if quoting:
            spans.append((spans.pop()[0] if was_quoting else starts[at], starts[at + 1] - 1))
    return found, spans


def _headers(lines: list[str]) -> dict[int, tuple[int, str]]:
    """For the first line of each quoted header, its last line and the subject that it gives."""
    headers: dict[int, tuple[int, str]] = {}
    floor = 0
    for at, line in enumerate(lines):
        if at < floor or not line:
            continue
        if (subject := _SUBJECT.match(line)) and (first := _header_start(lines, at, floor)) is not None:
            last = at
            while last + 1 < len(lines) and _HEADER.match(lines[last + 1]):
                last += 1
            headers[first], floor = (last, subject[1].strip()), last + 1
        elif "Subject:" in line and (run_on := _RUN_ON.search(line)):
            first = at - (at > floor and bool(_TIME.search(lines[at - 1])))
            headers[first], floor = (at, run_on[1].strip()), at + 1
        elif _RULE.match(line):
            wrapped = at + 1 < len(lines) and bool(_DASHES.match(lines[at + 1]))
            headers[at], floor = (at + wrapped, ""), at + wrapped + 1
        elif line.endswith(":") and len(line) < 300 and _WROTE.match(line):
            wrapped = at > floor and lines[at - 1].startswith("On ") and not line.startswith("On ")
            headers[at - wrapped], floor = (at, ""), at + 1
    return headers


def _header_start(lines: list[str], subject: int, floor: int) -> int | None:
    """Walks up from a Subject line. Lotus Notes puts a name and a time above its To line, with no From."""
    first, gap = None, 0
    for at in range(subject - 1, max(floor, subject - _LONGEST_HEADER) - 1, -1):
        line = lines[at]
        if _SENDER.match(line):
            return at - (at > floor and bool(_DASHES.match(lines[at - 1])))
        if _HEADER.match(line):
            first, gap = at, 0
        elif first is not None and len(line) < 150 and _TIME.search(line):
            named_above = at > floor and _TIME.match(line) and 0 < len(lines[at - 1]) < 80
            return at - bool(named_above)
        elif (not line or gap) and at < subject - 1:  # a long list of recipients may end in an empty line
            gap += 1 if not line else 2
            if gap > 2:
                break
    return first
