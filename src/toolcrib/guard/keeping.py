"""A tool's only way to memories, todos and tasks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Generic

from toolcrib.errors import ToolError
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.reading import Reader
from toolcrib.store.database import Database
from toolcrib.store.kept.items import EVERYWHERE, Item
from toolcrib.store.kept.shelf import Shelf, T
from toolcrib.text.tokens import shorten
from toolcrib.text.wording import counted


@dataclass(frozen=True)
class Keeper(Generic[T]):
    """Read through `shelf`. Write through the methods here, which ask where the mode says so."""

    reader: Reader
    shelf: Shelf[T]

    def root(self, everywhere: bool) -> str:
        return EVERYWHERE if everywhere else str(self.reader.workspace.roots[0])

    def clean(self, text: str) -> str:
        """The owner's secrets are masked before they reach the database or an export."""
        if not text.strip():
            raise ToolError(f"The {self.shelf.type.kind} has no text. Say what to keep.")
        return self.reader.redactor.text(text.strip())

    def add(self, item: T, detail: str = "") -> T:
        self._require("Save", [item], detail)
        return self.shelf.add(item)

    def change(self, item: T, edit: Callable[[T], T], detail: str) -> T:
        """`detail` tells the owner what `edit` does."""
        self._require("Change", [item], detail)
        return self.shelf.change(item.id, edit)

    def remove(self, items: Sequence[T]) -> None:
        self._require("Delete", items)
        self.shelf.remove(item.id for item in items)

    def restore(self, items: Sequence[T]) -> None:
        self._require("Restore", items)
        self.shelf.restore(item.id for item in items)

    def _require(self, verb: str, items: Sequence[Item], detail: str = "") -> None:
        kind = self.shelf.type
        summary = f"{verb} {counted(len(items), kind.kind, kind.plural)}"
        detail = "\n".join([*(shorten(item.text, 1500) for item in items[:50]), detail]).strip()
        if any(item.root == EVERYWHERE for item in items):
            # It reaches chats in other workspaces, which this one otherwise can't.
            summary += " that every workspace sees"
            need = Need(Kind.OUTSIDE, f"shared {kind.plural}", summary, detail)
        else:
            need = Need(Kind.CHANGE, kind.plural, summary, detail)
        self.reader.permit.require(need)


@contextmanager
def keeping(reader: Reader, kind: type[T]) -> Iterator[Keeper[T]]:
    reader.conversation.read_private_data = True
    workspace = reader.workspace
    with closing(Database(workspace.state_folder)) as database:
        yield Keeper(reader, Shelf(database, kind, [str(root) for root in workspace.roots]))
