"""An X11 desktop, through its window manager. This sees windows that have no accessibility tree."""

import os
import sys
import time
from contextlib import redirect_stdout, suppress
from typing import Any

import mss
from PIL import Image
from Xlib import X, error
from Xlib.display import Display
from Xlib.ext import res
from Xlib.protocol.event import ClientMessage

from toolcrib.errors import ToolError, Unsupported
from toolcrib.guard.desktop.windows import (
    PLATFORMS,
    Box,
    Devices,
    Point,
    Window,
    WindowAction,
    program_of,
)
from toolcrib.guard.desktop.x11_devices import X11Devices

# From the Extended Window Manager Hints and the ICCCM.
_FROM_PAGER = 2
_ICONIC = 3
_MAXIMIZED = ("_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ")
_SET_PLACE_AND_SIZE = X.NorthWestGravity | 0xF << 8 | _FROM_PAGER << 12
_PING_SECONDS = 2
_HUNG_SECONDS = 15
_WITHOUT_PING_SECONDS = 0.05


class X11Desktop:
    def __init__(self) -> None:
        try:
            with redirect_stdout(sys.stderr):  # Xlib prints its warnings, into a result's JSON.
                self._display = Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError):
            message = f"the display {os.environ['DISPLAY']} can't be opened."
            raise Unsupported(message, PLATFORMS) from None
        self._root, self._atom = self._display.screen().root, self._display.get_atom

    def close(self) -> None:
        self._display.close()

    def windows(self) -> list[Window]:
        active, found = self._numbers(self._root, "_NET_ACTIVE_WINDOW")[:1], []
        for number in reversed(self._numbers(self._root, "_NET_CLIENT_LIST_STACKING")):
            with suppress(error.XError):  # It closed just now.
                found.append(self._describe(number, active=number in active))
        return found

    def act(self, window: Window, action: WindowAction) -> None:
        handle = self._handle(window)
        if action == "close":
            self._ask(handle, "_NET_CLOSE_WINDOW", X.CurrentTime, _FROM_PAGER)
        elif action == "minimize":
            self._ask(handle, "WM_CHANGE_STATE", _ICONIC)
        else:
            if action != "focus":
                states = map(self._atom, _MAXIMIZED)
                self._ask(handle, "_NET_WM_STATE", int(action == "maximize"), *states, _FROM_PAGER)
            self._ask(handle, "_NET_ACTIVE_WINDOW", _FROM_PAGER, X.CurrentTime)
        self._wait_for_manager()

    def place(self, window: Window, box: Box) -> None:
        handle = self._handle(window)
        left, right, top, bottom = self._frame(handle)
        size = max(box.width - left - right, 1), max(box.height - top - bottom, 1)
        self._ask(handle, "_NET_MOVERESIZE_WINDOW", _SET_PLACE_AND_SIZE, box.x, box.y, *size)
        self._wait_for_manager()

    def grab(self, box: Box | None) -> tuple[Image.Image, Box]:
        whole = self._root.get_geometry()
        screen = Box(0, 0, whole.width, whole.height)
        if (shown := (box or screen).within(screen)) is None:
            raise ToolError(f"{box} is off the screen, which is {screen}.")
        with mss.MSS() as camera:
            shot = camera.grab((shown.x, shown.y, shown.x + shown.width, shown.y + shown.height))
            return Image.frombytes("RGB", shot.size, shot.bgra, "raw", "BGRX"), shown

    def pointer(self) -> Point:
        found = self._root.query_pointer()
        return found.root_x, found.root_y

    def window_at(self, point: Point) -> Window | None:
        windows = self.windows()
        top = self._root.translate_coords(self._root, *point).child
        if not top:
            return None
        with suppress(error.XError):
            for window in windows:
                inner = self._handle(window)
                while (parent := inner.query_tree().parent) != self._root:
                    inner = parent
                if top == inner:
                    return window
            pid = self._pid(top.id)
            return next((each for each in windows if pid and each.pid == pid), None)
        return None

    def devices(self) -> Devices:
        return X11Devices(self._display, self._ping_front)

    def settle(self, window: Window) -> None:
        self._wait_for_manager()
        self._answers_ping(window, _PING_SECONDS)

    def _answers_ping(self, window: Window, seconds: float) -> bool:
        """A window answers only after it has handled all earlier events."""
        handle, ping = self._handle(window), self._atom("_NET_WM_PING")
        with suppress(error.XError):
            if ping not in self._numbers(handle, "WM_PROTOCOLS"):
                time.sleep(_WITHOUT_PING_SECONDS)
                return True
            self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
            words = [ping, time.monotonic_ns() % 2**31, handle.id]
            handle.send_event(
                self._message(handle, "WM_PROTOCOLS", *words), onerror=lambda *_: True
            )
            deadline = time.monotonic() + seconds
            while time.monotonic() < deadline:
                if not self._display.pending_events():
                    handle.get_geometry()  # Raises once it has closed.
                    time.sleep(0.002)
                    continue
                event = self._display.next_event()
                if event.type == X.ClientMessage and list(event.data[1][:3]) == words:
                    return True
        return False

    def _wait_for_manager(self) -> None:
        """It answers in order, so all that was asked before is then done.

        Until then a window's state, frame and size may disagree, and keys may overtake a click.
        """
        question = "_NET_REQUEST_FRAME_EXTENTS"
        if self._atom(question) not in self._numbers(self._root, "_NET_SUPPORTED"):
            return
        unseen = self._root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        self._ask(unseen, question)
        deadline = time.monotonic() + _PING_SECONDS
        while not self._numbers(unseen, "_NET_FRAME_EXTENTS") and time.monotonic() < deadline:
            time.sleep(0.002)
        unseen.destroy()

    def _ping_front(self) -> None:
        for window in self.windows():
            if window.active and not self._answers_ping(window, _HUNG_SECONDS):
                raise ToolError(f"{window} stopped answering. Check its last characters.")

    def _describe(self, number: int, *, active: bool) -> Window:
        handle = self._display.create_resource_object("window", number)
        size, corner = handle.get_geometry(), self._root.translate_coords(handle, 0, 0)
        left, right, top, bottom = self._frame(handle)
        states, pid = self._numbers(handle, "_NET_WM_STATE"), self._pid(number)
        return Window(
            id=hex(number),
            title=self._text(handle, "_NET_WM_NAME") or self._text(handle, "WM_NAME"),
            program=program_of(pid),
            pid=pid,
            box=Box(
                corner.x - left,
                corner.y - top,
                size.width + left + right,
                size.height + top + bottom,
            ),
            active=active,
            minimized=self._atom("_NET_WM_STATE_HIDDEN") in states,
            maximized=all(self._atom(name) in states for name in _MAXIMIZED),
        )

    def _pid(self, number: int) -> int | None:
        """The server's word: a window's own claim is missing or wrong in containers."""
        wanted = {"client": number, "mask": res.LocalClientPIDMask}
        found = self._display.res_query_client_ids([wanted]).ids
        return int(found[0].value[0]) if found else None

    def _frame(self, handle: Any) -> list[int]:
        return self._numbers(handle, "_NET_FRAME_EXTENTS") or [0, 0, 0, 0]

    def _numbers(self, handle: Any, name: str) -> list[int]:
        found = handle.get_full_property(self._atom(name), X.AnyPropertyType)
        return list(found.value) if found else []

    def _text(self, handle: Any, name: str) -> str:
        found = handle.get_full_property(self._atom(name), X.AnyPropertyType)
        if not found or found.format != 8:
            return ""
        encoding = "latin-1" if found.property_type == self._atom("STRING") else "utf-8"
        return bytes(found.value).decode(encoding, "replace")

    def _handle(self, window: Window) -> Any:
        return self._display.create_resource_object("window", int(window.id, 16))

    def _message(self, handle: Any, kind: str, *words: int) -> Any:
        data = [word % 2**32 for word in words] + [0] * (5 - len(words))
        return ClientMessage(window=handle, client_type=self._atom(kind), data=(32, data))

    def _ask(self, handle: Any, kind: str, *words: int) -> None:
        mask = X.SubstructureRedirectMask | X.SubstructureNotifyMask
        self._root.send_event(self._message(handle, kind, *words), event_mask=mask)
        self._display.sync()
