"""Small numbers as people write them."""

import re

_UP_TO_TWENTY = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_WORDS = {word: at for at, word in enumerate(_UP_TO_TWENTY.split(), 1)}
_WORDS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "dozen": 12}
NUMBER = rf"\d{{1,9}}|{'|'.join(_WORDS)}"
FIGURE = re.compile(r"\s*([^\d]{3,60}?[:=])\s*\W?(\d[\d,]*(?:\.\d+)?)\D*")
"""A line such as "Deposit: 600": its label, and its number."""


def number_in(word: str) -> int:
    return int(word) if word.isdecimal() else _WORDS[word.lower()]


def numbers_in(text: str) -> list[int]:
    return [number_in(word) for word in re.findall(rf"\b(?:{NUMBER})\b", text, re.IGNORECASE)]


def asks_how_many(text: str) -> bool:
    return (
        re.search(r"\b(?:how many|how often|count|tally|number of)\b", text, re.IGNORECASE)
        is not None
    )
