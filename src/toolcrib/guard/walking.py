"""Walks a folder the way a developer expects: what git ignores is left out."""

from collections.abc import Iterator
from pathlib import Path

_BULK = ["node_modules", ".venv", "__pycache__"]


def left_out(ignored: bool) -> list[str]:
    return [".git"] if ignored else [".git", *_BULK]


def walk(folder: Path, *, ignored: bool, depth: int | None = None) -> Iterator[Path]:
    """Every entry below `folder`, hidden ones too. Links are not followed, nor `.git` entered."""
    import rignore

    walker = rignore.walk(
        folder,
        ignore_hidden=False,
        require_git=False,
        follow_links=False,
        read_ignore_files=not ignored,
        read_parents_ignores=not ignored,
        read_git_ignore=not ignored,
        read_global_git_ignore=not ignored,
        read_git_exclude=not ignored,
        additional_ignores=left_out(ignored),
        max_depth=depth,
    )
    top = str(folder)
    while True:
        try:
            path = next(walker, None)
        except OSError:
            continue  # One unreadable folder must not hide the rest.
        if path is None:
            return
        if str(path) != top:
            yield path
