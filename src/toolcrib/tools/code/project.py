"""The project that a path belongs to: its folder, build files and Python environment."""

import os
from collections import Counter
from functools import cached_property
from itertools import islice
from pathlib import Path

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.guard.workspace import names_in
from toolcrib.tools.code.languages import NOT_CODE, language_of
from toolcrib.tools.code.manifests import READERS, Manifest
from toolcrib.tools.code.sources import source_text

MAX_ENTRIES = 200_000
_ENVIRONMENTS = (".venv", "venv", "env", ".env")


def _manifest_kind(name: str) -> str | None:
    kinds = (name.lower(), os.path.splitext(name)[1].lower())
    return next((kind for kind in kinds if kind in READERS), None)


def _is_project(folder: Path) -> bool:
    # A Makefile is as likely to be in docs/ or tests/ as at the top.
    kinds = {_manifest_kind(name) for name in names_in(folder)} - {None, "makefile"}
    return bool(kinds) or (folder / ".git").exists()


class Project:
    def __init__(self, context: Context, path: str) -> None:
        self.context = context
        self.place = context.files.locate(path)
        """What was named: the project's folder, or a part of it."""
        start = self.place.path if self.place.path.is_dir() else self.place.path.parent
        root = context.files.workspace.root_of(start) or start
        self._upwards = [each for each in (start, *start.parents) if each.is_relative_to(root)]
        has_makefile = (each for each in self._upwards if (each / "Makefile").exists())
        self.folder = next(filter(_is_project, self._upwards), None) or next(has_makefile, root)
        self.problems: list[str] = []
        """Build files that could not be read."""
        self.is_cut = False
        """Whether there are more files than `files` holds."""

    @property
    def is_whole(self) -> bool:
        return self.place.path == self.folder

    def argument(self, path: Path) -> str:
        """`path` for a program that runs in the project's folder. It can't pass for an option."""
        relative = path.relative_to(self.folder).as_posix()
        return relative if relative == "." else f"./{relative}"

    def has(self, *names: str) -> bool:
        """Whether one of these is in the project's folder, or above it within the root."""
        folders = self._upwards[self._upwards.index(self.folder) :]
        return any((folder / name).exists() for folder in folders for name in names)

    def text_of(self, name: str) -> str:
        """A file in the project's folder; empty if it is missing or can't be read."""
        if not (self.folder / name).is_file():
            return ""
        try:
            return source_text(self.context, self.context.files.locate(str(self.folder / name)))
        except ToolError as error:
            self.problems.append(str(error))
            return ""

    @cached_property
    def manifests(self) -> dict[str, Manifest]:
        """By kind, such as `cargo.toml` or `.csproj`."""
        found = {}
        for name in sorted(names_in(self.folder)):
            if kind := _manifest_kind(name):
                try:
                    found[kind] = READERS[kind](self.text_of(name))
                except (ValueError, TypeError, AttributeError, RecursionError) as error:
                    self.problems.append(f"{name} is not valid: {error}")
                    found[kind] = Manifest()
        return found

    @cached_property
    def files(self) -> list[Entry]:
        """The files at or below what was named, without those that git ignores."""
        if not self.place.path.is_dir():
            return [self.place]
        entries = list(islice(self.context.files.walk(self.place), MAX_ENTRIES))
        self.is_cut = len(entries) == MAX_ENTRIES
        files = (each for each in entries if each.path.is_file() and not each.path.is_symlink())
        return [file for file in files if not self._is_in_environment(file.path)]

    @cached_property
    def languages(self) -> Counter[str]:
        """How many files there are in each."""
        found = (language_of(file.path) for file in self.files)
        return Counter(each.name for each in found if each and each.name not in NOT_CODE)

    @cached_property
    def environment(self) -> Path | None:
        """The project's own virtual environment."""
        folders = (folder / name for folder in self._upwards for name in _ENVIRONMENTS)
        return next((folder for folder in folders if (folder / "pyvenv.cfg").is_file()), None)

    def _is_in_environment(self, path: Path) -> bool:
        return self.environment is not None and path.is_relative_to(self.environment)
