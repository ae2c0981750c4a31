"""Items of one kind, as some roots see them."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import msgspec

from toolcrib.errors import ToolError
from toolcrib.store.database import Database
from toolcrib.store.kept.items import EVERYWHERE, Item

T = TypeVar("T", bound=Item)

RESTORABLE_DAYS = 30
MAX_ITEMS = 50_000
_COLUMNS = ("id", "root", "at", "text")


@dataclass(frozen=True)
class Shelf(Generic[T]):
    """For example `Shelf(runtime.database, Memory, settings.roots)`."""

    database: Database
    type: type[T]
    roots: Sequence[str] | None = None
    """Their own items are seen, and those kept everywhere. None is the owner's view of all."""

    def all(self) -> list[T]:
        """Oldest first."""
        return self._select("removed_at IS NULL ORDER BY id")

    def change_times(self) -> dict[int, float]:
        """Each item's `at`, by number. Far quicker than `all`."""
        rows = self._rows("id, at", "removed_at IS NULL")
        return {row[0]: row[1] for row in rows}

    def among(self, numbers: Iterable[int]) -> list[T]:
        condition = "id IN (SELECT value FROM json_each(?)) AND removed_at IS NULL"
        return self._select(condition, json.dumps(list(numbers)))

    def removed(self) -> list[T]:
        """What can still be restored, the latest removal first."""
        return self._select("removed_at > ? ORDER BY removed_at DESC, id", _oldest_restorable())

    def last_removed(self) -> list[T]:
        """The items of the latest removal that can still be restored."""
        sql = "SELECT removed_at FROM kept WHERE id = ?"
        latest = self.removed()[:1]
        when = self.database.value(sql, [latest[0].id]) if latest else None
        return self._select("removed_at = ? ORDER BY id", when)

    def get(self, number: int) -> T:
        found = self._select("id = ? AND removed_at IS NULL", number)
        if not found:
            raise ToolError(f"There is no {self.type.kind} #{number} in this workspace.")
        return found[0]

    def with_text(self, text: str, root: str) -> list[T]:
        condition = "text = ? COLLATE NOCASE AND root = ? AND removed_at IS NULL"
        return self._select(condition, text, root)

    def add(self, item: T) -> T:
        """Returns it with its number."""
        with self.database.transaction():
            self.check_room(1)
            return self.insert(replace(item, at=time.time()))

    def change(self, number: int, edit: Callable[[T], T]) -> T:
        """No other process writes between the read and the write. Replaced text is restorable."""
        with self.database.transaction():
            old = self.get(number)
            new = replace(edit(old), at=time.time())
            sql = "UPDATE kept SET root = ?, at = ?, text = ?, fields = ? WHERE id = ?"
            self.database.run(sql, [*self._values(new), number])
            if new.text != old.text:
                self._mark([self.insert(old).id], time.time())
            return new

    def remove(self, numbers: Iterable[int]) -> None:
        with self.database.transaction():
            self._mark([self.get(number).id for number in numbers], time.time())
            self.database.run("DELETE FROM kept WHERE removed_at < ?", [_oldest_restorable()])

    def restore(self, numbers: Iterable[int]) -> None:
        with self.database.transaction():
            self._mark({item.id for item in self.removed()}.intersection(numbers), None)

    def purge(self) -> int:
        """Erase removed items for good. Returns how many."""
        with self.database.transaction():
            self.database.run("PRAGMA secure_delete = ON")
            gone = self._select("removed_at IS NOT NULL")
            for item in gone:
                self.database.run("DELETE FROM kept WHERE id = ?", [item.id])
        return len(gone)

    def check_room(self, count: int) -> None:
        sql = "SELECT count(*) FROM kept WHERE kind = ? AND removed_at IS NULL"
        if self.database.value(sql, [self.type.kind]) + count > MAX_ITEMS:
            raise ToolError(f"At most {MAX_ITEMS:,} {self.type.plural} are kept. Delete some.")

    def insert(self, item: T) -> T:
        """`add`, within a transaction of the caller's and with the item's own time."""
        sql = "INSERT INTO kept (kind, root, at, text, fields) VALUES (?, ?, ?, ?, ?) RETURNING id"
        return replace(item, id=self.database.value(sql, [item.kind, *self._values(item)]))

    def _mark(self, numbers: Iterable[int], removed_at: float | None) -> None:
        for number in numbers:
            self.database.run("UPDATE kept SET removed_at = ? WHERE id = ?", [removed_at, number])

    def _values(self, item: T) -> list[Any]:
        plain = msgspec.to_builtins(item)
        try:
            msgspec.convert(plain, self.type)
        except msgspec.ValidationError as error:
            raise ToolError(f"This {item.kind} can't be kept: {error}. Keep it short.") from None
        fields = {name: value for name, value in plain.items() if name not in _COLUMNS}
        return [item.root, item.at, item.text, json.dumps(fields, ensure_ascii=False)]

    def _select(self, condition: str, *parameters: Any) -> list[T]:
        rows = self._rows("id, root, at, text, fields", condition, *parameters)
        return [msgspec.convert(_plain(row), self.type) for row in rows]

    def _rows(self, columns: str, condition: str, *parameters: Any) -> list[sqlite3.Row]:
        roots = [] if self.roots is None else [EVERYWHERE, *self.roots]
        seen = f"root IN ({', '.join('?' * len(roots))}) AND " if roots else ""
        sql = f"SELECT {columns} FROM kept WHERE kind = ? AND {seen}{condition}"
        return self.database.run(sql, [self.type.kind, *roots, *parameters])


def _plain(row: sqlite3.Row) -> dict[str, Any]:
    return {**msgspec.json.decode(row["fields"]), **dict(zip(_COLUMNS, row, strict=False))}


def _oldest_restorable() -> float:
    return time.time() - RESTORABLE_DAYS * 86400
