"""What every paged file offers."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Self

from tarapp.domain.errors import TarappError
from tarapp.domain.pages import PageText

if TYPE_CHECKING:
    from PIL.Image import Image

POINTS_PER_INCH = 72
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"  # each character of these scripts has a box of its own
MOST_PIXELS = 80_000_000  # a 24 by 36 inch drawing at 300 dpi


class UnreadablePages(TarappError):
    """The file, or one of its pages, cannot be drawn."""


class LockedPages(UnreadablePages):
    """None of the passwords opens the file."""


class Pages(ABC):
    """Pages are counted from 0. Any thread may call any method."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def size(self, index: int) -> tuple[float, float]:
        """Width and height in points, as it is rendered."""

    @abstractmethod
    def _draw(self, index: int, width: int, height: int) -> "Image": ...

    @abstractmethod
    def close(self) -> None: ...

    def text(self, index: int) -> PageText:
        """The page's own text. A scan has none."""
        return PageText()

    def resolution(self, index: int) -> float | None:
        """The dpi past which rendering shows nothing more, if there is one."""
        return None

    def survey(self, index: int) -> tuple[str, float, bool] | None:
        """What a PDF can tell without drawing the page."""
        return None

    def render(self, index: int, dpi: float) -> "Image":
        """The page on white, in mode L or RGB. A huge page comes at a lower resolution, so read the image's size."""
        width, height = self.size(index)
        scale = min(dpi / POINTS_PER_INCH, (MOST_PIXELS / (width * height)) ** 0.5, 32_000 / max(width, height))
        return self._draw(index, max(1, round(width * scale)), max(1, round(height * scale)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
