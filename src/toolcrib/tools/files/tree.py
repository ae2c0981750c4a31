"""A folder's layout at a glance."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.store.disk import is_folder
from toolcrib.text.tokens import fits
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.files.sweep import Sweep

MAX_ENTRIES = 50_000
_DEEPEST_BY_DEFAULT = 6


@tool(
    Effect.READS,
    keywords="structure layout hierarchy overview nested",
    examples=[("Show the structure of src", {"path": "src"})],
    verbatim=True,
)
def file_tree(
    context: Context,
    path: str = ".",
    depth: Annotated[int, Meta(ge=0, le=100)] = 0,
    *,
    sizes: bool = False,
    hidden: bool = True,
    ignored: bool = False,
) -> Result:
    """Draw a folder and its subfolders as a tree.

    Args:
        path: The folder. By default, the first root.
        depth: How many levels. By default, as many as fit.
        sizes: Give each file's size.
        hidden: Include names that start with a dot; true by default.
        ignored: Include what git ignores.
    """
    top = context.files.locate(path)
    if not top.path.is_dir():
        raise ToolError(f"{top.name} is not a folder. file_info describes a file.")
    deepest = depth or _DEEPEST_BY_DEFAULT
    sweep = Sweep(context, str(top.path), MAX_ENTRIES)
    entries = sweep.collect(
        lambda folder, ignored: context.files.walk(folder, ignored=ignored, depth=deepest + 1),
        lambda entry: [entry] if hidden or not entry.is_hidden_below(top) else [],
        ignored=ignored,
    )
    inside: dict[Path, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.name.casefold()):
        inside[entry.path.parent].append(entry)

    def draw(folder: Path, level: int, levels: int) -> Iterator[tuple[Entry, str]]:
        for entry in inside.get(folder, []):
            unopened = len(inside.get(entry.path, [])) if level == levels else 0
            yield entry, "  " * level + _label(entry, unopened, sizes)
            if level < levels:
                yield from draw(entry.path, level + 1, levels)

    def text_of(rows: list[tuple[Entry, str]]) -> str:
        return "\n".join([f"{top.name}/{sweep.note}", *(line for _, line in rows)])

    rows = list(draw(top.path, 1, depth or 1))
    for levels in range(2, 0 if depth else deepest + 1):
        deeper = list(draw(top.path, 1, levels))
        if not fits(text_of(deeper), context.budget):
            break
        rows = deeper
    return Result(text_of(rows), {"path": top.name, "paths": [entry.name for entry, _ in rows]})


def _label(entry: Entry, unopened: int, sizes: bool) -> str:
    name = entry.path.name
    if entry.path.is_symlink():
        return f"{name} -> {os.readlink(entry.path)}"
    if is_folder(entry.path):
        return f"{name}/ ({counted(unopened, 'entry', 'entries')})" if unopened else f"{name}/"
    return f"{name} ({byte_size(entry.path.lstat().st_size)})" if sizes else name
