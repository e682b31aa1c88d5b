"""A document of the matter."""

from collections.abc import Mapping
from dataclasses import dataclass

from tarapp.domain.items import Header, Kind, Problem


def control_number(number: int) -> str:
    return f"DOC{number:07}"


@dataclass(frozen=True, slots=True)
class Document:
    number: int
    key: str  # 16 hex digits; permanent, and the same in every copy of the matter
    source_id: str
    source_path: str
    parent: int | None
    family: int  # the number of the family's first document
    kind: Kind
    file_name: str
    header: Header
    custodians: tuple[str, ...]
    problem: Problem | None
    detail: str
    hidden: tuple[str, ...]
    size: int
    original: str | None  # the SHA-256 of the original, if there is one
    fields: Mapping[str, str]

    @property
    def id(self) -> str:
        return control_number(self.number)

    @property
    def title(self) -> str:
        return self.header.subject or ("(no subject)" if self.kind is Kind.EMAIL else self.file_name or self.source_id)
