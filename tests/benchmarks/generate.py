"""Makes a client's mail of any size from the public data in TARAPP_DATA. The same seed gives the same mail.

Usage: python tests/benchmarks/generate.py TARGET DOCUMENTS [--seed N]

TARGET becomes a folder of six people's EML files, or one file of rows if it ends in .jsonl. A message is an Enron email
under a few lines of another; a third are replies that quote their thread. One in eight carries a Reuters story, often
as a Word, PDF, Excel or text attachment. TARGET's qrels file lists those whose story is about crude oil.
"""

import argparse
import base64
import gzip
import io
import json
import os
import random
import re
import tarfile
import textwrap
import zipfile
from collections import deque
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from pathlib import Path

TOPIC = "crude"
PEOPLE = ["dasovich-j", "farmer-d", "kaminski-v", "kean-s", "mann-k", "shackleton-s"]
OFFICE = "http://schemas.openxmlformats.org"


@dataclass
class Message:
    id: str
    sender: str
    to: str
    subject: str
    body: str
    date: datetime
    answers: str = ""
    story: str = ""
    responsive: bool = False


def read_mail(data):
    mail = []
    with tarfile.open(data / "enron-maildir.tar.xz", "r|xz") as archive:
        for member in archive:
            if member.isfile():
                head, _, body = archive.extractfile(member).read().decode("latin-1").replace("\r", "").partition("\n\n")
                fields = dict(re.findall(r"(?m)^(From|To|Subject): (.+)", head))
                if len(fields) == 3 and len(body) > 40:
                    mail.append((fields["From"], fields["To"].strip(", "), fields["Subject"], body))
    return sorted(mail)


def read_stories(data):
    """Those off the topic, and those on it."""
    folder = data / "review/reuters21578-labelled"
    wanted = {line.split()[1] for line in (folder / "qrels.tsv").read_text().splitlines() if line.split()[0] == TOPIC}
    with gzip.open(folder / "docs.jsonl.gz") as lines:
        rows = [row for row in map(json.loads, lines) if len(row["text"]) > 400]
    return [[row["text"] for row in rows if (row["id"] in wanted) == on] for on in (False, True)]


def messages(data, count, dice):
    mail, stories, recent = read_mail(data), read_stories(data), deque(maxlen=200)
    for number in range(count):
        sender, to, subject, body = dice.choice(mail)
        date = datetime(1999, 1, 1, tzinfo=UTC) + timedelta(seconds=number * 94_000_000 // count)
        opening = dice.choice(mail)[3].strip()[: dice.randint(80, 400)].rpartition(" ")[0]
        message = Message(f"<{number}@example.com>", sender, to, subject, f"{opening}\n\n{body}", date)
        if recent and dice.random() < 1 / 3:
            first = dice.choice(recent)
            message.to, message.answers = first.sender, first.id
            message.subject = "RE: " + first.subject.removeprefix("RE: ")
            message.body = (
                f"{opening}\n\n-----Original Message-----\nFrom: {first.sender}\nSent: {first.date:%A, %B %d, %Y %H:%M}"
                f"\nTo: {first.to}\nSubject: {first.subject}\n\n{first.body}"
            )
        if dice.random() < 1 / 8:
            message.responsive = dice.random() < 1 / 4
            message.story = f"Clipping {number}\n{dice.choice(stories[message.responsive])}"
        recent.append(message)
        yield message


def as_word(lines):
    paragraphs = "".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in lines)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{OFFICE}/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument'
            '.wordprocessingml.document.main+xml"/></Types>',
        )
        package.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="a" '
            f'Target="word/document.xml" Type="{OFFICE}/officeDocument/2006/relationships/officeDocument"/>'
            "</Relationships>",
        )
        package.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:body>{paragraphs}</w:body></w:document>',
        )
    return buffer.getvalue()


def as_pdf(lines):
    import pikepdf

    book, font = pikepdf.new(), {"/Type": pikepdf.Name.Font, "/Subtype": pikepdf.Name.Type1}
    for start in range(0, len(lines), 45):
        page = book.add_blank_page()
        page.Resources = {"/Font": {"/F": {**font, "/BaseFont": pikepdf.Name.Helvetica}}}
        shown = b"".join(pikepdf.String(line).unparse() + b" ' " for line in lines[start : start + 45])
        page.Contents = book.make_stream(b"BT /F 11 Tf 14 TL 72 730 Td " + shown + b"ET")
    book.save(buffer := io.BytesIO(), deterministic_id=True)
    return buffer.getvalue()


def as_excel(lines):
    import openpyxl

    book = openpyxl.Workbook()
    for number, line in enumerate(lines, 1):
        book.active.append([number, line.lstrip("="), len(line) * 1.25])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


WRITERS = {"docx": as_word, "pdf": as_pdf, "xlsx": as_excel, "txt": lambda lines: "\n".join(lines).encode()}


def as_eml(message, attachment):
    head = (
        f"Message-ID: {message.id}\nDate: {format_datetime(message.date)}\nFrom: {message.sender}\nTo: {message.to}\n"
        f"Subject: {message.subject}\n{message.answers and f'In-Reply-To: {message.answers}' + chr(10)}"
    )
    plain = f"Content-Type: text/plain; charset=utf-8\n\n{message.body}"
    if not attachment:
        return f"{head}{plain}\n\n{message.story}"
    lines = textwrap.wrap(re.sub(r"[^ -~]", " ", message.story), 80)
    content = base64.encodebytes(WRITERS[attachment.rpartition(".")[2]](lines)).decode()
    return (
        f'{head}Content-Type: multipart/mixed; boundary="=part="\n\n--=part=\n{plain}\n--=part=\n'
        f'Content-Type: application/octet-stream\nContent-Disposition: attachment; filename="{attachment}"\n'
        f"Content-Transfer-Encoding: base64\n\n{content}--=part=--\n"
    )


def write_folder(folder, mail, documents, dice):
    """Gives the responsive documents' source ids."""
    for number, message in enumerate(mail):
        attachment = ""
        if message.story and documents > 1 and dice.random() < 0.6:
            attachment = f"Clipping {number}.{dice.choices(list(WRITERS), [4, 3, 1, 2])[0]}"
        source_id = f"{dice.choice(PEOPLE)}/{message.date:%Y-%m}/{number}.eml"
        (folder / source_id).parent.mkdir(parents=True, exist_ok=True)
        (folder / source_id).write_bytes(as_eml(message, attachment).encode())
        if message.responsive:
            yield f"{source_id}/{attachment}".rstrip("/")
        if not (documents := documents - 1 - bool(attachment)):
            return


def write_rows(path, mail, _, dice):
    with path.open("w") as rows:
        for number, message in enumerate(mail):
            row = {"id": f"M{number}", "custodian": dice.choice(PEOPLE), "from": message.sender, "to": message.to}
            row |= {"date": message.date.isoformat(), "subject": message.subject}
            print(json.dumps({**row, "text": f"{message.body}\n\n{message.story}"}), file=rows)
            if message.responsive:
                yield row["id"]


def generate(target, documents, seed=0):
    """Gives the qrels file."""
    dice, qrels = random.Random(seed), target.with_suffix(".qrels")
    mail = messages(Path(os.environ["TARAPP_DATA"]), documents, dice)
    write = write_rows if target.suffix == ".jsonl" else write_folder
    qrels.write_text("".join(f"{TOPIC}\t{source_id}\n" for source_id in write(target, mail, documents, dice)))
    return qrels


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path)
    parser.add_argument("documents", type=int)
    parser.add_argument("--seed", type=int, default=0)
    generate(**vars(parser.parse_args()))
