"""Paths into nested values, such as `servers[0].port`, and the changes made at them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.text.wording import counted, did_you_mean, listed
from toolcrib.values import MAX_NESTING

MAX_KEY_CHARACTERS = 2000
Key = tuple[str | int, ...]
REMOVED: Any = object()
_STEP = re.compile(r"""\[?"([^"]*)"\]?|\[?'([^']*)'\]?|\[(-?\d+)\]|([^.\[\]]+)""")


@dataclass(frozen=True)
class Change:
    """All of `key` but its last step exists. One past the end of a list appends."""

    key: Key
    value: Any


def resolve(document: Any, text: str) -> tuple[Key, Any, Key]:
    """The part of a written key that exists, the value there, and the steps that remain."""
    if len(text) > MAX_KEY_CHARACTERS or len(steps := _steps(text)) > MAX_NESTING:
        raise ToolError(
            f"A key has at most {MAX_NESTING} steps and {MAX_KEY_CHARACTERS:,} characters."
        )
    value = document
    found: list[str | int] = []
    while steps and (step := _next_step(value, steps)):
        found.append(step[0])
        value, steps = value[step[0]], steps[step[1] :]
    return tuple(found), value, tuple(steps)


def missing(found: Key, value: Any, step: str | int) -> ToolError:
    where = written(found) or "The top level"
    if isinstance(value, dict):
        deeper = [written(key) for key in keys_named(value, step, found)]
        hint = f" Did you mean {' or '.join(deeper[:3])}?" if deeper else ""
        hint = hint or did_you_mean(str(step), value) or f" Its keys: {listed(list(value), 30)}."
        return ToolError(f"{where} has no key {step!r}.{hint}")
    if isinstance(value, list):
        return ToolError(f"{where} is a list of {counted(len(value), 'item')}, numbered from 0.")
    return ToolError(f"{where} is a single value, so it has no {step!r}.")


def keys_named(value: Any, name: str | int, key: Key = ()) -> Iterator[Key]:
    """Every place at which `name` is a key, in objects at any depth."""
    for each, item in value.items() if isinstance(value, dict) else ():
        if each == name:
            yield (*key, each)
        yield from keys_named(item, name, (*key, each))


def written(key: Key) -> str:
    return "".join(map(_written_step, key)).removeprefix(".")


def _written_step(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{json.dumps(step)}" if "." in step else f".{step}"


def merge_changes(value: Any, patch: Any, key: Key = ()) -> Iterator[Change]:
    """What a JSON merge patch (RFC 7386) does to `value`."""
    if not (isinstance(patch, dict) and isinstance(value, dict)):
        if json.dumps(value) != json.dumps(patch):
            yield Change(key, _without_nulls(patch))
        return
    for name, item in patch.items():
        if item is None:
            if name in value:
                yield Change((*key, name), REMOVED)
        else:
            yield from merge_changes(value.get(name), item, (*key, name))


def _without_nulls(patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    return {name: _without_nulls(item) for name, item in patch.items() if item is not None}


def _steps(text: str) -> list[str]:
    text = re.sub(r"^\$(?=$|[.\[])", "", text.strip())
    if text.startswith("/"):  # A JSON pointer.
        return [step.replace("~1", "/").replace("~0", "~") for step in text[1:].split("/")]
    return ["".join(groups) for groups in _STEP.findall(text)]


def _next_step(value: Any, steps: list[str]) -> tuple[str | int, int] | None:
    """Also how many written steps it takes: a key may have dots in it, as editor.tabSize does."""
    if isinstance(value, list) and re.fullmatch(r"-?\d{1,9}", steps[0]):
        index = int(steps[0])
        return (index % len(value), 1) if -len(value) <= index < len(value) else None
    if isinstance(value, dict):
        for count in range(1, len(steps) + 1):
            if (name := ".".join(steps[:count])) in value:
                return name, count
    return None
