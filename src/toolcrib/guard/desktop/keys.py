"""Keys and shortcuts, in the ways that people write them."""

import re
import sys
from collections.abc import Collection

from toolcrib.errors import ToolError
from toolcrib.text.wording import did_you_mean

MODIFIERS = ("Ctrl", "Shift", "Alt", "Meta")
NAMED = (
    *MODIFIERS,
    *("Enter", "Tab", "Escape", "Space", "Backspace", "Delete", "Insert", "Home", "End"),
    *("PageUp", "PageDown", "Up", "Down", "Left", "Right", "CapsLock", "PrintScreen", "Menu"),
)
_SPELLINGS = {
    **{name.lower(): name for name in NAMED},
    **{f"f{number}": f"F{number}" for number in range(1, 25)},
    **{f"arrow{side.lower()}": side for side in ("Up", "Down", "Left", "Right")},
    **dict.fromkeys(("cmd", "command", "super", "win", "windows"), "Meta"),
    **{"control": "Ctrl", "option": "Alt", "return": "Enter", "esc": "Escape", "del": "Delete"},
    **{"pgup": "PageUp", "pgdn": "PageDown", "ins": "Insert", "spacebar": "Space"},
    **{"plus": "+", "minus": "-", "comma": ","},
}
_TWO_WORDS = re.compile(r"\b(page|arrow|caps|print)[ _-](up|down|left|right|lock|screen)\b", re.I)
_SWITCHERS = {"Tab", "Escape", "Space", "`", "F1", "F2"}

Chord = tuple[str, ...]


def parse_chords(text: str) -> list[Chord]:
    """`ctrl+a delete` is two chords."""
    text = _TWO_WORDS.sub(r"\1\2", text)
    text = re.sub(r"(?<=\w)\s*\+\s*(?=\S)", "+", text)
    words = re.split(r"(?<=\w),\s*|\s+", text.strip())
    if not (chords := [_chord(word) for word in words if word]):
        raise ToolError("Name a key, such as enter or ctrl+s.")
    return chords


def _chord(word: str) -> Chord:
    names = re.split(r"(?<=\w)[+-](?=.)", word)
    return tuple(_key(name, is_alone=len(names) == 1) for name in names)


def _key(name: str, *, is_alone: bool) -> str:
    if len(name) == 1 and name.isprintable():
        return name if is_alone else name.lower()[0]  # Ctrl+S is not written to mean Shift.
    if known := _SPELLINGS.get(name.strip("{}").lower()):
        return known
    hint = did_you_mean(name, NAMED) or f" Keys: a character, F1 to F24, {', '.join(NAMED)}."
    raise ToolError(f"{name[:40]!r} is not a key.{hint} keyboard_type types text.")


def reaches_the_desktop(keys: Collection[str]) -> bool:
    """Whether the desktop, not the window, usually takes these keys when they are down together."""
    down = set(keys)
    if sys.platform == "darwin":
        is_system = {"Meta", "Ctrl"} <= down or {"Meta", "Alt"} <= down
        return is_system or bool(down & {"Meta", "Ctrl"} and down & _SWITCHERS)
    switches = "Alt" in down and bool(down & _SWITCHERS)
    combinations = ({"Meta"}, {"PrintScreen"}, {"Ctrl", "Alt"}, {"Ctrl", "Escape"})
    return switches or any(each <= down for each in combinations)
