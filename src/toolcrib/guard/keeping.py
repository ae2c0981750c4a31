"""A tool's only way to memories, todos and tasks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Generic

import msgspec

from toolcrib.errors import ToolError
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.steps import SetItems, Step
from toolcrib.guard.writing import Writer
from toolcrib.store.blobs import Blobs
from toolcrib.store.database import Database
from toolcrib.store.kept.items import EVERYWHERE, Item
from toolcrib.store.kept.shelf import Shelf, T
from toolcrib.store.kept.versions import Versions, last_number, versions_of
from toolcrib.text.tokens import shorten
from toolcrib.text.wording import counted


@dataclass(frozen=True)
class Keeper(Generic[T]):
    """Read through `shelf`. Write through the methods here, which ask and journal."""

    writer: Writer
    shelf: Shelf[T]

    def root(self, everywhere: bool) -> str:
        return EVERYWHERE if everywhere else str(self.writer.reader.workspace.roots[0])

    def clean(self, text: str) -> str:
        """The owner's secrets are masked before they reach the database or an export."""
        if not text.strip():
            raise ToolError(f"The {self.shelf.type.kind} has no text. Say what to keep.")
        return self.writer.reader.redactor.text(text.strip())

    def add(self, item: T, detail: str = "") -> T:
        with self._changing("Save", [item], detail):
            return self.shelf.add(item)

    def change(self, item: T, edit: Callable[[T], T], detail: str) -> T:
        """`detail` tells the owner what `edit` does."""
        with self._changing("Change", [item], detail):
            return self.shelf.change(item.id, edit)

    def remove(self, items: Sequence[T]) -> None:
        with self._changing("Delete", items):
            self.shelf.remove(item.id for item in items)

    def restore(self, items: Sequence[T]) -> None:
        with self._changing("Restore", items):
            self.shelf.restore(item.id for item in items)

    @contextmanager
    def _changing(self, verb: str, items: Sequence[Item], detail: str = "") -> Iterator[None]:
        kind = self.shelf.type
        summary = f"{verb} {counted(len(items), kind.kind, kind.plural)}"
        detail = "\n".join([*(shorten(item.text, 1500) for item in items[:50]), detail]).strip()
        if any(item.root == EVERYWHERE for item in items):
            # It reaches chats in other workspaces, which this one otherwise can't.
            summary += " that every workspace sees"
            need = Need(Kind.OUTSIDE, f"shared {kind.plural}", summary, detail)
        else:
            need = Need(Kind.CHANGE, kind.plural, summary, detail)
        self.writer.reader.permit.require(need)
        database, blobs = self.shelf.database, self.writer.journal.blobs
        with watching(database, blobs, self.root(False), [item.id for item in items]) as done:
            yield
        self.writer.note(summary.lower(), done)


@contextmanager
def watching(
    database: Database, blobs: Blobs, own_root: str, numbers: Iterable[int] = ()
) -> Iterator[list[Step]]:
    """Afterwards the list holds what the block did to these items and to new ones, by root."""
    last, before = last_number(database), versions_of(database, numbers)
    done: list[Step] = []
    yield done
    after = versions_of(database, before, and_after=last)

    def kept(versions: Versions, root: str) -> str:
        own = {number: each for number, each in versions.items() if each.root == root}
        return blobs.keep_bytes(msgspec.json.encode(own))

    for root in sorted({each.root for each in after.values()}):
        shared = root == EVERYWHERE
        done.append(SetItems(root or own_root, kept(before, root), kept(after, root), shared))


@contextmanager
def keeping(writer: Writer, kind: type[T]) -> Iterator[Keeper[T]]:
    reader = writer.reader
    reader.conversation.read_private_data = True
    workspace = reader.workspace
    with closing(Database(workspace.state_folder)) as database:
        yield Keeper(writer, Shelf(database, kind, [str(root) for root in workspace.roots]))
