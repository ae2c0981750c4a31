"""A window's buttons and fields, by name. That serves a small model far better than pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.desktop import choosing
from toolcrib.guard.desktop.windows import Window
from toolcrib.text.display import one_line
from toolcrib.tools.desktop.capture import consent
from toolcrib.values import ValueType

if TYPE_CHECKING:
    from toolcrib.guard.desktop.controls import Control

Use = Literal["press", "focus", "toggle", "select", "expand", "collapse", "show_menu", "clear"]
_USUAL_USES = ("press", "toggle", "select", "expand")
_TICKS = {"checked": "on", "unchecked": "off"}


@tool(
    Effect.READS,
    keywords="buttons fields form elements accessibility inspect read app dialog gui ui",
    examples=[("What buttons does the Settings window have?", {"window": "Settings"})],
)
def window_controls(context: Context, window: str = "", *, name: str = "") -> Result:
    """List a window's buttons, fields and text, with their values and places in it.

    Args:
        window: Its title or id; by default the one in front.
        name: Only those with this in their name or role.
    """
    with choosing.open_desktop() as desktop:
        from toolcrib.guard.desktop.controls import MAX_ELEMENTS, controls_of

        target = choosing.find_window(desktop, window)
        consent(context).to_see(target)
        controls, is_whole = controls_of(target)
    found = [each for each in controls if name.casefold() in f"{each.role} {each.name}".casefold()]
    facts = [_facts(each, target) for each in found]
    lines = [f"{_line(each)} at {_centre(each, target)}" for each in found] or ["No controls."]
    lines += [f"[Only its first {MAX_ELEMENTS:,} elements were read.]"] * (not is_whole)
    return Result("\n".join([f"{target}:", *lines]), {"window": target.id, "controls": facts})


@tool(
    Effect.ACTS,
    keywords="press click button fill field form tick checkbox choose menu control app gui",
    examples=[
        ("Press OK in the Settings window", {"window": "Settings", "control": "OK"}),
        (
            "Put Oslo in the City field of Sign up",
            {"window": "Sign up", "control": "City", "value": "Oslo"},
        ),
    ],
    verbatim=True,
)
def window_invoke(
    context: Context, window: str, control: str, value: str | None = None, *, use: Use | None = None
) -> Result:
    """Press a window's button by its name, or give a field a value.

    Args:
        window: Its title or id.
        control: Its name, or its #number from window_controls.
        value: A field's new text, a number, or on or off for a tick box.
        use: What to do, if not the control's usual action. clear empties a field.
    """
    value = "" if use == "clear" else value
    with choosing.open_desktop() as desktop:
        from toolcrib.guard.desktop.controls import controls_of, find_control

        target = choosing.find_window(desktop, window)
        action = f"{use or 'use'} {control!r}" if value is None else f"set {control!r} to {value!r}"
        consent(context).to_control(target, action)
        found = find_control(target, control)
        if not found.element.enabled:
            raise ToolError(f"{_line(found)} can't be used now.")
        if value is None:
            _use(found, use)
        else:
            _set(found, value)
        desktop.settle(target)
        if value is None and not use and found.element.editable:
            text = f"Focused {_line(found)}. value fills it, and use=clear empties it."
            return Result(text, _facts(found, target))
        if value is None and not found.element.checked:
            return Result(f"Used {_line(found)} in {target}.", _facts(found, target))
        now = next((each for each in controls_of(target)[0] if each.number == found.number), found)
    # Some controls, such as GTK's lists of choices, don't tell their value.
    text = f"Now {_line(now)}" if now.value or not value else f"Set {_line(now)}"
    return Result(f"{text} in {target}.", _facts(now, target))


def _use(control: Control, use: Use | None) -> None:
    element = control.element
    # A text field's own "press" is Enter, which would send a half-filled form.
    usual = ["focus"] if element.editable else [a for a in _USUAL_USES if a in element.actions]
    if not (use or usual):
        raise ToolError(f"{_line(control)} has no action. mouse_click can aim at it.")
    element.perform_action(use or usual[0])


def _set(control: Control, value: str) -> None:
    element = control.element
    try:
        if element.checked is not None:
            wanted = ValueType(bool).convert(_TICKS.get(value.lower(), value))
            if element.checked != ("on" if wanted else "off"):
                _use(control, None)
        elif element.role in ("slider", "spin_button", "scroll_bar"):
            element.set_numeric_value(_in_range(control, ValueType(float).convert(value)))
        elif element.editable:
            element.set_value(value)
        elif element.role == "combo_box":
            _choose(control, value)
        else:
            raise ToolError(f"{_line(control)} takes no value. Leave value out to press it.")
    except ValueError as error:
        raise ToolError(f"The value of {control.name or control.role} {error}.") from None


def _in_range(control: Control, number: float) -> float:
    least, most = control.element.min_value, control.element.max_value
    if least is not None and most is not None and not least <= number <= most:
        raise ValueError(f"must be from {least:g} to {most:g}")
    return number


def _choose(control: Control, value: str) -> None:
    lists = control.element.children()
    options = [each for inner in lists for each in inner.children() or [inner] if each.name]
    for option in options:
        if (option.name or "").casefold() == value.strip().casefold():
            option.perform_action("press" if "press" in option.actions else "select")
            return
    names = ", ".join(each.name or "" for each in options[:30])
    raise ValueError(f"must be one of {names}" if names else "is chosen after opening it")


def _line(control: Control) -> str:
    line = f'#{control.number} {control.role} "{one_line(control.name, 200)}"'
    line += f" = {one_line(control.value, 200)}" if control.value else ""
    return line + " (disabled)" * (not control.element.enabled)


def _centre(control: Control, window: Window) -> str:
    x, y = control.box.centre
    return f"{x - window.box.x},{y - window.box.y}"


def _facts(control: Control, window: Window) -> dict[str, Any]:
    box = control.box
    return {
        "number": control.number,
        "role": control.role,
        "name": control.name,
        "value": control.value,
        "enabled": control.element.enabled,
        "bounds": box._asdict(),
        "bounds_in_window": box._replace(x=box.x - window.box.x, y=box.y - window.box.y)._asdict(),
    }
