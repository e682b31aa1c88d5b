"""What a review costs at the user's own prices."""

from dataclasses import astuple, dataclass

from tarapp.domain.errors import TarappError


@dataclass(frozen=True, slots=True)
class Prices:
    """For one document, in any currency."""

    read: float = 1
    miss: float = 20
    over: float = 0  # producing one that is not responsive

    def __post_init__(self) -> None:
        if not all(0 <= price <= 1e9 for price in astuple(self)):
            raise TarappError("A price must be from 0 to a billion.")

    def total(self, read: float, missed: float, over: float) -> float:
        return self.read * read + self.miss * missed + self.over * over

    def reading_pays(self, chance_responsive: float) -> bool:
        return chance_responsive * self.miss > self.read
