"""Renaming many files by a pattern."""

import re
from collections.abc import Sequence

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.patterns import SECONDS_TO_MATCH, compile_pattern, expand, slow_pattern_refused
from toolcrib.tools.files.moves import Move, files_to_move, make_moves, report

_COUNTER = re.compile(r"\{n(?::(\d))?\}")


@tool(Effect.CHANGES, keywords="bulk batch extension prefix suffix numbering")
def file_rename(
    context: Context,
    old: str,
    new: str,
    path: str = ".",
    regex: bool = False,
    *,
    preview: bool = False,
    case_sensitive: bool = True,
    selected: Sequence[str] = (),
) -> Result:
    r"""Rename many files by a pattern in their names.

    Either all are renamed or none. Never overwrites. file_move renames one file.

    Args:
        old: The part of each name to replace, such as `.jpeg`.
        new: What takes its place. `{n}` counts from 1, and `{n:3}` from 001.
        path: The folder whose files are renamed.
        regex: Take old as a regular expression. In new, `\1` or `$1` then stands for a group.
        preview: List the new names, and don't give them.
        case_sensitive: Tell capitals from small letters; true by default.
    """
    if not old:
        raise ToolError("old is empty. To add a prefix, give ^ with regex set to true.")
    expression = old if regex else re.escape(old)
    pattern = compile_pattern(expression, "old", case_sensitive=case_sensitive)

    def renamed(name: str, number: int) -> str:
        template = _COUNTER.sub(lambda found: str(number).zfill(int(found[1] or 0)), new)
        # `.*` matches again at the very end, which would add the new text twice.
        return pattern.sub(
            lambda match: expand(match, template) if regex else template,
            name,
            count=1 if pattern.fullmatch(name, timeout=SECONDS_TO_MATCH) else 0,
            timeout=SECONDS_TO_MATCH,
        )

    moves: list[Move] = []
    with slow_pattern_refused():
        files = files_to_move(context, path, selected)
        matching = [
            each for each in files if pattern.search(each.path.name, timeout=SECONDS_TO_MATCH)
        ]
        for number, file in enumerate(matching, 1):
            name = renamed(file.path.name, number)
            if name in ("", ".", "..") or "/" in name or "\\" in name:
                raise ToolError(f"{file.name} would become {name!r}, which is not a file's name.")
            if name != file.path.name:
                moves.append((file, context.changes.vacancy(str(file.path.with_name(name)))))
    if not moves:
        kind = "a" if regex else "not a"
        raise ToolError(
            f"No name would change. old is {kind} regex here; hidden files need file_list."
        )
    if preview:
        return report(context, "Preview; nothing was changed. It would rename {files}:", moves)
    make_moves(context, moves)
    return report(context, "Renamed {files}:", moves)
