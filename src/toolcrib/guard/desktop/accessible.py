"""Windows, macOS and Wayland, through the accessibility interface that xa11y gives them all."""

import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import xa11y
from PIL import Image

from toolcrib.errors import ToolError, Unsupported
from toolcrib.guard.desktop import quartz, win32
from toolcrib.guard.desktop.windows import (
    PLATFORMS,
    Box,
    Button,
    Devices,
    Point,
    Window,
    WindowAction,
    program_of,
)

_SETTLE_SECONDS = 0.05


@contextmanager
def explaining_failures() -> Iterator[None]:
    try:
        yield
    except xa11y.ActionNotSupportedError as error:
        raise Unsupported(str(error).removeprefix("Unsupported: "), PLATFORMS) from None
    except xa11y.XA11yError as error:
        raise ToolError(f"The desktop's accessibility service failed: {error}") from None


def box_of(element: xa11y.Element) -> Box:
    bounds = element.bounds
    return Box(bounds.x, bounds.y, bounds.width, bounds.height) if bounds else Box(0, 0, 0, 0)


def accessible_windows(pid: int | None = None) -> Iterator[tuple[Window, xa11y.Element]]:
    for app in xa11y.App.list():
        if pid not in (None, app.pid):
            continue
        with suppress(xa11y.PlatformError):  # It ended just now, or hangs.
            elements: list[xa11y.Element] = app.windows()
            for element in elements:
                mark = zlib.crc32(_identity(element, elements).encode())
                window = Window(
                    id=f"{app.pid}-{mark:x}",
                    title=element.name or "",
                    program=program_of(app.pid),
                    pid=app.pid,
                    box=box_of(element),
                    active=element.active,
                    minimized=bool(element.minimized),
                    maximized=bool(element.maximized),
                )
                yield window, element


def _identity(element: xa11y.Element, siblings: list[xa11y.Element]) -> str:
    """On macOS a stable_id names a kind of window, so two documents can share one."""
    alike = [each for each in siblings if each.stable_id == element.stable_id]
    if element.stable_id and len(alike) == 1:
        return element.stable_id
    is_ambiguous = [each.name for each in alike].count(element.name) > 1
    return f"{element.stable_id} {element.name} {box_of(element) if is_ambiguous else ''}"


def handles_in(window: Window) -> list[win32.Handle]:
    """On Windows: the window's own, then those of all its child windows."""
    kind, _, number = (element_of(window).stable_id or "").partition(":")
    return win32.handles_from(int(number, 16)) if kind == "hwnd" else []


def element_of(window: Window) -> xa11y.Element:
    known = list(accessible_windows(window.pid))
    same = [element for each, element in known if each.id == window.id]
    if not same:  # X11 has other ids, so the title and then the place must do.
        titled = [pair for pair in known if pair[0].title == window.title]
        placed = [pair for pair in titled if pair[0].box == window.box]
        same = [element for _, element in placed or titled]
    if len(same) != 1:
        raise ToolError(
            f"{window} shows no accessibility tree. Use screen_capture and the mouse. "
            "Chromium and Electron programs need --force-renderer-accessibility."
        )
    return same[0]


class AccessibleDesktop:
    def close(self) -> None:
        """xa11y keeps its own connection."""

    def windows(self) -> list[Window]:
        return [window for window, _ in accessible_windows()]

    def act(self, window: Window, action: WindowAction) -> None:
        element_of(window).perform_action("activate" if action == "focus" else action)

    def place(self, window: Window, box: Box) -> None:
        element = element_of(window)
        element.move_to(box.x, box.y)
        element.resize_to(box.width, box.height)

    def grab(self, box: Box | None) -> tuple[Image.Image, Box]:
        shot = xa11y.screenshot(region=box)
        image = Image.frombytes("RGBA", (shot.width, shot.height), shot.pixels).convert("RGB")
        size = round(shot.width / shot.scale), round(shot.height / shot.scale)
        if box:
            return image, box
        # xa11y maps no point where the corner of several screens lies on none of them.
        corner = win32.desktop_corner() if sys.platform == "win32" else shot.image_to_desktop(0, 0)
        return image, Box(*corner, *size)

    def pointer(self) -> Point | None:
        if sys.platform == "win32":
            return win32.pointer()
        return quartz.pointer() if sys.platform == "darwin" else None

    def window_at(self, point: Point) -> Window | None:
        """Only Windows tells the stacking order. Elsewhere, the active window counts as on top."""
        there = [each for each in self.windows() if each.box.holds(point) and not each.minimized]
        if sys.platform == "win32":
            there = [each for each in there if each.pid == win32.pid_at(point)]
        return max(there, key=lambda each: each.active, default=None)

    def devices(self) -> Devices:
        return SimulatedDevices()

    def settle(self, window: Window) -> None:
        time.sleep(_SETTLE_SECONDS)


class SimulatedDevices:
    def __init__(self) -> None:
        self._input = xa11y.input_sim()
        self._moved_to: Point | None = None

    def key(self, name: str, down: bool) -> None:
        is_capital = len(name) == 1 and "A" <= name <= "Z"  # xa11y knows only unshifted keys.
        names = ("Shift", name.lower()) if is_capital else (name,)
        try:
            for each in names if down else reversed(names):
                (self._input.key_down if down else self._input.key_up)(each)
        except ValueError:
            raise Unsupported(f"the key {name} needs X11.", ("linux",)) from None

    def type(self, text: str) -> None:
        self._input.type_text(text)

    def move(self, point: Point) -> None:
        (quartz.move if sys.platform == "darwin" else self._input.move_to)(point)
        self._moved_to = point

    def button(self, button: Button, down: bool) -> None:
        if sys.platform == "darwin":
            # The system may not have caught up with a move that was posted just now.
            quartz.press(_plain(button), down, self._moved_to or quartz.pointer())
        else:
            (self._input.mouse_down if down else self._input.mouse_up)(_plain(button))

    def click(self, point: Point, button: Button, count: int) -> None:
        self._input.click(point, button=_plain(button), count=count)

    def scroll(self, point: Point, right: int, down: int) -> None:
        """xa11y passes the signs on, but up is positive on Windows, and up and left on macOS."""
        across, along = {"win32": (1, -1), "darwin": (-1, -1)}.get(sys.platform, (1, 1))
        self._input.scroll(point, right * across, down * along)


def _plain(button: Button) -> Literal["left", "right", "middle"]:
    if button == "back" or button == "forward":
        raise Unsupported(f"the {button} button needs X11.", ("linux",))
    return button
