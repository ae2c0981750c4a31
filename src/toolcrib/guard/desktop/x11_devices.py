"""The keyboard and mouse through XTEST, with the characters that the layout lacks."""

from collections.abc import Callable
from typing import Any

from Xlib import XK, X

from toolcrib.errors import ToolError
from toolcrib.guard.desktop.windows import Button, Point

_BUTTONS = {"left": 1, "middle": 2, "right": 3, "back": 8, "forward": 9}
_WHEEL_UP, _WHEEL_DOWN, _WHEEL_LEFT, _WHEEL_RIGHT = 4, 5, 6, 7
_KEYSYM_NAMES = {
    "Ctrl": "Control_L",
    "Shift": "Shift_L",
    "Alt": "Alt_L",
    "Meta": "Super_L",
    "Enter": "Return",
    "Backspace": "BackSpace",
    "Space": "space",
    "PageUp": "Prior",
    "PageDown": "Next",
    "CapsLock": "Caps_Lock",
    "PrintScreen": "Print",
}
_UNICODE_KEYSYMS = 0x1000000


class X11Devices:
    def __init__(self, display: Any, settle: Callable[[], None]) -> None:
        self._display, self._settle = display, settle
        self._borrowed: int | None = None

    def key(self, name: str, down: bool) -> None:
        if not (codes := self._codes_for(name)):
            raise ToolError(f"The keyboard's layout has no key {name}. keyboard_type can type it.")
        for code in codes if down else reversed(codes):
            self._send(X.KeyPress if down else X.KeyRelease, code)

    def type(self, text: str) -> None:
        caps_lock = self._codes_for("CapsLock") * self._is_caps_lock_on()
        self._tap(caps_lock)
        try:
            for character in text:
                if codes := self._codes_for(character):
                    self._tap(codes)
                else:
                    self._tap_borrowed_key(_keysym(character))
        finally:
            self._tap(caps_lock)
            self._give_back()

    def move(self, point: Point) -> None:
        self._send(X.MotionNotify, 0, x=point[0], y=point[1])

    def button(self, button: Button, down: bool) -> None:
        self._send(X.ButtonPress if down else X.ButtonRelease, _BUTTONS[button])

    def click(self, point: Point, button: Button, count: int) -> None:
        self._click(_BUTTONS[button], count)

    def scroll(self, point: Point, right: int, down: int) -> None:
        self._click(_WHEEL_DOWN if down > 0 else _WHEEL_UP, abs(down))
        self._click(_WHEEL_RIGHT if right > 0 else _WHEEL_LEFT, abs(right))

    def _click(self, number: int, count: int) -> None:
        for _ in range(count):
            self._send(X.ButtonPress, number)
            self._send(X.ButtonRelease, number)

    def _is_caps_lock_on(self) -> bool:
        return bool(self._display.screen().root.query_pointer().mask & X.LockMask)

    def _codes_for(self, name: str) -> list[int]:
        """The key, after Shift if it takes that. Nothing if the layout lacks it."""
        for code, level in self._display.keysym_to_keycodes(_keysym(name)):
            if level <= 1:
                return [*(self._codes_for("Shift") if level else ()), code]
        return []

    def _tap(self, codes: list[int]) -> None:
        for code in codes:
            self._display.xtest_fake_input(X.KeyPress, code)
        for code in reversed(codes):
            self._display.xtest_fake_input(X.KeyRelease, code)
        self._display.sync()

    def _tap_borrowed_key(self, keysym: int) -> None:
        self._borrowed = self._borrowed or self._unused_key()
        self._display.change_keyboard_mapping(self._borrowed, [(keysym, keysym)])
        self._tap([self._borrowed])
        self._settle()  # The window looks the key up only when it gets to the event.

    def _give_back(self) -> None:
        if self._borrowed:
            self._display.change_keyboard_mapping(self._borrowed, [(X.NoSymbol, X.NoSymbol)])
            self._display.sync()
            self._borrowed = None

    def _unused_key(self) -> int:
        first, last = self._display.display.info.min_keycode, self._display.display.info.max_keycode
        layout = self._display.get_keyboard_mapping(first, last - first + 1)
        if unused := [code for code, keysyms in enumerate(layout, first) if not any(keysyms)]:
            return unused[-1]
        raise ToolError("The keyboard's layout lacks a character of that. Use paste=true.")

    def _send(self, kind: int, detail: int, **place: int) -> None:
        self._display.xtest_fake_input(kind, detail, **place)
        self._display.sync()


def _keysym(name: str) -> int:
    if len(name) > 1:
        return int(XK.string_to_keysym(_KEYSYM_NAMES.get(name, name)))
    return ord(name) if ord(name) < 0x100 else _UNICODE_KEYSYMS + ord(name)
