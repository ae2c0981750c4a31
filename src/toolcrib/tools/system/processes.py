"""Looking at running processes."""

from __future__ import annotations

import os
import shlex
import time
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.display import one_line
from toolcrib.text.wording import byte_size, listed
from toolcrib.tools.system.masking import masked

if TYPE_CHECKING:
    from psutil import Process

_CPU_SAMPLE_SECONDS = 0.2


@tool(
    Effect.READS,
    keywords="running programs apps ps top task manager memory ram cpu hog pid",
    examples=[("What is using the most memory?", {}), ("Is nginx running?", {"name": "nginx"})],
    verbatim=True,
)
def process_list(
    context: Context, name: str = "", sort: Literal["memory", "cpu"] = "memory", *, limit: int = 15
) -> Result:
    """List running processes, the largest first.

    Args:
        name: Only those with this in their name or command line.
        sort: cpu measures for a fifth of a second; 100% is one core.
        limit: How many to show.
    """
    import psutil

    wanted, rows = name.strip().casefold(), []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            row = _summary(context, process)
            # Toolcrib's own line may hold the name only because that was asked about.
            line = "" if process.pid == os.getpid() else row["command"]
            if wanted in f"{row['name']} {line}".casefold() and is_alive(process):
                rows.append((process, row))
    if sort == "cpu":
        _measure_cpu(rows)
    shown = sorted((row for _, row in rows), key=lambda row: -row.get(sort, 0))[: max(limit, 1)]
    lines = [_line(row) for row in shown] or [f"No running process matches {name[:80]!r}."]
    if more := len(rows) - len(shown):
        lines.append(f"[{more:,} more. Give a name, or a higher limit.]")
    return Result("\n".join(lines), {"processes": shown, "total": len(rows)})


@tool(
    Effect.READS,
    keywords="details pid parent children started command line owner",
    examples=[("Tell me about process 4312", {"process": "4312"})],
    verbatim=True,
)
def process_info(context: Context, process: str) -> Result:
    """Show a process's details.

    Args:
        process: Its number, or its exact name.
    """
    found = find_processes(process)
    if len(found) > 1:
        raise ToolError(
            f"Several have that name: {listed([each.pid for each in found])}. Pick one."
        )
    known = found[0].as_dict(["ppid", "username", "status", "exe", "cwd", "num_threads"])
    facts = _summary(context, found[0]) | known
    facts["started"] = f"{datetime.fromtimestamp(found[0].create_time()):%Y-%m-%d %H:%M:%S}"
    facts["children"] = [child.pid for child in found[0].children()]
    shown = facts | {"memory": byte_size(facts["memory"]), "children": listed(facts["children"])}
    return Result("\n".join(f"{key}: {value}" for key, value in shown.items() if value), facts)


def find_processes(name: str) -> list[Process]:
    """By number or exact name. Part of a name would be too easy a way to end the wrong one."""
    import psutil

    wanted, found = name.strip().casefold().removesuffix(".exe"), []
    if wanted.isdecimal():
        with suppress(psutil.Error, OverflowError, ValueError):
            found = [psutil.Process(int(wanted))]
    elif wanted:
        names = psutil.process_iter(["name"], ad_value="")
        found = [p for p in names if p.info["name"].casefold().removesuffix(".exe") == wanted]
    if not (found := list(filter(is_alive, found))):
        raise ToolError(f"No process {name[:80]!r} is running. process_list shows what is.")
    return found


def is_alive(process: Process) -> bool:
    import psutil

    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)


def command_of(context: Context, process: Process) -> str:
    words = process.as_dict(["cmdline"])["cmdline"] or []
    return masked(context, words[0] if len(words) == 1 else shlex.join(words))


def _summary(context: Context, process: Process) -> dict[str, Any]:
    known = process.as_dict(["pid", "name", "memory_info"])
    memory = known.pop("memory_info")
    return known | {"memory": memory.rss if memory else 0, "command": command_of(context, process)}


def _measure_cpu(rows: list[tuple[Process, dict[str, Any]]]) -> None:
    import psutil

    for pause in (0, _CPU_SAMPLE_SECONDS):  # The first reading is always 0.
        time.sleep(pause)
        for process, row in rows:
            with suppress(psutil.Error):
                row["cpu"] = process.cpu_percent()


def _line(row: dict[str, Any]) -> str:
    cpu = f" {row['cpu']:.0f}% CPU" if "cpu" in row else ""
    name, command = one_line(row["name"] or "", 40), one_line(row["command"], 70)
    return f"{row['pid']} {name} {byte_size(row['memory'])}{cpu} {command}".rstrip()
