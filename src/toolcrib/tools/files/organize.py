"""Sorting a folder's files into subfolders."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.guard.records import Records
from toolcrib.tools.files.moves import Move, files_to_move, into_folders, make_moves, report

Grouping = Literal["type", "extension", "year", "month"]

_TYPES = {
    "Documents": "pdf doc docx odt rtf txt md epub pages eml",
    "Spreadsheets": "csv tsv xls xlsx ods numbers parquet",
    "Presentations": "ppt pptx odp",
    "Images": "jpg jpeg png gif webp heic avif bmp tif tiff svg raw dng",
    "Audio": "mp3 wav flac m4a ogg opus aac",
    "Video": "mp4 mkv mov avi webm m4v",
    "Archives": "zip tar gz tgz bz2 xz 7z rar zst",
    "Installers": "exe msi dmg pkg deb rpm appimage iso apk",
    "Code": "py js ts html css c h cpp rs go java sh sql json yaml yml toml xml ipynb",
}
_TYPE_OF = {ending: name for name, endings in _TYPES.items() for ending in endings.split()}


@tool(
    Effect.CHANGES,
    keywords="organise tidy sort declutter categorise",
    examples=[("Tidy up the downloads folder", {"path": "downloads", "action": "apply"})],
    verbatim=True,
)
def file_organize(
    context: Context,
    path: str = ".",
    by: Grouping = "type",
    action: Literal["plan", "apply", "preview", "list_plans"] = "plan",
    *,
    plan: str = "",
    to: str = "",
    selected: Sequence[str] = (),
) -> Result:
    """Sort a folder's files into subfolders by type or date.

    Never overwrites: a name that is taken gets a number. Hidden files and subfolders stay.

    Args:
        path: The folder.
        by: What names the subfolders. Dates are those of the last modification.
        action: plan lists and saves the moves, apply makes them, preview lists a saved plan.
        plan: The saved plan to apply or preview. Without it, apply plans afresh.
        to: Where the subfolders go. By default, beside each file.
    """
    plans = Records(context.files, "organize")
    if action == "list_plans":
        names = plans.names()
        return Result(f"Saved plans: {', '.join(names) or 'none'}.", {"plans": names})
    if plan:
        moves = _saved(context, plans, plan)
    else:
        moves = _planned(context, files_to_move(context, path, selected), by, to)
    if not moves:
        return Result("There are no loose files to sort.", {"moves": []})
    if action == "apply":
        make_moves(context, moves)
        return report(context, "Moved {files}:", moves)
    if not plan:
        plan = "plan-" + secrets.token_hex(3)
        plans.put(plan, [[str(source.path), str(target.path)] for source, target in moves])
    heading = f"Nothing was moved yet. action=apply with plan={plan} moves {{files}}:"
    return report(context, heading, moves, plan=plan)


def _planned(context: Context, files: list[Entry], by: Grouping, to: str) -> list[Move]:
    base = context.changes.target(to).path if to else None
    groups = ((file, _group(file, by)) for file in files)
    wanted = [
        (file, (base or file.path.parent) / group)
        for file, group in groups
        if file.path.parent != (base or file.path.parent.parent) / group
    ]
    return into_folders(context, wanted)


def _group(file: Entry, by: Grouping) -> str:
    extension = file.path.suffix.lower().removeprefix(".")
    if by == "type":
        return _TYPE_OF.get(extension, "Other")
    if by == "extension":
        return extension or "Other"
    modified = datetime.fromtimestamp(file.path.lstat().st_mtime)
    return f"{modified:%Y}" if by == "year" else f"{modified:%Y-%m}"


def _saved(context: Context, plans: Records, plan: str) -> list[Move]:
    if (pairs := plans.get(plan)) is None:
        raise ToolError(f"There is no plan {plan[:60]!r}. action=list_plans lists them.")
    changes = context.changes
    return [(changes.existing(old, follow_link=False), changes.vacancy(new)) for old, new in pairs]
