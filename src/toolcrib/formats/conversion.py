"""Hands each kind of document to its reader, which is loaded on first use."""

import os
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from toolcrib.errors import ToolcribError, ToolError
from toolcrib.formats.kinds import Kind, kind_of
from toolcrib.formats.scans import Scanner, image_text
from toolcrib.text.decoding import NotText, decode_blocks
from toolcrib.text.wording import byte_size

BLOCK_BYTES = 1 << 20
_MAX_ATTACHMENT_DEPTH = 5
# These are parsed whole, in memory.
_MAX_BYTES = {Kind.HTML: 20_000_000, Kind.NOTEBOOK: 200_000_000, Kind.EMAIL: 200_000_000}


def convert(
    stream: BinaryIO,
    kind: Kind,
    encoding: str | None,
    depth: int = 0,
    scanner: Scanner | None = None,
) -> Iterator[str]:
    """Without a `scanner`, the text in pictures is not read."""
    if kind is Kind.TEXT:
        return decode_blocks(iter(partial(stream.read, BLOCK_BYTES), b""), encoding)
    return _document(stream, kind, encoding, depth, scanner)


def _document(
    stream: BinaryIO, kind: Kind, encoding: str | None, depth: int, scanner: Scanner | None
) -> Iterator[str]:
    try:
        if kind.has_source:
            yield from _rendered(stream, kind, encoding, depth)
        else:
            yield from _unpacked(stream, kind, scanner)
    except (ToolcribError, ImportError, MemoryError):
        raise
    # The parsers fail on damaged input with errors of every type.
    except Exception as error:
        way_on = " view=source shows the file as it is." if kind.has_source else ""
        cause = f"{type(error).__name__}: {str(error)[:100]}"
        raise ToolError(f"The {kind} is damaged ({cause}), so it can't be read.{way_on}") from None


def _rendered(stream: BinaryIO, kind: Kind, encoding: str | None, depth: int) -> Iterator[str]:
    if stream.seek(0, os.SEEK_END) > _MAX_BYTES[kind]:
        limit = byte_size(_MAX_BYTES[kind])
        raise ToolError(f"The {kind} is over {limit}. view=source reads it as it is.")
    stream.seek(0)
    if kind is Kind.HTML:
        from toolcrib.formats.html import whole_markdown

        return iter([whole_markdown(stream.read(), encoding) + "\n"])
    if kind is Kind.NOTEBOOK:
        from toolcrib.formats.notebook import notebook_text

        return notebook_text(stream, encoding)
    from toolcrib.formats.mail import mail_text

    if depth > _MAX_ATTACHMENT_DEPTH:
        raise ToolError("The attachments are nested too deeply.")
    return mail_text(stream, lambda part: convert(part, kind_of(part, None), None, depth + 1))


def _unpacked(stream: BinaryIO, kind: Kind, scanner: Scanner | None) -> Iterator[str]:
    if kind is Kind.IMAGE:
        if scanner is None:
            raise NotText("It is a picture, not text.")
        return image_text(stream, scanner)
    if kind is Kind.PDF:
        from toolcrib.formats.pdf import pdf_text

        return pdf_text(stream, scanner)
    if kind is Kind.WORD:
        from toolcrib.formats.word import word_text

        return word_text(stream)
    if kind is Kind.SLIDES:
        from toolcrib.formats.slides import slides_text

        return slides_text(stream)
    if kind is Kind.OPEN_DOCUMENT:
        from toolcrib.formats.open_document import open_document_text

        return open_document_text(stream)
    if kind is Kind.EPUB:
        from toolcrib.formats.epub import epub_text

        return epub_text(stream)
    from toolcrib.formats.packages import check_workbook
    from toolcrib.formats.tables.workbooks import workbook_text

    check_workbook(stream)
    return workbook_text(stream)
