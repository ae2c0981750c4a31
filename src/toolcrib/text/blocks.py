"""Cuts a stream of text only where no secret can be cut in two, which would hide it from a mask."""

from collections.abc import Iterable, Iterator

SECRET_REACH = 16_384
"""More characters than the longest private key has."""


def safe_end(text: str) -> int:
    """The length of the start of `text` that ends a line, outside any key block."""
    floor = max(len(text) - SECRET_REACH, 0)
    end = text.rfind("\n", floor) + 1 or text.rfind(" ", floor) + 1 or floor
    begin = text.rfind("-----BEGIN ", max(end - SECRET_REACH, 0), end + len("-----BEGIN"))
    if begin >= 0 and text.find("-----END ", begin, end) < 0:
        return text.rfind("\n", max(begin - SECRET_REACH, 0), begin) + 1 or begin
    return end


def whole_blocks(blocks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for block in filter(None, blocks):
        text = rest + block
        # A short start waits, so that a small file is masked in one piece.
        end = safe_end(text) if len(text) > SECRET_REACH else 0
        if end:
            yield text[:end]
        rest = text[end:]
    if rest:
        yield rest
