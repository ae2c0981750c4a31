"""Pictures as a viewer shows them: upright, and within a size that fits the memory."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from PIL import Image, ImageOps, UnidentifiedImageError

from toolcrib.errors import ToolError

MAX_PIXELS = 120_000_000
# Pillow reads more, but hands some of them, such as EPS, to other programs.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "ICO", "AVIF", "JPEG2000", "PPM", "PSD")
_TOO_LARGE = f"The picture is over {MAX_PIXELS // 1_000_000} megapixels, so it is not opened."
_ORIENTATION = 0x0112
_SIDEWAYS = (5, 6, 7, 8)

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class NotAnImage(ToolError):
    """The bytes are in no format that is read."""


@contextmanager
def opened_image(stream: BinaryIO) -> Iterator[Image.Image]:
    """Pixels are decoded on first use, so damage is told for the whole block."""
    try:
        with Image.open(stream, formats=_FORMATS) as image:
            check_size(image.size)
            yield image
    except UnidentifiedImageError:
        raise NotAnImage(
            "It is not a picture in a format that is read (JPEG, PNG, GIF, WebP, TIFF, BMP, ICO, "
            "AVIF, JPEG 2000, PPM or PSD). media_convert may be able to make a PNG of it."
        ) from None
    except Image.DecompressionBombError:
        raise ToolError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise ToolError(f"The picture is damaged or cut short ({str(error)[:80]}).") from None


def check_size(size: tuple[int, int]) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise ToolError(_TOO_LARGE)


def frame_count(image: Image.Image) -> int:
    """A camera's preview and a drawing's layers are not frames."""
    return 1 if image.format in ("MPO", "PSD") else getattr(image, "n_frames", 1)


def frames(image: Image.Image) -> Iterator[Image.Image]:
    """Each is upright, and a copy."""
    count = frame_count(image)
    for index in range(count):
        if count > 1:
            image.seek(index)
            check_size(image.size)
        yield ImageOps.exif_transpose(image)


def upright_size(image: Image.Image) -> tuple[int, int]:
    # Pillow turns a TIFF itself.
    is_sideways = image.format != "TIFF" and image.getexif().get(_ORIENTATION) in _SIDEWAYS
    return (image.height, image.width) if is_sideways else image.size


def in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip sixteen bits to white, not scale them."""
    if not image.mode.startswith("I"):
        return image
    return image.convert("I").point(lambda level: level / 257).convert("L")


def flattened(image: Image.Image, background: str = "white") -> Image.Image:
    """As RGB. What is transparent would otherwise turn black."""
    image = in_eight_bits(image)
    if not image.has_transparency_data:
        return image.convert("RGB")
    ground = Image.new("RGBA", image.size, background)
    return Image.alpha_composite(ground, image.convert("RGBA")).convert("RGB")


def for_a_model(image: Image.Image, longest_side: int) -> tuple[bytes, str]:
    """Small enough for any host, and without the metadata. Returns its bytes and media type."""
    small = flattened(image)
    small.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    small.info.clear()
    # A screenshot has few colours, and JPEG would blur its text.
    kind = "png" if small.getcolors(20_000) else "jpeg"
    small.save(encoded := io.BytesIO(), kind, quality=88, compress_level=3)
    if encoded.tell() > 700_000:
        kind = "jpeg"
        small.save(encoded := io.BytesIO(), kind, quality=70)
    return encoded.getvalue(), f"image/{kind}"
