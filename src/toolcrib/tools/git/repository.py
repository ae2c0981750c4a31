"""The repository that a path lies in, and the part of it that a call is about."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from toolcrib.core.context import Context
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import listed
from toolcrib.tools.git.hidden import hidden_in, is_among
from toolcrib.tools.git.program import Git, GitFailed

MAX_PATHS = 2000
_LONGEST_POINTER = 5000


class NoCommits(ToolError):
    """The branch is new, so HEAD names nothing yet."""


class Repository:
    def __init__(self, context: Context, path: str, parts: Sequence[str] = ()) -> None:
        if len(parts) > MAX_PATHS:
            raise ToolError(f"paths takes at most {MAX_PATHS:,} names. Name their folder instead.")
        self.context = context
        self.place = self._entry(path)
        """What was named. It need not exist: a deleted file still has a history."""
        start = next(
            each for each in (self.place.path, *self.place.path.parents) if _is_folder(each)
        )
        context.files.locate(str(start))
        self.top = _top_of(start, self.place.name)
        self.store, self._shared_store = self._find_store()
        chosen = [self._entry(str(self.place.path / part)).path for part in parts]
        self.scope = self._pathspecs(chosen or [self.place.path])
        """For the end of a command. Empty if the call is about the whole repository."""
        self._outside = [
            folder for folder in (self.top, self._shared_store) if not self._root_of(folder)
        ]
        self.git = Git(
            context,
            start if self.top in self._outside else self.top,
            (self.store, self._shared_store),
        )
        if self._outside:
            # Git can't find its way without these. `scope` keeps what it says to the roots.
            self.git.readable = self._outside
        if self.git.configuration.get("core.worktree"):
            self.git.variables["GIT_WORK_TREE"] = str(self.top)  # The setting can point anywhere.

    def read(self, *words: str) -> bytes:
        try:
            return self.git.read(*words)
        except GitFailed as failure:
            if "tag HEAD." in str(failure):
                raise NoCommits("There are no commits yet.") from None
            raise

    def change(self, *words: str) -> str:
        self.require_inside()
        try:
            return self.git.change(*words)
        except GitFailed as failure:
            is_in_the_way = re.search("unstaged changes|Hidden from commands", str(failure))
            if is_in_the_way and (names := self.tracked_but_hidden()):
                raise GitFailed(
                    f"{failure}\nGit can't read {listed(names)}, so takes it for changed. "
                    "The owner allows that with `toolcrib approve --reveal FILE`."
                ) from None
            raise

    def require_inside(self) -> None:
        if self._outside:
            raise Refused(
                f"Refused: this would change {self._outside[0]}, where the repository is kept. "
                "That is outside the allowed folders; the owner can add it with --root."
            )

    def shown(self, name: str) -> str:
        """A path from git, as results show it."""
        return self.context.files.workspace.shown(self.top / name) + "/" * name.endswith("/")

    @property
    def hidden(self) -> set[str]:
        return hidden_in(self.context, self.top)

    def files(self, *kinds: str) -> list[str]:
        """What `git ls-files` lists in scope with these options."""
        found = self.read("ls-files", "-z", "--full-name", *kinds, "--", *self.scope)
        records = os.fsdecode(found).split("\0")[:-1]
        if "--unmerged" in kinds:
            records = [record.partition("\t")[2] for record in records]
        return sorted(set(records))

    def secrets_among(self, *kinds: str) -> list[str]:
        names, hidden, files = self.files(*kinds), self.hidden, self.context.files
        secret = (
            name
            for name in names
            if is_among(name, hidden) or files.hides(Entry(self.top / name, name))
        )
        return [name for name in secret if os.path.lexists(self.top / name)]

    def tracked_but_hidden(self) -> list[str]:
        names, hidden = self.files("--cached"), self.hidden
        return [name for name in names if is_among(name, hidden)]

    def scope_without(self, names: Sequence[str]) -> list[str]:
        if not names:
            return self.scope
        return [*(self.scope or [":/"]), *(f":(top,exclude,literal){name}" for name in names)]

    def _entry(self, name: str) -> Entry:
        workspace = self.context.files.workspace
        path = workspace.named(name)
        if path.is_symlink() and path.is_dir():
            path = path.resolve()
        self.context.files.refuse_state(path)
        return Entry(path, workspace.shown(path))

    def _root_of(self, path: Path) -> Path | None:
        return self.context.files.workspace.root_of(path)

    def _pathspecs(self, paths: list[Path]) -> list[str]:
        for path in paths:
            if not path.is_relative_to(self.place.path):
                raise ToolError(f"{path} is not inside {self.place.name}.")
        if self.top in paths:
            return []
        # Taken literally, a name is never a pattern, an option or a piece of pathspec magic.
        return [f":(top,literal){path.relative_to(self.top).as_posix()}" for path in paths]

    def _find_store(self) -> tuple[Path, Path]:
        """Git's folder for this working tree, and the one that it shares with others."""
        marker = self.top / ".git"
        if not marker.exists():
            return self.top, self.top
        store = _pointed_at(marker) or marker.resolve()
        shared = _pointed_at(store / "commondir") or store
        is_worktree = _pointed_at(store / "gitdir") == marker and store.parent.parent == shared
        if shared != marker and not is_worktree:
            # A pointer that nothing confirms could lead to any repository on this computer.
            for folder in (store, shared):
                self.context.files.locate(str(folder))
        return store, shared


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _top_of(start: Path, name: str) -> Path:
    for folder in (start, *start.parents):
        is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        if (folder / ".git").exists() or (is_bare and folder.name != ".git"):
            return folder
    inside = sorted(marker.parent.name for marker in start.glob("*/.git"))
    hint = f"Give one as path: {listed(inside)}." if inside else "git_init makes one."
    raise ToolError(f"{'This folder' if name == '.' else name} is not in a git repository. {hint}")


def _pointed_at(file: Path) -> Path | None:
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        text = os.fsdecode(stream.read(_LONGEST_POINTER)).removeprefix("gitdir:").strip()
    return (file.parent / text).resolve()
