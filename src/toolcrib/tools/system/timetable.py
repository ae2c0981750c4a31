"""When a task runs: everyday words or a cron line, as sets of minutes, hours and days."""

import re
from typing import NamedTuple

from toolcrib.errors import ToolError

WEEKDAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FIELDS = ((0, 59, ()), (0, 23, ()), (1, 31, ()), (1, 12, MONTHS), (0, 7, WEEKDAYS))
_CRON_LINE = re.compile(r"([\d*]\S* ){3}\S+ \S+")
_CLOCK = re.compile(r"\b(?<!every )(\d{1,2})(?:[:.](\d\d))? ?(?:([ap])\.?m\b\.?)?")
_DAYS = {"day": "*", "daily": "*", "night": "*", "nightly": "*", "weekday": "1-5", "weekend": "0,6"}
_DAYS |= {name[:size]: str(number) for number, name in enumerate(WEEKDAYS) for size in (3, 9)}
_FILLERS = {"every", "each", "on", "at", "and"}
_SHORTHANDS = {"hourly": "0 * * * *", "weekly": "0 0 * * 0", "monthly": "0 0 1 * *"}
_HELP = (
    "when is like: every 15 minutes; every 2 hours; daily at 9:30; weekdays at 6pm; "
    "monday and friday at noon; or five cron fields."
)


class Timetable(NamedTuple):
    """An empty field means every one."""

    minutes: tuple[int, ...]
    hours: tuple[int, ...]
    days: tuple[int, ...]
    months: tuple[int, ...]
    weekdays: tuple[int, ...]

    @classmethod
    def parse(cls, when: str) -> "Timetable":
        text = " ".join(when[:300].lower().split()).removeprefix("@")
        fields = (text if _CRON_LINE.fullmatch(text) else _cron(text)).split()
        *others, weekdays = (_numbers(f, *span) for f, span in zip(fields, _FIELDS, strict=True))
        minutes, hours, days, months = others
        return cls(minutes, hours, days, months, tuple(sorted({day % 7 for day in weekdays})))

    @property
    def cron(self) -> str:
        return " ".join(",".join(map(str, field)) or "*" for field in self)


def _cron(text: str) -> str:
    if text in _SHORTHANDS:
        return _SHORTHANDS[text]
    if every := re.fullmatch(r"every (\d{1,4})? ?(min|minute|hour)s?", text):
        step, is_hours = int(every[1] or 1), every[2] == "hour"
        if not is_hours and step % 60 == 0:
            step, is_hours = step // 60, True
        if not step or (24 if is_hours else 60) % step:
            raise ToolError("An interval must divide an hour or a day evenly, as 15 minutes does.")
        return f"0 */{step} * * *" if is_hours else f"*/{step} * * * *"
    text = text.replace("noon", "12:00").replace("midnight", "0:00")
    clock = _CLOCK.search(text)
    words = re.findall(r"[^\s,]+", text.replace(clock[0], " ", 1) if clock else text)
    days = [_DAYS.get(word.removesuffix("s"), "") for word in words if word not in _FILLERS]
    if not days or "" in days:
        raise ToolError(_HELP)
    hour, minute = (int(clock[1]), int(clock[2] or 0)) if clock else (0, 0)
    if clock and clock[3]:
        if not 1 <= hour <= 12:
            raise ToolError(_HELP)
        hour = hour % 12 + 12 * (clock[3] == "p")
    elif 0 < hour <= 12 and "night" in text:
        raise ToolError("Say am or pm.")
    return f"{minute} {hour} * * {','.join(day for day in days if day != '*') or '*'}"


def _numbers(field: str, least: int, most: int, names: tuple[str, ...]) -> tuple[int, ...]:
    if field in ("*", "*/1"):
        return ()
    numbers: set[int] = set()
    for number, name in enumerate(names, least):
        field = re.sub(rf"\b{name[:3]}\b", str(number), field)
    for part in field.split(","):
        found = re.fullmatch(r"(?:\*|(\d+)(?:-(\d+))?)(?:/([1-9]\d*))?", part, re.ASCII)
        if not found:
            raise ToolError(_HELP)
        first = int(found[1] or least)
        last = int(found[2] or (first if found[1] and not found[3] else most))
        if not least <= first <= last <= most:
            raise ToolError(f"{part} is not within {least} to {most}. {_HELP}")
        numbers.update(range(first, last + 1, int(found[3] or 1)))
    return tuple(sorted(numbers))
