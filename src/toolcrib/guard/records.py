"""What tools remember between calls, such as watches. Each set of roots sees only its own."""

import json
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from toolcrib.guard.reading import Reader
from toolcrib.store.database import Database

MAX_RECORDS = 100
_OWN = "kind = ?1 AND roots = ?2"


@dataclass(frozen=True)
class Records:
    reader: Reader
    kind: str

    def names(self) -> list[str]:
        return self._run(f"SELECT name FROM records WHERE {_OWN} ORDER BY at")

    def get(self, name: str) -> Any:
        found = self._run(f"SELECT value FROM records WHERE {_OWN} AND name = ?3", [name])
        return json.loads(found[0]) if found else None

    def put(self, name: str, value: Any) -> None:
        """Past `MAX_RECORDS`, the one that was saved longest ago goes."""
        sql = "INSERT OR REPLACE INTO records (kind, roots, name, at, value) VALUES (?, ?, ?, ?, ?)"
        self._run(sql, [name, time.time(), json.dumps(value)])
        for old in self.names()[:-MAX_RECORDS]:
            self.remove(old)

    def remove(self, name: str) -> None:
        self._run(f"DELETE FROM records WHERE {_OWN} AND name = ?3", [name])

    def _run(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        self.reader.conversation.read_private_data = True
        workspace = self.reader.workspace
        roots = json.dumps([str(root) for root in workspace.roots])
        with closing(Database(workspace.state_folder)) as database:
            return [row[0] for row in database.run(sql, [self.kind, roots, *parameters])]
