"""Reads resources/demo: the case, its people, and the scripts of their threads. Its README gives the notation."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any

from tarapp.domain.resources import RESOURCES

FOLDER = RESOURCES / "demo"
_YEAR = (date(2023, 1, 3), date(2023, 12, 8))
_TURN = re.compile(r"@(?P<route>[^:?\[]+?)(?P<turns> \[responsive])?(?P<optional>\?)?: (?P<text>.*)")


@dataclass(frozen=True)
class Person:
    name: str
    firm: str
    address: str
    title: str = ""
    greeting: str = "{Dear <to>,|Hi <to>,|<to>,}"
    closing: str = "card"

    @property
    def first(self) -> str:
        return self.name.split()[0]

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>"


@dataclass
class Turn:
    """One message of a script."""

    route: str  # "reply", or "sender > recipients cc others"
    lines: list[str]
    optional: bool  # the thread may end before it
    turns_responsive: bool  # it is responsive, and so is all that quotes it
    attachment: str = ""
    attached: list[str] = field(default_factory=list)


@dataclass
class Script:
    subject: str
    dates: tuple[date, date]
    times: int  # how often it is used, against the others in its file
    responsive: bool
    privileged: bool
    turns: list[Turn] = field(default_factory=list)


@dataclass(frozen=True)
class Case:
    title: str
    background: str
    request: str
    keywords: str
    company: str
    domain: str
    custodians: list[Person]
    staff: list[Person]
    groups: dict[str, list[Person]]
    by_name: dict[str, Person]  # by first name, in lower case


def address_of(name: str, domain: str) -> str:
    plain = unicodedata.normalize("NFKD", name.lower())
    return f"{re.sub('[^a-z.]', '', plain.replace(' ', '.'))}@{domain}"


@cache
def the_case() -> Case:
    facts: dict[str, Any] = tomllib.loads((FOLDER / "matter.toml").read_text("utf-8"))
    groups = {
        group: [Person(name, facts["company"], address_of(name, facts["domain"]), *habits) for name, *habits in rows]
        for group, rows in facts.pop("staff").items()
    }
    staff = [person for people in groups.values() for person in people]
    for group, rows in facts.pop("outsiders").items():
        groups[group] = [
            Person(name, firm, address_of(name, re.sub("[^a-z]", "", firm.lower()) + ".example")) for name, firm in rows
        ]
    by_name = {person.first.lower(): person for people in groups.values() for person in people}
    facts["custodians"] = [by_name[name] for name in facts["custodians"]]
    return Case(**facts, staff=staff, groups={**groups, "any": staff}, by_name=by_name)


def _sections(name: str) -> list[list[str]]:
    sections: list[list[str]] = []
    for line in (FOLDER / name).read_text("utf-8").splitlines():
        if line.startswith("# "):
            sections.append([line[2:].strip()])
        elif line.strip() and not line.startswith(";"):
            sections[-1].append(line)
    return sections


@cache
def word_lists() -> dict[str, list[str]]:
    return {name: " | ".join(lines).split(" | ") for name, *lines in _sections("lists.txt")}


@cache
def scripts(name: str) -> list[Script]:
    return [_script(heading, lines) for heading, *lines in _sections(f"{name}.txt")]


def _script(heading: str, lines: list[str]) -> Script:
    subject, _, rest = heading.partition(" :: ")
    options = rest.split()
    dates = [date.fromisoformat(option) for option in options if option[0].isdigit()] or list(_YEAR)
    times = next((int(option[1:]) for option in options if option[0] == "x"), 1)
    script = Script(subject, (dates[0], dates[-1]), times, "responsive" in options, "privileged" in options)
    for line in lines:
        if start := _TURN.fullmatch(line):
            script.turns.append(Turn(start["route"], [start["text"]], bool(start["optional"]), bool(start["turns"])))
        elif line.startswith("+ "):
            script.turns[-1].attachment = line[2:]
        else:
            turn = script.turns[-1]
            (turn.attached if turn.attachment else turn.lines).append(line)
    return script
