"""What every kind of desktop offers. All positions are in the screen's coordinates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from toolcrib.text.display import one_line

if TYPE_CHECKING:
    from PIL.Image import Image

PLATFORMS = ("linux", "darwin", "win32")

Point = tuple[int, int]
Space = Literal["screen", "window"]
WindowAction = Literal["focus", "close", "minimize", "maximize", "restore"]
Button = Literal["left", "right", "middle", "back", "forward"]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> Point:
        return self.x + self.width // 2, self.y + self.height // 2

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] - self.x < self.width and 0 <= point[1] - self.y < self.height

    def within(self, other: Box) -> Box | None:
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(left, top, right - left, bottom - top) if right > left and bottom > top else None

    def __str__(self) -> str:
        return f"{self.width}x{self.height} at {self.x},{self.y}"


@dataclass(frozen=True)
class Window:
    id: str
    title: str
    program: str
    pid: int | None
    box: Box
    """With its frame."""
    active: bool = False
    minimized: bool = False
    maximized: bool = False

    def __str__(self) -> str:
        return f'"{one_line(self.title, 80)}" ({one_line(self.program, 40)})'


class Devices(Protocol):
    """Keys are named as `keys.parse_chord` gives them."""

    def key(self, name: str, down: bool) -> None: ...
    def type(self, text: str) -> None: ...
    def move(self, point: Point) -> None: ...
    def button(self, button: Button, down: bool) -> None: ...
    def click(self, point: Point, button: Button, count: int) -> None: ...
    def scroll(self, point: Point, right: int, down: int) -> None: ...


class Desktop(Protocol):
    def windows(self) -> list[Window]: ...
    def act(self, window: Window, action: WindowAction) -> None: ...
    def place(self, window: Window, box: Box) -> None: ...
    def grab(self, box: Box | None) -> tuple[Image, Box]:
        """The pixels of `box` or of the screen, and the part of the screen that they show."""

    def pointer(self) -> Point | None: ...
    def window_at(self, point: Point) -> Window | None:
        """The window that a click there would reach. A menu counts as its window."""

    def devices(self) -> Devices: ...
    def settle(self, window: Window) -> None:
        """Wait briefly for the window to deal with what it was sent."""

    def close(self) -> None: ...


def program_of(pid: int | None) -> str:
    import psutil

    try:
        return psutil.Process(pid).name() if pid else "unknown program"
    except psutil.Error:
        return "unknown program"
