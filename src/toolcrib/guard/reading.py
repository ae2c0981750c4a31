"""A tool's only way to read the disk."""

import os
import stat
from collections.abc import Iterator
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
from toolcrib.guard.walking import walk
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
        if not self.spills.holds(path):
            self._check_reach(path, name)
        if path not in self.conversation.own_spills:
            self.conversation.read_private_data = True
        if not path.exists():
            raise self.not_found(path)
        return Entry(path, self.workspace.shown(path), named if named != path else None)

    def children(self, folder: Entry) -> list[Entry]:
        paths = sorted(folder.path.iterdir(), key=lambda path: path.name.casefold())
        return [self._entry(path) for path in paths if not self.workspace.is_state(path)]

    def walk(self, folder: Entry, *, ignored: bool = False) -> Iterator[Entry]:
        for path in walk(folder.path, ignored=ignored):
            if not self.workspace.is_state(path):
                yield self._entry(path)

    def open(self, file: Entry) -> BinaryIO:
        """The raw bytes. Whatever is shown from them must pass through `masked`."""
        # A link met on a walk may lead outside, and a pipe or device would block for ever.
        if not stat.S_ISREG(file.path.lstat().st_mode):
            raise ToolError(f"{file.name} is not a regular file.")
        return file.path.open("rb")

    def masked(self, file: Entry, text: str) -> str:
        """`text` from `file`, without the secrets that the owner has not granted."""
        text = self.redactor.text(text)
        hidden = mask_values(text) if self.is_credential(file) else mask_private_keys(text)
        if hidden != text and self.permit.grants.cover(Kind.CREDENTIAL, str(file.path)):
            return text
        return hidden

    def is_credential(self, file: Entry) -> bool:
        return any(is_credential_path(path) for path in (file.path, file.linked_from) if path)

    def not_found(self, path: Path) -> ToolError:
        message = f"{self.workspace.shown(path)} does not exist."
        root = self.workspace.root_of(path)
        if root is None:
            return ToolError(message)
        self.conversation.read_private_data = True
        nearby = islice(self.walk(self._entry(root)), _ENTRIES_SEARCHED_FOR_A_HINT)
        namesakes = [each.name for each in nearby if each.path.name.lower() == path.name.lower()]
        if namesakes:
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

    def _entry(self, path: Path) -> Entry:
        return Entry(path, self.workspace.shown(path))
