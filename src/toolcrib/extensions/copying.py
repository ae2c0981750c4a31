"""Copies a skill out of the place where a model could change it."""

import os
import shutil
from pathlib import Path

from toolcrib.errors import SetupError

MAX_BYTES = 500_000_000
MAX_FILES = 50_000


def copy_skill(source: Path, target: Path) -> None:
    source, size, count = source.resolve(), 0, 0

    def left_out(folder: str, names: list[str]) -> list[str]:
        nonlocal size, count
        paths = [Path(folder, name) for name in names]
        size += sum(path.lstat().st_size for path in paths)
        count += len(paths)
        if size > MAX_BYTES or count > MAX_FILES:
            raise SetupError(f"A skill has at most {MAX_FILES:,} files and {MAX_BYTES:,} bytes.")
        return [path.name for path in paths if not _belongs(path, source, target)]

    shutil.copytree(source, target, symlinks=True, ignore=left_out, dirs_exist_ok=True)


def _belongs(path: Path, source: Path, target: Path) -> bool:
    """The skill may read its own folder, so a link that leads out of it would open that place."""
    if path.is_symlink():
        link = os.readlink(path)
        in_copy = Path(os.path.normpath(target / path.parent.relative_to(source) / link))
        stays_inside = Path(os.path.realpath(path)).is_relative_to(source)
        return stays_inside and in_copy.is_relative_to(target)
    is_ordinary = path.is_file() or path.is_dir()
    return is_ordinary and path.name != ".git" and not target.is_relative_to(path)
