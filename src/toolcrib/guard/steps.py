"""The steps that every change to the disk is made of. Each knows its own reverse.

A step is recorded before it runs, so after a crash the journal may hold one that never ran.
That is why running a step whose outcome is already in place does nothing.
"""

import hashlib
import os
import shutil
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from toolcrib.store import disk
from toolcrib.store.blobs import Blobs, digest_of
from toolcrib.store.database import Database
from toolcrib.store.kept.versions import Versions, swap


class Conflict(Exception):
    """Something else is at `path` than the step was made for."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)


class KeptConflict(Conflict):
    """What was kept for the root at `path` has changed. No file is in the way."""


class _Step(msgspec.Struct, frozen=True, tag=True):
    path: str

    def holds(self) -> list[str]:
        """The blobs that must be kept for this step to be reversed."""
        return []


class Replace(_Step, frozen=True):
    """Swap a file's content. None stands for no file."""

    before: str | None
    after: str | None
    mode: int | None = None

    def run(self, blobs: Blobs) -> None:
        path = Path(self.path)
        if os.path.lexists(path) and (path.is_symlink() or not path.is_file()):
            raise Conflict(self.path)
        current = digest_of(path) if path.exists() else None
        if current == self.after:
            return
        # A file that the user has since removed holds no work to lose.
        if current not in (self.before, None):
            raise Conflict(self.path)
        if self.after is None:
            path.unlink()
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with disk.replacing(path, self.mode) as stream, blobs.path(self.after).open("rb") as kept:
            shutil.copyfileobj(kept, stream)

    def reverse(self, blobs: Blobs) -> "Step":
        return Replace(self.path, self.after, self.before, self.mode)

    def holds(self) -> list[str]:
        return [name for name in (self.before, self.after) if name]


class Append(_Step, frozen=True):
    """Add to a file in place, so that a large log is not copied."""

    size: int
    tail: str

    def run(self, blobs: Blobs) -> None:
        tail = blobs.path(self.tail).read_bytes()
        written = _written_part(self.path, self.size, tail)
        with open(self.path, "ab") as stream:
            stream.write(tail[written:])
            stream.flush()
            os.fsync(stream.fileno())

    def reverse(self, blobs: Blobs) -> "Step":
        return Trim(self.path, self.size, self.tail)

    def holds(self) -> list[str]:
        return [self.tail]


class Trim(Append, frozen=True):
    def run(self, blobs: Blobs) -> None:
        if _written_part(self.path, self.size, blobs.path(self.tail).read_bytes()):
            os.truncate(self.path, self.size)

    def reverse(self, blobs: Blobs) -> "Step":
        return Append(self.path, self.size, self.tail)


def _written_part(path: str, size: int, tail: bytes) -> int:
    """How much of `tail` follows the file's first `size` bytes, where nothing else may."""
    if os.path.islink(path) or not os.path.isfile(path) or os.path.getsize(path) < size:
        raise Conflict(path)
    with open(path, "rb") as stream:
        stream.seek(size)
        written = stream.read(len(tail) + 1)
    if not tail.startswith(written):
        raise Conflict(path)
    return len(written)


class Move(_Step, frozen=True):
    target: str

    def run(self, blobs: Blobs) -> None:
        _move(Path(self.path), Path(self.target))

    def reverse(self, blobs: Blobs) -> "Step":
        return Move(self.target, self.path)


class Discard(_Step, frozen=True):
    """Move a file, link or folder into the trash."""

    slot: str
    digest: str | None = None
    """Set when a deletion is redone, to notice work that was added in between."""

    def run(self, blobs: Blobs) -> None:
        path = Path(self.path)
        if not os.path.lexists(path):
            return
        if self.digest and _tree_digest(path) != self.digest:
            raise Conflict(self.path)
        _move(path, blobs.path(self.slot))

    def reverse(self, blobs: Blobs) -> "Step":
        trashed = blobs.path(self.slot)
        return Restore(self.path, self.slot, _tree_digest(trashed) if trashed.exists() else None)

    def holds(self) -> list[str]:
        return [self.slot]


class Restore(Discard, frozen=True):
    def run(self, blobs: Blobs) -> None:
        if os.path.lexists(blobs.path(self.slot)):
            _move(blobs.path(self.slot), Path(self.path))

    def reverse(self, blobs: Blobs) -> "Step":
        return Discard(self.path, self.slot, self.digest)


def arrival(path: Path, slot: str, content_digest: str) -> Restore:
    """Moves one file out of `slot`. The digest is what `_tree_digest` would read it to find."""
    return Restore(str(path), slot, hashlib.sha256(f".\0{content_digest}\0".encode()).hexdigest())


def _move(source: Path, target: Path) -> None:
    if not os.path.lexists(source):
        if os.path.lexists(target):
            return
        raise Conflict(str(source))
    if os.path.lexists(target) and not is_respelling(source, target):
        raise Conflict(str(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    disk.move(source, target)


def is_respelling(source: Path, target: Path) -> bool:
    """Whether `target` only seems taken, on a disk that ignores letter case."""
    same_entry = os.path.samestat(source.lstat(), target.lstat())
    return same_entry and target.name not in os.listdir(target.parent)


def _tree_digest(top: Path) -> str:
    digest = hashlib.sha256()
    for path in disk.files_under(top):
        content = digest_of(path) if path.is_file() and not path.is_symlink() else ""
        digest.update(os.fsencode(f"{path.relative_to(top)}\0{content}\0"))
    return digest.hexdigest()


class MakeFolder(_Step, frozen=True):
    def run(self, blobs: Blobs) -> None:
        if os.path.lexists(self.path) and not os.path.isdir(self.path):
            raise Conflict(self.path)
        Path(self.path).mkdir(parents=True, exist_ok=True)

    def reverse(self, blobs: Blobs) -> "Step":
        return RemoveFolder(self.path)


class RemoveFolder(_Step, frozen=True):
    def run(self, blobs: Blobs) -> None:
        # A folder that the user has since put something in stays.
        with suppress(OSError):
            if disk.is_folder(Path(self.path)):
                for left_by_a_kill in filter(disk.is_scratch, os.listdir(self.path)):
                    os.unlink(os.path.join(self.path, left_by_a_kill))
            os.rmdir(self.path)

    def reverse(self, blobs: Blobs) -> "Step":
        return MakeFolder(self.path)


class Link(_Step, frozen=True):
    """Make a link to `target`: a symbolic link's text, or the path of a hard link's file."""

    target: str
    hard: bool = False

    def run(self, blobs: Blobs) -> None:
        if not self._is_in_place():
            (os.link if self.hard else os.symlink)(self.target, self.path)

    def reverse(self, blobs: Blobs) -> "Step":
        return Unlink(self.path, self.target, self.hard)

    def _is_in_place(self) -> bool:
        """Raises Conflict if something else is there."""
        if not os.path.lexists(self.path):
            return False
        if self.hard and os.path.exists(self.target) and os.path.samefile(self.path, self.target):
            return True
        if os.path.islink(self.path) and os.readlink(self.path) == self.target:
            return True
        raise Conflict(self.path)


class Unlink(Link, frozen=True):
    def run(self, blobs: Blobs) -> None:
        if self._is_in_place():
            os.unlink(self.path)

    def reverse(self, blobs: Blobs) -> "Step":
        return Link(self.path, self.target, self.hard)


class SetTimes(_Step, frozen=True):
    """Times are (accessed, modified), in nanoseconds."""

    before: tuple[int, int]
    after: tuple[int, int]

    def run(self, blobs: Blobs) -> None:
        if os.path.islink(self.path):
            raise Conflict(self.path)
        with suppress(FileNotFoundError):
            os.utime(self.path, ns=self.after)

    def reverse(self, blobs: Blobs) -> "Step":
        return SetTimes(self.path, self.after, self.before)


class SetMode(_Step, frozen=True):
    before: int
    after: int

    def run(self, blobs: Blobs) -> None:
        if os.path.islink(self.path):
            raise Conflict(self.path)
        with suppress(FileNotFoundError):
            os.chmod(self.path, self.after)

    def reverse(self, blobs: Blobs) -> "Step":
        return SetMode(self.path, self.after, self.before)


class SetItems(_Step, frozen=True):
    """Swap versions of the memories, todos or tasks of the root at `path`."""

    before: str
    after: str
    shared: bool = False
    """Every workspace sees them."""

    def run(self, blobs: Blobs) -> None:
        contents = (blobs.path(name).read_bytes() for name in self.holds())
        before, after = (msgspec.json.decode(each, type=Versions) for each in contents)
        with closing(Database(blobs.home)) as database:
            if not swap(database, before, after):
                raise KeptConflict(self.path)

    def reverse(self, blobs: Blobs) -> "Step":
        return SetItems(self.path, self.after, self.before, self.shared)

    def holds(self) -> list[str]:
        return [self.before, self.after]


class SetScript(_Step, frozen=True):
    """Swap a dynamic tool of the root at `path`. Its file is in the state folder."""

    swap: Replace

    def run(self, blobs: Blobs) -> None:
        try:
            self.swap.run(blobs)
        except Conflict:
            raise KeptConflict(self.path) from None

    def reverse(self, blobs: Blobs) -> "Step":
        swap = self.swap
        return SetScript(self.path, Replace(swap.path, swap.after, swap.before, swap.mode))

    def holds(self) -> list[str]:
        return self.swap.holds()


Step = (
    Replace
    | Append
    | Trim
    | Move
    | Discard
    | Restore
    | MakeFolder
    | RemoveFolder
    | Link
    | Unlink
    | SetTimes
    | SetMode
    | SetItems
    | SetScript
)
