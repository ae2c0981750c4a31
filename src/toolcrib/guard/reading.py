"""A tool's only way to read the disk."""

import io
import math
import os
import stat
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from toolcrib.errors import Refused, ToolError
from toolcrib.guard.conversation import Conversation
from toolcrib.guard.credentials import is_credential_path, mask_private_keys, mask_values
from toolcrib.guard.permit import Permit
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.secrets import Redactor
from toolcrib.guard.walking import walk_names
from toolcrib.guard.workspace import Workspace, names_in
from toolcrib.store.spills import Spills
from toolcrib.text.wording import did_you_mean, listed

_ENTRIES_SEARCHED_FOR_A_HINT = 20_000


@dataclass(frozen=True)
class Entry:
    """Something on disk that the call may read."""

    path: Path
    name: str
    """As results show it."""
    linked_from: Path | None = None

    @property
    def is_regular(self) -> bool:
        return os.path.isfile(self.path) and not os.path.islink(self.path)

    def is_hidden_below(self, folder: "Entry") -> bool:
        return any(part.startswith(".") for part in self.path.parts[len(folder.path.parts) :])


@dataclass(frozen=True)
class Reader:
    workspace: Workspace
    permit: Permit
    conversation: Conversation
    spills: Spills
    redactor: Redactor

    def locate(self, name: str) -> Entry:
        """The existing file or folder that `name` means, if this call may read it."""
        named = self.workspace.named(name)
        path = Path(os.path.realpath(named)) if named.is_symlink() else named
        if not (self.spills.holds(path) or path in self.conversation.own_spills):
            self._check_reach(path, name)
        if path not in self.conversation.own_spills:
            self.conversation.read_private_data = True
        if not path.exists():
            raise self.not_found(path)
        return Entry(path, self.workspace.shown(path), named if named != path else None)

    def inspect(self, name: str) -> Entry:
        """Like `locate`, but it need not exist, and a link at the end is not followed."""
        path = self.workspace.named(name)
        self._check_reach(path, name)
        self.conversation.read_private_data = True
        return self.entry(path)

    def entry(self, path: Path) -> Entry:
        """For a path that has been checked already."""
        return Entry(path, self.workspace.shown(path))

    def children(self, folder: Entry) -> list[Entry]:
        paths = sorted(folder.path.iterdir(), key=lambda path: path.name.casefold())
        return [self.entry(path) for path in paths if not self.workspace.is_state(path)]

    def walk(
        self,
        folder: Entry,
        *,
        ignored: bool = False,
        depth: int | None = None,
        named: Callable[[str], object] | None = None,
        deadline: float = math.inf,
    ) -> Iterator[Entry]:
        """What lies below `folder`. `named` picks by the name shown, before the costlier work."""
        top = os.path.join(folder.path, "")
        start = "" if folder.name == "." else folder.name.rstrip("/") + "/"
        for path in self.paths_under(folder, ignored=ignored, depth=depth, deadline=deadline):
            if named is None or named((start + path[len(top) :]).replace(os.sep, "/")):
                yield self.entry(Path(path))

    def paths_under(
        self, folder: Entry, *, ignored: bool, depth: int | None = None, deadline: float = math.inf
    ) -> Iterator[str]:
        """Raises TimeoutError at `deadline`, a time on the monotonic clock."""
        holds_state = self.workspace.holds_state(folder.path)
        for path in walk_names(folder.path, ignored=ignored, depth=depth):
            if time.monotonic() > deadline:
                raise TimeoutError
            if not (holds_state and self.workspace.is_state(Path(path))):
                yield path

    def files_in(
        self, folder: Entry, *, recursive: bool = True, hidden: bool = False, ignored: bool = False
    ) -> Iterator[Entry]:
        """The regular files below `folder`, without links."""
        for entry in self.walk(folder, ignored=ignored, depth=None if recursive else 1):
            if (hidden or not entry.is_hidden_below(folder)) and entry.is_regular:
                yield entry

    def open(self, file: Entry) -> BinaryIO:
        """The raw bytes. Whatever is shown from them must pass through `masked`."""
        # A link met on a walk may lead outside, and a pipe or device would block for ever.
        if not stat.S_ISREG(file.path.lstat().st_mode):
            raise ToolError(f"{file.name} is not a regular file.")
        return open(file.path, "rb", io.DEFAULT_BUFFER_SIZE)

    def masked(self, file: Entry, text: str) -> str:
        """`text` from `file`, without the secrets that the owner has not granted."""
        text = self.redactor.text(text)
        hidden = mask_values(text) if self.is_credential(file) else mask_private_keys(text)
        if hidden != text and self.permit.grants.cover(Kind.CREDENTIAL, str(file.path)):
            return text
        return hidden

    def hides(self, file: Entry) -> bool:
        """Whether the file's values are masked. Its hash would then let them be guessed."""
        granted = self.permit.grants.cover
        return self.is_credential(file) and not granted(Kind.CREDENTIAL, str(file.path))

    def is_credential(self, file: Entry) -> bool:
        return any(is_credential_path(path) for path in (file.path, file.linked_from) if path)

    def namesakes(self, name: str, root: Path | None = None) -> list[Entry]:
        nearby = islice(
            self.walk(self.entry(root or self.workspace.roots[0])), _ENTRIES_SEARCHED_FOR_A_HINT
        )
        return [each for each in nearby if each.path.name.lower() == name.lower()]

    def not_found(self, path: Path) -> ToolError:
        message = f"{self.workspace.shown(path)} does not exist."
        root = self.workspace.root_of(path)
        if root is None:
            return ToolError(message)
        self.conversation.read_private_data = True
        if namesakes := [each.name for each in self.namesakes(path.name, root)]:
            return ToolError(f"{message} Did you mean {listed(sorted(namesakes), 3)}?")
        hint = did_you_mean(path.name, names_in(path.parent))
        return ToolError(message + (hint or " file_find looks for files by name."))

    def outside_roots(self, name: str) -> Refused:
        return Refused(
            f"Refused: {name} is outside the allowed folders ({listed(self.workspace.roots)}). "
            "The owner can add a folder with --root."
        )

    def refuse_state(self, path: Path) -> None:
        if self.workspace.is_state(path):
            raise Refused("Refused: toolcrib's own settings and state are closed to tools.")

    def _check_reach(self, path: Path, name: str) -> None:
        self.refuse_state(path)
        if path.parts[1:2] == ("proc",) and path.parts[2:3] and path.parts[2].isdigit():
            raise Refused("Refused: a process's files under /proc hold its secrets.")
        if self.workspace.root_of(path) or self.permit.allows(Kind.READ_OUTSIDE, str(path)):
            return
        if any(path.is_relative_to(typed) for typed in self.conversation.consented_paths):
            return
        if not any(path.is_relative_to(typed) for typed in self.conversation.mentioned_paths):
            raise self.outside_roots(name)
        summary = f"Read {path}, which is outside the allowed folders"
        self.permit.require(Need(Kind.READ_OUTSIDE, str(path), summary))
