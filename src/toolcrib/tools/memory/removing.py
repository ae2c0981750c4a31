"""Deleting kept items, and bringing them back."""

from collections.abc import Sequence
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.keeping import Keeper, keeping
from toolcrib.store.kept.items import KINDS, Item
from toolcrib.store.kept.shelf import RESTORABLE_DAYS, T
from toolcrib.text.tokens import shorten
from toolcrib.text.wording import counted, listed


def remove(keeper: Keeper[T], items: Sequence[T]) -> Result:
    kind = keeper.shelf.type
    if not items:
        return Result(f"There are no {kind.plural} to delete.", {"deleted": []})
    keeper.remove(items)
    text = f"Deleted {_named(items)}. memory_restore takes that back."
    return Result(text, {"deleted": [item.id for item in items]})


@tool(
    Effect.CHANGES,
    keywords="undelete recover forgotten todo task",
    examples=[("Bring back the todo that you deleted", {"kind": "todo"})],
    verbatim=True,
)
def memory_restore(context: Context, kind: Literal["memory", "todo", "task"] = "memory") -> Result:
    """Bring back the memories, todos or task deleted or overwritten last.

    Args:
        kind: What to bring back. Each call goes one deletion further back.
    """
    [wanted] = [each for each in KINDS if each.kind == kind]
    with keeping(context.changes, wanted) as keeper:
        if not (items := keeper.shelf.last_removed()):
            raise ToolError(f"No {kind} was deleted in the last {RESTORABLE_DAYS} days.")
        keeper.restore(items)
    return Result(f"Restored {_named(items)}.", {"restored": [item.id for item in items]})


def _named(items: Sequence[Item]) -> str:
    texts = [f"#{item.id} {shorten(item.text, 40).rstrip('.')}" for item in items]
    return f"{counted(len(items), items[0].kind, items[0].plural)}: {listed(texts, 3)}"
