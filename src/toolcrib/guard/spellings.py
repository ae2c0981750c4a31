"""Finds a secret in text however a server or a program has written it back."""

import base64
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

_ANCHOR_CHARACTERS = 12
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}
_OTHER_WAYS = {" ": [r"\+"], "\n": [r"\\n", r"\r\n"], "\t": [r"\\t"]}
_LINE_BREAK = r"(?:\r?\n|(?:\\r)?\\n)?"


@dataclass(frozen=True)
class Spelling:
    """One encoding of a secret. Its punctuation may be escaped for a URL, JSON or HTML."""

    text: str
    may_wrap: bool = False

    def replace(self, text: str, mask: str) -> str:
        # Plain searches rule out nearly all text, so the pattern is seldom even compiled.
        for anchor in self.anchors:
            if anchor in text:
                return self._pattern.sub(lambda found: mask + "\n" * found[0].count("\n"), text)
        return text

    @cached_property
    def anchors(self) -> list[str]:
        """Runs that no escaping changes. A line break can spoil only one of two."""
        middle = len(self.text) // 2
        parts = (self.text[:middle], self.text[middle:]) if self.may_wrap else (self.text,)
        longest = (max(re.split(r"[^A-Za-z0-9]+", part), key=len) for part in parts)
        return [run[:_ANCHOR_CHARACTERS] for run in longest]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile((_LINE_BREAK if self.may_wrap else "").join(map(_escapable, self.text)))


class Spellings:
    """Every spelling of some secrets, which are masked in the order given."""

    def __init__(self, secrets: Iterable[str]) -> None:
        self._all = [spelling for secret in secrets for spelling in spellings_of(secret)]
        self._anchors = {anchor for spelling in self._all for anchor in spelling.anchors}

    def replace(self, text: str, mask: str) -> str:
        if any(map(text.__contains__, self._anchors)):
            for spelling in self._all:
                text = spelling.replace(text, mask)
        return text


def spellings_of(secret: str) -> list[Spelling]:
    raw = secret.encode(errors="replace")
    whole = [secret, raw.hex(), raw.hex().upper()]
    encoded = [Spelling(text, may_wrap=True) for text in _in_base64(raw)]
    return list(dict.fromkeys([*map(Spelling, whole), *encoded]))


def _in_base64(raw: bytes) -> Iterator[str]:
    """Inside a longer text, such as user:password, a secret can start at three offsets."""
    for offset in range(3):
        # The characters at each end also hold bits of the neighbouring bytes.
        start, end = (offset * 8 + 5) // 6, (offset + len(raw)) * 8 // 6
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            yield encode(bytes(offset) + raw).decode()[start:end]


def _escapable(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    percents = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    units = character.encode("utf-16-be", errors="replace").hex(" ", 2).split()
    code = ord(character)
    escapes = [
        percents,
        "".join(rf"\\u{unit}" for unit in units),
        f"&#0*{code};",
        f"&#x0*{code:x};",
    ]
    if character in _ENTITIES:
        escapes.append(_ENTITIES[character])
    ways = [f"(?i:{'|'.join(escapes)})", *_OTHER_WAYS.get(character, ())]
    return f"(?:{'|'.join(ways)}|\\\\?{re.escape(character)})"
