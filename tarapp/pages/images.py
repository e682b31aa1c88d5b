"""Image files as pages."""

import io
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from tarapp.pages.base import POINTS_PER_INCH, Pages, UnreadablePages

# Named, because Pillow hands some other formats to outside programs.
_FORMATS = ["JPEG", "PNG", "TIFF", "GIF", "BMP", "WEBP", "JPEG2000", "AVIF"]
_SCREEN_DPI = 96
_LETTER_INCHES = 11

Image.MAX_IMAGE_PIXELS = 150_000_000  # Pillow refuses twice this
warnings.filterwarnings("ignore", module=r"PIL\.")  # odd tags are common in scans, and harmless


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise UnreadablePages("The image has more than 300 million pixels, which is the limit.") from error
    except UnidentifiedImageError as error:
        raise UnreadablePages("The image is damaged: its header cannot be read.") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, RuntimeError) as error:
        raise UnreadablePages(f"The image is damaged: {error}") from error


def open_image(data: bytes) -> Image.Image:
    formats = _FORMATS
    if data[4:8] == b"ftyp" and data[8:12] != b"avif":
        import pi_heif

        pi_heif.register_heif_opener()
        formats = ["HEIF", "AVIF"]
    with _decoding():
        return Image.open(io.BytesIO(data), formats=formats)


def _on_white(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    if image.mode.startswith("I;16"):  # Pillow would clip these to white
        return image.convert("I").point(lambda level: level * (1 / 257)).convert("L")
    return image.convert("L" if image.mode in ("1", "L", "I", "F") else "RGB")


class ImagePages(Pages):
    """The pages of one image file or several. A frame of an animation is not a page."""

    def __init__(self, *files: bytes) -> None:
        self._lock = threading.RLock()
        self._files: Sequence[bytes] = files
        self._open: tuple[int, Image.Image] | None = None
        self._frames: list[tuple[int, int]] = []
        for file in range(len(files)):
            image = self._image(file)
            with _decoding():
                count = getattr(image, "n_frames", 1) if image.format in ("TIFF", "HEIF") else 1
            self._frames += [(file, frame) for frame in range(count)]

    def _image(self, file: int) -> Image.Image:
        if self._open is None or self._open[0] != file:
            self._open = file, open_image(self._files[file])
        return self._open[1]

    def _frame(self, index: int) -> Image.Image:
        file, frame = self._frames[index]
        image = self._image(file)
        image.seek(frame)
        return image

    def __len__(self) -> int:
        return len(self._frames)

    def _measure(self, index: int) -> tuple[int, int, float, float]:
        """Pixels and dpi, across and down. A fax has fewer dots down than across."""
        with self._lock, _decoding():
            image = self._frame(index)
            width, height = image.size
            across, down = (float(dots) for dots in image.info.get("dpi", (0, 0)))
            if not (_SCREEN_DPI + 1 < across < 10_000 and 50 < down < 10_000):
                # Cameras and screenshots state no real resolution.
                across = down = max(_SCREEN_DPI, max(width, height) / _LETTER_INCHES)
            sideways = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
            if sideways and image.format != "TIFF":  # Pillow turns a TIFF itself
                return height, width, down, across
            return width, height, across, down

    def size(self, index: int) -> tuple[float, float]:
        width, height, across, down = self._measure(index)
        return width / across * POINTS_PER_INCH, height / down * POINTS_PER_INCH

    def resolution(self, index: int) -> float:
        return max(self._measure(index)[2:])

    def _draw(self, index: int, width: int, height: int) -> Image.Image:
        with self._lock, _decoding():
            image = self._frame(index)
            upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
            image = _on_white(image if upright else ImageOps.exif_transpose(image))
        if image.size == (width, height):
            return image
        return image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=1.3)

    def close(self) -> None:
        with self._lock:
            self._open = None
