"""Replacing text inside a file, leaving every other byte as it was."""

import difflib
import re

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.ranking import rank
from toolcrib.text.tokens import shorten
from toolcrib.text.wording import counted, listed
from toolcrib.tools.files.text_file import LINE_END, TextFile

_ANY_LINE_END = r"(?:\r\n|\r(?!\n)|(?<!\r)\n)"
_LINES_SEARCHED_FOR_A_HINT = 50_000
_PLACES_NAMED = 8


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
def file_edit(context: Context, path: str, old: str, new: str, all: bool = False) -> Result:
    """Replace the exact text old with new in a file.

    The encoding, line ends and permissions are kept.

    Args:
        path: The file.
        old: Text that stands in the file exactly once, unless `all` is set.
        new: What takes its place, written literally. Empty removes the old text.
        all: Replace every occurrence.
    """
    if not old:
        raise ToolError("old is empty. Give the text to replace; file_write with append adds text.")
    if old == new:
        raise ToolError("old and new are the same, so there is nothing to change.")
    file = TextFile.read(context, context.changes.existing(path, follow_link=True), whole=True)
    context.changes.require_unmasked(file.entry, file.text)
    file.check_addition(new)
    pattern = re.compile(_ANY_LINE_END.join(map(re.escape, LINE_END.split(old))))
    starts = [match.start() for match in pattern.finditer(file.text)]
    if not starts or (len(starts) > 1 and not all):
        # The error quotes the file.
        context.files.conversation.read_private_data = True
        raise _ambiguous(file, starts) if starts else _not_found(file, old)
    spans_lines = LINE_END.search(new)
    text = pattern.sub(
        lambda match: file.with_line_ends(new, match.start()) if spans_lines else new, file.text
    )
    context.changes.write(file.entry, file.encode(text), replacing=file.data)
    line = _line_at(file, starts[0])
    where = f"line {line}" if len(starts) == 1 else counted(len(starts), "place")
    summary = (
        f"Edited {file.entry.name}, {where}: {shorten(old, 40)!r} is now {shorten(new, 40)!r}."
    )
    return Result(summary, {"path": file.entry.name, "replacements": len(starts), "line": line})


def _line_at(file: TextFile, position: int) -> int:
    return LINE_END.subn("", file.text[:position])[1] + 1


def _ambiguous(file: TextFile, starts: list[int]) -> ToolError:
    lines = listed([_line_at(file, start) for start in starts[:_PLACES_NAMED]])
    return ToolError(
        f"old stands {len(starts):,} times in {file.entry.name} (lines {lines}"
        f"{' and on' if len(starts) > _PLACES_NAMED else ''}), so nothing was changed. "
        "Include more of the text around it, or set all to true."
    )


def _not_found(file: TextFile, old: str) -> ToolError:
    message = f"old is not in {file.entry.name}, so nothing was changed."
    lines = LINE_END.split(file.text.removeprefix(file.mark), _LINES_SEARCHED_FOR_A_HINT)
    lines = [line[:300].encode(errors="replace").decode() for line in lines]
    first = old.strip().split("\n")[0][:300]
    candidates = [lines[position] for position in rank(first, lines, 20)] or lines[:2000]
    near = difflib.get_close_matches(first, candidates, n=1, cutoff=0.3)
    if not near:
        return ToolError(f"{message} Read the file, and copy the text exactly.")
    at = lines.index(near[0])
    closest = "\n".join(lines[at : at + old.strip().count("\n") + 1])
    return ToolError(f"{message} The closest text, at line {at + 1}:\n{shorten(closest, 120)}")
