"""Embeddings of kept items. They are as private as the text, so they live and go with it."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from toolcrib.store.database import Database
from toolcrib.store.kept.items import Item


@dataclass(frozen=True)
class SavedVectors:
    database: Database
    model: str

    def of(self, items: Sequence[Item]) -> dict[int, bytes]:
        """By item number. One made from other text or by another model is left out."""
        wanted = {item.id: self._fingerprint(item) for item in items}
        rows = self.database.run(
            "SELECT item, fingerprint, vector FROM kept_vectors "
            "WHERE item IN (SELECT value FROM json_each(?))",
            [json.dumps(list(wanted))],
        )
        return {number: vector for number, mark, vector in rows if wanted.get(number) == mark}

    def save(self, vectors: Sequence[tuple[Item, bytes]]) -> None:
        sql = "INSERT OR REPLACE INTO kept_vectors SELECT id, ?, ? FROM kept WHERE id = ?"
        with self.database.transaction():
            for item, vector in vectors:
                self.database.run(sql, [self._fingerprint(item), vector, item.id])

    def _fingerprint(self, item: Item) -> str:
        return f"{zlib.crc32(f'{self.model} {item.text}'.encode()):x}"
