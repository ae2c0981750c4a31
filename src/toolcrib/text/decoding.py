"""Bytes to text. The one place where an encoding is guessed."""

import codecs
import io
from collections.abc import Iterable, Iterator

from toolcrib.errors import ToolError

BYTE_ORDER_MARK = "\ufeff"
_SAMPLE_BYTES = 65_536
# Coloured logs are text, but their escape codes read as binary to the detector.
_TERMINAL_CODES_AS_SPACES = bytes.maketrans(b"\x07\x08\x1b", b"   ")


class NotText(ToolError):
    """The bytes are not text in any encoding."""


def encoding_of(data: bytes) -> str:
    """The codec that reads `data` and writes it back unchanged, a byte order mark included."""
    pieces = (data[at : at + _SAMPLE_BYTES] for at in range(0, len(data), _SAMPLE_BYTES))
    sample = next((piece for piece in pieces if not _is_plain(piece)), None)
    if sample is None:
        return "utf-8"
    import chardet

    name = chardet.detect(
        sample.translate(_TERMINAL_CODES_AS_SPACES),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
    )["encoding"]
    if name is None:
        raise NotText("it is binary, not text")
    codec = codecs.lookup(name).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        return codec + ("-le" if data.startswith(codecs.BOM_LE) else "-be")
    return codec


def _is_plain(data: bytes) -> bool:
    """Plain ASCII reads the same in every encoding, so it tells the detector nothing."""
    return data.isascii() and b"\0" not in data


def decode_blocks(blocks: Iterable[bytes], encoding: str | None = None) -> Iterator[str]:
    """Decode a stream for reading: no byte order mark, and every line ends in a line feed."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    for index, block in enumerate(blocks):
        if decoder is None and (encoding or not _is_plain(block)):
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
