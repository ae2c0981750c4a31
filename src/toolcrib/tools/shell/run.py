"""Running a shell line or a snippet."""

import os
import re
import sys
from pathlib import Path
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.guard.commands.command import Access, Command
from toolcrib.tools.shell.report import PATIENCE_SECONDS, report

_BACKGROUND_SECONDS = 8 * 3600
_FIRST_LOOK_SECONDS = 1


@tool(
    Effect.RUNS,
    keywords="command terminal bash execute program build install make npm pip start server",
    examples=[("Run make test", {"command": "make test"})],
    verbatim=True,
)
def shell_run(
    context: Context,
    command: str,
    timeout: float | None = None,
    *,
    cwd: str = ".",
    stdin: str = "",
    background: bool = False,
    access: Access = "auto",
) -> Result:
    """Run a shell command. timeout: seconds.

    It runs in a sandbox, and what it changes can be undone. Work that takes over 25 seconds
    becomes a job. Whatever a command leaves running is ended with it.

    Args:
        command: A line for bash, or for cmd.exe on Windows.
        timeout: Seconds after which it is ended.
        cwd: The folder to run it in.
        stdin: Text for its input, which is otherwise closed.
        background: Make it a job at once, with its input open. For servers and prompts.
        access: sandbox; or ask the owner for the network or the real machine. auto infers it.
    """
    background &= not context.to_the_end
    usual = _BACKGROUND_SECONDS if background else context.settings.command_timeout
    folder = context.commands.folder(cwd)
    data = stdin.encode() or None
    wanted = Command(command, folder, timeout or usual, data, background, access=access)
    return _run(context, wanted)


@tool(
    Effect.RUNS,
    keywords="python javascript node js snippet code evaluate execute",
    examples=[("Run the Python code print(2**10)", {"code": "print(2**10)"})],
    verbatim=True,
)
def script_run(
    context: Context,
    code: str,
    language: Literal["python", "javascript"] = "python",
    *,
    timeout: float | None = None,
    access: Access = "auto",
) -> Result:
    """Run a snippet of Python or JavaScript, and show what it prints.

    It is confined and undoable as shell_run is. Python is the workspace's own, if it has one.

    Args:
        code: The program.
        language: Its language.
        timeout: Seconds after which it is ended.
        access: sandbox; or ask the owner for the network or the real machine. auto infers it.
    """
    folder = context.commands.folder(".")
    words: tuple[str, ...]
    if language == "python":
        words = (_python(context, folder), "-")
    else:
        is_module = re.search(r"^(import|export)\s|^(\w[^\n{]*=\s*)?await\s", code, re.MULTILINE)
        words = ("node", f"--input-type={'module' if is_module else 'commonjs'}")
    seconds = timeout or context.settings.command_timeout
    return _run(context, Command(words, folder, seconds, code.encode(), access=access))


def _python(context: Context, folder: Path) -> str:
    if any(entry.startswith("python=") for entry in context.settings.programs):
        return "python"
    inside = "Scripts/python.exe" if os.name == "nt" else "bin/python"
    names = (*(str(folder / name / inside) for name in (".venv", "venv")), "python3", "python")
    return next(filter(context.commands.find, names), sys.executable)


def _run(context: Context, command: Command) -> Result:
    patience = _FIRST_LOOK_SECONDS if command.keep_stdin else PATIENCE_SECONDS
    return report(
        context, context.commands.start(command, None if context.to_the_end else patience)
    )
