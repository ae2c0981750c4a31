"""JSON, with the comments and trailing commas of settings files. Edits splice the text."""

import json
import re
from dataclasses import dataclass
from typing import Any

from toolcrib.formats.structured.keys import REMOVED, Change
from toolcrib.values import parse_json

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT_OR_STRING = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA_OR_STRING = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])")
_SPACE = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class _Member:
    name: str | int
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    try:
        return parse_json(text)
    except json.JSONDecodeError:
        return parse_json(_standard(text))


def edit(text: str, change: Change) -> str:
    bare = _standard(text)
    opening = _skip(bare, 0)
    for step in change.key[:-1]:
        opening = {each.name: each for each in _members(bare, opening)}[step].value_start
    members = _members(bare, opening)
    name = change.key[-1]
    member = {each.name: each for each in members}.get(name)
    if member is None:
        return _added(text, opening, members, change)
    if change.value is REMOVED:
        return _removed(text, members, member)
    spread = "\n" in text[opening : member.end]
    value = _dumped(text, change.value, _indent_at(text, member.start) if spread else None)
    return text[: member.value_start] + value + text[member.end :]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Spaces take the place of what is not a string, so every position stays the same."""
    return pattern.sub(lambda it: it[0] if it[0][0] == '"' else re.sub(".", " ", it[0]), text)


def _standard(text: str) -> str:
    return _blanked(_LAST_COMMA_OR_STRING, _blanked(_COMMENT_OR_STRING, text))


def _skip(bare: str, at: int) -> int:
    return space.end() if (space := _SPACE.match(bare, at)) else at


def _members(bare: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _skip(bare, opening + 1)
    while bare[start] not in "]}":
        name, value_start = len(members), start
        if bare[opening] == "{":
            name, after_name = _DECODER.raw_decode(bare, start)
            value_start = _skip(bare, after_name)
        end = _DECODER.raw_decode(bare, value_start)[1]
        members.append(_Member(name, start, value_start, end))
        start = _skip(bare, end)
    return members


def _comma_after(text: str, member: _Member) -> int | None:
    comma = re.compile(r"\s*,").match(_blanked(_COMMENT_OR_STRING, text), member.end)
    return comma.end() - 1 if comma else None


def _added(text: str, opening: int, members: list[_Member], change: Change) -> str:
    name = change.key[-1]
    label = "" if isinstance(name, int) else json.dumps(name, ensure_ascii=False) + ": "
    if not members:
        entry = label + _dumped(text, change.value, None)
        return text[: opening + 1] + entry + text[opening + 1 :]
    last = members[-1]
    if "\n" not in text[opening : last.start]:
        return f"{text[: last.end]}, {label}{_dumped(text, change.value, None)}{text[last.end :]}"
    indent = _indent_at(text, last.start)
    entry = f"\n{indent}{label}{_dumped(text, change.value, indent)}"
    comma = _comma_after(text, last)
    after = last.end if comma is None else comma + 1
    # A comment at the end of the line belongs to the member before.
    remark = re.compile(r"[ \t]*(//[^\n]*|/\*[^\n]*?\*/)").match(text, after)
    at = remark.end() if remark else after
    if comma is None:
        return f"{text[:after]},{text[after:at]}{entry}{text[at:]}"
    return f"{text[:at]}{entry},{text[at:]}"


def _removed(text: str, members: list[_Member], member: _Member) -> str:
    comma = _comma_after(text, member)
    before, after = text[: member.start], text[member.end if comma is None else comma + 1 :]
    if comma is None and len(members) > 1 and (spare := _comma_after(text, members[-2])):
        before = before[:spare] + before[spare + 1 :]
    if before.rstrip(" \t").endswith("\n") and after.lstrip(" \t").startswith("\n"):
        return before.rstrip(" \t") + after.lstrip(" \t")[1:]
    return before.rstrip(" ") + after if comma is None else before + after.lstrip(" ")


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _dumped(text: str, value: Any, indent: str | None) -> str:
    if indent is None:
        return json.dumps(value, ensure_ascii=False)
    step = re.search(r"\n([ \t]+)\S", text)
    dumped = json.dumps(value, ensure_ascii=False, indent=step[1] if step else 2)
    return dumped.replace("\n", "\n" + indent)
