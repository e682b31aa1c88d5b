"""One use of a script: who plays each role, and which words fill each slot."""

import re
from datetime import date, timedelta
from random import Random

from tarapp.matter.demo.source import Person, Script, address_of, the_case, word_lists

_CHOICE = re.compile(r"\{([^{}]*)}")
_LINKED_CHOICE = re.compile(r"\[([^\[\]]*)]")
_SLOT = re.compile(r"<([^<>]+)>")
_MONTHS = "January February March April May June July August September October November December"
_MAIL_HOSTS = ("postbox.example", "homemail.example", "fastnet.example")
_SENDERS_OF_BULK = ("Tradeline Media", "Apex Cost Partners", "Shelfwise")


def month_of(day: date) -> str:
    return _MONTHS.split()[day.month - 1]  # strftime would follow the computer's language


class Scene:
    """A role or a list's slot keeps its value through the thread, and `name2` never equals `name`."""

    def __init__(self, script: Script, day: date, random: Random):
        self._day, self._random = day, random
        self._variant = random.randrange(5040)  # divides evenly among up to ten linked choices
        self._words: dict[str, str] = {}
        by_name = the_case().by_name
        named = re.findall(r"\w+", " ".join(turn.route for turn in script.turns))
        self._people = {role: by_name[role] for role in named if role in by_name}

    def person(self, role: str) -> Person:
        if role not in self._people:
            self._people[role] = self._cast(role.rstrip("23"))
        return self._people[role]

    def fill(self, text: str, to: str = "") -> str:
        text = _LINKED_CHOICE.sub(lambda found: (ways := found[1].split("|"))[self._variant % len(ways)], text)
        while "{" in text:
            text = _CHOICE.sub(lambda found: self._random.choice(found[1].split("|")), text)
        return _SLOT.sub(lambda found: to if found[1] == "to" else self._in_place(found), text).strip()

    def _in_place(self, found: re.Match[str]) -> str:
        words, before = self._slot(found[1]), found.string[: found.start()]
        starts_sentence = before in ("", "- ") or before.endswith((". ", "? ", "! "))
        return words[0].upper() + words[1:] if starts_sentence else words

    def _slot(self, slot: str) -> str:
        if slot.startswith("n "):
            return str(self._random.randint(*map(int, slot[2:].split("-"))))
        if slot not in self._words:
            self._words[slot] = self._choose(slot)
        return self._words[slot]

    def _choose(self, slot: str) -> str:
        if slot.startswith("#"):
            return str(self._random.randint(10_000, 99_999))
        if slot in ("date", "month"):
            monday = self._day - timedelta(self._day.weekday())
            later = monday + timedelta(self._random.randrange(5), weeks=self._random.randint(2, 6))
            return f"{month_of(later)} {later.day}" if slot == "date" else month_of(later)
        if entries := word_lists().get(slot.rstrip("23")):
            while (words := self.fill(f" {self._random.choice(entries)}")) in self._words.values():
                pass
            return words
        role, _, fact = slot.partition(".")
        return str(getattr(self.person(role), fact or "first"))

    def _cast(self, group: str) -> Person:
        case, choice = the_case(), self._random.choice
        if group == "all":
            return Person("All Staff", case.company, f"all@{case.domain}")
        if group in ("consumer", "newsletter"):
            name = f"{choice(word_lists()['first'])} {choice(word_lists()['last'])}"
            if group == "consumer":
                address = address_of(name, choice(_MAIL_HOSTS))
                return Person(name, "", address, "", "{Hello,|To whom it may concern,|Hi,|}", name)
            firm = choice(_SENDERS_OF_BULK)
            return Person(name, firm, address_of(name, f"{firm.split()[0].lower()}.example"), "", "")
        return choice([person for person in case.groups[group] if person not in self._people.values()])
