"""A reviewer's decision on a document."""

from enum import StrEnum


class Call(StrEnum):
    RESPONSIVE = "responsive"
    NOT_RESPONSIVE = "not-responsive"
    SKIP = "skip"  # only defers
    UNDECIDED = "cannot-be-decided"  # final, and counted against the producing party

    @property
    def label(self) -> str:
        return "Skipped" if self is Call.SKIP else self.replace("-", " ").capitalize()


class How(StrEnum):
    """How a call was made. Only one made with the document on screen can support a claim of recall."""

    READ = "read"
    BULK = "bulk"
    GROUP = "group"
    IMPORTED = "imported"  # counts as read if its event also holds "attested"
