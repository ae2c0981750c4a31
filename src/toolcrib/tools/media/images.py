"""Identifying, converting, resizing and cropping pictures."""

from typing import Annotated, Literal

from msgspec import Meta

from toolcrib.core.batch import Inapplicable
from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.formats.documents import opened
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.media.places import output_file, require_vacant, source_file

Side = Annotated[int, Meta(ge=0, le=65_000)]

_COLOURS = {"1": "black and white", "L": "grey", "LA": "grey", "P": "palette", "RGBA": "RGB"}
_EXIF, _GPS, _TAKEN, _CAMERA = 0x8769, 0x8825, 0x9003, 0x0110


@tool(
    Effect.READS,
    keywords="identify picture photo dimensions size resolution pixels wide tall format png jpg",
    examples=[("How many pixels wide is logo.png?", {"path": "logo.png"})],
)
def image_info(context: Context, path: str) -> Result:
    """Tell a picture's format, width and height, and when it was taken.

    Args:
        path: The picture.
    """
    from toolcrib.formats.images import frame_count, opened_image, upright_size

    file = source_file(context, path)
    with opened(context.files, file) as stream, opened_image(stream) as image:
        (width, height), frames, exif = upright_size(image), frame_count(image), image.getexif()
        kind = "JPEG" if image.format == "MPO" else str(image.format)
        size = file.path.stat().st_size
        facts = [kind, f"{width} wide, {height} high", byte_size(size)]
        facts.append(_COLOURS.get(image.mode, image.mode))
        facts += ["with transparency"] * image.has_transparency_data
        facts += [counted(frames, "frame")] * (frames > 1)
        if taken := exif.get_ifd(_EXIF).get(_TAKEN):
            facts.append(f"taken {str(taken).replace(':', '-', 2)}")
        if camera := exif.get(_CAMERA):
            facts.append(f"camera {str(camera).strip(chr(0))}")
        facts += ["has a GPS position"] * bool(exif.get_ifd(_GPS))
    data = {"format": kind, "width": width, "height": height, "frames": frames, "size": size}
    return Result(f"{file.name}: {', '.join(facts)}", data)


@tool(
    Effect.CHANGES,
    keywords="resize shrink scale crop rotate flip compress thumbnail picture photo png jpg webp",
    examples=[
        ("Convert logo.png to JPEG", {"path": "logo.png", "to": "logo.jpg"}),
        ("Make me.jpg 800 wide, as small.jpg", {"path": "me.jpg", "to": "small.jpg", "width": 800}),
    ],
    verbatim=True,
)
def image_convert(
    context: Context,
    path: str,
    to: str = "",
    width: Side = 0,
    height: Side = 0,
    *,
    percent: Annotated[float, Meta(gt=0, le=1600)] = 100,
    fit: Literal["within", "fill", "stretch"] = "within",
    crop: str = "",
    rotate: Annotated[float, Meta(ge=-360, le=360)] = 0,
    flip: Literal["none", "horizontal", "vertical"] = "none",
    grey: bool = False,
    quality: Annotated[int, Meta(ge=1, le=100)] = 90,
    strip: bool = False,
    overwrite: bool = False,
) -> Result:
    """Convert, resize, crop or rotate a picture. Its proportions are kept.

    It is cropped, then rotated and flipped, then resized.

    Args:
        path: The picture.
        to: The new file, where * stands for the old name; a folder; or only a format, such as jpg.
            By default the picture itself is changed.
        width: In pixels.
        height: In pixels.
        percent: Resize by this, in place of width and height.
        fit: With both width and height: stay within them, fill them by cropping, or stretch.
        crop: The part to keep: x,y,width,height, or words such as top left.
        rotate: Degrees clockwise.
        flip: Mirror it.
        grey: Take the colour out.
        quality: For JPEG, WebP and AVIF.
        strip: Leave out the date, camera and GPS position.
        overwrite: Replace `to` if it exists.
    """
    from toolcrib.formats.image_edits import Edits, save_edited
    from toolcrib.formats.images import NotAnImage, opened_image

    source = source_file(context, path)
    target = output_file(context, source, to) if to else context.changes.target(path)
    edits = Edits(crop, rotate, flip, width, height, percent, fit, grey)
    if target.path == source.path and edits == Edits() and quality == 90 and not strip:
        raise Inapplicable(f"{source.name} would stay as it is. Give another format, or a size.")
    made = context.scratch / "picture"
    with context.files.open(source) as stream:
        try:
            with opened_image(stream) as image:
                require_vacant(target, overwrite or target.path == source.path)
                size, note = save_edited(image, edits, made, target.path.suffix, quality, strip)
        except NotAnImage as error:
            raise Inapplicable(f"{source.name}: {error}") from None
    context.changes.place(target, made)
    text = f"Wrote {target.name}, {size[0]}x{size[1]} ({byte_size(made.stat().st_size)}).{note}"
    return Result(text, {"to": target.name, "width": size[0], "height": size[1]})
