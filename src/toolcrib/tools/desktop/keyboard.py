"""Typing, shortcuts, and sequences of keyboard and mouse steps."""

from typing import Any, Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.guard.desktop.windows import Space
from toolcrib.text.display import one_line
from toolcrib.text.wording import counted


@tool(
    Effect.ACTS,
    keywords="enter text write keystrokes paste input app application desktop",
    examples=[("Type hello into the Notes window", {"text": "hello", "window": "Notes"})],
    verbatim=True,
)
def keyboard_type(context: Context, text: str, window: str = "", *, paste: bool = False) -> Result:
    """Type text into a window.

    Args:
        text: At most 5,000 characters. A line break presses Enter, and a tab Tab.
        window: Its title or id; by default the one in front.
        paste: Go through the clipboard, which is put back. For long or non-Latin text.
    """
    from toolcrib.tools.desktop.performing import perform

    done = f"{'Pasted' if paste else 'Typed'} {counted(len(text), 'character')}"
    return perform(context, [{"action": "paste" if paste else "type", "text": text}], window, done)


@tool(
    Effect.ACTS,
    keywords="key hotkey shortcut combination hit hold release ctrl alt shift enter escape",
    examples=[("Press Ctrl+S in the editor", {"keys": "ctrl+s", "window": "editor"})],
    verbatim=True,
)
def keyboard_press(
    context: Context,
    keys: str,
    window: str = "",
    *,
    count: int = 1,
    event: Literal["press", "down", "up"] = "press",
) -> Result:
    """Press a key or shortcut in a window, such as enter or ctrl+s.

    Keys: any character, F1 to F24, ctrl, shift, alt, meta (cmd, win), enter, tab, escape, space,
    backspace, delete, insert, home, end, pageup, pagedown, up, down, left, right.

    Args:
        keys: One, or several with spaces between.
        window: Its title or id; by default the one in front.
        count: How many times.
        event: down holds a modifier for later calls, 30 seconds at most; up lets go.
    """
    from toolcrib.tools.desktop.performing import perform

    actions = {"press": "press", "down": "key_down", "up": "key_up"}
    done = f"{'Released' if event == 'up' else 'Pressed'} {one_line(keys, 80)}"
    step = {"action": actions[event], "keys": keys, "count": count}
    return perform(context, [step], window, done)


@tool(
    Effect.ACTS,
    keywords="macro keyboard mouse steps automate several actions gui",
    examples=[
        (
            "In Notes, select everything and type hi",
            {
                "steps": [{"action": "press", "keys": "ctrl+a"}, {"action": "type", "text": "hi"}],
                "window": "Notes",
            },
        )
    ],
    verbatim=True,
)
def input_sequence(
    context: Context, steps: list[dict[str, Any]], window: str = "", *, space: Space | None = None
) -> Result:
    """Do several keyboard and mouse steps in one window.

    Each step has an action: type or paste (text); press, key_down or key_up (keys, count); wait
    (seconds); move, click, mouse_down or mouse_up (x and y or control, button, count, seconds);
    drag (also to_x, to_y); scroll (also down, right). A failure lets go of all keys and buttons.

    Args:
        steps: At most 200, taking 25 seconds.
        window: Its title or id; by default the one in front.
        space: What x and y count from; by default the window if one is named, else the screen.
    """
    from toolcrib.tools.desktop.performing import perform

    done = f"Did {counted(len(steps), 'step')}"
    return perform(context, steps, window, done, space)
