"""Runs ffmpeg and its like. Paths go to them absolute, so none can pass for an option."""

from __future__ import annotations

import re
import shlex
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import ToolError
from toolcrib.guard.commands.command import Command, Completed
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.shell.report import PATIENCE_SECONDS, report

if TYPE_CHECKING:
    from toolcrib.guard.commands.job import Job

LONGEST_SECONDS = 8 * 3600
# Packages for apt, Homebrew and winget.
_FFMPEG = ("ffmpeg", "ffmpeg", "Gyan.FFmpeg")
_MKVTOOLNIX = ("mkvtoolnix", "mkvtoolnix", "MoritzBunkus.MKVToolNix")
_PACKAGES = {
    **dict.fromkeys(("ffmpeg", "ffprobe"), _FFMPEG),
    **dict.fromkeys(("mkvmerge", "mkvextract", "mkvpropedit"), _MKVTOOLNIX),
    "exiftool": ("libimage-exiftool-perl", "exiftool", "OliverBetz.ExifTool"),
}
_MAKE_FOLDER = "import os, sys; os.makedirs(sys.argv[1])"
# In the C locale, MKVToolNix drops a name's letters from the first accent on.
_VARIABLES = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
_PROGRESS = re.compile(r"(frame|size)=|Progress: ")


@dataclass(frozen=True)
class Task:
    """One run of a program that writes in the workspace."""

    words: Sequence[str | Path]
    source: Entry
    outputs: Sequence[Entry]
    note: str = ""
    while_running: str = ""


def require_program(context: Context, name: str) -> None:
    if context.commands.find(name) is None:
        apt, brew, winget = _PACKAGES[name]
        ways = {"darwin": f"brew install {brew}", "win32": f"winget install {winget}"}
        way = ways.get(sys.platform, f"sudo apt install {apt}")
        raise ToolError(
            f"{name} is not installed. The owner can run `{way}`, or give its path in the "
            "setting programs."
        )


def split_options(options: str) -> list[str]:
    try:
        return shlex.split(options)
    except ValueError as error:
        raise ToolError(f"options can't be split into words: {error}.") from None


def inspect(
    context: Context, file: Entry, words: Sequence[str | Path], writable: Sequence[Path] = ()
) -> Completed:
    """Run a program that changes nothing in the workspace."""
    require_program(context, str(words[0]))
    readable = _outside_roots(context, file)
    return context.commands.run(
        words, only_reads=True, readable=readable, writable=writable, env=_VARIABLES
    )


def complaint(done: Completed) -> str:
    if done.timed_out:
        return "It took too long, and was ended."
    lines = (line.strip() for line in f"{done.stdout}\n{done.stderr}".splitlines())
    telling = dict.fromkeys(line for line in lines if line and not _PROGRESS.match(line))
    return re.sub(r" @ (0x)?[0-9a-f]+\]", "]", "\n".join(list(telling)[-5:]))[-600:]


def run_tasks(context: Context, tasks: Sequence[Task], lines: Sequence[str] = ()) -> Result:
    """In turn, until one fails or outlasts the call and becomes a job. `lines` start the result."""
    told, made = list(lines), list[str]()
    deadline = time.monotonic() + PATIENCE_SECONDS
    for number, task in enumerate(tasks, 1):
        job = _start(context, task, None if context.to_the_end else deadline - time.monotonic())
        rest = f"{counted(len(tasks) - number, 'more file')} not started." * (number < len(tasks))
        if not job.has_ended:
            running = report(context, job)
            told += [task.while_running, running.text, rest and f"{rest} Then repeat this call."]
            text = "\n".join(filter(None, told))
            return replace(running, text=text, data={**running.data, "files": made})
        done = context.commands.collect(job)
        if not done.ok or not all(file.is_regular for file in task.outputs):
            left = f"It {done.changed}; undo takes that back." * bool(done.changed)
            cause = complaint(done) or "It wrote nothing."
            told += [f"{task.words[0]} failed on {task.source.name}: {cause}", left, rest]
            return Result("\n".join(filter(None, [*told, *done.notes])), {"files": made}, ok=False)
        made += [file.name for file in task.outputs]
        told += [f"Wrote {', '.join(map(with_size, task.outputs))}.{task.note}", *done.notes]
    return Result("\n".join(told), {"files": made})


def with_size(file: Entry) -> str:
    return f"{file.name} ({byte_size(file.path.stat().st_size)})"


def _start(context: Context, task: Task, patience: float | None) -> Job:
    require_program(context, str(task.words[0]))
    for folder in {file.path.parent for file in task.outputs if not file.path.parent.exists()}:
        context.commands.run([sys.executable, "-I", "-c", _MAKE_FOLDER, folder])
    command = Command(
        tuple(map(str, task.words)),
        context.commands.folder("."),
        LONGEST_SECONDS,
        environment=_VARIABLES,
        readable=_outside_roots(context, task.source),
    )
    return context.commands.start(command, patience)


def _outside_roots(context: Context, file: Entry) -> tuple[Path, ...]:
    return () if context.files.workspace.root_of(file.path) else (file.path,)
