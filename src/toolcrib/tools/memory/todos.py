"""A todo list."""

from dataclasses import asdict, replace
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.keeping import keeping
from toolcrib.store.kept.items import Todo
from toolcrib.tools.memory.choosing import choose
from toolcrib.tools.memory.removing import remove

Which = Literal["open", "done", "all"]


@tool(
    Effect.CHANGES,
    keywords="to-do checklist chore errand",
    examples=[("Put water the plants on my todo list", {"text": "water the plants"})],
    verbatim=True,
)
def todo_add(context: Context, text: str, *, id: str = "", everywhere: bool = False) -> Result:
    """Add something to the todo list.

    Args:
        text: What has to be done.
        id: The number of a todo to reword, or words from it.
        everywhere: Show a new todo in every workspace, not only this one.
    """
    with keeping(context.changes, Todo) as todos:
        text, root = todos.clean(text), todos.root(everywhere)
        if id:
            old = choose(context, todos.shelf, id)
            todo = todos.change(old, lambda old: replace(old, text=text), f"To: {text}")
        else:
            same = [each for each in todos.shelf.with_text(text, root) if not each.done]
            todo = same[0] if same else todos.add(Todo(text=text, root=root))
    return Result(f"On the list (#{todo.id}): {todo.text}", asdict(todo))


@tool(
    Effect.READS,
    keywords="to-do checklist outstanding pending chores",
    examples=[("What's left on my todo list?", {})],
    verbatim=True,
)
def todo_list(context: Context, show: Which = "open") -> Result:
    """Show the todo list.

    Args:
        show: Which todos.
    """
    with keeping(context.changes, Todo) as todos:
        found = _only(show, todos.shelf.all())
    nothing = "No todos." if show == "all" else f"No todos are {show}."
    return Result("\n".join(map(_line, found)) or nothing, {"todos": list(map(asdict, found))})


@tool(
    Effect.CHANGES,
    keywords="to-do tick check off finished complete reopen",
    examples=[("Tick off watering the plants", {"todo": "water the plants"})],
    verbatim=True,
)
def todo_mark(context: Context, todo: str, done: bool = True) -> Result:
    """Mark a todo as done, or as open again.

    Args:
        todo: Its number, or words from it.
        done: False reopens it.
    """
    with keeping(context.changes, Todo) as todos:
        others = [each for each in todos.shelf.all() if each.done != done]
        chosen = choose(context, todos.shelf, todo, others)
        state = "Done" if done else "Open again"
        marked = todos.change(chosen, lambda old: replace(old, done=done), state)
    return Result(f"{state} (#{marked.id}): {marked.text}", asdict(marked))


@tool(
    Effect.CHANGES,
    keywords="to-do remove drop clear",
    examples=[("Take the plants off my todo list", {"todo": "plants"})],
    verbatim=True,
)
def todo_delete(context: Context, todo: str = "", *, clear: Which | None = None) -> Result:
    """Take a todo off the list.

    Args:
        todo: Its number, or words from it.
        clear: Delete these todos of this workspace, in place of one.
    """
    if bool(todo) == bool(clear):
        raise ToolError("Give either todo, for one, or clear=done, open or all.")
    with keeping(context.changes, Todo) as todos:
        if clear:
            return remove(todos, [each for each in _only(clear, todos.shelf.all()) if each.root])
        return remove(todos, [choose(context, todos.shelf, todo)])


def _only(which: Which, todos: list[Todo]) -> list[Todo]:
    return [todo for todo in todos if which == "all" or todo.done == (which == "done")]


def _line(todo: Todo) -> str:
    return f"[{'x' if todo.done else ' '}] #{todo.id} {' '.join(todo.text.split())}"
