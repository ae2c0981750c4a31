"""What a program prints, in bounded memory: its start and its end."""

import threading
from typing import IO

from toolcrib.guard.credentials import mask_private_keys
from toolcrib.text.decoding import NotText, decode
from toolcrib.text.wording import byte_size


class Output:
    def __init__(self, kept_bytes: int) -> None:
        self._half = kept_bytes // 2
        self._lock = threading.Lock()
        self._start, self._end = bytearray(), bytearray()
        self._dropped_bytes = self._dropped_lines = 0

    def read_from(self, pipe: IO[bytes]) -> None:
        with pipe:
            while block := pipe.read(65_536):
                self._add(block)

    def take(self) -> bytes:
        """All that has come since the last time, with a line in place of what was not kept."""
        with self._lock:
            gap = f"\n[{self._dropped_lines:,} lines, {self._dropped_bytes:,} bytes, not kept]\n"
            data = bytes(self._start + gap.encode() * bool(self._dropped_bytes) + self._end)
            self._start, self._end = bytearray(), bytearray()
            self._dropped_bytes = self._dropped_lines = 0
        return data

    def _add(self, block: bytes) -> None:
        with self._lock:
            room = self._half - len(self._start)
            self._start += block[:room]
            self._end += block[room:]
            if (excess := len(self._end) - self._half) > 0:
                self._dropped_bytes += excess
                self._dropped_lines += self._end.count(b"\n", 0, excess)
                del self._end[:excess]


def as_text(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        try:
            text = decode(data)
        except NotText:
            text = f"[{byte_size(len(data))}, not all of it text]\n{data.decode(errors='replace')}"
    return mask_private_keys(text)
