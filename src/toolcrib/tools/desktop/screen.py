"""Screenshots."""

from __future__ import annotations

import io
from itertools import count
from pathlib import PurePath
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Image, Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.tools.desktop.capture import capture

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

_FORMATS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}


@tool(
    Effect.CHANGES,
    keywords="screenshot screen shot picture grab snapshot desktop display monitor window region",
    examples=[
        ("Take a screenshot", {}),
        ("Screenshot the Calculator window", {"window": "Calculator"}),
    ],
    verbatim=True,
)
def screen_capture(
    context: Context,
    window: str = "",
    to: str = "",
    *,
    region: list[int] | None = None,
    cursor: bool = False,
) -> Result:
    """Save a screenshot of the screen or of a window.

    Args:
        window: Its title or id. It is brought to the front.
        to: The file to write; by default a new one in screenshots/.
        region: x, y, width and height, within the window if one is named.
        cursor: Mark the mouse pointer with a red arrow.
    """
    file = picture_file(context, to, "screenshots/screen")
    taken = capture(context, window, region, cursor=cursor)
    saved = save_picture(context, file, taken.image)
    width, height = taken.image.size
    text = f"Saved {file.name}, {width}x{height}, showing {taken.window or 'the screen'}"
    if taken.box.x or taken.box.y:
        text += f" from {taken.box.x},{taken.box.y}"
    if taken.scale != 1:
        text += f" at scale {taken.scale:g}"
    text += f". The pointer is at {taken.cursor[0]},{taken.cursor[1]}." if taken.cursor else "."
    data = {"path": file.name, "width": width, "height": height, "scale": taken.scale}
    data |= {"bounds": taken.box._asdict(), "cursor": taken.cursor}
    return Result(text, data, images=(saved,))


def picture_file(context: Context, name: str, usual_stem: str) -> Entry:
    if not name:
        files = (context.changes.target(f"{usual_stem}-{number}.png") for number in count(1))
        return next(file for file in files if not file.path.exists())
    if PurePath(name).suffix.lower() not in _FORMATS:
        raise ToolError(f"`to` is a file name that ends in one of {', '.join(_FORMATS)}.")
    return context.changes.target(name)


def save_picture(context: Context, file: Entry, picture: Picture) -> Image:
    kind, encoded = _FORMATS.get(file.path.suffix.lower(), "png"), io.BytesIO()
    (picture.convert("RGB") if kind == "jpeg" else picture).save(encoded, kind, compress_level=3)
    # The screen changes while the owner is asked, and an approval is tied to what was shown.
    context.changes.write(file, encoded.getvalue(), shown="A picture.")
    return Image(encoded.getvalue(), f"image/{kind}")
