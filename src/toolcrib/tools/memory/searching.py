"""Ranks kept items by meaning and by shared words."""

import time
from collections.abc import Sequence

from toolcrib.settings import Settings
from toolcrib.store.database import Database
from toolcrib.store.kept.items import Item, Memory
from toolcrib.store.kept.shelf import T
from toolcrib.store.kept.vectors import SavedVectors
from toolcrib.text.blending import blended

_SECONDS_TO_EMBED = 5


def search(
    query: str, items: Sequence[T], database: Database, settings: Settings
) -> list[tuple[T, float]]:
    """The items that bear on `query`, each with a score. Best first, and newest among equals."""
    if not items:
        return []
    items = sorted(items, key=lambda item: -item.at)
    by_number = _similarities(query, items, database, settings)
    similarities = {at: by_number[item.id] for at, item in enumerate(items) if item.id in by_number}
    found = blended(query, [_searchable(item) for item in items], similarities)
    return [(items[at], score) for at, score in found]


def _searchable(item: Item) -> str:
    return " ".join([item.text, *item.tags]) if isinstance(item, Memory) else item.text


def _similarities(
    query: str, items: Sequence[Item], database: Database, settings: Settings
) -> dict[int, float]:
    import numpy

    from toolcrib.models.embedding import embedder

    model = embedder(settings)
    if model is None:
        return {}
    saved = SavedVectors(database, settings.embedding_model)
    vectors = saved.of(items)
    # After a large import the rest is found by its words, until later searches have caught up.
    deadline = time.monotonic() + _SECONDS_TO_EMBED
    lacking = (item for item in items if item.id not in vectors and time.monotonic() < deadline)
    if new := [(item, model.vector(item.text).tobytes()) for item in lacking]:
        saved.save(new)
        vectors |= {item.id: vector for item, vector in new}
    matrix = numpy.frombuffer(b"".join(vectors.values()), numpy.float32).reshape(len(vectors), -1)
    return dict(zip(vectors, (matrix @ model.vector(query)).tolist(), strict=True))
