"""Noticing what has changed in a folder between two calls."""

import os
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.guard.records import Records
from toolcrib.text.wording import counted
from toolcrib.tools.files.find import by_glob
from toolcrib.tools.files.sweep import Sweep

MAX_WATCHED_FILES = 100_000


@tool(
    Effect.READS,
    keywords="monitor track arrived inbox",
    examples=[("Has anything arrived in inbox since I last checked?", {"path": "inbox"})],
    verbatim=True,
)
def file_watch(
    context: Context,
    path: str = ".",
    action: Literal["scan", "create", "list", "remove"] = "scan",
    *,
    name: str = "",
    pattern: str = "*",
) -> Result:
    """Watch a folder from one scan to the next.

    The first scan starts the watch; later ones list what was added, changed and removed.
    Nothing runs between calls.

    Args:
        path: The folder or file.
        action: create starts afresh; list and remove manage the watches.
        name: What to call the watch. By default, its path.
        pattern: For a new watch, a glob that the files must match.
    """
    watches = Records(context.files, "watch")
    if action == "list":
        names = watches.names()
        return Result(f"Watches: {', '.join(names) or 'none'}.", {"watches": names})
    place = context.files.inspect(path)
    is_only_named = bool(name) and path == "." and action != "create"
    name = name or place.name
    watch = None if action == "create" else watches.get(name)
    if watch is None and (action == "remove" or is_only_named):
        raise ToolError(f"There is no watch {name[:100]!r}. action=list lists them.")
    if action == "remove":
        watches.remove(name)
        return Result(f"Stopped watching {name}.", {"name": name})
    if watch is None:
        files = _snapshot(context, context.files.locate(path), pattern)
        watches.put(name, {"path": str(place.path), "pattern": pattern, "files": files})
        text = f"Now watching {name} ({counted(len(files), 'file')}). Scan again to see changes."
        return Result(text, {"name": name, "files": len(files)})
    before = watch["files"]
    now = _snapshot(context, context.files.inspect(watch["path"]), watch["pattern"])
    watches.put(name, {**watch, "files": now})
    changes = {
        "added": sorted(now.keys() - before.keys()),
        "changed": sorted(file for file in now if before.get(file, now[file]) != now[file]),
        "removed": sorted(before.keys() - now.keys()),
    }
    lines = [f"{change}: {file}" for change, files in changes.items() for file in files]
    return Result("\n".join(lines) or f"Nothing has changed in {name}.", {"name": name, **changes})


def _snapshot(context: Context, place: Entry, pattern: str) -> dict[str, list[int]]:
    if not os.path.exists(place.path):
        return {}
    matches = by_glob(pattern)

    def state(file: Entry) -> list[tuple[str, list[int]]]:
        status = file.path.lstat()
        return [(file.name, [status.st_size, status.st_mtime_ns])] if matches(file.name) else []

    sweep = Sweep(context, str(place.path), MAX_WATCHED_FILES)
    states = sweep.collect(
        lambda folder, _: context.files.files_in(folder, hidden=True, ignored=True),
        state,
        ignored=True,
    )
    if sweep.note:
        raise ToolError(f"{place.name} is too large to watch.{sweep.note}")
    return dict(states)
