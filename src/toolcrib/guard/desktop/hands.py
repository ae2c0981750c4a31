"""The keyboard and mouse, kept to one window. Every event is checked just before it is sent."""

import re
import sys
import time

from toolcrib.errors import Refused, ToolError
from toolcrib.guard.desktop import clipboard
from toolcrib.guard.desktop.choosing import refreshed
from toolcrib.guard.desktop.held import HELD
from toolcrib.guard.desktop.keys import Chord
from toolcrib.guard.desktop.prompts import refuse_our_page
from toolcrib.guard.desktop.windows import Button, Desktop, Point, Window

_BETWEEN_CHECKS = re.compile(r"[\n\t]|[^\n\t]{1,32}")
_KEY_FOR = {"\n": "Enter", "\t": "Tab"}
_TYPING_SECONDS = 25
_MOVES_A_SECOND = 60
_PASTE_SECONDS = 0.3


class Hands:
    def __init__(self, desktop: Desktop, window: Window) -> None:
        self.window = window
        self._desktop, self._devices = desktop, desktop.devices()

    def type(self, text: str) -> None:
        deadline = time.monotonic() + _TYPING_SECONDS
        for piece in _BETWEEN_CHECKS.finditer(text):
            try:
                if time.monotonic() > deadline:
                    raise ToolError("Typing is slow here. Send the rest with paste=true.")
                self._type_piece(piece[0])
            except ToolError as error:
                error.args = (f"Typed {piece.start()} of {len(text)} characters. {error}",)
                raise

    def paste(self, text: str) -> None:
        """Text or an image that the clipboard held is put back."""
        old_text, old_image = clipboard.read_text(), clipboard.read_image()
        clipboard.write_text(text)
        try:
            self.press(("Meta" if sys.platform == "darwin" else "Ctrl", "v"))
            time.sleep(_PASTE_SECONDS)  # The window asks for the text a moment later.
            self._desktop.settle(self.window)
        finally:
            if old_image and not old_text:
                clipboard.write_image(old_image)
            else:
                clipboard.write_text(old_text or "")

    def press(self, chord: Chord) -> None:
        fresh = tuple(key for key in chord if key not in HELD.down)
        self.key_down(fresh)
        self.key_up(fresh)
        self._desktop.settle(self.window)

    def key_down(self, chord: Chord) -> None:
        self._check_focus()
        for key in chord:
            HELD.set(self._devices, key, down=True)

    def key_up(self, chord: Chord) -> None:
        for key in reversed(chord):
            HELD.set(self._devices, key, down=False)

    def move(self, point: Point, seconds: float = 0) -> None:
        self.check_reach(point)
        start, moves = self._desktop.pointer() or point, round(seconds * _MOVES_A_SECOND)
        for done in range(1, moves):
            x, y = (a + (b - a) * done // moves for a, b in zip(start, point, strict=True))
            self._devices.move((x, y))
            time.sleep(1 / _MOVES_A_SECOND)
        self._devices.move(point)

    def click(self, point: Point, button: Button, count: int) -> None:
        self.check_reach(point)
        # An X11 window manager lets clicks through one at a time, and may lose a burst's rest.
        for clicks in [1] * count if sys.platform == "linux" else [count]:
            self._devices.click(point, button, clicks)
            self._desktop.settle(self.window)

    def button(self, point: Point, button: Button, down: bool) -> None:
        self.check_reach(point)
        HELD.set(self._devices, button, down)
        self._desktop.settle(self.window)

    def scroll(self, point: Point, right: int, down: int) -> None:
        self.check_reach(point)
        self._devices.scroll(point, right, down)

    def now(self) -> Window:
        if (window := refreshed(self._desktop, self.window)) is None:
            raise ToolError(f"{self.window} has closed.")
        refuse_our_page(window)
        return window

    def _type_piece(self, piece: str) -> None:
        if piece in _KEY_FOR:
            self.press((_KEY_FOR[piece],))
        else:
            self._check_focus()
            self._devices.type(piece)
            self._desktop.settle(self.window)

    def _check_focus(self) -> None:
        if not self.now().active:
            raise ToolError(f"Another window came in front of {self.window}. See window_list.")

    def check_reach(self, point: Point) -> None:
        window, there = self.now(), self._desktop.window_at(point)
        if there is None or there.id != window.id:
            raise Refused(
                f"Refused: {point[0]},{point[1]} on the screen is outside {window}, which is "
                f"{window.box}, or another window covers it there."
            )
