"""Finds the files that a load file names, and never looks outside its volume."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from tarapp.loadfile.table import read_table

_DATA_FOLDER = re.compile(r"data|dat|load[ _-]?files?|load|opt", re.IGNORECASE)


class Volume:
    def __init__(self, load_file: Path):
        folder = load_file.parent
        self.root = folder.parent if _DATA_FOLDER.fullmatch(folder.name) else folder
        self._below_root = list(folder.relative_to(self.root).parts)
        self._listings: dict[str, dict[str, os.DirEntry[str]]] = {}

    def leaves(self, written: str) -> bool:
        return self._steps(written, self._below_root) is None

    def find(self, written: str) -> str | None:
        """A path as another computer wrote it: in any letter case, and perhaps from a drive or folder above."""
        beside = self._steps(written, self._below_root)
        if beside is None:
            return None
        steps = self._steps(written, []) or []
        tails = [steps[at:] for at in range(max(len(steps) - 1, 1))]
        return next(filter(None, map(self._follow, [beside, *tails])), None)

    @staticmethod
    def _steps(written: str, start: list[str]) -> list[str] | None:
        steps = list(start)
        for step in re.split(r"[/\\]", written)[:200]:
            if step == "..":
                if not steps:
                    return None
                steps.pop()
            elif step not in ("", "."):
                steps.append(step)
        return steps

    def _follow(self, steps: list[str]) -> str | None:
        path, found = str(self.root), None
        for step in steps:
            listing = self._listing(path)
            if (found := listing.get(step) or listing.get(_folded(step))) is None or found.is_symlink():
                return None
            path = found.path
        return path if found and found.is_file() else None

    def _listing(self, folder: str) -> dict[str, os.DirEntry[str]]:
        if folder not in self._listings:
            try:
                inside = list(os.scandir(folder))
            except OSError:
                inside = []
            self._listings[folder] = {_folded(it.name): it for it in inside} | {it.name: it for it in inside}
        return self._listings[folder]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


@dataclass
class Imaged:
    """A document of an Opticon file."""

    line: int
    declared: int | None
    pages: list[tuple[str, str]] = field(default_factory=list)  # each page's key and path


def read_opticon(path: Path) -> dict[str, Imaged]:
    """By the key of each document's first page."""
    documents: dict[str, Imaged] = {}
    current = None
    for line, cells, *_ in read_table(path, header=False).rows(keep_faulty=True):
        key, _volume, image, first, _folder, _box, count = [*cells, *[""] * 7][:7]
        if "." not in image:  # a header or a title
            continue
        if current is None or first.upper() == "Y":
            current = documents.setdefault(key, Imaged(line, int(count) if count.isdecimal() else None))
        current.pages.append((key, image))
    return documents
