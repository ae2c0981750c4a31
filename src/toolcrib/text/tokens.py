"""Counts tokens without the model's tokenizer, erring on the high side.

Most servers offer no tokenizer, and Ollama drops the start of a long prompt without a word, so a
low count costs more than a high one. The pieces follow the least thrifty tokenizers in use: one
token per digit, and more than one per character outside ASCII. An English-only tokenizer can still
need a third more for another language, which the loop meets by retrying with less.
"""

import re
from functools import lru_cache

_PIECE = (
    rb"(?<=[a-z])[a-z]{1,3}+(?![A-Z0-9])| ?[A-Z]?[a-z]{1,5}(?![A-Z0-9])|\n? {2,8}| ?[A-Za-z]"
    rb"|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]|[\s\S]"
)
_ONE_PIECE = re.compile(_PIECE)
MAX_CHARACTERS_PER_TOKEN = 9
_last_cut = ("", 0)
"""With its budget. A tool fits its text, and then the call path asks whether it fits."""


def count_tokens(text: str) -> int:
    return _ONE_PIECE.subn(b"", text.encode(errors="replace"))[1]


@lru_cache(maxsize=64)
def _leading_pieces(count: int) -> re.Pattern[bytes]:
    return re.compile(rb"(?:%b){0,%d}+" % (_PIECE, count))


def leading_tokens(text: str, budget: int) -> str:
    """The longest start of `text` that fits `budget`."""
    budget = max(budget, 0)
    data = text[: budget * MAX_CHARACTERS_PER_TOKEN].encode(errors="replace")
    if len(data) > budget and (match := _leading_pieces(budget).match(data)):
        data = match[0]
    return text[: len(data.decode(errors="ignore"))]


def fits(text: str, budget: int) -> bool:
    known, within = _last_cut
    return (within <= budget and known == text) or len(leading_tokens(text, budget)) == len(text)


def leading_lines(text: str, budget: int) -> str:
    """Like `leading_tokens`, but ends at a line's end unless the first line alone is too long."""
    global _last_cut
    start = leading_tokens(text, budget)
    if len(start) == len(text):
        _last_cut = (text, budget)
        return text
    return start[: start.rfind("\n") + 1] or start


def shorten(text: str, budget: int) -> str:
    """`text` within `budget`, marked where it was cut."""
    if fits(text, budget):
        return text
    mark = " [cut]"
    return leading_tokens(text, budget - count_tokens(mark)) + mark


def split_to_fit(text: str, budget: int, max_characters: int | None = None) -> list[str]:
    """All of `text`, in parts that each fit, broken between lines where possible."""
    reach = min(budget * MAX_CHARACTERS_PER_TOKEN, max_characters or len(text))
    parts, start = [], 0
    while start < len(text):
        part = leading_tokens(text[start : start + reach], budget)
        if start + len(part) < len(text):
            part = part[: part.rfind("\n") + 1] or part
        parts.append(part)
        start += len(part)
    return parts
