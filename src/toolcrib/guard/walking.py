"""Walks a folder the way a developer expects: what git ignores is left out."""

import os
from collections.abc import Iterator
from pathlib import Path

from toolcrib.store.disk import is_folder

_BULK = ["node_modules", ".venv", "__pycache__"]
_BRING_RULES = frozenset({".git", ".gitignore", ".ignore"})


def left_out(ignored: bool) -> list[str]:
    return [".git"] if ignored else [".git", *_BULK]


def walk(folder: Path, *, ignored: bool, depth: int | None = None) -> Iterator[Path]:
    """Every entry below `folder`, hidden ones too. Links are not followed, nor `.git` entered."""
    return map(Path, walk_names(folder, ignored=ignored, depth=depth))


def walk_names(folder: Path, *, ignored: bool, depth: int | None = None) -> Iterator[str]:
    """Like `walk`. Making a `Path` costs several times more than finding the entry."""
    above = (parent / name for parent in folder.parents for name in _BRING_RULES)
    if not ignored and any(map(os.path.lexists, above)):
        yield from _by_rules(str(folder), depth)
        return
    skipped = frozenset(left_out(ignored))
    waiting = [(str(folder), depth)]
    while waiting:
        current, levels = waiting.pop()
        entries = _entries(current)
        if not ignored and not _BRING_RULES.isdisjoint(entries):
            yield from _by_rules(current, levels)
            continue
        kept = [entry for name, entry in entries.items() if name not in skipped]
        yield from [entry.path for entry in kept]
        if levels != 1:
            folders = [entry.path for entry in kept if entry.is_dir(follow_symlinks=False)]
            # `is_folder` also knows Windows's junctions for links.
            real = [path for path in folders if os.name != "nt" or is_folder(Path(path))]
            waiting += [(path, levels and levels - 1) for path in real]


def _entries(folder: str) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except OSError:
        return {}  # One unreadable folder must not hide the rest.


def _by_rules(folder: str, depth: int | None) -> Iterator[str]:
    import rignore

    walker = rignore.walk(
        Path(folder),
        ignore_hidden=False,
        require_git=False,
        follow_links=False,
        read_ignore_files=True,
        read_parents_ignores=True,
        read_git_ignore=True,
        read_global_git_ignore=True,
        read_git_exclude=True,
        # additional_ignores would say this plainly, but has no effect in rignore 0.8.
        overrides=[f"!{name}" for name in left_out(ignored=False)],
        max_depth=depth,
    )
    while True:
        try:
            path = next(walker, None)
        except (OSError, ValueError):  # The second is for a name that is not valid Unicode.
            continue
        if path is None:
            return
        if (name := str(path)) != folder:
            yield name
