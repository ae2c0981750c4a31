"""Everything in one root, kept up to date at the cost of what has changed."""

import json
import os
import threading
from collections.abc import Iterator
from pathlib import Path

from toolcrib.guard.snapshots.copies import Copies
from toolcrib.guard.snapshots.listing import Listing, Sort, list_folder
from toolcrib.guard.snapshots.watcher import Watcher

MAX_COPIED_ENTRIES = 200_000
MAX_ENTRIES = 1_000_000
_WORTH_SAVING = 100

State = dict[str, Listing]
"""By folder. A listing is replaced and never altered, so a shallow copy is a snapshot."""


class Tree:
    """Hold `lock` around every use."""

    def __init__(self, root: Path, home: Path) -> None:
        self.root = root
        self.lock = threading.Lock()
        self.copies = Copies(root, home)
        self.state: State = {}
        self.bytes = self.entries = 0
        self._closed = str(home)
        self._secrets: dict[str, list[str]] = {}
        self._encoded: dict[str, bytes] = {}
        self._uncopied: set[str] = set()
        self._unsaved = 0
        self._generation: int | None = None
        self._identity: tuple[int, int] | None = None
        self._watcher = Watcher(root)
        for folder, listing in self.copies.load_index().items():
            self._put(folder, listing)

    @property
    def is_known(self) -> bool:
        return self.entries <= MAX_ENTRIES

    def secrets(self) -> list[Path]:
        """Credential files and folders, sockets, and folders that could not be looked into."""
        return sorted(Path(path) for paths in self._secrets.values() for path in paths)

    def refresh(self) -> None:
        changed = self._watcher.changed_folders()
        status = self.root.stat()
        identity = (status.st_dev, status.st_ino)
        everything = changed is None or identity != self._identity
        waiting = [str(self.root)] if everything else sorted(changed or (), reverse=True)
        self._identity = None
        while waiting and self.is_known:
            folder = waiting.pop()
            if folder == str(self.root) or self._is_followed(folder):
                waiting += self._relist(folder, everything)
        if self.is_known:
            self._identity = identity

    def copy(self, room: int) -> None:
        """Copy what has not been. Files that would take more than `room` bytes are left."""
        if self._generation != (generation := self.copies.generation):
            self._generation = generation
            self._forget_missing_copies()
        for folder in list(self._uncopied):
            listing = dict(self.state[folder])
            for name, item in listing.items():
                if item.sort is Sort.FILE and not item.content and item.size <= room:
                    digest = self.copies.keep(os.path.join(folder, name))
                    listing[name] = item._replace(content=digest)
                    room -= item.size
                    self._unsaved += 1 + item.size // 100_000
            self._put(folder, listing)

    def as_json(self) -> bytes:
        """Only the folders that have changed are encoded anew."""
        for folder in self.state.keys() - self._encoded.keys():
            self._encoded[folder] = json.dumps({folder: self.state[folder]})[1:-1].encode()
        return b"{%s}" % b",".join(self._encoded.values())

    def tidy(self) -> None:
        if self._unsaved > max(_WORTH_SAVING, self.entries // 50):
            self._unsaved = 0
            self.copies.save_index(self.state)
            self.copies.sweep(self.state)

    def close(self) -> None:
        self._watcher.close()

    def _forget_missing_copies(self) -> None:
        held = self.copies.held()
        for folder, listing in list(self.state.items()):
            lost = {
                name: item._replace(content="")
                for name, item in listing.items()
                if item.sort is Sort.FILE and item.content not in held
            }
            if lost:
                self._put(folder, listing | lost)

    def _is_followed(self, folder: str) -> bool:
        parent, name = os.path.split(folder)
        item = self.state.get(parent, {}).get(name)
        return item is not None and item.sort is Sort.FOLDER

    def _relist(self, folder: str, everything: bool) -> Iterator[str]:
        """Yields the folders inside that have to be listed too."""
        before = self.state.get(folder, {})
        self._watcher.watch(folder)
        try:
            listing = list_folder(folder, before, self._closed)
        except PermissionError:
            self._secrets[folder] = [folder]
            return
        except (FileNotFoundError, NotADirectoryError):
            listing = {}
        self._put(folder, before if listing == before else listing)
        for name, item in before.items():
            if item.sort is Sort.FOLDER and not self._is_followed(os.path.join(folder, name)):
                self._drop(os.path.join(folder, name))
        for name, item in listing.items():
            if item.sort is Sort.FOLDER:
                inner = os.path.join(folder, name)
                # A folder that was swapped for another has the same name, but no watch yet.
                if everything or self._watcher.watch(inner) or inner not in self.state:
                    yield inner

    def _put(self, folder: str, listing: Listing) -> None:
        encoded = self._encoded.get(folder)
        if self._forget(folder) is listing and encoded:
            self._encoded[folder] = encoded
        self.state[folder] = listing
        self.bytes += sum(item.size for item in listing.values())
        self.entries += len(listing)
        if secrets := [os.path.join(folder, name) for name, item in listing.items() if item.secret]:
            self._secrets[folder] = secrets
        if any(item.sort is Sort.FILE and not item.content for item in listing.values()):
            self._uncopied.add(folder)

    def _forget(self, folder: str) -> Listing:
        listing = self.state.pop(folder, {})
        self.bytes -= sum(item.size for item in listing.values())
        self.entries -= len(listing)
        self._secrets.pop(folder, None)
        self._encoded.pop(folder, None)
        self._uncopied.discard(folder)
        return listing

    def _drop(self, top: str) -> None:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            self._watcher.forget(folder)
            inside = self._forget(folder).items()
            waiting += [os.path.join(folder, n) for n, item in inside if item.sort is Sort.FOLDER]


_MAX_TREES = 8
_trees: dict[tuple[Path, Path], Tree] = {}
_trees_lock = threading.Lock()


def tree_of(root: Path, home: Path) -> Tree:
    with _trees_lock:
        tree = _trees.pop((root, home), None) or Tree(root, home)
        _trees[root, home] = tree
        if len(_trees) > _MAX_TREES:
            oldest = _trees.pop(next(iter(_trees)))
            with oldest.lock:
                oldest.close()
        return tree
