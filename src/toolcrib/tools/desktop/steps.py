"""One step of keyboard or mouse input: its fields, their limits, and what it does."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Literal, get_type_hints

from toolcrib.errors import ToolError
from toolcrib.guard.desktop.keys import Chord, parse_chords
from toolcrib.guard.desktop.windows import Button, Point
from toolcrib.tools.desktop.clipboard import MAX_PASTED
from toolcrib.values import ValueType

if TYPE_CHECKING:
    from toolcrib.guard.desktop.hands import Hands

Action = Literal[
    "type", "paste", "press", "key_down", "key_up", "wait",
    "move", "click", "mouse_down", "mouse_up", "drag", "scroll",
]  # fmt: skip

MAX_TYPED = 5000
MAX_REPEATS = 100
_MOUSE_ACTIONS = ("move", "click", "mouse_down", "mouse_up", "drag", "scroll")
_DRAG_SECONDS = 0.2


@dataclass(frozen=True)
class Step:
    action: Action
    text: str = ""
    keys: str = ""
    control: str = ""
    x: int | None = None
    y: int | None = None
    to_x: int | None = None
    to_y: int | None = None
    button: Button = "left"
    count: int = 1
    down: int = 0
    right: int = 0
    seconds: float = 0

    @classmethod
    def of(cls, given: dict[str, Any]) -> Step:
        types, values = get_type_hints(cls), {}
        for name, value in {"action": "", **given}.items():
            if name not in types:
                raise ToolError(f"A step has no field {name[:40]!r}. It has {', '.join(types)}.")
            try:
                if value is not None:
                    values[name] = ValueType.of(types[name]).convert(value)
            except ValueError as error:
                raise ToolError(f"A step's {name} {error}.") from None
        return cls(**values)

    def __post_init__(self) -> None:
        if self.action in ("type", "paste"):
            self._check_text()
        if not 1 <= self.count <= MAX_REPEATS or max(abs(self.down), abs(self.right)) > MAX_REPEATS:
            raise ToolError(f"A count is from 1 to {MAX_REPEATS}, and a scroll at most that.")
        if not self.seconds >= 0:
            raise ToolError("seconds can't be negative.")
        if (self.x is None) != (self.y is None):
            raise ToolError("Give both x and y.")
        if self.action == "drag" and (self.to_x is None or self.to_y is None):
            raise ToolError("A drag needs to_x and to_y.")

    def __str__(self) -> str:
        given = (each for each in fields(self)[1:] if getattr(self, each.name) != each.default)
        pairs = (f"{each.name}={getattr(self, each.name)!r}" for each in given)
        return " ".join([self.action, *pairs])

    @property
    def uses_mouse(self) -> bool:
        return self.action in _MOUSE_ACTIONS

    @property
    def chords(self) -> list[Chord]:
        return parse_chords(self.keys) if self.action in ("press", "key_down", "key_up") else []

    def use_keyboard(self, hands: Hands) -> None:
        if self.action == "type":
            hands.type(re.sub(r"\r\n?", "\n", self.text))
        elif self.action == "paste":
            hands.paste(self.text)
        elif self.action == "wait":
            time.sleep(self.seconds)
        else:
            for chord in self.chords * self.count:
                getattr(hands, self.action)(chord)

    def use_mouse(self, hands: Hands, point: Point, end: Point) -> None:
        hands.move(point, 0 if self.action == "drag" else self.seconds)
        if self.action == "click":
            hands.click(point, self.button, self.count)
        elif self.action == "scroll":
            hands.scroll(point, self.right, self.down)
        elif self.action == "drag":
            hands.check_reach(end)  # Letting go at the start would be a click.
            hands.button(point, self.button, down=True)
            hands.move(end, self.seconds or _DRAG_SECONDS)
            hands.button(end, self.button, down=False)
        elif self.action != "move":
            hands.button(point, self.button, down=self.action == "mouse_down")

    def _check_text(self) -> None:
        if not self.text:
            raise ToolError("There is no text to type.")
        if len(self.text) > (MAX_TYPED if self.action == "type" else MAX_PASTED):
            raise ToolError(
                f"At most {MAX_TYPED:,} characters are typed, or {MAX_PASTED:,} with paste."
            )
        if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", self.text):
            raise ToolError("The text holds a control character. keyboard_press sends keys.")
