"""Reaches any part of a very large text file without reading it all again.

The file is mapped once, in sections. The map holds where each starts and a filter of its words,
never text: what is shown is always read from the file, and masked.
"""

import io
import math
import os
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import BinaryIO

import msgspec

from toolcrib.formats.documents import BLOCK_BYTES, opened, text_cache
from toolcrib.guard.reading import Entry, Reader
from toolcrib.store.text_cache import fingerprint
from toolcrib.text.blocks import SECRET_REACH, safe_end
from toolcrib.text.decoding import BYTE_ORDER_MARK, decode, first_encoding
from toolcrib.text.passages import MAX_PASSAGES, Candidates
from toolcrib.text.word_filter import may_hold, word_filter

SECTION_CHARACTERS = 1 << 18
MAX_SECTIONS_SEARCHED = 256
_PARTLY_SEARCHED = "\n[These words are common here, so only part was searched. Try file_search.]"


class _Section(msgspec.Struct, array_like=True):
    position: str
    """What TextIOWrapper.tell gave, which can be too large for a stored integer."""
    line: int
    checksum: int
    words: bytes


class _Map(msgspec.Struct):
    version: str | None = None
    encoding: str = "utf-8"
    line_count: int = 0
    sections: list[_Section] = []


@dataclass
class LargeText:
    files: Reader
    file: Entry
    encoding: str | None

    def line_count(self) -> int:
        return self._lines.line_count

    def near(self, line: int) -> tuple[Iterator[str], int]:
        """The text from somewhere before `line`, and the line that it starts in."""
        sections = self._lines.sections
        section = sections[max(bisect_left(sections, line, key=lambda each: each.line) - 1, 0)]
        return self._text_from(section, self._lines.encoding), section.line

    def last_lines(self, count: int) -> str | None:
        """Needs no map, so it suits a log that is growing. None if they are too long for that."""
        with opened(self.files, self.file) as stream:
            encoding = self.encoding or first_encoding([stream.read(BLOCK_BYTES)])
            # A multiple of four is between two units of UTF-16 and UTF-32.
            stream.seek(max(stream.seek(0, os.SEEK_END) - BLOCK_BYTES, 0) // 4 * 4)
            end = stream.read(2 * BLOCK_BYTES)
            text = decode(end if encoding else end.partition(b"\n")[2], encoding)
        # The start may be the rest of a key, which can't be recognised.
        text = self.files.masked(self.file, text)[SECRET_REACH:]
        earlier, *lines = text.removesuffix("\n").rsplit("\n", count)
        return text[len(earlier) + 1 :] if len(lines) == count else None

    def passages(self, question: str, budget: int) -> str:
        """Reads the most promising sections, until none can hold a better passage."""
        found, mapped = Candidates(question), self._map(with_words=True)
        held = [[t for t in found.terms if may_hold(each.words, t)] for each in mapped.sections]
        counts = Counter(term for terms in held for term in terms)

        def worth(terms: list[str] | tuple[str, ...]) -> float:
            return sum(math.log(1 + len(held) / counts[term]) for term in terms if counts[term])

        promising = [(worth(terms), at) for at, terms in enumerate(held) if terms]
        for searched, (promise, at) in enumerate(sorted(promising, key=lambda each: -each[0])):
            best = max(map(worth, found.combinations), default=0)
            if searched >= MAX_PASSAGES and best >= promise:
                break
            if searched == MAX_SECTIONS_SEARCHED:
                return found.text(budget) + _PARTLY_SEARCHED
            section = mapped.sections[at]
            found.add([next(self._text_from(section, mapped.encoding), "")], section.line)
        return found.text(budget)

    @cached_property
    def _lines(self) -> _Map:
        return self._map(with_words=False)

    def _text_from(self, section: _Section, encoding: str) -> Iterator[str]:
        with opened(self.files, self.file) as stream:
            for _, text in _sections(stream, encoding, int(section.position)):
                yield self.files.masked(self.file, text)

    def _map(self, *, with_words: bool) -> _Map:
        cache, key = text_cache(self.files), f"map {with_words} {self.encoding} {self.file.path}"
        earlier = _load(cache.open(key))
        with opened(self.files, self.file) as stream:
            version = fingerprint(stream)
            if version and version == earlier.version:
                return earlier
            mapped = self._scan(stream, earlier, with_words)
            mapped.version = version if fingerprint(stream) == version else None
        if not self.files.is_credential(self.file):
            cache.keep(key, [msgspec.msgpack.encode(mapped)])
        return mapped

    def _scan(self, stream: BinaryIO, earlier: _Map, with_words: bool) -> _Map:
        blocks = iter(partial(stream.read, BLOCK_BYTES), b"")
        encoding = self.encoding or first_encoding(blocks) or "utf-8"
        # A log that has only grown keeps the filters of its unchanged sections.
        known = {(each.position, each.checksum): each.words for each in earlier.sections}
        sections, line, text = [], 1, ""
        for position, text in _sections(stream, encoding, 0):
            checksum, words = 0, b""
            if with_words:
                checksum = zlib.crc32(text.encode(errors="replace"))
                words = known.get((position, checksum)) or word_filter(text)
            sections.append(_Section(position, line, checksum, words))
            line += text.count("\n")
        return _Map(None, encoding, line - text.endswith("\n"), sections)


def _load(saved: BinaryIO | None) -> _Map:
    if saved is None:
        return _Map()
    with saved:
        try:
            return msgspec.msgpack.decode(saved.read(), type=_Map)
        except msgspec.DecodeError:
            return _Map()


def _sections(stream: BinaryIO, encoding: str, position: int) -> Iterator[tuple[str, str]]:
    """Each section's position and text. A section can be masked alone."""
    reader = io.TextIOWrapper(stream, encoding, "replace")
    try:
        reader.seek(position)
        while text := reader.read(SECTION_CHARACTERS) + reader.readline(SECRET_REACH):
            limit = len(text) + 4 * SECRET_REACH
            while safe_end(text) < len(text) < limit and (more := reader.readline(SECRET_REACH)):
                text += more
            if (end := safe_end(text)) < len(text) and len(text) >= limit:
                reader.seek(position)
                text = reader.read(end)
            yield str(position), text if position else text.removeprefix(BYTE_ORDER_MARK)
            position = reader.tell()
    finally:
        if not stream.closed:
            reader.detach()
