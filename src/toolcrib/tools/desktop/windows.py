"""Listing and arranging windows."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.desktop import choosing
from toolcrib.guard.desktop.windows import Box, Window, WindowAction
from toolcrib.tools.desktop.capture import consent

_LARGEST_COORDINATE = 32_767
_HAS_HAPPENED: dict[WindowAction, Callable[[Window], bool]] = {
    "close": lambda _: False,
    "focus": lambda window: window.active and not window.minimized,
    "minimize": lambda window: window.minimized,
    "maximize": lambda window: window.maximized and not window.minimized,
    "restore": lambda window: not (window.minimized or window.maximized),
}


@tool(
    Effect.READS,
    keywords="open windows apps applications desktop foreground active focused title bounds",
    examples=[("Which windows are open?", {})],
    verbatim=True,
)
def window_list(context: Context, window: str = "", *, foreground: bool = False) -> Result:
    """List the open windows, with their places and sizes.

    Args:
        window: Only those with this in their title or program, or this id.
        foreground: Only the one in front.
    """
    with choosing.open_desktop() as desktop:
        consent(context).to_list_windows()
        found = choosing.matching(desktop.windows(), window) if window else desktop.windows()
    found = [each for each in found if each.active or not foreground]
    text = "\n".join(map(_line, found)) or "No window was found."
    return Result(text, {"windows": [_facts(each) for each in found]})


@tool(
    Effect.ACTS,
    keywords="focus close minimise maximise restore activate switch raise front hide app",
    examples=[("Minimise the Calculator window", {"window": "Calculator", "action": "minimize"})],
    verbatim=True,
)
def window_manage(context: Context, window: str, action: WindowAction) -> Result:
    """Focus, close, minimize, maximize or restore a window.

    Args:
        window: Its title or id.
        action: close lets the program ask about unsaved work.
    """
    with choosing.open_desktop() as desktop:
        target, has_happened = choosing.find_window(desktop, window), _HAS_HAPPENED[action]
        consent(context).to_control(target, action)
        desktop.act(target, action)
        now = choosing.wait_for(desktop, target, lambda now: now is None or has_happened(now))
    if now is None:
        return Result(f"{target} has closed.", {"closed": True})
    if not has_happened(now):
        text = f"{target} was asked to {action} and has not. It may be showing a dialog."
        return Result(text, _facts(now), ok=False)
    return Result(_line(now), _facts(now))


@tool(
    Effect.ACTS,
    keywords="resize position place size bounds arrange wider taller",
    examples=[("Make Notes 800 by 600", {"window": "Notes", "width": 800, "height": 600})],
    verbatim=True,
)
def window_move(
    context: Context,
    window: str,
    x: int | None = None,
    y: int | None = None,
    width: int | None = None,
    height: int | None = None,
) -> Result:
    """Move or resize a window. What is left out stays as it is.

    Args:
        window: Its title or id.
        x: Its left edge on the screen.
        y: Its top edge.
        width: With its frame.
        height: With its frame.
    """
    sides = {"x": x, "y": y, "width": width, "height": height}
    given = {name: value for name, value in sides.items() if value is not None}
    if not given or max(map(abs, given.values())) > _LARGEST_COORDINATE:
        raise ToolError(f"Give x, y, width or height, each at most {_LARGEST_COORDINATE:,}.")
    if min(given.get("width", 1), given.get("height", 1)) < 1:
        raise ToolError("A width or height is at least 1.")
    with choosing.open_desktop() as desktop:
        target = choosing.find_window(desktop, window)
        consent(context).to_control(target, f"move to {given}")
        if target.maximized or target.minimized:
            desktop.act(target, "restore")
            is_restored = _HAS_HAPPENED["restore"]
            # The state changes before the size does.
            old_box = target.box if target.maximized else None

            def is_back(now: Window | None) -> bool:
                return not now or (is_restored(now) and now.box != old_box)

            target = choosing.wait_for(desktop, target, is_back) or target
        wanted = Box(**{**target.box._asdict(), **given})
        desktop.place(target, wanted)
        now = choosing.wait_for(desktop, target, lambda now: not now or now.box == wanted) or target
    limit = f" The window or its manager did not allow {wanted}." * (now.box != wanted)
    return Result(_line(now) + limit, _facts(now))


def _line(window: Window) -> str:
    states = {"in front": window.active, "minimized": window.minimized}
    states["maximized"] = window.maximized
    marks = [str(window.box), *(name for name, holds in states.items() if holds)]
    return f"{window.id} {window} {', '.join(marks)}"


def _facts(window: Window) -> dict[str, Any]:
    facts = asdict(window)
    return {"bounds": facts.pop("box")._asdict(), **facts}
