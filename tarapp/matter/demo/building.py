"""Makes the fictional matter: writes its mail, imports it as any other, and looks up its answers."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import psutil

from tarapp.domain.arrays import Mask
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.collect.importing import import_sources
from tarapp.matter.demo.answers import Answers
from tarapp.matter.demo.mail import FULL_SIZE, ZONE, Mail, all_mail
from tarapp.matter.demo.mailboxes import write_mailboxes
from tarapp.matter.demo.source import the_case
from tarapp.matter.lab import KEYWORDS_SETTING
from tarapp.matter.matter import SUFFIX, TIME_ZONE, Matter
from tarapp.matter.review.learning import set_request

NAME = "Fictional demo"


def demo_matter(path: Path | None = None, size: int = FULL_SIZE) -> Job[tuple[Matter, Answers]]:
    """The mailboxes go in a folder beside it. With no path, both are temporary, and go when the matter is closed."""
    yield Progress("Writing the fictional company's mail")
    folder = path.parent if path else _temporary_folder()
    matter = Matter.create(path or folder / f"{NAME}{SUFFIX}")
    if not path:
        _sweep_at_close(matter, folder)
    try:
        mail, case, mailboxes = all_mail(size), the_case(), folder / f"{matter.name} mail"
        write_mailboxes(mail, mailboxes)
        matter.remember(KEYWORDS_SETTING, case.keywords)
        matter.ledger.replace(TIME_ZONE, {"zone": ZONE})
        yield from import_sources(matter, [mailboxes])
        set_request(matter, case.request)
        responsive = _responsive(matter, mail)
    except BaseException:
        matter.close()
        raise
    return matter, Answers(case.title, case.background, case.request, responsive, case.keywords, fictional=True)


def _temporary_folder() -> Path:
    """It is named for this process, so that a later demo can tell which folders a killed one left."""
    for folder in Path(tempfile.gettempdir()).glob("tarapp-demo-*-*"):
        if (owner := folder.name.split("-")[2]).isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(folder, ignore_errors=True)
    return Path(tempfile.mkdtemp(prefix=f"tarapp-demo-{os.getpid()}-"))


def _sweep_at_close(matter: Matter, folder: Path) -> None:
    earlier = matter.closing.pop_all()  # the file must be closed before its folder goes
    matter.closing.callback(shutil.rmtree, folder, ignore_errors=True)
    matter.closing.enter_context(earlier)


def _responsive(matter: Matter, mail: list[Mail]) -> Mask:
    wanted = {message.message_id.strip("<>") for message in mail if message.responsive}
    documents = matter.documents(np.flatnonzero(matter.catalogue.present))
    emails = (document.number for document in documents if document.header.message_id.strip("<>") in wanted)
    return matter.catalogue.with_families(matter.catalogue.mask(emails))
