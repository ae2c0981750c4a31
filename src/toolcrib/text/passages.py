"""Picks the passages of a long text that answer a question."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from toolcrib.text.ranking import keywords, rank, stem
from toolcrib.text.tokens import count_tokens, shorten

PASSAGE_CHARACTERS = 500
MAX_PASSAGES = 8
NOTHING_FOUND = "[No passage shares a word with the question. This is the start.]"
# Candidates are thinned whenever this many pile up, so memory stays flat on any size of text.
_MAX_CANDIDATES = 5_000
_PAGE_MARK = re.compile(r"\[page (\d+)\]\n")


def page_mark(number: int) -> str:
    """The line that starts each page of a paged document."""
    return f"[page {number}]\n"


@dataclass(frozen=True)
class Passage:
    position: int
    place: str
    text: str

    def __str__(self) -> str:
        return f"[{self.place}]\n{self.text}"


def best_passages(blocks: Iterable[str], question: str, budget: int) -> str:
    """The best passages that fit `budget`, in reading order. Empty when none shares a word."""
    stems = [stem(word) for word in keywords(question)]
    candidates: list[Passage] = []
    for passage in _split(blocks):
        lowered = passage.text.lower()
        if any(start in lowered for start in stems):
            candidates.append(passage)
        if len(candidates) == _MAX_CANDIDATES:
            candidates = _best(candidates, question, _MAX_CANDIDATES // 50)
    chosen: list[Passage] = []
    room = budget
    for passage in _best(candidates, question, MAX_PASSAGES):
        room -= count_tokens(str(passage)) + 2
        if room < 0 and chosen:
            break
        chosen.append(passage)
    chosen.sort(key=lambda passage: passage.position)
    return shorten("\n\n".join(map(str, chosen)), budget)


def _best(passages: list[Passage], question: str, limit: int) -> list[Passage]:
    return [passages[at] for at in rank(question, (passage.text for passage in passages), limit)]


def _split(blocks: Iterable[str]) -> Iterator[Passage]:
    line, page = 1, ""
    for position, piece in enumerate(_pieces(blocks)):
        first, line = line, line + piece.count("\n")
        if mark := _PAGE_MARK.match(piece):
            page, piece = mark[1], piece[mark.end() :]
        last = line - piece.endswith("\n")
        lines = f"line {first}" if first == last else f"lines {first}-{last}"
        yield Passage(position, f"page {page}" if page else lines, piece.strip("\n"))


def _pieces(blocks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for block in blocks:
        text, start = rest + block, 0
        while len(text) - start > PASSAGE_CHARACTERS or "\n[page " in text[start:]:
            end = _break_point(text, start)
            yield text[start:end]
            start = end
        rest = text[start:]
    yield rest


def _break_point(text: str, start: int) -> int:
    """Where the passage at `start` ends: at a new page, else a paragraph, line or sentence."""
    limit = start + PASSAGE_CHARACTERS
    if (new_page := text.find("\n[page ", start, limit + len("[page "))) >= 0:
        return new_page + 1
    for separator in ("\n\n", "\n", ". ", " "):
        at = text.rfind(separator, start + PASSAGE_CHARACTERS // 3, limit)
        if at >= 0:
            return at + len(separator)
    return limit
