"""Opens any readable file as a stream of text."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry, Reader
from toolcrib.text.decoding import NotText, decode_blocks
from toolcrib.text.wording import byte_size

BLOCK_BYTES = 1 << 20
PDF_START = b"%PDF-"


def file_text(files: Reader, file: Entry, encoding: str | None = None) -> Iterator[str]:
    """The file's text in blocks, secrets masked, so that no size of file fills the memory."""
    with files.open(file) as stream:
        try:
            for block in stream_text(stream, encoding):
                yield files.masked(file, block)
        except NotText:
            size = byte_size(file.path.stat().st_size)
            raise NotText(f"{file.name} is a binary file ({size}), not text.") from None
        except ToolError as error:
            raise ToolError(f"{file.name}: {error}") from None


def stream_text(stream: BinaryIO, encoding: str | None) -> Iterator[str]:
    start = stream.read(len(PDF_START))
    stream.seek(0)
    if start == PDF_START:
        from toolcrib.formats.pdf import pdf_text

        return iter([pdf_text(stream)])
    return decode_blocks(iter(partial(stream.read, BLOCK_BYTES), b""), encoding)
