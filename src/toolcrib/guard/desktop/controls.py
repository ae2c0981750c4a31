"""A window's accessibility tree, as a flat list of what can be read or used."""

from collections.abc import Iterator
from dataclasses import dataclass

import xa11y

from toolcrib.errors import ToolError
from toolcrib.guard.desktop.accessible import box_of, element_of
from toolcrib.guard.desktop.windows import Box, Window
from toolcrib.guard.secrets import MASK
from toolcrib.text.wording import did_you_mean, listed

MAX_ELEMENTS = 3000
_LABEL = "static_text"
_LABELLED_ROLES = ("text_field", "text_area", "combo_box", "spin_button", "slider", "switch")
_PASSWORD_MARKS = ("password text", "AXSecureTextField")


@dataclass(frozen=True)
class Control:
    number: int
    name: str
    box: Box
    element: xa11y.Element

    @property
    def role(self) -> str:
        return self.element.role.replace("static_", "").replace("_", " ")

    @property
    def value(self) -> str | None:
        element = self.element
        if element.value and any(mark in _PASSWORD_MARKS for mark in element.raw.values()):
            return MASK
        return element.checked or (None if element.value == self.name else element.value)


def controls_of(window: Window) -> tuple[list[Control], bool]:
    """Also whether that is all of them. A field with no name takes the label before it."""
    top = element_of(window)
    # On a scaled X11 screen the tree counts in larger units than the window manager does.
    scale = max(round(window.box.width / (box_of(top).width or window.box.width or 1)), 1)
    found: list[tuple[str, xa11y.Element]] = []
    is_whole = True
    for seen, element in enumerate(_visible_below(top)):
        if seen == MAX_ELEMENTS:
            is_whole = False
            break
        name = (element.name or "").strip()
        is_field = element.editable or element.role in _LABELLED_ROLES
        if is_field and found and found[-1][1].role == _LABEL and name in ("", found[-1][0]):
            name = found.pop()[0]
        name = name or element.description or ""
        if name or is_field or element.value or (element.actions and element.role != "group"):
            found.append((name, element))
    controls = [
        Control(number, name, Box(*(side * scale for side in box_of(element))), element)
        for number, (name, element) in enumerate(found, 1)
    ]
    return controls, is_whole


def _visible_below(top: xa11y.Element) -> Iterator[xa11y.Element]:
    waiting = top.children()[::-1]
    while waiting:
        if (element := waiting.pop()).visible:
            yield element
            waiting += element.children()[::-1]


def find_control(window: Window, name: str) -> Control:
    """By `#number`, else whole name, else name with role, else part of a name."""
    controls, wanted = controls_of(window)[0], _plain(name)
    named = [each for each in controls if wanted and wanted == _plain(each.name)]
    groups = (
        [each for each in controls if wanted == f"#{each.number}"],
        [each for each in named if each.element.role != _LABEL],
        named,
        [each for each in controls if wanted in _with_role(each)],
        [each for each in controls if wanted and f" {wanted} " in f" {_plain(each.name)} "],
    )
    found = next(filter(None, groups), [])
    if not found:
        names = [each.name for each in controls if each.name]
        hint = did_you_mean(name, names) or f" It has {listed(names, 20)}."
        raise ToolError(f"{window} has no control {name[:80]!r}.{hint}")
    if len(found) > 1:
        choices = listed([f"#{each.number} {each.role} {each.name}" for each in found])
        raise ToolError(f"Several controls match: {choices}. Give one's #number.")
    return found[0]


def _with_role(control: Control) -> list[str]:
    name, kinds = _plain(control.name), (control.role, control.role.split()[-1])
    return [f"{a} {b}".strip() for kind in kinds for a, b in ((name, kind), (kind, name))]


def _plain(name: str) -> str:
    return " ".join(name.replace('"', "").casefold().split()).rstrip(":.…* ") or name.strip()
