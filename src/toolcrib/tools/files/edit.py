"""Changing text inside a file, leaving every other byte as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any, Literal, get_args

import msgspec

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.tokens import shorten
from toolcrib.text.wording import counted
from toolcrib.tools.files.changing_text import Edit, Operation, line_at, spliced
from toolcrib.tools.files.diffs import unified_diff
from toolcrib.tools.files.text_file import LINE_END, TextFile

MAX_EDITS = 1000
_LINE_ENDS = {"lf": "\n", "crlf": "\r\n"}


@tool(
    Effect.CHANGES,
    keywords="change replace modify update fix correct set substitute patch typo",
    examples=[
        (
            "In app.ini set the colour to green",
            {"path": "app.ini", "old": "colour = red", "new": "colour = green"},
        ),
        (
            "Replace every Bob with Robert in story.txt",
            {"path": "story.txt", "old": "Bob", "new": "Robert", "all": True},
        ),
    ],
)
def file_edit(
    context: Context, path: str, old: str, new: str, all: bool = False, *, preview: bool = False
) -> Result:
    """Change text inside a file: the exact text old becomes new.

    The encoding, line ends and permissions are kept.

    Args:
        path: The file.
        old: Text that stands in the file exactly once, unless `all` is set.
        new: What takes its place, written literally. Empty removes the old text.
        all: Replace every occurrence.
        preview: Show the change as a diff, and don't make it.
    """
    if old and old == new:
        raise ToolError("old and new are the same, so there is nothing to change.")
    file = _open(context, path)
    with _quoting(context):
        splices = Edit(old=old, new=new, all=all).splices(file)
    text = spliced(file, splices)
    if preview:
        return _preview(context, file, text)
    context.changes.write(file.entry, file.encode(text), replacing=file.data)
    line = line_at(file, splices[0][0])
    where = f"line {line}" if len(splices) == 1 else counted(len(splices), "place")
    summary = (
        f"Edited {file.entry.name}, {where}: {shorten(old, 40)!r} is now {shorten(new, 40)!r}."
    )
    return Result(summary, {"path": file.entry.name, "replacements": len(splices), "line": line})


@tool(
    Effect.CHANGES,
    keywords="regex insert prepend range multiple edits crlf newline",
    examples=[
        (
            "Insert the line import os at line 3 of app.py",
            {"path": "app.py", "operation": "insert", "line": 3, "new": "import os"},
        ),
    ],
)
def file_patch(
    context: Context,
    path: str,
    operation: Operation = "replace",
    old: str = "",
    new: str = "",
    line: int = 0,
    end_line: int = 0,
    all: bool = False,
    *,
    preview: bool = False,
    edits: list[dict[str, Any]] | None = None,
    case_sensitive: bool = True,
    create: bool = False,
    encoding: str = "",
    newline: Literal["keep", "lf", "crlf"] = "keep",
    final_newline: bool = False,
) -> Result:
    r"""Patch a file by regex or line number, or with several edits at once.

    The encoding, line ends and permissions are kept. If one edit fails, none is made.

    Args:
        path: The file.
        operation: What to do. write replaces all of the text.
        old: For replace, the exact text. For regex, the expression.
        new: The text to put in. For regex, `\1` or `$1` stands for a group.
        line: insert puts new before this line. delete_lines starts here.
        end_line: The last line that delete_lines removes.
        all: Change every match. Otherwise there must be just one.
        preview: Show the change as a diff, and don't make it.
        edits: Objects with the keys above, from operation to all. Each sees the last one's result.
        case_sensitive: Tell capitals from small letters; true by default.
        create: Make the file if it is missing.
        encoding: The file's encoding, where the guess is wrong.
        newline: Convert every line end.
        final_newline: End the file with a line end.
    """
    single = Edit(operation, old, new, line, end_line, all, case_sensitive)
    only_tidies = (newline != "keep" or final_newline) and single == Edit()
    wanted = _listed_edits(edits, single) if edits else [] if only_tidies else [single]
    entry = context.changes.target(path)
    is_new = create and not entry.path.exists()
    original = file = TextFile.new(entry, encoding) if is_new else _open(context, path, encoding)
    places = 0
    for number, edit in enumerate(wanted, 1):
        with _quoting(context, f"Edit {number}: " if edits else ""):
            splices = edit.splices(file)
        file = replace(file, text=spliced(file, splices))
        places += len(splices)
    text = _tidied(file, newline, final_newline)
    if preview:
        return _preview(context, original, text)
    data = {"path": file.entry.name, "replacements": places}
    if text == original.text and not is_new:
        return Result(f"{file.entry.name} is like that already.", data)
    context.changes.write(file.entry, file.encode(text), replacing=original.data)
    return Result(f"Edited {file.entry.name}, {counted(places or 1, 'place')}.", data)


def _listed_edits(edits: list[dict[str, Any]], single: Edit) -> list[Edit]:
    shared = {"all": single.all, "case_sensitive": single.case_sensitive}
    if single != Edit(all=single.all, case_sensitive=single.case_sensitive):
        raise ToolError("Give either edits or one operation with its old and new, not both.")
    if len(edits) > MAX_EDITS:
        raise ToolError(f"One call makes at most {MAX_EDITS:,} edits.")
    keys = [field.name for field in fields(Edit)]
    if strays := [key for edit in edits for key in edit if key not in keys]:
        raise ToolError(f"An edit has no key {strays[0][:60]!r}. The keys are {', '.join(keys)}.")
    try:
        return msgspec.convert([shared | edit for edit in edits], list[Edit], strict=False)
    except ValueError as error:
        operations = ", ".join(get_args(Operation))
        raise ToolError(f"edits: {error}. The operations are {operations}.") from None


def _open(context: Context, path: str, encoding: str = "") -> TextFile:
    entry = context.changes.existing(path, follow_link=True)
    file = TextFile.read(context, entry, whole=True, encoding=encoding)
    context.changes.require_unmasked(entry, file.text)
    return file


@contextmanager
def _quoting(context: Context, prefix: str = "") -> Iterator[None]:
    """An edit's error may quote the file."""
    try:
        yield
    except ToolError as error:
        context.files.conversation.read_private_data = True
        raise type(error)(f"{prefix}{error}") from None


def _tidied(file: TextFile, newline: str, final_newline: bool) -> str:
    text = file.text
    if final_newline and text != file.mark and not text.endswith(("\n", "\r")):
        text += file.with_line_ends("\n")
    return text if newline == "keep" else LINE_END.sub(_LINE_ENDS[newline], text)


def _preview(context: Context, file: TextFile, text: str) -> Result:
    context.files.conversation.read_private_data = True
    name = file.entry.name
    before, after = (
        context.files.masked(file.entry, LINE_END.sub("\n", each.removeprefix(file.mark)))
        for each in (file.text, text)
    )
    if LINE_END.sub("\n", file.text.removeprefix(file.mark)) != before:
        # The edit might break up what marks a secret as one, and so reveal it.
        diff = "The file holds masked values, so no diff is shown."
    else:
        diff = unified_diff(before, after, (name, name)) or "No line's text would change."
    diff = diff.encode(errors="replace").decode()
    return Result(f"Preview; nothing was changed.\n{diff}", {"path": name, "diff": diff})
