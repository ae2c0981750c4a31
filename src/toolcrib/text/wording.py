"""Small pieces of phrasing that messages share."""

import difflib
from collections.abc import Iterable, Sequence


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def byte_size(size: float) -> str:
    for unit in ("B", "KB", "MB"):
        if size < 1000:
            return f"{size:.0f} {unit}"
        size /= 1000
    return f"{size:.1f} GB"


def listed(items: Sequence[object], limit: int = 8) -> str:
    shown = ", ".join(map(str, items[:limit]))
    return f"{shown} and {len(items) - limit:,} more" if len(items) > limit else shown


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choices, with a leading space; empty if none is near."""
    by_lowered = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(word.lower()[:200], by_lowered, n=3)
    return f" Did you mean {' or '.join(by_lowered[match] for match in near)}?" if near else ""
