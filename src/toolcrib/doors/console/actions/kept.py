"""Memories, todos and tasks, of every workspace."""

from dataclasses import replace
from typing import Any, Literal

from toolcrib.doors.console.action import Number
from toolcrib.doors.console.desk import Desk
from toolcrib.errors import ToolError
from toolcrib.store.kept.items import EVERYWHERE, KINDS, Item, Memory, Todo
from toolcrib.store.kept.shelf import Shelf

MAX_SHOWN = 200

KindName = Literal["memory", "todo", "task"]


def kept(desk: Desk, kind: KindName, words: str = "") -> dict[str, Any]:
    """Newest first."""
    wanted = words.casefold().split()
    items = [
        item
        for item in reversed(_shelf(desk, kind).all())
        if all(word in _searched(item) for word in wanted)
    ]
    return {"items": items[:MAX_SHOWN], "total": len(items)}


def keep(desk: Desk, kind: Literal["memory", "todo"], text: str, everywhere: bool = False) -> None:
    shelf = _shelf(desk, kind)
    root = EVERYWHERE if everywhere else desk.runtime.settings.roots[0]
    shelf.add(shelf.type(text=_clean(desk, text), root=root))


def reword(desk: Desk, kind: KindName, item: Number, text: str) -> None:
    _shelf(desk, kind).change(item, lambda old: replace(old, text=_clean(desk, text)))


def mark_todo(desk: Desk, item: Number, done: bool) -> None:
    Shelf(desk.runtime.database, Todo).change(item, lambda old: replace(old, done=done))


def forget(desk: Desk, kind: KindName, item: Number) -> None:
    _shelf(desk, kind).remove([item])


def bring_back(desk: Desk, kind: KindName, item: Number) -> None:
    _shelf(desk, kind).restore([item])


def _shelf(desk: Desk, kind: KindName) -> Shelf[Item]:
    return Shelf(desk.runtime.database, next(each for each in KINDS if each.kind == kind))


def _searched(item: Item) -> str:
    return " ".join([item.text, *(item.tags if isinstance(item, Memory) else ())]).casefold()


def _clean(desk: Desk, text: str) -> str:
    if not text.strip():
        raise ToolError("There is no text to keep.")
    return desk.runtime.redactor.text(text.strip())


ACTIONS = (kept, keep, reword, mark_todo, forget, bring_back)
