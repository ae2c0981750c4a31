"""Regular expressions from outside, which may be broken or may never finish."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from toolcrib.errors import ToolError

if TYPE_CHECKING:
    import regex

SECONDS_TO_MATCH = 5
MAX_CHARACTERS = 20_000
_MAX_UNROLLED = 200_000
_TOKEN = re.compile(r"\\.|\[\^?(?:[^][\\]|\\.)+\]|\{ *(?P<least>\d[\d\s]*)[,\d\s]*\}|\S")

_PIECE = re.compile(
    r"(?P<plain>[\w =:,<>/'\"@#%&~;!-])(?![?*{])"
    r"|\\(?P<escaped>\W)(?![?*{])"
    r"|\\[\WdDwWsSbBAZ]|\[\^?(?:[^][\\]|\\.)+\]|\{[\d,]+\}|[^][\\{|]"
)


def compile_pattern(expression: str, argument: str, *, case_sensitive: bool) -> regex.Pattern[str]:
    import regex

    if len(expression) > MAX_CHARACTERS:
        raise ToolError(f"As a pattern, {argument} is at most {MAX_CHARACTERS:,} characters.")
    if _unrolled_size(expression) > _MAX_UNROLLED:
        raise ToolError(f"{argument} repeats too much. Use smaller counts in {{}}, or * for any.")
    flags = regex.MULTILINE | (0 if case_sensitive else regex.IGNORECASE)
    try:
        return regex.compile(expression, flags)
    except (regex.error, RecursionError, ValueError) as error:
        raise ToolError(f"{argument} is not a valid regular expression: {error}.") from None


def _unrolled_size(expression: str) -> int:
    """The compiler copies what must repeat, so `a{100000000}` would take gigabytes."""
    groups, last = [0], 0
    for token in _TOKEN.finditer(expression):
        if token["least"] or token[0] == "+":
            times = int("".join(token["least"].split())[:12]) if token["least"] else 2
            groups[-1] += last * max(times - 1, 0)
            last *= max(times, 1)
        elif token[0] == "(":
            groups.append(0)
        else:
            last = groups.pop() if token[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


@contextmanager
def slow_pattern_refused() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise ToolError(
            f"The regular expression took over {SECONDS_TO_MATCH} s. Make it simpler."
        ) from None


def expand(match: regex.Match[str], template: str) -> str:
    r"""`template` with `\1`, `$1`, `\g<name>` and `$<name>` filled in. `$$` is a dollar sign."""

    def fill(found: re.Match[str]) -> str:
        if found[0] in _ESCAPES:
            return _ESCAPES[found[0]]
        group = "0" if found[0] == "$&" else found[found.lastindex or 0]
        try:
            return match[int(group[:9]) if group.isdecimal() else group] or ""
        except IndexError:
            raise ToolError(
                f"new refers to {found[0]}, but the pattern has no such group. "
                "Write $$ for a dollar sign and \\\\ for a backslash."
            ) from None

    return _REFERENCE.sub(fill, template)


_ESCAPES = {"$$": "$", "\\\\": "\\", "\\n": "\n", "\\t": "\t"}
_REFERENCE = re.compile(r"\$[$&]|\\[\\nt]|[$\\](\d\d?)|(?:\$|\\g)<(\w+)>")


def required_text(expression: str) -> str:
    """Text that every match holds. Empty where the expression is not simple enough to tell."""
    if "(?" in expression or "(*" in expression:
        return ""
    runs, depth, at = [""], 0, 0
    while at < len(expression):
        if (piece := _PIECE.match(expression, at)) is None:
            return ""
        at = piece.end()
        depth += {"(": 1, ")": -1}.get(piece[0], 0)
        if piece.lastgroup and not depth:
            runs[-1] += piece[piece.lastgroup]
        else:
            runs.append("")
    return max(runs, key=len)
