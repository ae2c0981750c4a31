"""Differences between two texts."""

import difflib

from toolcrib.text.wording import counted
from toolcrib.tools.files.text_file import LINE_END

_LINES_AROUND = 2
# Matching lines up takes time that grows with the square of their number.
_MOST_LINES_MATCHED = 20_000


def unified_diff(before: str, after: str, names: tuple[str, str]) -> str:
    """Empty where the lines are the same. Pass texts that have been masked."""
    old, new = LINE_END.split(before), LINE_END.split(after)
    if old == new:
        return ""
    if not old[-1] and not new[-1]:
        old, new = old[:-1], new[:-1]
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    start, end = max(start - _LINES_AROUND, 0), max(end - _LINES_AROUND, 0)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    lines = [f"--- {names[0]}", f"+++ {names[1]}"]
    if (left_out := max(len(old), len(new)) - _MOST_LINES_MATCHED) > 0:
        lines.insert(0, f"(Only the start: {counted(left_out, 'more line')} were not compared.)")
    matcher = difflib.SequenceMatcher(None, old[:_MOST_LINES_MATCHED], new[:_MOST_LINES_MATCHED])
    for group in matcher.get_grouped_opcodes(_LINES_AROUND):
        (_, old_from, _, new_from, _), (_, _, old_to, _, new_to) = group[0], group[-1]
        ranges = (
            _range(start + old_from, old_to - old_from),
            _range(start + new_from, new_to - new_from),
        )
        lines.append("@@ -{} +{} @@".format(*ranges))
        for kind, old_start, old_end, new_start, new_end in group:
            lines += [(" " if kind == "equal" else "-") + line for line in old[old_start:old_end]]
            lines += ["+" + line for line in new[new_start:new_end] if kind != "equal"]
    return "\n".join(lines)


def _shared_start(old: list[str], new: list[str]) -> int:
    shorter = min(len(old), len(new))
    return next((at for at in range(shorter) if old[at] != new[at]), shorter)


def _range(lines_before: int, length: int) -> str:
    return f"{lines_before + bool(length)},{length}"
