"""Credential files that git tracks. The sandbox hides them, so git may take them for changed."""

import hashlib
import os
from pathlib import Path

from toolcrib.core.context import Context
from toolcrib.guard.policy import Kind
from toolcrib.guard.snapshots.tree import tree_of

_SHA1_DIGITS = 40


def hidden_in(context: Context, top: Path) -> set[str]:
    """What the latest command could not read in this repository, as git names it."""
    paths = []
    for root in context.settings.roots:
        tree = tree_of(Path(root), context.settings.home)
        with tree.lock:
            paths += tree.secrets()
    return {
        path.relative_to(top).as_posix()
        for path in paths
        if path.is_relative_to(top) and not context.files.permit.allows(Kind.CREDENTIAL, str(path))
    }


def is_among(name: str, hidden: set[str]) -> bool:
    """A folder stands for all that is in it."""
    return any(f"{name}/".startswith(f"{each}/") for each in hidden)


def has_content(file: Path, blob_id: str) -> bool:
    if os.path.islink(file) or not os.path.isfile(file) or not os.access(file, os.R_OK):
        return False
    algorithm = "sha1" if len(blob_id) == _SHA1_DIGITS else "sha256"
    start = hashlib.new(algorithm, b"blob %d\0" % file.stat().st_size)
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: start).hexdigest() == blob_id
