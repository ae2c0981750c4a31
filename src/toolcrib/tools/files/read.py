"""Reading files and folders."""

import os
from dataclasses import replace
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.documents import file_kind
from toolcrib.formats.kinds import Kind
from toolcrib.guard.reading import Entry
from toolcrib.text.decoding import known_encoding
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.files.read_guess import with_a_guess
from toolcrib.tools.files.read_table import table_result
from toolcrib.tools.files.read_text import Reading

View = Literal["auto", "source", "text", "base64"]

# Room for the line that says which part is shown.
_NOTE_TOKENS = 90
_MAX_RENDERED_HTML_BYTES = 5_000_000


@tool(
    Effect.READS,
    keywords="open show view cat look inside contents text pdf document log lines tail head "
    "word docx slides pptx spreadsheet xlsx ebook email notebook base64 bytes",
    examples=[
        ("What does todo.md say?", {"path": "todo.md"}),
        ("Who signed contract.pdf?", {"path": "contract.pdf", "about": "who signed"}),
        ("Show the last 5 lines of run.log", {"path": "run.log", "offset": -5}),
    ],
)
def file_read(
    context: Context,
    path: str,
    about: str = "",
    offset: int = 1,
    length: int = 0,
    *,
    page: str = "",
    view: View = "auto",
    column: int = 1,
    encoding: str = "",
    byte_offset: int = 0,
    byte_length: int = 0,
) -> Result:
    """Read a file or folder. about: a question, for long files. offset, length: lines.

    Reads text in any common encoding, PDF, Word, PowerPoint, workbooks, HTML, EPUB, e-mail and
    notebooks. Values in credential files are masked.

    Args:
        path: The file or folder.
        about: A question. A file too long to show gives the passages that answer it.
        offset: The first line, from 1. Negative counts from the end: -10 is the last ten.
        length: How many lines. By default, as many as fit.
        page: One page, slide, sheet or notebook cell, by number or name.
        view: source is the file exactly as written, text is what a reader would see, and
            base64 is its bytes.
        column: The first character of that line, for lines too long to show whole.
        encoding: The file's encoding, such as cp1252, where the guess is wrong.
        byte_offset: Read from this byte, counted from 0. Negative counts from the end.
        byte_length: How many bytes. By default, as many as fit.
    """
    try:
        file = context.files.locate(path)
    except ToolError as error:
        raise with_a_guess(context, path, about, error, file_read) from None
    if file.path.is_dir():
        return _listing(context, file)
    if encoding and not known_encoding(encoding):
        raise ToolError(f"{encoding!r} is not a text encoding. Try utf-8, utf-16 or cp1252.")
    budget = context.budget - _NOTE_TOKENS
    is_from_start = offset in (0, 1) and column <= 1
    # Small models fill in every argument, so a question wins over a length.
    is_whole = is_from_start and (length <= 0 or bool(about)) and not page
    if view == "base64" or byte_offset or byte_length:
        from toolcrib.tools.files.read_bytes import byte_range

        if about or not is_whole:
            raise ToolError("Bytes are chosen with byte_offset and byte_length, not by line.")
        codec = "base64" if view == "base64" else encoding or None
        return byte_range(context, file, byte_offset, byte_length, codec, budget)
    kind = file_kind(context.files, file)
    reading = _reading(context, file, kind, view, encoding or None, budget)
    if page:
        return reading.result(reading.page(page))
    is_free = view == "auto" and is_whole
    if is_free and (overview := table_result(context, reading, about)):
        return overview
    try:
        part = reading.start if is_whole else reading.part(offset, max(column, 1), max(length, 0))
    except ToolError:
        if not about:
            raise
        part, is_from_start = reading.start, True
    is_small = reading.facts["size"] <= _MAX_RENDERED_HTML_BYTES
    if is_free and kind is Kind.HTML and part.cut_by_budget and is_small:
        return _page_as_text(reading, about)
    if about and part.cut_by_budget and is_from_start:
        return reading.answer(about, part)
    return reading.result(part)


def _reading(
    context: Context, file: Entry, kind: Kind, view: View, encoding: str | None, budget: int
) -> Reading:
    if encoding:
        from toolcrib.formats.raw_bytes import refuse_disguising_encoding

        refuse_disguising_encoding(context.files, file, encoding)
    if view == "source" and kind not in (Kind.TEXT, Kind.HTML):
        from toolcrib.formats.raw_bytes import refuse_hidden_secrets

        if not kind.has_source:
            raise ToolError(f"{file.name} is not stored as text. view=base64 gives its bytes.")
        refuse_hidden_secrets(context.files, file)
        return Reading(context.files, file, Kind.TEXT, encoding, budget, " view=source")
    if kind is Kind.HTML and view == "text":
        return Reading(context.files, file, kind, encoding, budget, " view=text")
    return Reading(context.files, file, Kind.TEXT if kind is Kind.HTML else kind, encoding, budget)


def _page_as_text(source: Reading, about: str) -> Result:
    """HTML too long to show is mostly markup, unless it is a program with no text of its own."""
    reading = replace(source, kind=Kind.HTML, repeated=" view=text")
    part = reading.start
    if not part.text.strip():
        reading, part = source, source.start
    result = reading.answer(about, part) if about and part.cut_by_budget else reading.result(part)
    if reading is source:
        return result
    text = f"{result.text.rstrip()}\n[The page's text. view=source gives its HTML, for editing.]"
    return Result(text, {**result.data, "complete": False})


@tool(
    Effect.READS,
    keywords="ls dir directory contents show what files here",
    examples=[
        ("What is in the photos folder?", {"path": "photos"}),
        ("Which files are here?", {"path": "."}),
    ],
    verbatim=True,
)
def file_list(context: Context, path: str = ".") -> Result:
    """List a folder's files, with their sizes.

    Args:
        path: The folder. By default, the first root.
    """
    return _listing(context, context.files.locate(path))


def _listing(context: Context, place: Entry) -> Result:
    entries = context.files.children(place) if place.path.is_dir() else [place]
    lines = [_line(entry) for entry in entries]
    heading = f"{place.name} has {counted(len(lines), 'entry', 'entries')}"
    text = "\n".join([heading + ":", *lines]) if lines else f"{place.name} is an empty folder."
    return Result(text, {"path": place.name, "entries": [entry.path.name for entry in entries]})


def _line(entry: Entry) -> str:
    if entry.path.is_symlink():
        return f"{entry.path.name} -> {os.readlink(entry.path)}"
    if entry.path.is_dir():
        return f"{entry.path.name}/"
    return f"{entry.path.name} ({byte_size(entry.path.stat().st_size)})"
