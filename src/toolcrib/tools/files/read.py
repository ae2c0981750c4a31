"""Reading files and folders."""

import os
from collections.abc import Callable, Iterator
from functools import partial

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.documents import file_text
from toolcrib.guard.reading import Entry
from toolcrib.text.decoding import known_encoding
from toolcrib.text.excerpts import Excerpt, count_lines, excerpt
from toolcrib.text.passages import NOTHING_FOUND, best_passages
from toolcrib.text.wording import byte_size, counted

# Room for the line that says which part is shown.
_NOTE_TOKENS = 90


@tool(
    Effect.READS,
    keywords="open show view cat look inside contents text pdf document log lines tail head",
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
    column: int = 1,
    encoding: str = "",
) -> Result:
    """Read a file or folder. about: a question, for long files. offset, length: lines.

    Reads text in any common encoding, and PDFs. Values in credential files are masked.

    Args:
        path: The file or folder.
        about: A question. A file too long to show gives the passages that answer it.
        offset: The first line, from 1. Negative counts from the end: -10 is the last ten.
        length: How many lines. By default, as many as fit.
        column: The first character of that line, for lines too long to show whole.
        encoding: The file's encoding, such as cp1252, where the guess is wrong.
    """
    file = context.files.locate(path)
    if file.path.is_dir():
        return _listing(context, file)
    if encoding and not known_encoding(encoding):
        raise ToolError(f"{encoding!r} is not a text encoding. Try utf-8, utf-16 or cp1252.")
    blocks = partial(file_text, context.files, file, encoding or None)
    budget = context.budget - _NOTE_TOKENS
    line = max(count_lines(blocks()) + offset + 1 if offset < 0 else offset, 1)
    part = excerpt(blocks(), line, max(column, 1), max(length, 0), budget)
    if not part.text:
        return _nothing_there(file, blocks, line)
    data = {"path": file.name, "size": file.path.stat().st_size}
    if about and part.cut_by_budget and line == 1:
        if passages := best_passages(blocks(), about, budget):
            return Result(passages, {**data, "complete": False})
        return Result(f"{NOTHING_FOUND}\n{_with_note(part, file)}", {**data, "complete": False})
    complete = line == 1 and column <= 1 and not part.more_follows
    lines = {"first_line": line, "last_line": part.last_line, "complete": complete}
    return Result(part.text if complete else _with_note(part, file), data | lines)


def _with_note(part: Excerpt, file: Entry) -> str:
    note = f"Lines {part.line}-{part.last_line}"
    if part.more_follows:
        note += f" of a {byte_size(file.path.stat().st_size)} file. More: {part.continuation}"
    else:
        note += ", the end of the file"
    return part.text.removesuffix("\n") + f"\n[{note}]"


def _nothing_there(file: Entry, blocks: Callable[[], Iterator[str]], line: int) -> Result:
    if lines := count_lines(blocks()):
        where = f"line {line}" if line > lines else "that column"
        raise ToolError(f"{file.name} ends before {where}: it has {counted(lines, 'line')}.")
    return Result(f"{file.name} is empty.", {"path": file.name, "size": 0, "complete": True})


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
