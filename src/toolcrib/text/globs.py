"""Glob patterns as people and models write them."""

import fnmatch
import re
from collections.abc import Callable, Sequence
from functools import cache

_MAX_ALTERNATIVES = 64
_MAX_CHARACTERS = 1000


def glob_matcher(pattern: str) -> Callable[[str], bool]:
    """A test for relative paths with forward slashes, which ignores letter case.

    A pattern matches the end of a path, so `*.py` finds every depth. `**` spans folders, `{a,b}`
    offers choices, and plain text matches any name that contains it.
    """
    if len(pattern) > _MAX_CHARACTERS:
        raise ValueError(f"it is longer than {_MAX_CHARACTERS:,} characters")
    pattern = pattern.lower().replace("\\", "/").removeprefix("./").strip("/")
    has_wildcard = any(character in pattern for character in "*?{")
    alternatives = _expand(pattern) if has_wildcard else [pattern]
    compiled = [[_segment(part) for part in each.split("/")] for each in alternatives]
    literal_depth = 0 if has_wildcard else pattern.count("/") + 1

    # Most paths fail on their last name, so that is tried first, in one step.
    last_names = "|".join(fnmatch.translate(each.rpartition("/")[2]) for each in alternatives)
    fits_last_name = re.compile(last_names).match

    def matches(path: str) -> bool:
        path = path.lower()
        if literal_depth and pattern in "/".join(path.split("/")[-literal_depth:]):
            return True
        if not fits_last_name(path, path.rfind("/") + 1):
            return False
        names = path.split("/")
        return any(_matches_end(segments, names) for segments in compiled)

    return matches


def _expand(pattern: str) -> list[str]:
    patterns = [""]
    for index, piece in enumerate(re.split(r"\{([^{}]*)\}", pattern)):
        choices = piece.split(",") if index % 2 else [piece]
        patterns = [start + choice for start in patterns for choice in choices]
        if len(patterns) > _MAX_ALTERNATIVES:
            raise ValueError(f"it offers more than {_MAX_ALTERNATIVES} choices")
    return patterns


def _segment(part: str) -> re.Pattern[str] | None:
    """None stands for `**`."""
    return None if part == "**" else re.compile(fnmatch.translate(part))


def _matches_end(segments: Sequence[re.Pattern[str] | None], names: Sequence[str]) -> bool:
    if segments[-1] is not None and not segments[-1].match(names[-1]):
        return False

    @cache
    def match(segment_count: int, name_count: int) -> bool:
        if segment_count == 0:
            return True
        segment = segments[segment_count - 1]
        if segment is None:
            return any(match(segment_count - 1, fewer) for fewer in range(name_count + 1))
        if name_count == 0 or not segment.match(names[name_count - 1]):
            return False
        return match(segment_count - 1, name_count - 1)

    return match(len(segments), len(names))
