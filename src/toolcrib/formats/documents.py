"""Opens any readable file as a stream of text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from toolcrib.errors import ToolError
from toolcrib.formats.conversion import BLOCK_BYTES, convert
from toolcrib.formats.kinds import PDF_START, Kind, kind_of
from toolcrib.formats.scans import Scanner, has_ocr
from toolcrib.guard.reading import Entry, Reader
from toolcrib.store.text_cache import TextCache, fingerprint
from toolcrib.text.blocks import whole_blocks
from toolcrib.text.decoding import ARCHIVE_START, NotText
from toolcrib.text.wording import byte_size

__all__ = ["BLOCK_BYTES", "PDF_START", "file_text", "stream_text"]

# Shorter texts are extracted about as fast as they are looked up.
_CACHED_CHARACTERS = range(20_000, 100_000_000)


def file_text(files: Reader, file: Entry, encoding: str | None = None) -> Iterator[str]:
    """The file's text in blocks, secrets masked, so that no size of file fills the memory.

    HTML stays as it is, so that its line numbers are those that an edit needs.
    """
    return text_as(files, file, None, encoding)


def stream_text(stream: BinaryIO, encoding: str | None) -> Iterator[str]:
    return convert(stream, kind_of(stream, None), encoding)


def file_kind(files: Reader, file: Entry) -> Kind:
    with opened(files, file) as stream:
        return kind_of(stream, file.path.suffix.lower())


def text_as(files: Reader, file: Entry, kind: Kind | None, encoding: str | None) -> Iterator[str]:
    """Like `file_text`, reading the file as that kind of document.

    Only with a `kind` are scans read by OCR, which is too slow for a search through a folder.
    """
    scanner = Scanner(text_cache(files)) if kind in (Kind.PDF, Kind.IMAGE) else None
    blocks = unmasked_text(files, file, kind, encoding, scanner)
    return (files.masked(file, block) for block in blocks)


def unmasked_text(
    files: Reader,
    file: Entry,
    kind: Kind | None,
    encoding: str | None,
    scanner: Scanner | None = None,
) -> Iterator[str]:
    """Blocks that can each be masked alone."""
    with opened(files, file) as stream:
        if kind is None:
            found = kind_of(stream, file.path.suffix.lower())
            kind = Kind.TEXT if found is Kind.HTML else found
        if kind in (Kind.TEXT, Kind.IMAGE) or files.is_credential(file):
            yield from whole_blocks(convert(stream, kind, encoding, scanner=scanner))
        else:
            yield from whole_blocks(_cached(text_cache(files), stream, kind, encoding, scanner))


def text_cache(files: Reader) -> TextCache:
    return TextCache(files.workspace.state_folder)


@contextmanager
def opened(files: Reader, file: Entry) -> Iterator[BinaryIO]:
    """The raw bytes. Failures in reading them get the file's name."""
    with files.open(file) as stream:
        try:
            yield stream
        except NotText:
            size = byte_size(file.path.stat().st_size)
            stream.seek(0)
            if ARCHIVE_START.match(stream.read(512)):
                advice = "archive_list shows its files, and archive_read reads one."
                raise NotText(f"{file.name} is an archive ({size}). {advice}") from None
            raise NotText(f"{file.name} is a binary file ({size}), not text.") from None
        except ToolError as error:
            raise ToolError(f"{file.name}: {error}") from None


def _cached(
    cache: TextCache, stream: BinaryIO, kind: Kind, encoding: str | None, scanner: Scanner | None
) -> Iterable[str]:
    version = fingerprint(stream)
    key = f"text {kind} {encoding} {version} {bool(scanner and has_ocr())}"
    if version and (saved := cache.open(key)):
        with saved:
            yield from convert(saved, Kind.TEXT, "utf-8")
        return
    blocks, size = [], 0
    for block in convert(stream, kind, encoding, scanner=scanner):
        # As the cache will give it back, so that line numbers are the same both times.
        block = block.replace("\r\n", "\n").replace("\r", "\n")
        size += len(block)
        if size < _CACHED_CHARACTERS.stop:
            blocks.append(block.encode(errors="replace"))
        yield block
    if version and size in _CACHED_CHARACTERS and fingerprint(stream) == version:
        cache.keep(key, blocks)
