"""Starts a planned command, in its sandbox or on the real machine."""

import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.guard.commands.environment import find_program, overrides, variables_for
from toolcrib.guard.commands.plan import Plan
from toolcrib.guard.sandbox.confinement import Confinement, Sandbox, Spawned, is_within
from toolcrib.guard.sandbox.user_settings import share_settings
from toolcrib.guard.sandbox.view import readable_folders, system_secrets
from toolcrib.guard.secrets import Redactor
from toolcrib.settings import Settings

BASH = ("/bin/bash", "--norc", "-c")
"""Without --norc, bash reads ~/.bashrc whenever it believes that ssh started it."""


@dataclass(frozen=True)
class Launch:
    words: str | tuple[str, ...]
    """A line only for cmd.exe."""
    folder: Path
    variables: dict[str, str]
    sandbox: Sandbox | None = None
    confinement: Confinement | None = None

    def spawn(self, stdin: int) -> Spawned:
        how: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        # A session of its own has no terminal to prompt at, and can be ended as a whole.
        how |= {
            "stdin": stdin,
            "cwd": self.folder,
            "env": self.variables,
            "start_new_session": True,
        }
        if self.sandbox and self.confinement:
            return self.sandbox.spawn(self.words, self.confinement, **how)
        return Spawned(subprocess.Popen(self.words, shell=isinstance(self.words, str), **how))


def private_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="toolcrib-", ignore_cleanup_errors=True)


def prepare(plan: Plan, settings: Settings, redactor: Redactor, private: Path) -> Launch:
    command, roots = plan.command, [Path(root) for root in settings.roots]
    variables = variables_for(settings, redactor, private if plan.sandbox else None)
    folders = os.get_exec_path()
    if plan.sandbox is None:
        # An earlier command may have left its own "git" in a folder of the workspace.
        folders.sort(key=lambda name: not os.path.isabs(name) or is_within(Path(name), roots))
    variables["PATH"] = os.pathsep.join([*_shims(settings, private), *folders])
    shown: list[Path] = []
    if plan.sandbox:
        shown, to_copies = share_settings(private, command.readable)
        variables |= to_copies
    variables |= command.environment
    words: tuple[str, ...]
    if isinstance(command.words, str):
        if os.name == "nt":
            _refuse_several_lines(command.words)
            return Launch(command.words, command.folder, variables)
        words = (*(BASH if os.path.exists(BASH[0]) else ("/bin/sh", "-c")), command.words)
    elif program := find_program(settings, command.words[0], folders, command.folder):
        words = (program, *command.words[1:])
        if os.name == "nt":
            _refuse_syntax_for_batch_file(words)
    else:
        raise ToolError(
            f"{command.words[0]} is not installed. The setting programs can say where it is."
        )
    if plan.sandbox is None:
        return Launch(words, command.folder, variables)
    confinement = _confinement(plan, settings, private, words[0], shown)
    return Launch(words, command.folder, variables, plan.sandbox, confinement)


def _refuse_several_lines(line: str) -> None:
    """cmd.exe would run the first, and report success."""
    if "\n" in line.strip():
        raise ToolError("cmd.exe runs one line. Join the commands with &&, or save a .cmd file.")


def _refuse_syntax_for_batch_file(words: tuple[str, ...]) -> None:
    """Windows hands a batch file's arguments to cmd.exe, which `subprocess` does not quote for."""
    is_batch_file = words[0].lower().endswith((".cmd", ".bat"))
    if is_batch_file and re.search(r'[&|<>^%"\r\n]', "".join(words[1:])):
        raise ToolError(f'{words[0]} is a batch file, so no argument can hold & | < > ^ % or ".')


def _confinement(
    plan: Plan, settings: Settings, private: Path, program: str, shown: list[Path]
) -> Confinement:
    roots = [tree.root for tree in plan.trees]
    extra = [Path(name).expanduser().resolve() for name in settings.sandbox_readable]
    programs = (program, *overrides(settings).values())
    readable = [*readable_folders(roots, programs), *roots, *shown, *extra, *plan.command.readable]
    hidden = [path for path in (settings.home, *system_secrets()) if is_within(path, readable)]
    return Confinement(
        private,
        readable,
        writable=[*(roots if plan.writes else ()), *plan.command.writable],
        hidden=[*hidden, *plan.hidden],
        stand_ins=plan.stand_ins,
        frozen=plan.frozen,
        network=plan.access == "network",
    )


def _shims(settings: Settings, private: Path) -> list[str]:
    """Makes the owner's paths for programs hold inside shell lines too."""
    if not settings.programs or os.name == "nt":
        return []
    (folder := private / ".programs").mkdir(exist_ok=True)
    for name, path in overrides(settings).items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(path)} "$@"\n')
        (folder / name).chmod(0o700)
    return [str(folder)]
