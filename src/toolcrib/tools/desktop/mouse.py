"""The mouse. A position counts from the window's corner if a window is named."""

from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.desktop.windows import Button, Space

_EVENTS = {
    "click": ("click", "Clicked"),
    "move": ("move", "Moved"),
    "down": ("mouse_down", "Pressed the button"),
    "up": ("mouse_up", "Released the button"),
}


@tool(
    Effect.ACTS,
    keywords="pointer cursor double right middle button tap move hover position coordinates",
    examples=[("Double-click at 200, 150", {"x": 200, "y": 150, "count": 2})],
    verbatim=True,
)
def mouse_click(
    context: Context,
    x: int | None = None,
    y: int | None = None,
    window: str = "",
    button: Button = "left",
    count: int = 1,
    *,
    control: str = "",
    event: Literal["click", "move", "down", "up"] = "click",
    seconds: float = 0,
    space: Space | None = None,
) -> Result:
    """Click at a point of the screen, or of a window if one is named.

    Args:
        x: From the left. Without x and y, where the pointer is.
        y: From the top.
        window: Its title or id.
        button: Which one.
        count: 2 for a double click.
        control: Aim at the middle of this control, by its name.
        event: move only moves; down holds the button, 30 seconds at most; up lets go.
        seconds: Glide there in this time.
        space: What x and y count from, if not as above.
    """
    from toolcrib.tools.desktop.performing import perform

    action, done = _EVENTS[event]
    aim = {"control": control, "x": x, "y": y, "seconds": seconds}
    step = {"action": action, **aim, "button": button, "count": count}
    return perform(context, [step], window, done, space)


@tool(
    Effect.ACTS,
    keywords="pointer cursor drop slide select draw",
    examples=[("Drag from 10, 20 to 300, 20", {"x": 10, "y": 20, "to_x": 300, "to_y": 20})],
    verbatim=True,
)
def mouse_drag(
    context: Context,
    x: int,
    y: int,
    to_x: int,
    to_y: int,
    window: str = "",
    *,
    button: Button = "left",
    seconds: float = 0.2,
    space: Space | None = None,
) -> Result:
    """Drag from one point to another within one window.

    Args:
        x: Where it starts, in the window if one is named, else on the screen.
        y: From the top.
        to_x: Where it ends.
        to_y: From the top.
        window: Its title or id.
        button: Which one is held.
        seconds: How long it takes.
        space: What the positions count from, if not as above.
    """
    from toolcrib.tools.desktop.performing import perform

    way = {"x": x, "y": y, "to_x": to_x, "to_y": to_y, "seconds": seconds}
    step = {"action": "drag", **way, "button": button}
    return perform(context, [step], window, "Dragged", space)


@tool(
    Effect.ACTS,
    keywords="wheel up down left right sideways horizontal",
    examples=[("Scroll down in the Firefox window", {"direction": "down", "window": "Firefox"})],
    verbatim=True,
)
def mouse_scroll(
    context: Context,
    direction: Literal["down", "up", "left", "right"] = "down",
    amount: int = 3,
    window: str = "",
    *,
    x: int | None = None,
    y: int | None = None,
    space: Space | None = None,
) -> Result:
    """Turn the mouse wheel in a window.

    Args:
        direction: Which way.
        amount: Notches, at most 100.
        window: Its title or id; by default the one under the pointer.
        x: Where, in the window if one is named, else on the screen.
        y: From the top.
        space: What x and y count from, if not as above.
    """
    from toolcrib.tools.desktop.performing import perform

    if amount < 1:
        raise ToolError("amount is at least 1. direction says which way.")
    right, down = {"down": (0, 1), "up": (0, -1), "left": (-1, 0), "right": (1, 0)}[direction]
    step = {"action": "scroll", "x": x, "y": y, "right": right * amount, "down": down * amount}
    return perform(context, [step], window, f"Scrolled {direction} by {amount}", space)
