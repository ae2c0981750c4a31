"""Positions in a recording."""

import re

from toolcrib.errors import ToolError

_NUMBER = r"\d+(?:\.\d+)?"
_COLONS = re.compile(rf"(?:(?:(\d+):)?(\d+):)?({_NUMBER})")
_UNITS = re.compile(
    rf"(?:({_NUMBER})h(?:ours?)?)?(?:({_NUMBER})m(?:in(?:ute)?s?)?)?"
    rf"(?:({_NUMBER})s(?:ec(?:ond)?s?)?)?"
)


def seconds_in(text: str) -> float:
    packed = text.lower().replace(" ", "").replace(",", ".")[:50]
    if not packed or not (parts := _COLONS.fullmatch(packed) or _UNITS.fullmatch(packed)):
        raise ToolError(f"{text[:50]!r} is not a time such as 90, 1:30, 1:02:03.5 or 1m30s.")
    hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return hours * 3600 + minutes * 60 + seconds


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    start = f"{hours}:{minutes:02}" if hours else str(minutes)
    return f"{start}:{tenths / 10:04.1f}".removesuffix(".0")
