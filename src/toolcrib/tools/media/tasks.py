"""Runs a program that writes in the workspace, for one file or for each of a batch."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.commands.command import Command
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import counted
from toolcrib.tools.media.places import source_file, with_size
from toolcrib.tools.media.programs import (
    LONGEST_SECONDS,
    VARIABLES,
    complaint,
    outside_roots,
    require_program,
)
from toolcrib.tools.shell.report import PATIENCE_SECONDS, report

if TYPE_CHECKING:
    from toolcrib.guard.commands.job import Job

_MAKE_FOLDER = "import os, sys; os.makedirs(sys.argv[1])"


@dataclass(frozen=True)
class Task:
    words: Sequence[str | Path]
    outputs: Sequence[Entry]
    note: str = ""
    while_running: str = ""


def run_tasks(context: Context, paths: Sequence[str], plan: Callable[[Entry], Task]) -> Result:
    """In turn, until one fails or outlasts the call and becomes a job.

    A batch passes over the files that `plan` turns down, such as those that are done already.
    """
    sources = [source_file(context, path) for path in paths]
    told, made = list[str](), list[str]()
    deadline = time.monotonic() + PATIENCE_SECONDS
    for number, source in enumerate(sources, 1):
        try:
            task = plan(source)
            _require_distinct(task, source, sources, made)
        except ToolError as error:
            if len(sources) == 1 or isinstance(error, Refused):
                raise
            told.append(f"Passed over {source.name}: {error}")
            continue
        patience = None if context.to_the_end else deadline - time.monotonic()
        job, left = _start(context, task, source, patience), len(sources) - number
        rest = f"{counted(left, 'more file')} not started." * bool(left)
        if not job.has_ended:
            running = report(context, job)
            told += [task.while_running, running.text, rest and f"{rest} Then repeat this call."]
            text = "\n".join(filter(None, told))
            return replace(running, text=text, data={**running.data, "files": made})
        done = context.commands.collect(job)
        if not done.ok or not all(file.is_regular for file in task.outputs):
            remains = f"It {done.changed}; undo takes that back." * bool(done.changed)
            cause = complaint(done) or "It found nothing of that kind to write."
            told += [f"{task.words[0]} failed on {source.name}: {cause}", remains, rest]
            return Result("\n".join(filter(None, [*told, *done.notes])), {"files": made}, ok=False)
        made += [file.name for file in task.outputs]
        told += [f"Wrote {', '.join(map(with_size, task.outputs))}.{task.note}", *done.notes]
    return Result("\n".join(told), {"files": made}, ok=bool(made))


def _require_distinct(task: Task, source: Entry, sources: list[Entry], made: list[str]) -> None:
    names = [file.name for file in task.outputs]
    others = {*made, *(each.name for each in sources if each is not source)}
    if clashes := [name for name in names if name in others or names.count(name) > 1]:
        raise ToolError(
            f"{clashes[0]} is also another input or output. Give `to` as a folder, or with * for "
            "each file's own name, as in out/*.mp3."
        )


def _start(context: Context, task: Task, source: Entry, patience: float | None) -> Job:
    from toolcrib.guard.commands.needs import for_lasting_changes

    for folder in {file.path.parent for file in task.outputs if not file.path.parent.exists()}:
        context.commands.run([sys.executable, "-I", "-c", _MAKE_FOLDER, folder])
    require_program(context, str(task.words[0]))
    command = Command(
        tuple(map(str, task.words)),
        context.commands.folder("."),
        LONGEST_SECONDS,
        environment=VARIABLES,
        readable=outside_roots(context, source),
    )
    job = context.commands.start(command, patience)
    if not job.plan.writes:
        # The root is too large for a snapshot, so it was read-only. The guard asks by itself only
        # where a program says so in the usual words, which MKVToolNix does not.
        job.stop()
        context.require(for_lasting_changes(command))
    return job
