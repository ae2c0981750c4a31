"""Long work whose steps and findings a later chat can pick up."""

import re
from dataclasses import asdict, replace
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.keeping import Keeper, keeping
from toolcrib.store.kept.items import Status, Step, Task
from toolcrib.tools.memory.choosing import choose
from toolcrib.tools.memory.removing import remove

_OUTPUT_SHOWN = 1200
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)])\s+")


@tool(
    Effect.CHANGES,
    keywords="plan steps durable long project resume later",
    examples=[("Plan the move: pack, clean", {"title": "Move", "steps": ["pack", "clean"]})],
    verbatim=True,
)
def task_create(
    context: Context, title: str, steps: list[str] | None = None, *, everywhere: bool = False
) -> Result:
    """Save a plan with steps, so that a later chat can carry on with it.

    Args:
        title: The goal.
        steps: Its steps, in order.
        everywhere: Show it in every workspace, not only this one.
    """
    with keeping(context.changes, Task) as tasks:
        new = Task(text=tasks.clean(title), steps=_steps(tasks, steps), root=tasks.root(everywhere))
        task = tasks.add(new, "\n".join(step.text for step in new.steps))
    return Result(_described(task), _data(task))


@tool(
    Effect.READS,
    keywords="plan progress resume continue next step left off",
    examples=[("Where did we get to with the move?", {"task": "move"})],
    verbatim=True,
)
def task_read(context: Context, task: str = "", *, whole: bool = False) -> Result:
    """List saved plans, or show one with its next step and latest output.

    Args:
        task: Its number, words from its title, or next for the oldest that can go on.
        whole: Give all of its output, not only the end.
    """
    with keeping(context.changes, Task) as tasks:
        if task.strip().lower() not in ("", "next"):
            chosen = choose(context, tasks.shelf, task)
            return Result(_described(chosen, whole), _data(chosen, whole))
        every = sorted(tasks.shelf.all(), key=lambda each: not each.is_open)
    if not task.strip():
        lines = [_heading(each) for each in every]
        return Result("\n".join(lines) or "No tasks.", {"tasks": list(map(_data, every))})
    if ready := [each for each in every if each.status in ("pending", "running")]:
        return Result(_described(ready[0], whole), _data(ready[0], whole))
    return Result("No task is ready to go on.")


@tool(
    Effect.CHANGES,
    keywords="plan progress step finished blocked append findings",
    examples=[("Step 2 of the move is done", {"task": "move", "step": 2, "status": "done"})],
    verbatim=True,
)
def task_update(
    context: Context,
    task: str,
    step: int | None = None,
    status: Status | None = None,
    output: str = "",
    *,
    title: str = "",
    add_steps: list[str] | None = None,
) -> Result:
    """Record progress on a saved plan: set a status, or append output.

    A task is done once all of its steps are.

    Args:
        task: Its number, or words from its title.
        step: The step that status is for, from 1. Without it, the whole task.
        status: The new status.
        output: Findings, added to those before.
        title: A new title.
        add_steps: More steps, for the end.
    """
    with keeping(context.changes, Task) as tasks:
        more = _steps(tasks, add_steps)
        title, output = (tasks.clean(text) if text.strip() else "" for text in (title, output))
        if not (status or output or title or more):
            raise ToolError("Give status (such as done), output, title or add_steps.")

        def edit(old: Task) -> Task:
            joined = "\n".join(filter(None, (old.output, output)))
            new = replace(old, text=title or old.text, steps=old.steps + more, output=joined)
            if more and old.status == "done":
                new = replace(new, status="running")
            return _with_status(new, step, status) if status else new

        marking = f"{'Task' if step is None else f'Step {step}'}: {status}" if status else ""
        detail = "\n".join(filter(None, [marking, title, *(each.text for each in more), output]))
        updated = tasks.change(choose(context, tasks.shelf, task), edit, detail)
    return Result(_heading(updated), _data(updated))


@tool(
    Effect.CHANGES,
    keywords="plan remove abandon",
    examples=[("Throw away the plan for the move", {"task": "move"})],
    verbatim=True,
)
def task_delete(context: Context, task: str) -> Result:
    """Delete a saved plan.

    Args:
        task: Its number, or words from its title.
    """
    with keeping(context.changes, Task) as tasks:
        return remove(tasks, [choose(context, tasks.shelf, task)])


def _steps(tasks: Keeper[Task], given: list[str] | None) -> tuple[Step, ...]:
    lines = (_LIST_MARK.sub("", line) for each in given or () for line in each.splitlines())
    return tuple(Step(tasks.clean(line)) for line in lines if line.strip())


def _with_status(task: Task, step: int | None, status: Status) -> Task:
    if step is None:
        return replace(task, status=status)
    if not 1 <= step <= len(task.steps):
        raise ToolError(f"Task #{task.id} has no step {step}: it has {len(task.steps)}, from 1.")
    steps = list(task.steps)
    steps[step - 1] = replace(steps[step - 1], status=status)
    task = replace(task, steps=tuple(steps))
    if task.next_step is None:
        return replace(task, status="done")
    is_blocked = steps[task.next_step - 1].status == "blocked"
    return replace(task, status="blocked" if is_blocked else "running")


def _heading(task: Task) -> str:
    heading = f"#{task.id} {task.text} ({task.status})"
    if task.is_open and (number := task.next_step):
        heading += f". Next is step {number} of {len(task.steps)}: {task.steps[number - 1].text}"
    return heading


def _described(task: Task, whole: bool = False) -> str:
    lines = [f"{n}. {step.text} ({step.status})" for n, step in enumerate(task.steps, 1)]
    if len(task.output) > _OUTPUT_SHOWN and not whole:
        lines += ["The end of its output (whole=true gives all):", task.output[-_OUTPUT_SHOWN:]]
    elif task.output:
        lines += ["Output:", task.output]
    return "\n".join([_heading(task), *lines])


def _data(task: Task, whole: bool = False) -> dict[str, Any]:
    output = task.output if whole else task.output[-_OUTPUT_SHOWN:]
    return {**asdict(task), "output": output, "next_step": task.next_step}
