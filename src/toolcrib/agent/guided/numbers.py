"""Small numbers as people write them."""

import re

_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBER = rf"\d{{1,9}}|{'|'.join(_WORDS)}"


def number_in(word: str) -> int:
    return int(word) if word.isdecimal() else _WORDS.index(word.lower()) + 1


def numbers_in(text: str) -> list[int]:
    return [number_in(word) for word in re.findall(rf"\b(?:{NUMBER})\b", text, re.IGNORECASE)]


def asks_how_many(text: str) -> bool:
    return (
        re.search(r"\b(?:how many|how often|count|tally|number of)\b", text, re.IGNORECASE)
        is not None
    )
