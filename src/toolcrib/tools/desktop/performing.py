"""Carries out steps of input: picks the window, asks once, and reports where the pointer went."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import ToolError
from toolcrib.guard.desktop import choosing
from toolcrib.guard.desktop.held import HELD, HOLD_SECONDS
from toolcrib.guard.desktop.keys import reaches_the_desktop
from toolcrib.guard.desktop.windows import Desktop, Point, Space, Window
from toolcrib.tools.desktop.capture import consent
from toolcrib.tools.desktop.steps import Step
from toolcrib.tools.shell.report import PATIENCE_SECONDS

if TYPE_CHECKING:
    from toolcrib.guard.desktop.hands import Hands

MAX_STEPS = 200


def perform(
    context: Context,
    given: Sequence[dict[str, Any]],
    window: str,
    done: str,
    space: Space | None = None,
) -> Result:
    """`done` starts the result's sentence. Positions are in the window, if one is named."""
    space = space or ("window" if window.strip() else "screen")
    with HELD.turn(), choosing.open_desktop() as desktop:
        from toolcrib.guard.desktop.hands import Hands

        choosing.refuse_on_wayland("keyboard and mouse input")
        steps = [Step.of(each) for each in given]
        if not 0 < len(steps) <= MAX_STEPS or sum(s.seconds for s in steps) > PATIENCE_SECONDS:
            raise ToolError(
                f"One call takes 1 to {MAX_STEPS} steps and {PATIENCE_SECONDS} seconds."
            )
        shortcuts = _desktop_shortcuts(steps)
        target = _target(desktop, steps[0], window, space)
        words = "\n".join(map(str, steps))
        consent(context).to_control(target, words)
        if shortcuts:
            summary = f"Press {shortcuts}, which reaches the whole desktop"
            consent(context).once(f"press {shortcuts}", summary, words)
        target = choosing.bring_to_front(desktop, target)
        run = _Run(desktop, Hands(desktop, target), space)
        run.all(steps)
        desktop.settle(target)
    text = f"{done} in {target}{run.where}."
    if HELD.down:
        text += f" Still down, for {HOLD_SECONDS} s at most: {', '.join(HELD.down)}."
    return Result(text, {"window": target.id, **run.positions})


def _target(desktop: Desktop, first: Step, name: str, space: Space) -> Window:
    if name.strip() or not first.uses_mouse or first.control or space == "window":
        return choosing.find_window(desktop, name)
    point = desktop.pointer() if first.x is None or first.y is None else (first.x, first.y)
    if point is None or (window := desktop.window_at(point)) is None:
        raise ToolError("There is no window at that point. window_list shows where they are.")
    return window


def _desktop_shortcuts(steps: Sequence[Step]) -> str:
    """Those that the steps would press, counting keys that are down already."""
    down, found = list(HELD.down), []
    for step in steps:
        chords = step.chords
        if step.action == "key_up":
            down = [key for key in down if not any(key in chord for chord in chords)]
            continue
        if step.action in ("type", "paste") and set(down) & {"Ctrl", "Alt", "Meta"}:
            raise ToolError(f"Text can't be typed while {'+'.join(down)} is down.")
        for chord in chords:
            if reaches_the_desktop(together := [*down, *chord]):
                found.append("+".join(together))
            if step.action == "key_down":
                down = together
    return ", ".join(dict.fromkeys(found))


@dataclass
class _Run:
    desktop: Desktop
    hands: Hands
    space: Space
    where: str = ""
    positions: dict[str, Any] = field(default_factory=dict)

    def all(self, steps: Sequence[Step]) -> None:
        deadline = time.monotonic() + 2 * PATIENCE_SECONDS
        for number, step in enumerate(steps, 1):
            try:
                if time.monotonic() > deadline:
                    raise ToolError("This is taking too long.")
                if step.uses_mouse:
                    self._use_mouse(step)
                else:
                    step.use_keyboard(self.hands)
            except ToolError as error:
                if len(steps) > 1:
                    error.args = (f"Stopped in step {number}; those before it were done. {error}",)
                raise

    def _use_mouse(self, step: Step) -> None:
        from toolcrib.guard.desktop.controls import find_control

        window = self.hands.now()
        box = window.box
        left, top = box[:2] if self.space == "window" else (0, 0)
        point: Point
        if step.control:
            point = find_control(window, step.control).box.centre
        elif step.x is not None and step.y is not None:
            point = left + step.x, top + step.y
        elif (pointer := self.desktop.pointer()) and box.holds(pointer):
            point = pointer
        elif step.action == "scroll":
            point = box.centre
        else:
            raise ToolError("The pointer is not in that window. Give x and y, or a control.")
        end = (
            point if step.to_x is None or step.to_y is None else (left + step.to_x, top + step.to_y)
        )
        step.use_mouse(self.hands, point, end)
        x, y = self.desktop.pointer() or end
        self.where = f"; the pointer is at {x - box.x},{y - box.y} in it, {x},{y} on the screen"
        self.positions = {
            "requested": {"x": step.x, "y": step.y, "space": self.space},
            "resolved": {"x": point[0], "y": point[1]},
            "cursor": {"x": x, "y": y},
            "cursor_in_window": {"x": x - box.x, "y": y - box.y},
            "window_bounds": box._asdict(),
        }
