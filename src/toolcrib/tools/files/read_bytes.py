"""The byte ranges and base64 of file_read."""

import base64
import codecs

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import ToolError
from toolcrib.formats.documents import BLOCK_BYTES, opened
from toolcrib.formats.raw_bytes import read_bytes
from toolcrib.guard.reading import Entry
from toolcrib.text.decoding import encoding_of
from toolcrib.text.tokens import MAX_CHARACTERS_PER_TOKEN, fits
from toolcrib.text.wording import counted


def byte_range(
    context: Context, file: Entry, start: int, length: int, encoding: str | None, budget: int
) -> Result:
    """`encoding` may be `base64`."""
    size = file.path.stat().st_size
    start = max(size + start, 0) if start < 0 else start
    if start > size:
        raise ToolError(f"{file.name} ends before byte {start}: it has {counted(size, 'byte')}.")
    most = max(budget, 12) * MAX_CHARACTERS_PER_TOKEN
    data = read_bytes(context.files, file, start, min(length, most) if length > 0 else most)
    if encoding is None:
        with opened(context.files, file) as stream:
            stream.seek(max(start - BLOCK_BYTES, 0) // 4 * 4)
            encoding = _encoding_around(stream.read(2 * BLOCK_BYTES + len(data)), start)
    while not fits(_shown(data, encoding, last=False)[0], budget) and len(data) > 12:
        # In threes, so that the parts of base64 can be joined.
        data = data[: len(data) * 9 // 10 // 3 * 3]
    is_all_asked = start + len(data) == size or len(data) == length
    text, used = _shown(data, encoding, last=is_all_asked)
    end = start + used
    facts = {"path": file.name, "size": size, "byte_offset": start, "byte_length": used}
    facts |= {"complete": used == size, "base64" if encoding == "base64" else "text": text}
    if not is_all_asked:
        text += f"\n[Bytes {start}-{end - 1} of {size}. More: byte_offset={end}]"
    return Result(text, facts)


def _encoding_around(data: bytes, start: int) -> str:
    if start > BLOCK_BYTES and b"\0" not in data:
        data = data.partition(b"\n")[2] or data  # It may begin within a character.
    return encoding_of(data)


def _shown(data: bytes, encoding: str, *, last: bool) -> tuple[str, int]:
    """The text, and how many bytes it stands for: half a character is left for the next part."""
    if encoding == "base64":
        return base64.b64encode(data).decode(), len(data)
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    text = decoder.decode(data, final=last)
    return text, len(data) - len(decoder.getstate()[0])
