"""The few Win32 calls that the accessibility interface has no match for."""

import ctypes
import sys
from dataclasses import dataclass
from typing import Any

from toolcrib.errors import ToolError, Unsupported
from toolcrib.guard.desktop.windows import Point

MESSAGES = {
    "WM_SETTEXT": 0x000C,
    "WM_GETTEXT": 0x000D,
    "WM_CLOSE": 0x0010,
    "BM_GETCHECK": 0x00F0,
    "BM_SETCHECK": 0x00F1,
    "BM_CLICK": 0x00F5,
    "WM_KEYDOWN": 0x0100,
    "WM_KEYUP": 0x0101,
    "WM_CHAR": 0x0102,
    "WM_COMMAND": 0x0111,
    "WM_SYSCOMMAND": 0x0112,
    "CB_SETCURSEL": 0x014E,
    "LB_SETCURSEL": 0x0186,
    "WM_LBUTTONDOWN": 0x0201,
    "WM_LBUTTONUP": 0x0202,
}
_ABORT_IF_HUNG = 0x0002
_WAIT_MILLISECONDS = 5000
_LONGEST_TEXT = 65_536


@dataclass(frozen=True)
class Handle:
    number: int
    kind: str
    text: str


def user32() -> Any:
    if sys.platform == "win32":
        return ctypes.windll.user32
    raise Unsupported("Win32 messages are for Windows. window_invoke works here.", ("win32",))


def pointer() -> Point:
    from ctypes.wintypes import POINT

    point = POINT()
    user32().GetCursorPos(ctypes.byref(point))
    return point.x, point.y


def pid_at(point: Point) -> int:
    from ctypes.wintypes import POINT

    root_window = 2
    return _pid(user32().GetAncestor(user32().WindowFromPoint(POINT(*point)), root_window))


def desktop_corner() -> Point:
    """The top left of the rectangle around all screens."""
    left, top = 76, 77
    return user32().GetSystemMetrics(left), user32().GetSystemMetrics(top)


def handles_from(top: int) -> list[Handle]:
    return [_describe(each) for each in (top, *_children(top))]


def send(handle: int, message: int, wparam: int, lparam: int, text: str) -> tuple[int, str]:
    """The answer, and the text for WM_GETTEXT."""
    buffer = ctypes.create_unicode_buffer(text[: _LONGEST_TEXT - 1], _LONGEST_TEXT)
    if message == MESSAGES["WM_GETTEXT"]:
        wparam = _LONGEST_TEXT
    has_text = message in (MESSAGES["WM_GETTEXT"], MESSAGES["WM_SETTEXT"])
    words = ctypes.c_size_t(wparam), buffer if has_text else ctypes.c_ssize_t(lparam)
    answer = ctypes.c_ssize_t()
    if not user32().SendMessageTimeoutW(
        handle, message, *words, _ABORT_IF_HUNG, _WAIT_MILLISECONDS, ctypes.byref(answer)
    ):
        raise ToolError("The window did not answer. It may hang, or run as administrator.")
    return answer.value, buffer.value if message == MESSAGES["WM_GETTEXT"] else ""


def announce_variables() -> None:
    """Tell Explorer, so that the programs it starts get the saved environment variables."""
    everyone, setting_change = 0xFFFF, 0x001A
    user32().SendMessageTimeoutW(
        everyone, setting_change, None, "Environment", _ABORT_IF_HUNG, _WAIT_MILLISECONDS, None
    )


def _children(parent: int) -> list[int]:
    found: list[int] = []
    if sys.platform == "win32":

        def note(handle: int, _: int) -> bool:
            found.append(handle)
            return True

        callback = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_ssize_t)(note)
        user32().EnumChildWindows(parent, callback, 0)
    return found


def _pid(handle: int) -> int:
    pid = ctypes.c_ulong()
    user32().GetWindowThreadProcessId(handle, ctypes.byref(pid))
    return pid.value


def _describe(handle: int) -> Handle:
    kind, text = ctypes.create_unicode_buffer(256), ctypes.create_unicode_buffer(1024)
    user32().GetClassNameW(handle, kind, len(kind))
    user32().GetWindowTextW(handle, text, len(text))
    return Handle(handle, kind.value, text.value)
