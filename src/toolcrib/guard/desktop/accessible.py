"""Windows, macOS and Wayland, through the accessibility interface that xa11y gives them all."""

import ctypes
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import xa11y
from PIL import Image

from toolcrib.errors import ToolError, Unsupported
from toolcrib.guard.desktop import win32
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
                mark = zlib.crc32((element.stable_id or element.name or "").encode())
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
        return image, box or Box(*shot.image_to_desktop(0, 0), *size)

    def pointer(self) -> Point | None:
        if sys.platform == "win32":
            return win32.pointer()
        return _mac_pointer() if sys.platform == "darwin" else None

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

    def key(self, name: str, down: bool) -> None:
        try:
            (self._input.key_down if down else self._input.key_up)(name)
        except ValueError:
            raise Unsupported(f"the key {name} needs X11.", ("linux",)) from None

    def type(self, text: str) -> None:
        self._input.type_text(text)

    def move(self, point: Point) -> None:
        self._input.move_to(point)

    def button(self, button: Button, down: bool) -> None:
        (self._input.mouse_down if down else self._input.mouse_up)(_plain(button))

    def click(self, point: Point, button: Button, count: int) -> None:
        self._input.click(point, button=_plain(button), count=count)

    def scroll(self, point: Point, right: int, down: int) -> None:
        self._input.scroll(point, right, down)


def _plain(button: Button) -> Literal["left", "right", "middle"]:
    if button == "back" or button == "forward":
        raise Unsupported(f"the {button} button needs X11.", ("linux",))
    return button


class _CGPoint(ctypes.Structure):
    _fields_ = (("x", ctypes.c_double), ("y", ctypes.c_double))


def _mac_pointer() -> Point:
    quartz = ctypes.CDLL(
        "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
    )
    quartz.CGEventCreate.restype, quartz.CGEventGetLocation.restype = ctypes.c_void_p, _CGPoint
    event = ctypes.c_void_p(quartz.CGEventCreate(None))
    place = quartz.CGEventGetLocation(event)
    quartz.CFRelease(event)
    return round(place.x), round(place.y)
