"""Outlook's MSG files, after [MS-OXMSG]."""

import io
import struct
from collections.abc import Mapping
from typing import Any

import olefile

from tarapp.ingest import limits
from tarapp.ingest.files.compound import write_compound
from tarapp.ingest.files.embedded import storage_of
from tarapp.ingest.mail import mapi
from tarapp.ingest.mail.composing import as_mail
from tarapp.ingest.mail.mapi import Attachment, Item, Properties

_FIXED, _VARIABLE, _OBJECT = "__properties_version1.0", "__substg1.0_", "__substg1.0_3701000D"
_NAMES = "__nameid_version1.0"


def msg_as_mail(data: bytes) -> bytes | None:
    """None for a compound file of another kind."""
    if _VARIABLE.encode("utf-16-le") not in data:
        return None
    try:
        file = olefile.OleFileIO(io.BytesIO(data))
    except (OSError, ValueError, struct.error):
        return None
    with file:
        if not any(path[0].startswith(_VARIABLE) for path in file.listdir()):
            return None
        root: Mapping[str, Any] = storage_of(file)
        cut_short = any("incomplete" in issue or "less than" in issue for _, issue in file.parsing_issues)
    item = _item(root, 32, mapi.named_properties(root.get(_NAMES, {}).get(f"{_VARIABLE}00030102", b"")), 0)
    if cut_short:
        item.attachments.append(Attachment(Properties(), None))
    return as_mail(item)


def _item(storage: Mapping[str, Any], header: int, names: dict[int, int], depth: int) -> Item:
    item = Item(_properties(storage, header).named(names))
    for name, inner in sorted(storage.items()):
        if name.startswith("__recip_") and isinstance(inner, Mapping):
            item.recipients.append(_properties(inner, 8))
        elif name.startswith("__attach_") and isinstance(inner, Mapping):
            item.attachments.append(_attachment(inner, names, depth))
    declared = int.from_bytes(storage.get(_FIXED, b"")[20:24], "little")
    item.attachments += [Attachment(Properties(), None)] * (min(declared, 2048) - len(item.attachments))
    return item


def _attachment(storage: Mapping[str, Any], names: dict[int, int], depth: int) -> Attachment:
    properties, inner = _properties(storage, 8), storage.get(_OBJECT)
    if not isinstance(inner, Mapping):
        return Attachment(properties, properties.get(mapi.ATTACHED_DATA, (0, None))[1])
    if any(name.startswith(_VARIABLE) for name in inner):
        return Attachment(properties, _item(inner, 24, names, depth + 1) if depth < limits.DEPTH else None)
    return Attachment(properties, write_compound(inner))


def _properties(storage: Mapping[str, Any], header: int) -> Properties:
    fixed = storage.get(_FIXED, b"")[header:]
    records = struct.iter_unpack("<HH4x8s", fixed[: len(fixed) // 16 * 16])
    found = Properties({tag: (kind, value) for kind, tag, value in records if kind in (mapi.INTEGER, mapi.TIME)})
    for name, value in sorted(storage.items()):
        if name.startswith(_VARIABLE) and isinstance(value, bytes):
            tag = int(name[12:16], 16)
            found[tag] = int(name[16:20], 16), found.binary(tag) + value if len(name) > 20 else value  # one of several
    return found
