"""Opens this machine's desktop, and finds a window in it."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from toolcrib.errors import ToolError, Unsupported
from toolcrib.extras import needs_extra
from toolcrib.guard.desktop.windows import PLATFORMS, Desktop, Window
from toolcrib.text.wording import listed

_PATIENCE_SECONDS = 3


def is_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY"))


def refuse_on_wayland(what: str) -> None:
    if is_wayland():
        raise Unsupported(
            f"Wayland does not say where windows are, so {what} can't be kept to one. "
            "window_controls and window_invoke work.",
            PLATFORMS,
        )


@contextmanager
def open_desktop() -> Iterator[Desktop]:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or is_wayland()):
        raise Unsupported("there is no display: DISPLAY and WAYLAND_DISPLAY are unset.", PLATFORMS)
    desktop: Desktop
    with needs_extra("desktop"):
        from toolcrib.guard.desktop.accessible import AccessibleDesktop, explaining_failures

        if sys.platform == "linux" and not is_wayland():
            from toolcrib.guard.desktop.x11 import X11Desktop

            desktop = X11Desktop()
        else:
            desktop = AccessibleDesktop()
    with closing(desktop), explaining_failures():
        yield desktop


def matching(windows: list[Window], name: str) -> list[Window]:
    """By id, else whole title, else part of a title, else program."""
    wanted = name.strip().strip("\"'").casefold()
    groups = (
        [each for each in windows if wanted == each.id],
        [each for each in windows if wanted == each.title.casefold()],
        [each for each in windows if wanted in each.title.casefold()],
        [each for each in windows if wanted in each.program.casefold()],
    )
    return next(filter(None, groups), [])


def find_window(desktop: Desktop, name: str) -> Window:
    """No name means the one in front. Titles are private until approved, so errors give none."""
    windows = desktop.windows()
    found = matching(windows, name) if name.strip() else [each for each in windows if each.active]
    if not found:
        cause = f"No window matches {name[:80]!r}." if name.strip() else "No window is in front."
        raise ToolError(f"{cause} Give a title or id from window_list.")
    if len(found) > 1:
        ids = listed([each.id for each in found])
        raise ToolError(f"{len(found)} windows match: {ids}. window_list tells them apart.")
    return found[0]


def refreshed(desktop: Desktop, window: Window) -> Window | None:
    """None once it has closed."""
    return next((each for each in desktop.windows() if each.id == window.id), None)


def wait_for(
    desktop: Desktop, window: Window, condition: Callable[[Window | None], bool]
) -> Window | None:
    """The window as it is when the condition holds, or when patience ends."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition(now := refreshed(desktop, window)) and time.monotonic() < deadline:
        time.sleep(0.01)
    return now


def bring_to_front(desktop: Desktop, window: Window) -> Window:
    if window.active and not window.minimized:
        return window
    desktop.act(window, "focus")
    now = wait_for(desktop, window, lambda now: now is None or (now.active and not now.minimized))
    if now is None or not now.active:
        raise ToolError(f"{window} did not come to the front. One of its dialogs may be open.")
    desktop.settle(now)
    return now
