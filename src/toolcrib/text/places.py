"""The marks that divide a document's text into pages, slides, sheets and the like."""

import re
from collections.abc import Iterable, Iterator

PLACE_MARK = re.compile(r"^\[((?:page|slide|section|cell|message) \d+|sheet .{1,100})\]\n", re.M)


def place_mark(unit: str, number: int) -> str:
    return f"[{unit} {number}]\n"


def places(blocks: Iterable[str], last_line: float = float("inf")) -> Iterator[tuple[str, int]]:
    """Each place up to `last_line`, such as `page 3`, and its line. Blocks end where lines do."""
    line = 1
    for block in blocks:
        counted_to = 0
        for mark in PLACE_MARK.finditer(block):
            line += block.count("\n", counted_to, mark.start())
            counted_to = mark.start()
            if line > last_line:
                return
            yield mark[1], line
        line += block.count("\n", counted_to)
        if line > last_line:
            return
