"""Turns the scripts into a year of mail, the same each time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from random import Random
from zoneinfo import ZoneInfo

from tarapp.matter.demo.scene import Scene, month_of
from tarapp.matter.demo.source import Person, Script, Turn, scripts, the_case

FULL_SIZE = 5000
ZONE = "America/Chicago"
_THANKS = "{Thanks,|Thanks!|Best,|Regards,|||}"
_FOOTER = "This message may be confidential or privileged. If it was not meant for you, please delete it."


@dataclass(frozen=True)
class Mail:
    message_id: str
    references: tuple[str, ...]
    sent: datetime
    sender: Person
    to: list[Person]
    cc: list[Person]
    subject: str
    said: str  # the sender's own words
    body: str
    attachment: str  # its name, if there is one
    attached: list[str]
    responsive: bool  # and so is its attachment
    privileged: bool

    @property
    def people(self) -> list[Person]:
        return [self.sender, *self.to, *self.cc]


def all_mail(size: int = FULL_SIZE) -> list[Mail]:
    """About `size` documents, attachments included, oldest first. A smaller matter has a share of the story."""
    random = Random(2023)
    story = _deck(scripts("story"), random)
    ordinary = [*scripts("everyday"), *scripts("decoys")]
    once = [script for script in ordinary if not script.times]
    share = min(1, size / FULL_SIZE)
    mail: list[Mail] = []
    for script in story[: round(len(story) * share)] + once[: round(len(once) * share)]:
        mail += _thread(script, random)
    count, deck = len(mail) + sum(bool(message.attachment) for message in mail), list[Script]()
    openings: set[str] = set()
    while count < size:
        deck = deck or _deck(ordinary, random)
        thread = list(_thread(deck.pop(), random))
        opening = "".join([thread[0].said, *thread[0].attached])
        if opening in openings:  # a script with few ways to say its piece is used less
            continue
        openings.add(opening)
        count += len(thread) + sum(bool(message.attachment) for message in thread)
        mail += thread
    return sorted(mail, key=lambda message: message.sent)


def _deck(chosen: list[Script], random: Random) -> list[Script]:
    deck = [script for script in chosen for _ in range(script.times)]
    random.shuffle(deck)
    return deck


def _in_office_hours(moment: datetime, random: Random) -> datetime:
    while moment.weekday() > 4 or not 7 <= moment.hour < 19:
        moment += timedelta(minutes=random.randint(60, 200))
    return moment


def _thread(script: Script, random: Random) -> Iterator[Mail]:
    first, last = script.dates
    day = first + timedelta(random.randint(0, (last - first).days))
    if day.weekday() > 4:
        day += timedelta(random.randint(2, 5))
    sent = datetime.combine(day, time(7), ZoneInfo(ZONE)) + timedelta(seconds=random.randrange(9 * 3600))
    scene, turns = Scene(script, day, random), list(script.turns)
    subject, responsive = scene.fill(script.subject), script.responsive
    retold = first != last  # a thread that is told once needs no padding
    if retold and len(turns) > 1 and random.random() < 0.15:
        turns.append(Turn("reply", ["<ack>"], optional=False, turns_responsive=False))
    earlier: Mail | None = None
    for turn in turns:
        if turn.optional and random.random() < 0.45:
            return
        sender, to, cc = _route(turn, scene, earlier)
        responsive = responsive or turn.turns_responsive
        said = "\n\n".join(scene.fill(line) for line in turn.lines).replace("\n\n- ", "\n- ")
        body = _body(said, scene, sender, to, random, chatty=retold and not earlier, brief=bool(earlier))
        prefix = "" if not earlier else "RE: " if to[0] in earlier.people else "FW: "
        earlier = Mail(
            f"<{random.getrandbits(64):016x}@{sender.address.partition('@')[2]}>",
            (*earlier.references, earlier.message_id) if earlier else (),
            sent,
            sender,
            to,
            cc,
            prefix + subject,
            said,
            f"{body}\n\n{_quoted(earlier)}" if earlier else body,
            scene.fill(turn.attachment),
            [scene.fill(line) for line in turn.attached],
            responsive,
            script.privileged,
        )
        yield earlier
        sent = _in_office_hours(sent + timedelta(seconds=round(120 + random.expovariate(1 / 6000))), random)


def _route(turn: Turn, scene: Scene, earlier: Mail | None) -> tuple[Person, list[Person], list[Person]]:
    if earlier and turn.route == "reply":
        return earlier.to[0], [earlier.sender], earlier.to[1:] + earlier.cc
    sender, recipients = turn.route.split(" > ")
    to, _, cc = recipients.partition(" cc ")
    author = scene.person(sender)
    return (
        author,
        [scene.person(role) for role in to.split(", ")],
        [scene.person(role) for role in cc.split(", ") if role],
    )


def _body(text: str, scene: Scene, sender: Person, to: list[Person], random: Random, chatty: bool, brief: bool) -> str:
    staff = the_case().staff
    inside = sender in staff and (to[0] in staff or to[0].name == "All Staff")
    if chatty and inside and len(to) == 1 and to[0] in staff and random.random() < 0.25:
        text += "\n\n" + scene.fill("<aside>")
    if inside and brief and random.random() < 0.55:
        return text
    several = len(to) > 1 or to[0].name == "All Staff"
    greeting = scene.fill("{All,|Hi all,|Folks,||}" if several else sender.greeting, to[0].first)
    closing = scene.fill(sender.closing)
    if closing == "card" or (sender in staff and not inside):
        card = [scene.fill(_THANKS), sender.name, sender.title, sender.firm]
        closing = "\n".join(filter(None, card))
        # A footer that says "privileged" is a decoy for privilege screens, as it is in real mail.
        closing += f"\n\n{_FOOTER}" if sender.first in ("Evelyn", "Harriet", "Walt", "Camille", "Stuart") else ""
    return "\n\n".join(filter(None, [greeting, text, closing]))


def _quoted(mail: Mail) -> str:
    sent = f"{month_of(mail.sent)} {mail.sent.day}, {mail.sent:%Y %H:%M}"
    to = "; ".join(person.name for person in mail.to)
    header = f"From: {mail.sender.name}\nSent: {sent}\nTo: {to}\nSubject: {mail.subject}"
    return f"-----Original Message-----\n{header}\n\n{mail.body}"
