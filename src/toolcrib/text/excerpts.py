"""Cuts a stretch of lines out of a stream of text, and says how to go on from there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from toolcrib.text.tokens import MAX_CHARACTERS_PER_TOKEN, leading_lines


@dataclass(frozen=True)
class Excerpt:
    text: str
    line: int
    column: int
    more_follows: bool
    cut_by_budget: bool

    @property
    def last_line(self) -> int:
        return self.line + self.text.removesuffix("\n").count("\n")

    @property
    def continuation(self) -> str:
        """The arguments that read on from where this stops."""
        if self.text.endswith("\n"):
            return f"offset={self.last_line + 1}"
        return f"offset={self.line} column={self.column + len(self.text)}"


def excerpt(blocks: Iterable[str], line: int, column: int, length: int, budget: int) -> Excerpt:
    """From `line` and `column` (both from 1): `length` lines, or with 0 as many as fit."""
    gathered = ""
    for block in _skip_characters(_skip_lines(iter(blocks), line - 1), column - 1):
        gathered += block[: budget * MAX_CHARACTERS_PER_TOKEN + 1]
        if len(gathered) > budget * MAX_CHARACTERS_PER_TOKEN:
            break
    wanted = gathered
    if 0 < length <= gathered.count("\n"):
        wanted = "\n".join(gathered.split("\n", length)[:length]) + "\n"
    text = leading_lines(wanted, budget)
    return Excerpt(text, line, column, len(text) < len(gathered), len(text) < len(wanted))


def count_lines(blocks: Iterable[str]) -> int:
    count, ends_open = 0, False
    for block in filter(None, blocks):
        count += block.count("\n")
        ends_open = not block.endswith("\n")
    return count + ends_open


def _skip_lines(blocks: Iterator[str], count: int) -> Iterator[str]:
    for block in blocks:
        in_block = block.count("\n") if count else 0
        if in_block >= count:
            yield block.split("\n", count)[-1]
            yield from blocks
        count -= in_block


def _skip_characters(blocks: Iterator[str], count: int) -> Iterator[str]:
    for block in blocks:
        yield block[count:]
        count = max(count - len(block), 0)
