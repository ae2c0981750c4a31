"""Scheduled tasks. Each command lies in a script in the state folder, which no tool can change.

That also keeps it clear of the three schedulers' ways of quoting.
"""

from __future__ import annotations

import json
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.display import one_line
from toolcrib.text.wording import listed
from toolcrib.tools.system.masking import masked

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from toolcrib.guard.machine import Machine

_LONGEST_COMMAND = 8000
_LOG_TAIL_BYTES = 2000


@dataclass(frozen=True)
class _Task:
    folder: Path
    name: str

    @property
    def script(self) -> Path:
        return self.folder / f"{self.name}.{'cmd' if os.name == 'nt' else 'sh'}"

    @property
    def log(self) -> Path:
        return self.script.with_suffix(".log")

    @property
    def record(self) -> Path:
        return self.script.with_suffix(".json")

    @property
    def facts(self) -> dict[str, str]:
        return {"name": self.name, **json.loads(self.record.read_bytes())}

    def save(self, command: str, when: str, cwd: Path) -> None:
        if os.name == "nt":
            from toolcrib.tools.system.windows_tasks import batch_script

            script = batch_script(command, cwd, self.log)
        else:
            # Schedulers give a bare PATH, on which few of the user's programs would be found.
            path, here = shlex.quote(os.environ.get("PATH", os.defpath)), shlex.quote(str(cwd))
            start = f"exec >{shlex.quote(str(self.log))} 2>&1\nexport PATH={path}\n"
            script = f"{start}cd {here} || exit\n{command}\n"
        self.script.write_text(script, encoding="utf-8")
        self.record.write_text(json.dumps({"when": when, "command": command, "folder": str(cwd)}))

    def last_output(self) -> str:
        if not self.log.exists():
            return "It has not run yet."
        with self.log.open("rb") as log:
            log.seek(max(self.log.stat().st_size - _LOG_TAIL_BYTES, 0))
            return f"The end of its last output:\n{log.read().decode(errors='replace')}"

    def discard(self) -> None:
        for file in (self.script, self.log, self.record):
            file.unlink(missing_ok=True)


@tool(
    Effect.READS,
    keywords="scheduled tasks cron crontab jobs timers recurring launchd task scheduler",
    examples=[("Which cron jobs do I have?", {})],
    verbatim=True,
)
def schedule_list(context: Context, name: str = "") -> Result:
    """List the user's scheduled tasks.

    Args:
        name: One that toolcrib made, to see its last output too.
    """
    from toolcrib.tools.system.schedulers import scheduler

    system = scheduler(_machine(context))
    tasks = [_existing(context, name)] if name else _tasks(context)
    rows = [task.facts | {"command": masked(context, task.facts["command"])} for task in tasks]
    lines = [
        f"{row['name']}: {row['when']}: {one_line(row['command'], 200)}"
        + " (no longer in the scheduler)" * (not system.has(row["name"]))
        for row in rows
    ]
    others = [] if name else [one_line(masked(context, line), 200) for line in system.others()]
    lines += ["Not made by toolcrib:", *others] * bool(others)
    lines += [masked(context, tasks[0].last_output())] if name else []
    return Result("\n".join(lines) or "Nothing is scheduled.", {"tasks": rows, "others": others})


@tool(
    Effect.ACTS,
    keywords="scheduled task cron job timer recurring every day daily hourly weekly automatically",
    examples=[
        (
            "Run ./backup.sh every day at 2am",
            {"name": "backup", "command": "./backup.sh", "when": "daily at 2am"},
        )
    ],
    verbatim=True,
)
def schedule_create(context: Context, name: str, command: str, when: str) -> Result:
    """Run a command regularly, outside the sandbox.

    Args:
        name: A short name for the task.
        command: A line for sh or cmd.exe. It runs in the first root.
        when: Such as every 15 minutes, daily at 9:30, weekdays at 6pm, or five cron fields.
    """
    from toolcrib.tools.system.schedulers import scheduler
    from toolcrib.tools.system.timetable import Timetable

    task, timetable, machine = _task(context, name), Timetable.parse(when), _machine(context)
    if not command.strip() or "\0" in command or len(command) > _LONGEST_COMMAND:
        raise ToolError(f"A command is 1 to {_LONGEST_COMMAND:,} characters, with no NUL.")
    when, folder, system = one_line(when, 100), context.commands.folder("."), scheduler(machine)
    with _locked(task):
        if system.has(task.name):
            raise ToolError(f"{task.name} is scheduled already. Delete it, or pick another name.")
        machine.check(command)
        summary = f"Run `{command}` {when}, outside the sandbox, until the task is deleted"
        detail = f"In {folder}, at cron times {timetable.cron}. Files that it runs can change."
        context.require_outside(f"schedule {command}", summary, detail)
        task.save(command, when, folder)
        try:
            system.add(task.name, timetable, task.script)
        except BaseException:
            task.discard()
            raise
    return Result(f"Scheduled {task.name}: {when}.", {"name": task.name, "cron": timetable.cron})


@tool(
    Effect.ACTS,
    keywords="scheduled task cron job remove cancel unschedule",
    examples=[("Cancel the scheduled backup", {"name": "backup"})],
    verbatim=True,
)
def schedule_delete(context: Context, name: str) -> Result:
    """Delete a scheduled task that toolcrib made.

    Args:
        name: As schedule_list gives it.
    """
    from toolcrib.tools.system.schedulers import scheduler

    task, system = _existing(context, name), scheduler(_machine(context))
    summary = f"Delete the scheduled task {task.name}"
    context.require_outside("delete scheduled tasks", summary, task.facts["command"])
    with _locked(task):
        if system.has(task.name):
            system.remove(task.name)
        task.discard()
    return Result(f"Deleted the scheduled task {task.name}.")


@tool(
    Effect.ACTS,
    keywords="scheduled task cron job now trigger try",
    examples=[("Run the scheduled backup now", {"name": "backup"})],
    verbatim=True,
)
def schedule_run(context: Context, name: str) -> Result:
    """Start a scheduled task that toolcrib made, now.

    Args:
        name: As schedule_list gives it.
    """
    task = _existing(context, name)
    facts, shell = task.facts, ("cmd", "/d", "/c") if os.name == "nt" else ("sh",)
    words = (*shell, str(task.script))
    process = _machine(context).start(words, Path(facts["folder"]), shown=facts["command"])
    text = f"Started {task.name} as process {process.pid}. schedule_list name= shows its output."
    return Result(text, {"pid": process.pid})


def _machine(context: Context) -> Machine:
    from toolcrib.guard.machine import Machine

    return Machine(context.settings, context.files)


def _task(context: Context, name: str) -> _Task:
    name = "-".join(name.lower().split())
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise ToolError("A task's name is at most 60 letters, digits and hyphens.")
    return _Task(context.settings.home / "schedules", name)


def _tasks(context: Context) -> list[_Task]:
    records = sorted(_task(context, "any").folder.glob("*.json"))
    return [_task(context, record.stem) for record in records]


def _existing(context: Context, name: str) -> _Task:
    if not (task := _task(context, name)).record.exists():
        names = listed([each.name for each in _tasks(context)]) or "none"
        raise ToolError(
            f"toolcrib made no task {task.name}, and leaves others alone. Its own: {names}."
        )
    return task


def _locked(task: _Task) -> BaseFileLock:
    """A crontab is read and written whole, so two at once would lose an entry."""
    from filelock import FileLock

    task.folder.mkdir(mode=0o700, exist_ok=True)
    return FileLock(task.folder / "lock")
