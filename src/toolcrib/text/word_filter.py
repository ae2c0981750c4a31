"""A Bloom filter of a text's words: small, and never wrong when it says that one is absent."""

import string
from collections.abc import Iterator
from zlib import crc32

from toolcrib.text.ranking import SHORTEST_STEM, spaced, words

_BYTES_PER_WORD = 2
_MULTIPLIERS = (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F)
_SEPARATORS = bytes(code for code in range(128) if not chr(code).isalnum())
_TO_WORDS = bytes.maketrans(
    string.ascii_uppercase.encode() + _SEPARATORS,
    string.ascii_lowercase.encode() + b" " * len(_SEPARATORS),
)


def word_filter(text: str) -> bytes:
    import numpy as np

    terms = _terms(text)
    size = min(len(terms) * _BYTES_PER_WORD, len(text) // 10) + 64
    hashes = np.fromiter(map(crc32, terms), np.uint64, len(terms))
    bits = np.zeros(size * 8, np.bool_)
    for multiplier in _MULTIPLIERS:
        bits[(hashes * np.uint64(multiplier) >> np.uint64(16)) % np.uint64(len(bits))] = True
    return np.packbits(bits, bitorder="little").tobytes()


def may_hold(bits: bytes, term: str) -> bool:
    """`term` is a word in small letters, or a stem followed by `*`."""
    code = crc32(term.removesuffix("*").encode())
    for multiplier in _MULTIPLIERS:
        byte, bit = divmod((code * multiplier >> 16) % (len(bits) * 8), 8)
        if not bits[byte] >> bit & 1:
            return False
    return True


def _terms(text: str) -> set[bytes]:
    # Splitting bytes is many times faster than a regular expression, and settles most words.
    terms = set(text.encode(errors="replace").translate(_TO_WORDS).split())
    plain = [term.decode() for term in filter(bytes.isalpha, terms)]
    others: set[str] = set()
    if not text.isascii():
        unsplit = {term for term in terms if not term.isascii()}
        terms -= unsplit
        others = set(words(spaced(b" ".join(unsplit).decode())))
    terms.update(start.encode() for word in (*plain, *others) for start in _starts(word))
    return terms


def _starts(word: str) -> Iterator[str]:
    yield word
    if word.isalpha():
        yield from (word[:length] for length in range(SHORTEST_STEM, min(len(word), 30)))
