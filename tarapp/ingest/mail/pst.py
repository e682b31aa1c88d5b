"""Outlook stores, PST and OST: their folders, and each item as an internet message."""

from collections import Counter
from contextlib import suppress

from tarapp.domain.counting import plural
from tarapp.domain.items import Problem
from tarapp.ingest import limits
from tarapp.ingest.entries import Listing, Span, StoredMessage, Unread
from tarapp.ingest.mail import mapi
from tarapp.ingest.mail.composing import as_mail
from tarapp.ingest.mail.mapi import Attachment, Item, Properties
from tarapp.ingest.mail.pst_nodes import DAMAGE, Node, NodeStore
from tarapp.ingest.workers import begin_step

_FOLDER, _MESSAGE, _ATTACHMENT = 0x02, 0x04, 0x05  # a node's type is in the low bits of its number
_NAMES, _ROOT, _ATTACHMENTS, _RECIPIENTS = 0x61, 0x122, 0x671, 0x692
_CONTENT_COUNT, _ROW_ID = 0x3602, 0x67F2


def list_store(span: Span) -> Listing:
    """Items are found in the store's own index, not its folders' lists, so those of a lost folder are found too."""
    with span.open() as file:
        try:
            store = NodeStore(file)
        except DAMAGE:
            return Listing(problem=Problem.CORRUPT, detail="The mail store is cut short.")
        if store.cipher > 2:
            return Listing(problem=Problem.ENCRYPTED, detail="Windows has encrypted it. Export it from its computer.")
        parents, messages = {}, []
        for number, parent in store.every_node():
            begin_step(0)
            if number & 0x1F == _FOLDER:
                parents[number] = parent
            elif number & 0x1F == _MESSAGE:
                messages.append((number, parent))
        folders = {number: _folder(store, number) for number in parents}
    paths = {number: _path(number, parents, folders) for number in parents}
    found = Counter(parent for _, parent in messages)
    short = {
        paths[number]: lack for number, it in folders.items() if (lack := it.number(_CONTENT_COUNT) - found[number]) > 0
    }
    members = sorted((paths.get(parent, "Recovered/"), number) for number, parent in messages)
    listing = Listing([(f"{path}{number >> 5}.eml", StoredMessage(span, number)) for path, number in members])
    listing.declared = len(messages) + sum(short.values())
    faults = [
        f"{path or 'the top folder'} lacks {plural(count, 'message')}" for path, count in list(short.items())[:10]
    ]
    faults += ["its index is damaged"] if store.damaged_pages else []
    faults += [f"it has {span.size:,} of its {store.declared_size:,} bytes"] if store.declared_size > span.size else []
    if faults:
        listing.problem = Problem.INCOMPLETE if messages else Problem.CORRUPT
        listing.detail = f"The mail store is not whole: {'; '.join(faults)}."
    return listing


def _folder(store: NodeStore, number: int) -> Properties:
    try:
        return store.node(number).properties()
    except DAMAGE:
        return Properties()


def _path(number: int, parents: dict[int, int], folders: dict[int, Properties]) -> str:
    path = ""
    for _ in range(100):
        if number == _ROOT or number not in parents:
            break
        path = f"{folders[number].text(mapi.DISPLAY_NAME).replace('/', '-') or 'Folder'}/{path}"
        number = parents[number]
    return path


def stored_mail(message: StoredMessage) -> bytes | Unread:
    with message.store.open() as file:
        try:
            store, names = NodeStore(file), {}
            with suppress(*DAMAGE):
                names = mapi.named_properties(store.node(_NAMES).properties().binary(0x0003))
            item = read_item(store.node(message.number), names)
        except DAMAGE:
            return Unread(Problem.CORRUPT, "This item of the mail store is damaged.")
    return Unread(None, "One of Outlook's own records.") if item.is_housekeeping else as_mail(item)


def read_item(node: Node, names: dict[int, int], depth: int = 0) -> Item:
    below = node.subnodes
    item = Item(node.properties().named(names), below[_RECIPIENTS].rows() if _RECIPIENTS in below else [])
    listed = {row.number(_ROW_ID): row for row in below[_ATTACHMENTS].rows()} if _ATTACHMENTS in below else {}
    for number in sorted({*listed, *(number for number in below if number & 0x1F == _ATTACHMENT)}):
        try:
            item.attachments.append(_attachment(below[number], names, depth))
        except DAMAGE:
            item.attachments.append(Attachment(listed.get(number, Properties()), None))
    return item


def _attachment(node: Node, names: dict[int, int], depth: int) -> Attachment:
    properties = node.properties()
    kind, data = properties.get(mapi.ATTACHED_DATA, (0, None))
    if kind != mapi.OBJECT or not data:
        return Attachment(properties, data)
    inner = node.subnodes[int.from_bytes(data[:4], "little")]
    if properties.number(mapi.ATTACH_METHOD) != mapi.EMBEDDED_MESSAGE:
        return Attachment(properties, b"".join(inner.blocks))
    return Attachment(properties, read_item(inner, names, depth + 1) if depth < limits.DEPTH else None)
