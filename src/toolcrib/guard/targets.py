"""Which places a tool may change, whatever else it plans."""

import os
import stat
from pathlib import Path

from toolcrib.errors import Refused, ToolError
from toolcrib.guard.reading import Entry, Reader

MAX_NEW_LEVELS = 100


def inside(reader: Reader, name: str, *, any_case: bool, follow_link: bool) -> Entry:
    if not name.strip():
        raise ToolError("The path is empty. Name a file or folder.")
    workspace = reader.workspace
    named = workspace.named(name, any_case=any_case)
    path = Path(os.path.realpath(named)) if follow_link else named
    reader.refuse_state(path)
    if workspace.root_of(path) is None:
        raise reader.outside_roots(name)
    if len(path.parts) > MAX_NEW_LEVELS and not path.parents[MAX_NEW_LEVELS - 1].exists():
        raise ToolError(f"A new path is at most {MAX_NEW_LEVELS} folders deep. Shorten it.")
    return Entry(path, workspace.shown(path), named if named != path else None)


def check_writable(file: Entry) -> bool:
    """Returns whether the file exists."""
    if not os.path.lexists(file.path):
        return False
    mode = file.path.lstat().st_mode
    if not stat.S_ISREG(mode):
        raise ToolError(f"{file.name} is not a regular file. Name a file to write.")
    # Replacing a file needs no leave from the file itself, so its flag is honoured here.
    if not mode & 0o222 or not os.access(file.path, os.W_OK):
        raise ToolError(f"{file.name} is marked read-only, so it was left as it is.")
    return True


def check_not_inside(source: Entry, target: Entry, verb: str) -> None:
    if target.path.parent.is_relative_to(source.path):
        raise ToolError(f"{source.name} can't be {verb} into itself.")


def check_removable(reader: Reader, entry: Entry) -> None:
    workspace = reader.workspace
    for kept in (*workspace.roots, workspace.state_folder):
        if kept.is_relative_to(entry.path):
            raise Refused(f"Refused: {kept} must stay where it is. Name something inside it.")
