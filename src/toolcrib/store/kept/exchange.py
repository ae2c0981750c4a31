"""Memories, todos and tasks as plain JSON, out and in."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec

from toolcrib.errors import ToolError
from toolcrib.store.database import Database
from toolcrib.store.kept.items import EVERYWHERE, KINDS, Item
from toolcrib.store.kept.shelf import Shelf


def export_items(database: Database, roots: Sequence[str] | None) -> dict[str, Any]:
    """What `roots` see, or with None everything. Numbers are left out, as they are local."""
    return {kind.plural: list(map(_plain, Shelf(database, kind, roots).all())) for kind in KINDS}


def import_items(database: Database, document: Any, root: str | None) -> dict[str, int]:
    """Add all that isn't there yet, or on any fault nothing. Returns how many, by plural.

    Items that were kept everywhere stay so. The rest go to `root`, or with None to the root
    that each names.
    """
    if isinstance(document, list):
        document = {"memories": document}
    plurals = [kind.plural for kind in KINDS]
    if not isinstance(document, dict) or not document or document.keys() - plurals:
        raise ToolError(f"Nothing was imported: expected an object of {', '.join(plurals)}.")
    added = {}
    with database.transaction():
        for kind in KINDS:
            shelf = Shelf(database, kind)
            known = set(map(_content, shelf.all()))
            items = {_content(each): each for each in _read(kind, document, root)}
            new = [item for content, item in items.items() if content not in known]
            shelf.check_room(len(new))
            for item in new:
                shelf.insert(item)
            added[kind.plural] = len(new)
    return added


def _read(kind: type[Item], document: dict[str, Any], root: str | None) -> list[Item]:
    entries = document.get(kind.plural, [])
    if not isinstance(entries, list):
        raise ToolError(f"Nothing was imported: {kind.plural} must be a list.")
    items = []
    for number, entry in enumerate(entries, 1):
        entry = {"text": entry} if isinstance(entry, str) else entry
        try:
            item = msgspec.convert(entry, kind, strict=False)
            msgspec.json.encode(item)  # Refuses half of a surrogate pair.
            if root is None and "root" not in entry:
                raise ValueError("it names no root")
        except ValueError as error:
            raise ToolError(f"Nothing was imported. In {kind.kind} {number}: {error}.") from None
        if root is not None and entry.get("root") != EVERYWHERE:
            item = replace(item, root=root)
        items.append(replace(item, at=item.at or time.time()))
    return items


def _plain(item: Item) -> dict[str, Any]:
    return {name: value for name, value in msgspec.to_builtins(item).items() if name != "id"}


def _content(item: Item) -> Item:
    return replace(item, id=0, at=0)
