"""Ranks kept items by meaning and by shared words."""

import threading
import time
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic

from toolcrib.settings import Settings
from toolcrib.store.kept.items import Item, Memory
from toolcrib.store.kept.shelf import Shelf, T
from toolcrib.store.kept.vectors import SavedVectors
from toolcrib.text.blending import blend
from toolcrib.text.ranking import KeywordIndex

_SECONDS_TO_EMBED = 5


def search(query: str, shelf: Shelf[T], settings: Settings) -> list[tuple[T, float]]:
    """The items that bear on `query`, each with a score. Best first, and newest among equals."""
    roots = tuple(shelf.roots or ())
    index = _index_of(settings.home, roots, shelf.type.kind, settings.embedding_model)
    with index.lock:
        index.catch_up(shelf)
        return index.search(query, shelf, settings) if index.items else []


class _Index(Generic[T]):
    """Lasts between searches, so that each reads only what any process has changed since."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.items: dict[int, T] = {}
        self._words = KeywordIndex()
        self._vectors: dict[int, bytes] = {}
        self._matrix: Any = None

    def catch_up(self, shelf: Shelf[T]) -> None:
        times = shelf.change_times()
        stale = [number for number, item in self.items.items() if times.get(number) != item.at]
        self._words.remove((number, _searchable(self.items.pop(number))) for number in stale)
        for number in stale:
            self._vectors.pop(number, None)
            self._matrix = None
        new = shelf.among(times.keys() - self.items.keys())
        self._words.add((item.id, _searchable(item)) for item in new)
        self.items |= {item.id: item for item in new}

    def search(self, query: str, shelf: Shelf[T], settings: Settings) -> list[tuple[T, float]]:
        by_words = self._words.rank(query, len(self.items), last_first=True)
        scores = blend(by_words, self._similarities(query, shelf, settings))
        found = [(self.items[number], score) for number, score in scores.items()]
        return sorted(found, key=lambda pair: (-pair[1], -pair[0].at))

    def _similarities(self, query: str, shelf: Shelf[T], settings: Settings) -> dict[int, float]:
        import numpy

        from toolcrib.models.embedding import embedder

        model = embedder(settings)
        if model is None:
            return {}
        if lacking := [self.items[number] for number in self.items.keys() - self._vectors.keys()]:
            saved = SavedVectors(shelf.database, settings.embedding_model)
            self._matrix = None
            self._vectors |= saved.of(lacking)
            # After a large import the rest is found by its words, until later searches catch up.
            deadline = time.monotonic() + _SECONDS_TO_EMBED
            new = [
                (item, model.vector(item.text).tobytes())
                for item in sorted(lacking, key=lambda item: -item.at)
                if item.id not in self._vectors and time.monotonic() < deadline
            ]
            saved.save(new)
            self._vectors |= {item.id: vector for item, vector in new}
        if self._matrix is None:
            joined = b"".join(self._vectors.values())
            self._matrix = numpy.frombuffer(joined, numpy.float32).reshape(len(self._vectors), -1)
        return dict(zip(self._vectors, (self._matrix @ model.vector(query)).tolist(), strict=True))


@lru_cache(maxsize=6)
def _index_of(home: Path, roots: tuple[str, ...], kind: str, model: str) -> _Index[Any]:
    return _Index()


def _searchable(item: Item) -> str:
    return " ".join([item.text, *item.tags]) if isinstance(item, Memory) else item.text
