"""Writes the fictional company's mail as ordinary MBOX files, one for each custodian."""

import base64
from collections import defaultdict
from email.utils import format_datetime
from pathlib import Path
from random import Random

from tarapp.matter.demo.attachments import attachment
from tarapp.matter.demo.mail import Mail
from tarapp.matter.demo.source import Person, the_case

_KEPT_TWICE = 0.12  # most people delete most of their mail


def write_mailboxes(mail: list[Mail], folder: Path) -> None:
    """Each file is named for its custodian. A message that two of them kept is a duplicate."""
    random, custodians = Random(7), the_case().custodians
    folder.mkdir(parents=True, exist_ok=True)
    boxes: dict[str, list[bytes]] = defaultdict(list)
    for message in mail:
        data = _entry(message, folder)
        keepers = [person for person in message.people if person in custodians] or [_manager(message)]
        random.shuffle(keepers)
        for keeper in [keepers[0], *(other for other in keepers[1:] if random.random() < _KEPT_TWICE)]:
            boxes[keeper.name].append(data)
    for name, entries in boxes.items():
        (folder / f"{name}.mbox").write_bytes(b"".join(entries))


def _manager(message: Mail) -> Person:
    """A team's mail is filed with its head's, and what is left with the operations office."""
    case = the_case()
    teams = (team for name, team in case.groups.items() if name != "any" and team[0] in case.custodians)
    return next((team[0] for team in teams if set(team) & set(message.people)), case.by_name["marla"])


def _entry(message: Mail, scratch: Path) -> bytes:
    # The email package would take longer to write these than the import takes to read them.
    headers = {
        "Message-ID": message.message_id,
        "Date": format_datetime(message.sent),
        "From": str(message.sender),
        "To": ", ".join(map(str, message.to)),
        "Cc": ", ".join(map(str, message.cc)),
        "Subject": message.subject,
        "In-Reply-To": "".join(message.references[-1:]),
        "References": " ".join(message.references),
        "X-Fictional": "Model-written for the tarapp demo",
        "MIME-Version": "1.0",
    }
    body = message.body.replace("\nFrom ", "\n>From ")
    content = f"Content-Type: text/plain; charset=utf-8\n\n{'>' * body.startswith('From ')}{body}\n"
    if message.attachment:
        name, data = attachment(message.attachment, message.attached, scratch)
        content = (
            f'Content-Type: multipart/mixed; boundary="=_part"\n\n--=_part\n{content}\n--=_part\n'
            f'Content-Type: application/octet-stream\nContent-Disposition: attachment; filename="{name}"\n'
            f"Content-Transfer-Encoding: base64\n\n{base64.encodebytes(data).decode()}--=_part--\n"
        )
    head = "".join(f"{name}: {value}\n" for name, value in headers.items() if value)
    return f"From {message.sender.address} {message.sent.ctime()}\n{head}{content}\n".encode()
