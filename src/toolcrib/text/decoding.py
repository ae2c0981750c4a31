"""Bytes to text. The one place where an encoding is guessed."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

from toolcrib.errors import ToolError

BYTE_ORDER_MARK = "\ufeff"
_SAMPLE_BYTES = 65_536
# Coloured logs are text, but their escape codes read as binary to the detector.
_TERMINAL_CODES_AS_SPACES = bytes.maketrans(b"\x07\x08\x1b", b"   ")
# A few lone letters or signs, as in `20°C`, are too little to tell one code page from another.
# The detector then chooses only between Unicode and the commonest of them.
_LITTLE_EVIDENCE = re.compile(
    rb"[\x01-\x7f]*+(?:[\x80\x85\x91-\x97\x99\xa0-\xff](?:[\x01-\x7f]++|\Z)){1,6}"
)
_LIKELIEST = ("utf-8", "cp1252")
ARCHIVE_START = re.compile(
    rb"PK\x03\x04|PK\x05\x06|\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ|.{257}ustar(?:\0|  \0)", re.DOTALL
)


class NotText(ToolError):
    """The bytes are not text in any encoding."""


def encoding_of(data: bytes) -> str:
    """The codec that reads `data` and writes it back unchanged, a byte order mark included."""
    starts = range(0, len(data), _SAMPLE_BYTES)
    start = next((at for at in starts if not _is_plain(data[at : at + _SAMPLE_BYTES])), None)
    if start is None:
        return "utf-8"
    sample = _telling_part(data[start : start + 2 * _SAMPLE_BYTES])
    if ARCHIVE_START.match(data):  # A short one is so random that it can pass for UTF-16.
        raise NotText("it is binary, not text")
    import chardet

    name = chardet.detect(
        sample.translate(_TERMINAL_CODES_AS_SPACES),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        include_encodings=_LIKELIEST if _LITTLE_EVIDENCE.fullmatch(sample) else None,
    )["encoding"]
    if name is None:
        raise NotText("it is binary, not text")
    codec = codecs.lookup(name).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        return codec + ("-le" if data.startswith(codecs.BOM_LE) else "-be")
    return codec


def _telling_part(data: bytes) -> bytes:
    """Without the plain lines, which would outweigh the rest. The first may name the encoding."""
    if b"\0" in data:
        return data
    lines = data.splitlines(keepends=True)
    return b"".join([*lines[:10], *(line for line in lines[10:] if not line.isascii())])


def first_encoding(blocks: Iterable[bytes]) -> str | None:
    """The encoding that `decode_blocks` would find. None while all is plain ASCII."""
    remaining = iter(blocks)
    telling = next((block for block in remaining if not _is_plain(block)), None)
    return encoding_of(telling + next(remaining, b"")) if telling else None


def _is_plain(data: bytes) -> bool:
    """Plain ASCII reads the same in every encoding, so it tells the detector nothing."""
    return data.isascii() and b"\0" not in data


def decode_blocks(blocks: Iterable[bytes], encoding: str | None = None) -> Iterator[str]:
    """Decode a stream for reading: no byte order mark, and every line ends in a line feed."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    remaining = iter(blocks)
    for index, block in enumerate(remaining):
        if decoder is None and (encoding or not _is_plain(block)):
            block += next(remaining, b"")  # The telling character may be split between the two.
            decoder = codecs.getincrementaldecoder(encoding or encoding_of(block))("replace")
        text = decoder.decode(block) if decoder else block.decode("ascii")
        yield newlines.decode(text if index else text.removeprefix(BYTE_ORDER_MARK))
    yield newlines.decode(decoder.decode(b"", final=True) if decoder else "", final=True)


def decode(data: bytes, encoding: str | None = None) -> str:
    return "".join(decode_blocks([data], encoding))


def known_encoding(name: str) -> bool:
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        return False
    return True
