"""Picks the passages of a long text that answer a question."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from toolcrib.text.places import PLACE_MARK
from toolcrib.text.ranking import is_unspaced, keywords, rank, stem
from toolcrib.text.tokens import count_tokens, shorten

PASSAGE_CHARACTERS = 500
MAX_PASSAGES = 8
NOTHING_FOUND = "[No passage shares a word with the question. This is the start.]"
# Candidates are thinned whenever this many pile up, so memory stays flat on any size of text.
_MAX_CANDIDATES = 5_000
# Passages that hold just the same words of the question differ little in worth.
_MAX_ALIKE = 200


@dataclass(frozen=True)
class Passage:
    position: tuple[int, int]
    place: str
    text: str

    def __str__(self) -> str:
        return f"[{self.place}]\n{self.text}"


class Candidates:
    """Gathers the passages that share words with a question, from stretches in any order."""

    def __init__(self, question: str) -> None:
        self._question = question
        self._passages: list[Passage] = []
        words = keywords(question)
        self.terms = {word: _term_pattern(word, whole=True) for word in words}
        """Each word, and each stem followed by `*`."""
        self.terms |= {f"{stem(word)}*": _term_pattern(stem(word), whole=False) for word in words}
        self.combinations: Counter[tuple[str, ...]] = Counter()
        """How many passages hold each set of terms."""

    def add(self, blocks: Iterable[str], first_line: int = 1) -> None:
        for passage in _split(blocks, first_line):
            held = self._terms_in(passage)
            if not held:
                continue
            self.combinations[held] += 1
            if self.combinations[held] <= _MAX_ALIKE:
                self._passages.append(passage)
            if len(self._passages) == _MAX_CANDIDATES:
                self._passages = self._best(_MAX_CANDIDATES // 50)

    def text(self, budget: int) -> str:
        """The best passages that fit `budget`, in reading order. Empty when there are none."""
        chosen: list[Passage] = []
        room = budget
        for passage in self._telling(self._best(MAX_PASSAGES)):
            room -= count_tokens(str(passage)) + 2
            if room < 0 and chosen:
                break
            chosen.append(passage)
        chosen.sort(key=lambda passage: passage.position)
        return shorten("\n\n".join(map(str, chosen)), budget)

    def _telling(self, passages: list[Passage]) -> list[Passage]:
        """Without those that hold only the commoner words of one that holds many more."""
        held = [self._terms_in(passage) for passage in passages]
        return [
            passage
            for passage, terms in zip(passages, held, strict=True)
            if not (set(terms) < set(held[0]) and len(terms) * 2 <= len(held[0]))
        ]

    def _terms_in(self, passage: Passage) -> tuple[str, ...]:
        lowered = passage.text.lower()
        return tuple(term for term, pattern in self.terms.items() if pattern.search(lowered))

    def _best(self, limit: int) -> list[Passage]:
        texts = (passage.text for passage in self._passages)
        return [self._passages[at] for at in rank(self._question, texts, limit)]


def best_passages(blocks: Iterable[str], question: str, budget: int) -> str:
    """The best passages that fit `budget`, in reading order. Empty when none shares a word."""
    candidates = Candidates(question)
    candidates.add(blocks)
    return candidates.text(budget)


def _term_pattern(term: str, *, whole: bool) -> re.Pattern[str]:
    if is_unspaced(term):
        return re.compile(term)
    # With the literal first, the search skips ahead instead of trying every position.
    return re.compile(rf"{term}(?<![a-z0-9]{term})" + (r"(?![a-z0-9])" if whole else ""))


def _split(blocks: Iterable[str], line: int) -> Iterator[Passage]:
    section = ""
    for number, piece in enumerate(_pieces(blocks)):
        first, line = line, line + piece.count("\n")
        if mark := PLACE_MARK.match(piece):
            section, piece = mark[1], piece[mark.end() :]
        last = line - piece.endswith("\n")
        place = f"line {first}" if first == last else f"lines {first}-{last}"
        if section:
            place = section if section.startswith(("page", "slide")) else f"{section}, {place}"
        yield Passage((first, number), place, piece.strip("\n"))


def _pieces(blocks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for block in blocks:
        text, start = rest + block, 0
        marks = [mark.start() for mark in PLACE_MARK.finditer(text)] if "]\n" in text else []
        for end in [*marks, len(text)]:
            while end > (limit := _reach(text, start)):
                cut = _break_point(text, start, limit)
                yield text[start:cut]
                start = cut
            if start < end < len(text):
                yield text[start:end]
                start = end
        rest = text[start:]
    yield rest


def _reach(text: str, start: int) -> int:
    """Other scripts take more tokens for a character, much as they take more bytes."""
    stretch = text[start : start + PASSAGE_CHARACTERS]
    if stretch.isascii():
        return start + PASSAGE_CHARACTERS
    return start + PASSAGE_CHARACTERS * len(stretch) // len(stretch.encode(errors="replace"))


def _break_point(text: str, start: int, limit: int) -> int:
    """Where the passage at `start` ends: at a paragraph, else a line, sentence or word."""
    for separator in ("\n\n", "\n", ". ", "。", " ", ","):
        at = text.rfind(separator, start + (limit - start) // 3, limit)
        if at >= 0:
            return at + len(separator)
    return limit
