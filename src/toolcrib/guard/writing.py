"""A tool's only way to change the disk.

A tool states what it wants. When it has returned, the call path has the whole plan approved and
journaled, so a tool that fails or is refused halfway has changed nothing.
"""

import difflib
import os
import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from toolcrib.errors import Refused, ToolError
from toolcrib.guard import steps
from toolcrib.guard.journal import Journal
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.reading import Entry, Reader
from toolcrib.guard.runs_later import runs_later
from toolcrib.store import disk
from toolcrib.store.blobs import digest_of
from toolcrib.text.decoding import NotText, decode
from toolcrib.text.wording import byte_size, counted

_LARGEST_DIFFED_BYTES = 1_000_000


@dataclass(frozen=True)
class _Intent:
    summary: str
    entries: tuple[Entry, ...]
    step: Callable[[], steps.Step]
    detail: Callable[[], str] = str


@dataclass
class Writer:
    reader: Reader
    journal: Journal
    large_delete_files: int
    _intents: list[_Intent] = field(default_factory=list)
    _warnings: list[tuple[Kind, Entry, str]] = field(default_factory=list)

    def target(self, name: str) -> Entry:
        """The file that writing to `name` would reach, which need not exist."""
        return self._inside(name, any_case=False, follow_link=True)

    def existing(self, name: str, *, follow_link: bool) -> Entry:
        entry = self._inside(name, any_case=True, follow_link=follow_link)
        if not os.path.lexists(entry.path):
            raise self.reader.not_found(entry.path)
        return entry

    def vacancy(self, name: str) -> Entry:
        """Where something moved to `name` would land. A link there is not followed."""
        return self._inside(name, any_case=False, follow_link=False)

    def write(self, file: Entry, content: bytes, *, replacing: bytes | None = None) -> None:
        """Give `file` this content. `replacing` is what the tool read there, if it did."""
        step = partial(self._replace_step, file.path, content, replacing)
        self._intend_content(file, len(content), step, partial(_diff, file, content))

    def place(self, file: Entry, source: Path, mode: int | None = None) -> None:
        """Give `file` the content of `source`, of any size. `mode` is for a new file."""
        size = source.stat().st_size
        step = partial(self._replace_step, file.path, source, None, mode)
        self._intend_content(file, size, step, partial(byte_size, size))

    def make_folder(self, folder: Entry) -> None:
        if not folder.path.is_dir():
            self._make_parents(folder)
            step = partial(steps.MakeFolder, str(folder.path))
            self._intents.append(_Intent(f"create {folder.name}/", (folder,), step))

    def _intend_content(
        self, file: Entry, size: int, step: Callable[[], steps.Step], detail: Callable[[], str]
    ) -> None:
        exists = self._check_writable(file)
        self._check_room(size + (file.path.stat().st_size if exists else 0))
        if exists and self.reader.is_credential(file):
            self._warnings.append((Kind.CREDENTIAL, file, "holds credentials"))
        self._make_parents(file)
        summary = f"{'change' if exists else 'create'} {file.name}"
        self._intents.append(_Intent(summary, (file,), step, detail))

    def append(self, file: Entry, tail: bytes) -> None:
        self._check_writable(file)
        self._check_room(len(tail))

        def step() -> steps.Step:
            size = file.path.stat().st_size
            return steps.Append(str(file.path), size, self.journal.blobs.keep_bytes(tail))

        self._intents.append(_Intent(f"add to {file.name}", (file,), step, partial(_text, tail)))

    def move(self, source: Entry, target: Entry) -> None:
        self._check_removable(source)
        if os.path.lexists(target.path) and not steps.is_respelling(source.path, target.path):
            raise ToolError(
                f"{target.name} already exists. Choose another name, or delete it first."
            )
        if target.path.parent.is_relative_to(source.path):
            raise ToolError(f"{source.name} can't be moved into itself.")
        if self.reader.is_credential(source):
            reason = "holds credentials that another name would unmask"
            self._warnings.append((Kind.CREDENTIAL, source, reason))
        self._make_parents(target)
        step = partial(steps.Move, str(source.path), str(target.path))
        self._intents.append(
            _Intent(f"move {source.name} to {target.name}", (source, target), step)
        )

    def delete(self, entry: Entry) -> int:
        """Move `entry` to the trash. Returns how many files go with it."""
        self._check_removable(entry)
        sizes = [file.lstat().st_size for file in disk.files_under(entry.path)]
        reason = f"holds {counted(len(sizes), 'file')}, {byte_size(sum(sizes))}"
        if sum(sizes) > self.journal.capacity:
            reason += ", more than the journal keeps: this can't be undone after the next change"
        if len(sizes) > self.large_delete_files or sum(sizes) > self.journal.capacity:
            self._warnings.append((Kind.LARGE_DELETE, entry, reason))
        step = partial(steps.Discard, str(entry.path), self.journal.blobs.new_slot())
        self._intents.append(_Intent(f"delete {entry.name}", (entry,), step))
        return len(sizes)

    def require_unmasked(self, file: Entry, text: str) -> None:
        """Call before matching against a file's text: hits and misses would spell out a secret."""
        if self.reader.masked(file, text) != text:
            summary = f"Edit {file.name}, which holds credentials that an edit could reveal"
            self.reader.permit.require(Need(Kind.CREDENTIAL, str(file.path), summary))

    def commit(self, run: str | None) -> int | None:
        """Carry out the plan, with the journal locked. Returns the change's number."""
        if not self._intents:
            return None
        summary = "; ".join(intent.summary for intent in self._intents if intent.summary)
        self._authorise(summary)
        try:
            with self.journal.recording(summary, run=run) as recording:
                recording.run([intent.step() for intent in self._intents])
        except steps.Conflict as conflict:
            name = self.reader.workspace.shown(conflict.path)
            raise ToolError(f"Another program changed {name} meanwhile. Try again.") from None
        return recording.change

    def _authorise(self, summary: str) -> None:
        entries = [entry for intent in self._intents for entry in intent.entries]
        warnings = self._warnings + [
            (Kind.RUNS_LATER, entry, "is something that other programs run by themselves")
            for entry in entries
            if self._runs_later(entry)
        ]
        sentence = summary[0].upper() + summary[1:]
        asks = [
            (kind, str(entry.path), f"{sentence}: {entry.name} {reason}")
            for kind, entry, reason in warnings
        ]
        asks.append((Kind.CHANGE, os.path.commonpath([entry.path for entry in entries]), sentence))
        permit = self.reader.permit
        asks = [ask for ask in asks if not permit.allows(*ask[:2])]
        # Each warning shows the whole plan, so approving one approves the change too.
        if len(asks) > 1 and asks[-1][0] is Kind.CHANGE:
            asks.pop()
        for kind, scope, question in asks:
            detail = "\n".join(filter(None, (intent.detail() for intent in self._intents)))
            permit.require(Need(kind, scope, question, detail))

    def _runs_later(self, entry: Entry) -> bool:
        root = self.reader.workspace.root_of(entry.path) or entry.path
        return any(runs_later(path, root) for path in (entry.path, entry.linked_from) if path)

    def _inside(self, name: str, *, any_case: bool, follow_link: bool) -> Entry:
        if not name.strip():
            raise ToolError("The path is empty. Name a file or folder.")
        workspace = self.reader.workspace
        named = workspace.named(name, any_case=any_case)
        path = Path(os.path.realpath(named)) if follow_link else named
        self.reader.refuse_state(path)
        if workspace.root_of(path) is None:
            raise self.reader.outside_roots(name)
        return Entry(path, workspace.shown(path), named if named != path else None)

    def _check_writable(self, file: Entry) -> bool:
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

    def _check_removable(self, entry: Entry) -> None:
        workspace = self.reader.workspace
        for kept in (*workspace.roots, workspace.state_folder):
            if kept.is_relative_to(entry.path):
                raise Refused(f"Refused: {kept} must stay where it is. Name something inside it.")

    def _check_room(self, size: int) -> None:
        if size > self.journal.capacity:
            raise Refused(
                f"Refused: undoing this would take {byte_size(size)}, more than the journal keeps. "
                "The owner can raise the setting journal_megabytes."
            )

    def _make_parents(self, entry: Entry) -> None:
        missing = [folder for folder in entry.path.parents if not os.path.lexists(folder)]
        if not (nearest := entry.path.parents[len(missing)]).is_dir():
            raise ToolError(f"{self.reader.workspace.shown(nearest)} is a file, not a folder.")
        for folder in reversed(missing):
            self._intents.append(_Intent("", (), partial(steps.MakeFolder, str(folder))))

    def _replace_step(
        self, path: Path, content: bytes | Path, replacing: bytes | None, mode: int | None = None
    ) -> steps.Step:
        blobs = self.journal.blobs
        after = blobs.keep_file(content) if isinstance(content, Path) else blobs.keep_bytes(content)
        if not path.exists():
            return steps.Replace(str(path), None, after, mode)
        before = blobs.keep_file(path) if replacing is None else blobs.keep_bytes(replacing)
        mode = stat.S_IMODE(path.stat().st_mode)
        return steps.Replace(str(path), before, after, mode)


def _text(content: bytes) -> str:
    try:
        return decode(content)
    except NotText:
        return f"({byte_size(len(content))} of binary data)"


def _diff(file: Entry, content: bytes) -> str:
    size = file.path.stat().st_size if file.path.exists() else 0
    if size > _LARGEST_DIFFED_BYTES:
        return f"Too large to compare: {byte_size(size)} with SHA-256 {digest_of(file.path)}."
    before = _text(file.path.read_bytes()) if size else ""
    lines = before.splitlines(), _text(content).splitlines()
    return "\n".join(difflib.unified_diff(*lines, file.name, file.name, lineterm=""))
