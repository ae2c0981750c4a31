"""Pictures of the screen and from the clipboard, with the owner's approval built in."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.errors import ToolError, Unsupported
from toolcrib.extras import needs_extra
from toolcrib.guard.desktop import choosing
from toolcrib.guard.desktop.consent import Consent
from toolcrib.guard.desktop.windows import PLATFORMS, Box, Point, Window

if TYPE_CHECKING:
    from PIL.Image import Image

_ARROW = ((0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12))


@dataclass(frozen=True)
class Capture:
    image: Image
    box: Box
    """The part of the screen that it shows."""
    window: Window | None
    cursor: Point | None

    @property
    def scale(self) -> float:
        """Pixels to a screen unit, which is 2 on a Retina display."""
        return self.image.width / self.box.width


def consent(context: Context) -> Consent:
    return Consent(context.files, context.settings.window_approval_minutes)


def capture(
    context: Context, window: str = "", region: Sequence[int] | None = None, *, cursor: bool = False
) -> Capture:
    """The screen, or a window by its title or id, which is brought to the front.

    `region` is x, y, width and height: within the window if one is named, else on the screen.
    """
    if region and (len(region) != 4 or min(region[2:]) <= 0):
        raise ToolError("A region is four numbers: x, y, width and height.")
    box, target = Box(*region) if region else None, None
    with choosing.open_desktop() as desktop:
        if window.strip():
            choosing.refuse_on_wayland("a screenshot")
            target = choosing.find_window(desktop, window)
            consent(context).to_see(target)
            target = choosing.bring_to_front(desktop, target)
            desktop.settle(target)
            box = _part_of(target, box)
        else:
            consent(context).once("the screen", "Take a picture of the screen")
        image, box = desktop.grab(box)
        taken = Capture(image, box, target, desktop.pointer() if cursor else None)
    _draw_cursor(taken)
    return taken


def require_clipboard() -> None:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise Unsupported("the clipboard needs an X11 or XWayland display.", PLATFORMS)
    with needs_extra("desktop"):
        import_module("copykitten")


def clipboard_image(context: Context) -> Image:
    require_clipboard()
    from toolcrib.guard.desktop import clipboard

    consent(context).once("read the clipboard", "Read the clipboard")
    if (image := clipboard.read_image()) is None:
        raise ToolError("The clipboard holds no image.")
    return image


def _part_of(window: Window, region: Box | None) -> Box:
    if region is None:
        return window.box
    on_screen = region._replace(x=window.box.x + region.x, y=window.box.y + region.y)
    if (part := on_screen.within(window.box)) is None:
        size = f"{window.box.width}x{window.box.height}"
        raise ToolError(f"That region is outside the window, which is {size}.")
    return part


def _draw_cursor(taken: Capture) -> None:
    from PIL import ImageDraw

    if taken.cursor:
        left, top = taken.cursor[0] - taken.box.x, taken.cursor[1] - taken.box.y
        outline = [((left + x) * taken.scale, (top + y) * taken.scale) for x, y in _ARROW]
        ImageDraw.Draw(taken.image).polygon(outline, fill="red", outline="white")
