"""Facts that later chats can look up."""

from dataclasses import asdict, replace
from datetime import date
from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.keeping import keeping
from toolcrib.store.kept.items import Memory
from toolcrib.text.lists import split_list
from toolcrib.text.wording import counted
from toolcrib.tools.memory.choosing import choose
from toolcrib.tools.memory.removing import remove
from toolcrib.tools.memory.searching import search


@tool(
    Effect.CHANGES,
    keywords="remember memorise note keep fact preference store",
    examples=[("Remember that my bike is blue", {"text": "My bike is blue"})],
    verbatim=True,
)
def memory_save(
    context: Context,
    text: str,
    *,
    tags: list[str] | None = None,
    id: str = "",
    everywhere: bool = False,
) -> Result:
    """Remember a fact for later chats.

    Args:
        text: The fact, as a sentence that makes sense by itself.
        tags: Labels to find it by.
        id: The number of a memory to overwrite, or words from it.
        everywhere: Keep a new memory for every workspace, not only this one.
    """
    with keeping(context.changes, Memory) as memories:
        text, root = memories.clean(text), memories.root(everywhere)
        labels = tuple(dict.fromkeys(map(memories.clean, _tags(tags or []))))
        same = [choose(context, memories.shelf, id)] if id else memories.shelf.with_text(text, root)
        if same:
            memory = memories.change(
                same[0],
                lambda old: replace(old, text=text, tags=old.tags if tags is None else labels),
                f"To: {text} {' '.join(labels)}",
            )
        else:
            memory = memories.add(Memory(text=text, tags=labels, root=root))
    return Result(f"Remembered (#{memory.id}): {memory.text}", asdict(memory))


@tool(
    Effect.READS,
    keywords="recall remembered told earlier memories facts",
    examples=[("What did I tell you about my bike?", {"query": "my bike"})],
)
def memory_search(
    context: Context,
    query: str = "",
    *,
    tag: str = "",
    limit: Annotated[int, Meta(ge=1, le=50_000)] | None = None,
) -> Result:
    """Look up what was remembered in earlier chats.

    Args:
        query: What it is about. Without it, the latest memories.
        tag: Only memories with this label.
        limit: How many to give. By default 5, or 50 without a query.
    """
    query, tags = query.strip(" *"), set(_tags([tag]))
    with keeping(context.changes, Memory) as memories:
        ranked = search(query, memories.shelf, context.settings) if query else []
        found = [memory for memory, _score in ranked if tags.issubset(memory.tags)]
        every = found or [each for each in memories.shelf.all() if tags.issubset(each.tags)]
    latest = sorted(every, key=lambda memory: -memory.at)
    found = found if query else latest
    shown = found[: limit or (5 if query else 50)]
    lines = [_line(memory) for memory in shown]
    if not every:
        lines = [f"No memory has the tag {tag[:60]!r}." if tag else "Nothing is remembered yet."]
    elif not found:
        lines = ["No memory matches that. The latest are:", *map(_line, latest[:3])]
    elif not query and len(found) > len(shown):
        lines.append(f"{counted(len(found) - len(shown), 'older one')}: give a query or a limit.")
    return Result("\n".join(lines), {"memories": [asdict(each) for each in shown]})


@tool(
    Effect.CHANGES,
    keywords="erase unlearn drop remembered memories",
    examples=[("Forget what I said about my bike", {"query": "my bike"})],
    verbatim=True,
)
def memory_forget(context: Context, query: str = "", *, all: bool = False) -> Result:
    """Forget a memory.

    Args:
        query: Its number, or words from it.
        all: Forget every memory of this workspace, in place of query.
    """
    if bool(query) == all:
        raise ToolError("Give either query, for one memory, or all=true.")
    with keeping(context.changes, Memory) as memories:
        if all:
            return remove(memories, [each for each in memories.shelf.all() if each.root])
        return remove(memories, [choose(context, memories.shelf, query)])


def _tags(given: list[str]) -> list[str]:
    labels = (label.strip("# ").lower() for each in given for label in split_list(each))
    return [label for label in labels if label]


def _line(memory: Memory) -> str:
    notes = [f"#{memory.id}", str(date.fromtimestamp(memory.at)), *memory.tags]
    return f"{memory.text} ({', '.join(notes)})"
