"""Small numbers as people write them."""

import re

_UP_TO_TWENTY = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_WORDS = {word: at for at, word in enumerate(_UP_TO_TWENTY.split(), 1)}
_WORDS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "dozen": 12}
NUMBER = rf"\d{{1,9}}|{'|'.join(_WORDS)}"
FIGURE = re.compile(r"\s*([^\d]{3,60}?[:=])\s*\W?(\d[\d,]*(?:\.\d+)?)(\D*)")
"""A line such as "Weight: 6 kg": its label, its number and its unit."""


def number_in(word: str) -> int:
    return int(word) if word.isdecimal() else _WORDS[word.lower()]


def numbers_in(text: str) -> list[int]:
    return [number_in(word) for word in re.findall(rf"\b(?:{NUMBER})\b", text, re.IGNORECASE)]


def asks_how_many(text: str) -> bool:
    return (
        re.search(r"\b(?:how many|how often|count|tally|number of)\b", text, re.IGNORECASE)
        is not None
    )


def plain_figures(text: str) -> str:
    """With 1200 in place of 1,200 and 1.2k."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    return re.sub(r"\b(\d{1,9}(?:\.\d{1,3})?)k\b", lambda it: str(round(float(it[1]) * 1000)), text)
