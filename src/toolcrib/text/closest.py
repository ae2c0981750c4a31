"""Orders lines that each hold only some words of a question."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import Protocol, TypeVar

WEEKDAYS = {day[:3].lower(): day.lower() for day in calendar.day_name}
_SHORT_DAY = re.compile(rf"^(?:{'|'.join(WEEKDAYS)})\b")
_NEARBY_LINES = 10
# "Tenant: Ann" and "Deposit: 600" answer a question together, if they stand close.
_WEIGHT_NEARBY, _WEIGHT_ELSEWHERE = 0.7, 0.2
_MOST_A_FILE = 3


class Placed(Protocol):
    @property
    def path(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def text(self) -> str: ...


Line = TypeVar("Line", bound=Placed)


def stems_in(text: str, stems: Sequence[str]) -> frozenset[str]:
    """Those that start a word. Some scripts set no words apart, so only Latin ones must."""
    text = text.lower()
    text = _SHORT_DAY.sub(lambda day: WEEKDAYS[day[0]], text)
    found = (stem for stem in stems if stem in text)
    return frozenset(stem for stem in found if re.search(rf"(?<![a-z]){re.escape(stem)}", text))


def closest(lines: Sequence[Line], stems: Sequence[str], limit: int) -> list[Line]:
    """Best first. Rare words count most, and so do those in the file's name or on lines nearby."""
    by_file: dict[str, dict[Line, frozenset[str]]] = defaultdict(dict)
    for line in lines:
        by_file[line.path][line] = stems_in(f"{line.path} {line.text}", stems)
    files_with = Counter(
        stem for held in by_file.values() for stem in frozenset().union(*held.values())
    )
    worth = {stem: log(1 + len(by_file) / count) for stem, count in files_with.items()}

    def score(line: Line) -> float:
        weights: dict[str, float] = defaultdict(float)
        for other, held in by_file[line.path].items():
            is_nearby = abs(other.line - line.line) <= _NEARBY_LINES
            weight = 1 if other is line else _WEIGHT_NEARBY if is_nearby else _WEIGHT_ELSEWHERE
            weights |= {stem: max(weights[stem], weight) for stem in held}
        return sum(worth[stem] * weight for stem, weight in weights.items())

    chosen: list[Line] = []
    room = max(_MOST_A_FILE, limit // max(len(by_file), 1))
    for line in sorted(lines, key=lambda line: (-score(line), len(line.text))):
        if by_file[line.path][line] and sum(each.path == line.path for each in chosen) < room:
            chosen.append(line)
        if len(chosen) == limit:
            break
    return chosen
