"""Where skills are. Outside the roots, a skill's own files are all that this opens."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry, Reader
from toolcrib.guard.workspace import names_in
from toolcrib.text.wording import byte_size

MAIN_FILE = "SKILL.md"
USUAL_FOLDERS = (".agents/skills", ".claude/skills", ".github/skills", ".cursor/skills")
MAX_FILE_BYTES = 1_000_000
MAX_FILES = 500
_MAX_FOLDERS = 5000
_MAX_DEPTH = 3


class Source(StrEnum):
    """In order of precedence. A workspace may be anyone's, so its skills replace no others."""

    OWNER = "owner"
    BUILT_IN = "built-in"
    WORKSPACE = "workspace"


@dataclass(frozen=True)
class SkillFolder:
    reader: Reader
    source: Source
    path: Path
    """With links resolved."""
    category: str = ""

    def files(self) -> list[str]:
        """Relative names. Links and hidden files are left out."""
        found = (
            path.relative_to(self.path).as_posix()
            for folder in islice(_real_folders(self.path), _MAX_FOLDERS)
            for path in _children(folder)
            if path.is_file() and not path.is_symlink()
        )
        return list(islice(found, MAX_FILES))

    def entry(self, name: str = MAIN_FILE) -> Entry:
        path = Path(os.path.realpath(self.path / name))
        if not path.is_relative_to(self.path):
            raise ToolError(f"{name} is a link that leaves the skill's folder.")
        return self.reader.entry(path)

    def read(self, name: str = MAIN_FILE) -> bytes:
        """Whatever is shown from it must pass through the reader's `masked`."""
        with self.reader.open(self.entry(name)) as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ToolError(f"{name} is over {byte_size(MAX_FILE_BYTES)}, a skill file's limit.")
        if self.source is not Source.BUILT_IN:
            self.reader.conversation.read_private_data = True
        return content


def skill_folders(reader: Reader, built_in: Path) -> Iterator[SkillFolder]:
    workspace = reader.workspace
    places = [(Source.OWNER, workspace.state_folder / "skills")]
    places += [(Source.OWNER, Path.home() / usual) for usual in USUAL_FOLDERS]
    places += [(Source.BUILT_IN, built_in)]
    places += [
        (Source.WORKSPACE, root / each) for root in workspace.roots for each in USUAL_FOLDERS
    ]
    seen = set()
    for source, place in places:
        for folder in islice(_folders(place, _MAX_DEPTH), _MAX_FOLDERS):
            path = Path(os.path.realpath(folder))
            if path in seen or not os.path.isfile(path / MAIN_FILE):
                continue
            # The owner's links are followed. A workspace's may not lead out of it.
            is_inside = workspace.root_of(path) and not workspace.is_state(path)
            if source is not Source.WORKSPACE or is_inside:
                seen.add(path)
                category = "/".join(folder.relative_to(place).parts[:-1])
                yield SkillFolder(reader, source, path, category)


def _folders(place: Path, depth: int) -> Iterator[Path]:
    for child in filter(os.path.isdir, _children(place)):
        yield child
        if depth > 1 and not os.path.exists(child / MAIN_FILE):
            yield from _folders(child, depth - 1)


def _real_folders(top: Path) -> Iterator[Path]:
    folders = [top]
    for folder in folders:
        yield folder
        folders += [each for each in _children(folder) if each.is_dir() and not each.is_symlink()]


def _children(folder: Path) -> list[Path]:
    names = (name for name in sorted(names_in(folder)) if not name.startswith("."))
    return [folder / name for name in names if name not in ("node_modules", "__pycache__")]
