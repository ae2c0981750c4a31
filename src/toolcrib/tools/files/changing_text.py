"""The edits that can be made to a text file. Each gives the file's new text."""

import difflib
import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from toolcrib.core.batch import Inapplicable
from toolcrib.errors import ToolError
from toolcrib.text.patterns import SECONDS_TO_MATCH, compile_pattern, expand, slow_pattern_refused
from toolcrib.text.ranking import rank
from toolcrib.text.tokens import shorten
from toolcrib.text.wording import counted, listed
from toolcrib.tools.files.text_file import LINE_END, MAX_EDIT_BYTES, TextFile

Operation = Literal["replace", "regex", "insert", "delete_lines", "append", "prepend", "write"]

_ANY_LINE_END = r"(?:\r\n|\r(?!\n)|(?<!\r)\n)"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LINES_SEARCHED_FOR_A_HINT = 50_000
_PLACES_NAMED = 8

Splice = tuple[int, int, str]
"""A stretch of the text, and what takes its place."""


@dataclass(frozen=True)
class Edit:
    operation: Operation = "replace"
    old: str = ""
    new: str = ""
    line: int = 0
    end_line: int = 0
    all: bool = False
    case_sensitive: bool = True

    def splices(self, file: TextFile) -> list[Splice]:
        file.check_addition(self.new)
        # Ignoring a stray argument would change some other place than the one meant.
        if self.old and self.operation not in ("replace", "regex"):
            raise ToolError(f"{self.operation} takes no old. To change that text, use replace.")
        if (self.line or self.end_line) and self.operation not in ("insert", "delete_lines"):
            raise ToolError(f"{self.operation} takes no line. Use insert or delete_lines.")
        return _OPERATIONS[self.operation](self, file)


def spliced(file: TextFile, splices: list[Splice]) -> str:
    if sum(len(new) for _, _, new in splices) > MAX_EDIT_BYTES:
        raise ToolError(f"That would make {file.entry.name} too large to edit.")
    pieces, at = [], 0
    for start, end, new in splices:
        pieces += [file.text[at:start], file.with_line_ends(new, start)]
        at = end
    return "".join([*pieces, file.text[at:]])


def line_at(file: TextFile, position: int) -> int:
    return LINE_END.subn("", file.text[:position])[1] + 1


def _replace(edit: Edit, file: TextFile) -> list[Splice]:
    _require_old(edit)
    lines = LINE_END.split(edit.old)
    if sum(map(len, lines)) > len(file.text):  # A pattern takes seconds a megabyte to compile.
        raise _not_found(file, edit.old)
    expression = _ANY_LINE_END.join(map(re.escape, lines))
    matches = re.finditer(expression, file.text, 0 if edit.case_sensitive else re.IGNORECASE)
    splices = [(*match.span(), edit.new) for match in matches]
    if not splices:
        raise _not_found(file, edit.old)
    return _unambiguous(edit, file, splices)


def _regex(edit: Edit, file: TextFile) -> list[Splice]:
    """Matches against the text as `file_read` shows it, so `$` and `.` stop before a CR."""
    _require_old(edit)
    pattern = compile_pattern(edit.old, "old", case_sensitive=edit.case_sensitive)
    body = file.text.removeprefix(file.mark)
    pairs = [pair.start() - count for count, pair in enumerate(re.finditer("\r\n", body))]

    def in_file(position: int) -> int:
        return len(file.mark) + position + bisect_left(pairs, position)

    with slow_pattern_refused():
        splices = [
            (in_file(match.start()), in_file(match.end()), expand(match, edit.new))
            for match in pattern.finditer(LINE_END.sub("\n", body), timeout=SECONDS_TO_MATCH)
        ]
    if not splices:
        raise Inapplicable(f"old matches nothing in {file.entry.name}, so nothing was changed.")
    return _unambiguous(edit, file, splices)


def _insert(edit: Edit, file: TextFile) -> list[Splice]:
    starts = _line_starts(file)
    if not 1 <= edit.line <= len(starts):
        raise ToolError(f"line must be from 1 to {len(starts):,}; new goes before that line.")
    return _as_lines(file, starts[edit.line - 1], edit.new)


def _delete_lines(edit: Edit, file: TextFile) -> list[Splice]:
    starts = _line_starts(file)
    last = edit.end_line or edit.line
    if not 1 <= edit.line <= last < len(starts):
        lines = counted(len(starts) - 1, "line")
        raise ToolError(f"Give line, and perhaps a later end_line. {file.entry.name} has {lines}.")
    return [(starts[edit.line - 1], starts[last], edit.new and _ended(edit.new))]


def _as_lines(file: TextFile, at: int, new: str) -> list[Splice]:
    follows_open_line = at > len(file.mark) and file.text[at - 1] not in "\r\n"
    return [(at, at, "\n" + new if follows_open_line else _ended(new))]


def _ended(text: str) -> str:
    return text if text.endswith(("\n", "\r")) else text + "\n"


def _line_starts(file: TextFile) -> list[int]:
    """Where each line starts, and then where the text ends."""
    return [len(file.mark), *(line.end() for line in _LINE.finditer(file.text, len(file.mark)))]


_OPERATIONS: dict[Operation, Callable[[Edit, TextFile], list[Splice]]] = {
    "replace": _replace,
    "regex": _regex,
    "insert": _insert,
    "delete_lines": _delete_lines,
    "append": lambda edit, file: _as_lines(file, len(file.text), edit.new),
    "prepend": lambda edit, file: _as_lines(file, len(file.mark), edit.new),
    "write": lambda edit, file: [(len(file.mark), len(file.text), edit.new)],
}


def _require_old(edit: Edit) -> None:
    if not edit.old:
        raise ToolError("old is empty. Give the text to replace; file_write with append adds text.")


def _unambiguous(edit: Edit, file: TextFile, splices: list[Splice]) -> list[Splice]:
    if len(splices) == 1 or edit.all:
        return splices
    lines = listed([line_at(file, start) for start, _, _ in splices[:_PLACES_NAMED]])
    raise ToolError(
        f"old stands {len(splices):,} times in {file.entry.name} (lines {lines}"
        f"{' and on' if len(splices) > _PLACES_NAMED else ''}), so nothing was changed. "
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
        return Inapplicable(f"{message} Read the file, and copy the text exactly.")
    at = lines.index(near[0])
    closest = "\n".join(lines[at : at + old.strip().count("\n") + 1])
    return Inapplicable(f"{message} The closest text, at line {at + 1}:\n{shorten(closest, 120)}")
