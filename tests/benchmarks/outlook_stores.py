"""Reads Outlook stores with tarapp and with libpff, and names every difference.

Usage: python tests/benchmarks/outlook_stores.py [STORE...]    (needs libpff-python; by default, those in TARAPP_DATA)
"""

import os
import sys
from pathlib import Path

import pypff

from tarapp.ingest.entries import Span
from tarapp.ingest.mail import mapi, pst
from tarapp.ingest.mail.pst_nodes import NodeStore


def messages(folder):
    if folder.identifier & 0x1F == 2:  # a search folder only points to items elsewhere
        yield from folder.sub_messages
    for inner in folder.sub_folders:
        yield from messages(inner)


def differences(theirs, ours):
    for entry in theirs.record_sets[0].entries:
        if entry.value_type in (mapi.STRING, mapi.UNICODE, mapi.BINARY, mapi.TIME):
            yield ours.properties.binary(entry.entry_type) != (entry.data or b"")
    if not isinstance(theirs, pypff.message):  # it offers no more of an item whose class it does not know
        return
    yield (theirs.recipients.number_of_recipients if theirs.recipients else 0) != len(ours.recipients)
    yield theirs.number_of_attachments != len(ours.attachments)
    files = [content for _, content in ours.attachments if isinstance(content, bytes)]
    for attachment in theirs.attachments:
        method = attachment.record_sets[0].get_entry_by_type(mapi.ATTACH_METHOD).data_as_integer
        if method == 1 and attachment.size:
            yield attachment.read_buffer(attachment.size) not in files


def compare(path):
    library = pypff.open(str(path))
    theirs = {message.identifier: message for message in messages(library.root_folder)}
    numbers = {member.number for _, member in pst.list_store(Span(str(path), 0, path.stat().st_size)).members}
    with path.open("rb") as file:
        store = NodeStore(file)
        ours = {number: pst.read_item(store.node(number), {}) for number in numbers}
    checks = [wrong for number in theirs.keys() & numbers for wrong in differences(theirs[number], ours[number])]
    attached = sum(isinstance(content, mapi.Item) for item in ours.values() for _, content in item.attachments)
    print(
        f"{path.name}: {len(numbers)} items, libpff {len(theirs)}; {sum(checks)} of {len(checks)} values differ; "
        f"{attached} attached emails"
    )
    return not any(checks) and theirs.keys() <= numbers


if __name__ == "__main__":
    paths = [*map(Path, sys.argv[1:])] or sorted(Path(os.environ["TARAPP_DATA"], "formats/pst").glob("*.?st"))
    sys.exit(not all([*map(compare, paths)]))
