"""Crops, turns and resizes a picture, and saves it with its colours, frames and metadata."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageCms, ImageOps

from toolcrib.errors import ToolError
from toolcrib.formats.images import (
    MAX_PIXELS,
    check_size,
    flattened,
    frame_count,
    frames,
    in_eight_bits,
    upright_size,
)
from toolcrib.formats.regions import region_in

_FORMATS = {
    **dict.fromkeys((".jpg", ".jpeg", ".jfif"), "JPEG"),
    **dict.fromkeys((".tif", ".tiff"), "TIFF"),
    **{f".{name}": name.upper() for name in ("png", "webp", "avif", "gif", "bmp", "ico", "pdf")},
}
_WITH_FRAMES = ("GIF", "PNG", "WEBP", "AVIF", "TIFF", "PDF")
_OPAQUE = ("JPEG", "BMP", "PDF")
_WITH_PROFILES = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF")
_LONGEST_SIDES = {"WEBP": 16_383, "JPEG": 65_500, "ICO": 256}
_LANCZOS = Image.Resampling.LANCZOS


@dataclass(frozen=True)
class Edits:
    crop: str = ""
    rotate: float = 0
    flip: str = "none"
    width: int = 0
    height: int = 0
    percent: float = 100
    fit: str = "within"
    grey: bool = False

    def applied_to(self, image: Image.Image) -> Image.Image:
        if self.crop:
            image = image.crop(region_in(image.size, self.crop))
        if self.rotate % 90:
            image = in_eight_bits(image).convert("RGBA")
        if self.rotate:
            image = image.rotate(-self.rotate, Image.Resampling.BICUBIC, expand=True)
        if self.flip != "none":
            image = ImageOps.mirror(image) if self.flip == "horizontal" else ImageOps.flip(image)
        if (size := self.size_for(image.size)) != image.size:
            check_size(size)
            resize = ImageOps.fit if self.fit == "fill" else Image.Image.resize
            # In these modes Pillow would pick pixels, not blend them.
            image = resize(
                _in_plain_colours(image) if image.mode in "1P" else image, size, _LANCZOS
            )
        if self.grey and not image.mode.startswith("I"):
            image = image.convert("LA" if image.has_transparency_data else "L")
        return image

    def size_for(self, size: tuple[int, int]) -> tuple[int, int]:
        if self.width and self.height and self.fit != "within":
            return self.width, self.height
        wanted = zip((self.width, self.height), size, strict=True)
        scale = min((new / old for new, old in wanted if new), default=self.percent / 100)
        return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def save_edited(
    image: Image.Image, edits: Edits, file: Path, ending: str, quality: int, strip: bool
) -> tuple[tuple[int, int], str]:
    """Returns the new size, and sentences on what the format can't hold."""
    if (kind := _FORMATS.get(ending.lower())) is None:
        raise ToolError(f"The new file's name must end in one of {', '.join(_FORMATS)}.")
    count = frame_count(image)
    note = f" Only the first of its {count} frames fits." * (count > 1 and kind not in _WITH_FRAMES)
    if not note and count * image.width * image.height > 4 * MAX_PIXELS:
        raise ToolError("Its frames are too large to hold together. media_convert can convert it.")
    edits = _decoding_less(image, edits)
    made, durations = list[Image.Image](), []
    for frame in frames(image):
        durations.append(frame.info.get("duration", 100))
        made.append(_suited_to(kind, edits.applied_to(_in_srgb_if_needed(frame, kind, edits))))
        if len(made) * made[0].width * made[0].height > 4 * MAX_PIXELS:
            raise ToolError("The new frames would be too large to hold together.")
        if note:
            break
    first = made[0]
    if max(first.size) > (longest := _LONGEST_SIDES.get(kind, 65_535)):
        raise ToolError(f"{kind} holds at most {longest:,} pixels a side. Give width and height.")
    options = _options(first, kind, quality, strip)
    if len(made) > 1:
        options |= {"save_all": True, "append_images": made[1:], "duration": durations}
        # A GIF that plays once says nothing about looping, where the others say 1.
        loop = image.info.get("loop", 1 if image.format == "GIF" else 0)
        options |= {"disposal": 2} if kind == "GIF" else {"loop": loop}
        options |= {"loop": loop} if loop != 1 else {}
    first.save(file, kind, **options)
    return first.size, note


def _decoding_less(image: Image.Image, edits: Edits) -> Edits:
    """A JPEG can be decoded at a half to an eighth of its size, for a fraction of the time."""
    if image.format not in ("JPEG", "MPO") or edits.crop or edits.rotate or edits.fit != "within":
        return edits
    whole = upright_size(image)
    width, height = edits.size_for(whole)
    share = 2 * width / whole[0]
    image.draft(None, (max(round(image.width * share), 1), max(round(image.height * share), 1)))
    return Edits(flip=edits.flip, width=width, height=height, fit="stretch", grey=edits.grey)


def _in_plain_colours(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


def _in_srgb_if_needed(image: Image.Image, kind: str, edits: Edits) -> Image.Image:
    """A colour profile that can't go along is applied, or the colours would shift."""
    is_for_print = image.mode == "CMYK" and kind not in ("JPEG", "TIFF")
    profile = image.info.get("icc_profile")
    if not profile or (kind in _WITH_PROFILES and not is_for_print and not edits.grey):
        return image
    if image.mode in ("RGB", "RGBA", "CMYK"):
        mode, srgb = image.mode.replace("CMYK", "RGB"), ImageCms.createProfile("sRGB")
        try:
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
        except ImageCms.PyCMSError:
            converted = None
        if converted:
            converted.info, image = image.info, converted
    del image.info["icc_profile"]
    return image


def _suited_to(kind: str, image: Image.Image) -> Image.Image:
    info = image.info
    is_deep = image.mode.startswith("I;16") and kind in ("PNG", "TIFF")
    is_for_print = image.mode == "CMYK" and kind in ("JPEG", "TIFF")
    is_indexed = image.mode in "1P" and kind in ("PNG", "GIF")
    if kind in _OPAQUE and image.has_transparency_data:
        image = flattened(image)
    elif not (is_deep or is_for_print or is_indexed or image.mode in ("RGB", "RGBA", "L")):
        image = _in_plain_colours(in_eight_bits(image))
    image.info = {
        name: info[name] for name in ("exif", "xmp", "icc_profile", "dpi") if name in info
    }
    if is_indexed or (image.mode in ("RGB", "L") and kind == "PNG"):
        image.info |= {name: info[name] for name in ("transparency",) if name in info}
    return image


def _options(first: Image.Image, kind: str, quality: int, strip: bool) -> dict[str, Any]:
    if strip:
        first.info = {name: v for name, v in first.info.items() if name not in ("exif", "xmp")}
    options = {str(name): value for name, value in first.info.items()}
    if "exif" in options:
        # Written anew, it loses the preview, which would still show what was cropped away.
        options["exif"] = first.getexif()
    if kind == "TIFF":
        return options if "exif" in options else {**options, "compression": "tiff_lzw"}
    return {**options, "quality": quality}
