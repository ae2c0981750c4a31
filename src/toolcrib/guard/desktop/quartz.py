"""The pointer on macOS. xa11y presses a button at 0,0, wherever the pointer is."""

import ctypes
from ctypes import c_double, c_int64, c_uint32, c_void_p
from functools import cache

from toolcrib.guard.desktop.windows import Point

# Each button's number, and its events for down, up and dragged.
_BUTTONS = {"left": (0, 1, 2, 6), "right": (1, 3, 4, 7), "middle": (2, 25, 26, 27)}
_MOVED = 5
_CLICK_COUNT_FIELD = 1
_HARDWARE_TAP = 0
_held: list[str] = []


class _CGPoint(ctypes.Structure):
    _fields_ = (("x", c_double), ("y", c_double))


def pointer() -> Point:
    event = c_void_p(_quartz().CGEventCreate(None))
    place = _quartz().CGEventGetLocation(event)
    _quartz().CFRelease(event)
    return round(place.x), round(place.y)


def press(button: str, down: bool, point: Point) -> None:
    number, down_event, up_event, _ = _BUTTONS[button]
    _post(down_event if down else up_event, point, number)
    _held[:] = [each for each in _held if each != button] + [button] * down


def move(point: Point) -> None:
    """With a button down, programs follow only drag events."""
    number, *_, kind = _BUTTONS[_held[0]] if _held else (0, _MOVED)
    _post(kind, point, number)


def _post(kind: int, point: Point, button: int) -> None:
    event = c_void_p(_quartz().CGEventCreateMouseEvent(None, kind, _CGPoint(*point), button))
    _quartz().CGEventSetIntegerValueField(event, _CLICK_COUNT_FIELD, c_int64(kind != _MOVED))
    _quartz().CGEventPost(_HARDWARE_TAP, event)
    _quartz().CFRelease(event)


@cache
def _quartz() -> ctypes.CDLL:
    quartz = ctypes.CDLL(
        "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
    )
    quartz.CGEventCreate.restype = quartz.CGEventCreateMouseEvent.restype = c_void_p
    quartz.CGEventCreateMouseEvent.argtypes = (c_void_p, c_uint32, _CGPoint, c_uint32)
    quartz.CGEventGetLocation.restype = _CGPoint
    return quartz
