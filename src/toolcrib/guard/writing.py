"""A tool's only way to change the disk.

A tool states what it wants. When it has returned, the call path has the whole plan approved and
journaled, so a tool that fails or is refused halfway has changed nothing.
"""

import os
import stat
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import msgspec

from toolcrib.errors import Refused, ToolError
from toolcrib.guard import previews, steps, targets
from toolcrib.guard.history import History, Trashed
from toolcrib.guard.journal import Change, Journal
from toolcrib.guard.plan import Intent, Plan
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.reading import Entry, Reader
from toolcrib.store import disk
from toolcrib.text.wording import byte_size

MAX_COPIED_ENTRIES = 20_000


@dataclass
class Writer:
    reader: Reader
    journal: Journal
    large_delete_files: int
    run: str | None = None
    """The calls of one run share a change."""
    _noted: int | None = None
    _new_folders: set[Path] = field(default_factory=set)
    _vacated: set[Path] = field(default_factory=set)
    _bytes_kept: int = 0
    _undoes: Change | None = None

    @cached_property
    def history(self) -> History:
        return History(self.reader, self.journal)

    @cached_property
    def _plan(self) -> Plan:
        return Plan(self.reader)

    def letting_others_go_on(self) -> AbstractContextManager[None]:
        """Around a long wait, before any change is stated. Files may differ afterwards."""
        return self.journal.unlocked()

    def target(self, name: str) -> Entry:
        """The file that writing to `name` would reach, which need not exist."""
        return targets.inside(self.reader, name, any_case=False, follow_link=True)

    def existing(self, name: str, *, follow_link: bool) -> Entry:
        entry = targets.inside(self.reader, name, any_case=True, follow_link=follow_link)
        if not os.path.lexists(entry.path):
            raise self.reader.not_found(entry.path)
        return entry

    def vacancy(self, name: str) -> Entry:
        """Where something moved to `name` would land. A link there is not followed."""
        return targets.inside(self.reader, name, any_case=False, follow_link=False)

    def write(
        self, file: Entry, content: bytes, *, replacing: bytes | None = None, shown: str = ""
    ) -> None:
        """Give `file` this content. `replacing` is what the tool read there, if it did.

        `shown` stands for the content in an approval, where that differs from run to run.
        """
        step = partial(self._replace_step, file.path, content, replacing)
        detail = partial(str, shown) if shown else partial(previews.diff, file, content)
        self._intend_content(file, len(content), step, detail)

    def place(self, file: Entry, source: Path, mode: int | None = None) -> None:
        """Give `file` the content of `source`, of any size. `mode` is for a new file."""
        size = source.stat().st_size
        step = partial(self._replace_step, file.path, source, None, mode)
        self._intend_content(file, size, step, partial(byte_size, size))

    def take(self, file: Entry, source: Path, digest: str) -> None:
        """Like `place` for a new file, with no copy made or kept. `source` is in the state folder.

        It may end as a hard link to `file`, so the caller must not write to it again.
        """

        def step() -> steps.Step:
            slot = self.journal.blobs.new_slot()
            os.link(source, self.journal.blobs.path(slot))
            return steps.arrival(file.path, slot, digest)

        self._claim_vacant(file)
        detail = partial(byte_size, source.stat().st_size)
        self._plan.add(Intent(f"create {file.name}", (file,), step, detail))

    def make_folder(self, folder: Entry) -> None:
        if folder.path.is_dir() or folder.path in self._new_folders:
            return
        self._check_vacant(folder)
        self._make_parents(folder)
        self._new_folders.add(folder.path)
        step = partial(steps.MakeFolder, str(folder.path))
        self._plan.add(Intent(f"create {folder.name}/", (folder,), step))

    def _intend_content(
        self, file: Entry, size: int, step: Callable[[], steps.Step], detail: Callable[[], str]
    ) -> None:
        exists = targets.check_writable(file)
        self._plan.claim(file)
        self._check_room(size + (file.path.stat().st_size if exists else 0))
        if exists and self.reader.is_credential(file):
            self._plan.warn(Kind.CREDENTIAL, file, "holds credentials")
        self._make_parents(file)
        summary = f"{'change' if exists else 'create'} {file.name}"
        self._plan.add(Intent(summary, (file,), step, detail))

    def append(self, file: Entry, tail: bytes) -> None:
        targets.check_writable(file)
        self._plan.claim(file)
        self._check_room(len(tail))

        def step() -> steps.Step:
            size = file.path.stat().st_size
            return steps.Append(str(file.path), size, self.journal.blobs.keep_bytes(tail))

        detail = partial(previews.as_text, tail)
        self._plan.add(Intent(f"add to {file.name}", (file,), step, detail))

    def move(self, source: Entry, target: Entry) -> None:
        targets.check_removable(self.reader, source)
        if not (os.path.lexists(target.path) and steps.is_respelling(source.path, target.path)):
            self._check_vacant(target)
        targets.check_not_inside(source, target, "moved")
        self._plan.claim(target)
        self._make_parents(target)
        self._vacated.add(source.path)
        step = partial(steps.Move, str(source.path), str(target.path))
        self._plan.add(Intent(f"move {source.name} to {target.name}", (source, target), step))
        self._plan.note_new_name(source, target)

    def copy(self, source: Entry, target: Entry, *, overwrite: bool = False) -> int:
        """Returns how many files that makes. With `overwrite`, folders are merged."""
        targets.check_not_inside(source, target, "copied")
        if self.reader.workspace.holds_state(source.path):
            raise Refused(f"Refused: {source.name} holds toolcrib's state. Copy what is beside it.")
        files = self._copy(source.path, target, overwrite)
        self._plan.note_new_name(source, target)
        return files

    def _copy(self, top: Path, target: Entry, overwrite: bool) -> int:
        paths = list(islice(disk.entries_under(top), MAX_COPIED_ENTRIES + 1))
        if len(paths) > MAX_COPIED_ENTRIES:
            raise ToolError(f"A copy stops at {MAX_COPIED_ENTRIES:,} entries. Copy it in parts.")
        if not overwrite:
            self._check_vacant(target)
        for path in paths:
            copy = self.reader.entry(target.path / path.relative_to(top))
            self.reader.refuse_state(copy.path)
            if copy.path.is_symlink():
                raise ToolError(f"{copy.name} is a link, which a copy won't write through.")
            if disk.is_folder(path):
                self.make_folder(copy)
            elif path.is_symlink():
                self._link(copy, os.readlink(path))
            elif path.is_file():
                self.place(copy, path, path.stat().st_mode & 0o777)
            else:
                raise ToolError(f"{path.name} is not a regular file, so it can't be copied.")
        return sum(not disk.is_folder(path) for path in paths)

    def link(self, source: Entry, link: Entry, *, hard: bool = False) -> None:
        if not hard:
            self._link(link, os.path.relpath(source.path, link.path.parent))
        elif source.is_regular:
            self._link(link, str(source.path), source)
        else:
            raise ToolError(f"A hard link needs a regular file, which {source.name} is not.")
        self._plan.note_new_name(source, link)

    def _link(self, link: Entry, target: str, same_file: Entry | None = None) -> None:
        self._claim_vacant(link)
        step = partial(steps.Link, str(link.path), target, same_file is not None)
        entries = (link, same_file) if same_file else (link,)
        self._plan.add(Intent(f"link {link.name} to {target}", entries, step))

    def set_times(self, entry: Entry, accessed: int | None, modified: int | None) -> None:
        """Times are in nanoseconds. None leaves one as it is."""

        def step() -> steps.Step:
            status = entry.path.stat()
            before = status.st_atime_ns, status.st_mtime_ns
            after = (
                before[0] if accessed is None else accessed,
                before[1] if modified is None else modified,
            )
            return steps.SetTimes(str(entry.path), before, after)

        self._plan.add(Intent(f"set the times of {entry.name}", (entry,), step))

    def delete(self, entry: Entry) -> int:
        """Move `entry` to the trash. Returns how many files go with it."""
        targets.check_removable(self.reader, entry)
        sizes = [file.lstat().st_size for file in disk.files_under(entry.path)]
        self._plan.note_removal(entry, len(sizes), sum(sizes))
        self._vacated.add(entry.path)
        step = partial(steps.Discard, str(entry.path), self.journal.blobs.new_slot())
        self._plan.add(Intent(f"delete {entry.name}", (entry,), step))
        return len(sizes)

    def restore(self, trashed: Trashed, source: Entry, target: Entry) -> None:
        """Bring back `source`: what was deleted, or something that was inside it."""
        stored_at = trashed.stored_at / source.path.relative_to(trashed.entry.path)
        if source.path == trashed.entry.path:
            self._claim_vacant(target)
            back = trashed.step.reverse(self.journal.blobs)
            step = partial(msgspec.structs.replace, back, path=str(target.path))
            self._plan.add(Intent(f"restore {target.name}", (target,), step))
        else:
            self._copy(stored_at, target, overwrite=False)
        self._plan.note_new_name(source, target, stored_at)

    def undo(self, change: Change) -> None:
        """Take back one of `history`'s changes. The call can change nothing else."""
        self._undoes = change
        self.history.plan_undo(change, self._plan)

    def require_unmasked(self, file: Entry, text: str) -> None:
        """Call before matching against a file's text: hits and misses would spell out a secret."""
        if self.reader.masked(file, text) != text:
            summary = f"Edit {file.name}, which holds credentials that an edit could reveal"
            self.reader.permit.require(Need(Kind.CREDENTIAL, str(file.path), summary))

    def note(self, summary: str, done: list[steps.Step]) -> None:
        """Record what the tool has kept in the state folder, with the journal locked."""
        if done:
            with self.journal.recording(summary, run=self.run) as recording:
                recording.note(done)
            self._noted = recording.change

    def commit(self) -> int | None:
        """Carry out the plan, with the journal locked. Returns the change's number."""
        plan = self._plan
        if not plan.intents:
            return self._noted
        summary = f"undo: {self._undoes.summary}" if self._undoes else plan.summary
        plan.authorise(summary, self.large_delete_files, self.journal.capacity)
        if self._undoes:
            return self.history.run_undo(self._undoes)
        try:
            with self.journal.recording(summary, run=self.run) as recording:
                recording.run([intent.step() for intent in plan.intents])
        except steps.Conflict as conflict:
            name = self.reader.workspace.shown(conflict.path)
            raise ToolError(f"Another program changed {name} meanwhile. Try again.") from None
        return recording.change

    def _claim_vacant(self, entry: Entry) -> None:
        self._check_vacant(entry)
        self._plan.claim(entry)
        self._make_parents(entry)

    def _check_vacant(self, entry: Entry) -> None:
        if os.path.lexists(entry.path) and entry.path not in self._vacated:
            raise ToolError(
                f"{entry.name} already exists. Choose another name, or delete it first."
            )

    def _check_room(self, size: int) -> None:
        self._bytes_kept += size
        if self._bytes_kept > self.journal.capacity:
            needed = byte_size(self._bytes_kept)
            raise Refused(
                f"Refused: undoing this would take {needed}, more than the journal keeps. "
                "The owner can raise the setting journal_megabytes."
            )

    def _make_parents(self, entry: Entry) -> None:
        missing = [folder for folder in entry.path.parents if not os.path.lexists(folder)]
        if not (nearest := entry.path.parents[len(missing)]).is_dir():
            raise ToolError(f"{self.reader.workspace.shown(nearest)} is a file, not a folder.")
        for folder in reversed(missing):
            if folder not in self._new_folders:
                self._new_folders.add(folder)
                self._plan.add(Intent("", (), partial(steps.MakeFolder, str(folder))))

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
