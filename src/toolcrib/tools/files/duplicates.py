"""Finding files with the same content, and getting rid of the spare copies."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.files.info import digest
from toolcrib.tools.files.moves import into_folders, make_moves
from toolcrib.tools.files.sweep import Sweep

MAX_FILES = 200_000
_HEAD_BYTES = 4096

Keep = Literal["oldest", "newest", "shortest"]


@tool(
    Effect.READS,
    keywords="identical copies twice redundant wasted space",
    examples=[("Are there duplicates in photos?", {"path": "photos"})],
    verbatim=True,
)
def file_duplicates(
    context: Context, path: str = ".", *, min_bytes: int = 1, selected: Sequence[str] = ()
) -> Result:
    """Report duplicates: files that are byte for byte the same.

    Leaves out hidden files, links, credential files and what git ignores.

    Args:
        path: The folder to look in. By default, every root.
        min_bytes: Leave out smaller files.
    """
    groups = _duplicates(context, path, selected, min_bytes, "oldest")
    if not groups:
        return Result("There are no duplicates.", {"groups": []})
    spare = sum(_size(file) for group in groups for file in group[1:])
    heading = f"{counted(len(groups), 'set')} of duplicates; file_dedupe frees {byte_size(spare)}:"
    names = [[file.name for file in group] for group in groups]
    lines = [" = ".join(group) for group in names]
    return Result("\n".join([heading, *lines]), {"groups": names, "spare_bytes": spare})


@tool(
    Effect.CHANGES,
    keywords="deduplicate duplicates resolve redundant",
    examples=[("Clear out the duplicates in photos", {"path": "photos"})],
)
def file_dedupe(
    context: Context,
    path: str = ".",
    keep: Keep = "oldest",
    *,
    to: str = "",
    preview: bool = False,
    min_bytes: int = 1,
    selected: Sequence[str] = (),
) -> Result:
    """Resolve duplicates, so that one of each is left.

    The spares go to the trash.

    Args:
        path: The folder to look in. By default, every root.
        keep: The copy that stays, by its last modification or the length of its path.
        to: Move the spares into this folder, not the trash.
        preview: List what would go, and leave it.
        min_bytes: Leave out smaller files.
    """
    groups = _duplicates(context, path, selected, min_bytes, keep)
    folder = context.changes.target(to) if to else None
    if folder:
        # Spares that were set aside earlier must not be kept in place of the original.
        groups = [
            [file for file in group if not file.path.is_relative_to(folder.path)]
            for group in groups
        ]
    pairs = [(spare, group[0]) for group in groups for spare in group[1:]]
    if not pairs:
        return Result("There are no duplicates.", {"removed": []})
    spares = [context.changes.existing(str(spare.path), follow_link=False) for spare, _ in pairs]
    if preview:
        heading = f"Preview; nothing was changed. {counted(len(spares), 'file')} would go:"
    elif folder:
        make_moves(context, into_folders(context, ((spare, folder.path) for spare in spares)))
        heading = f"Moved {counted(len(spares), 'duplicate')} to {folder.name}:"
    else:
        for spare in spares:
            context.changes.delete(spare)
        heading = f"Deleted {counted(len(spares), 'duplicate')}:"
    lines = [f"{spare.name} (same as {kept.name})" for spare, kept in pairs]
    return Result("\n".join([heading, *lines]), {"removed": [spare.name for spare in spares]})


def _duplicates(
    context: Context, path: str, selected: Sequence[str], min_bytes: int, keep: Keep
) -> list[list[Entry]]:
    """The largest first. Each set starts with the copy to keep."""
    sweep = Sweep(context, path, MAX_FILES, selected)
    files = sweep.collect(
        lambda folder, ignored: context.files.files_in(folder, ignored=ignored),
        lambda file: [file] if _size(file) >= min_bytes and not context.files.hides(file) else [],
        ignored=False,
        widen=False,
    )
    if sweep.note:
        raise ToolError(f"There are too many files to compare.{sweep.note}")
    groups = [files]
    # Each test costs more than the last, and sees only the files that still look alike.
    for test in (_size, partial(_head, context), partial(digest, context)):
        groups = [alike for group in groups for alike in _alike(group, test)]
    groups = [sorted(group, key=partial(_rank, keep)) for group in groups]
    return sorted(groups, key=lambda group: (-_size(group[0]), group[0].name))


def _alike(files: Iterable[Entry], test: Callable[[Entry], Hashable]) -> list[list[Entry]]:
    by_result = defaultdict(list)
    for file in files:
        try:
            by_result[test(file)].append(file)
        except (PermissionError, FileNotFoundError):
            continue
    return [group for group in by_result.values() if len(group) > 1]


def _size(file: Entry) -> int:
    return file.path.lstat().st_size


def _head(context: Context, file: Entry) -> int:
    with context.files.open(file) as stream:
        return hash(stream.read(_HEAD_BYTES))


def _rank(keep: Keep, file: Entry) -> tuple[int, int, str]:
    direction = {"oldest": 1, "newest": -1, "shortest": 0}[keep]
    return direction * file.path.lstat().st_mtime_ns, len(file.name), file.name
