"""Programs that have no meaning in a sandbox: the system's own managers, and desktop programs.

The owner's rules for commands hold for these too, and none of them gets a secret variable.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.guard.commands import needs
from toolcrib.guard.commands.command import Command
from toolcrib.guard.commands.environment import find_program, variables_for
from toolcrib.guard.commands.parsing import parse
from toolcrib.guard.commands.rules import reason_to_ask
from toolcrib.guard.permit import DryRun
from toolcrib.guard.reading import Reader
from toolcrib.guard.sandbox.confinement import is_within
from toolcrib.settings import Settings
from toolcrib.text.display import one_line

STARTED: dict[int, subprocess.Popen[bytes]] = {}
"""What this process started and left running, for the exit codes."""
_TIMEOUT_SECONDS = 25
# Any bytes pass through unchanged, which a crontab that is read and written back relies on.
_CODEC = ("oem", "replace") if sys.platform == "win32" else ("utf-8", "surrogateescape")


class ProgramFailed(ToolError):
    """Its message holds what the program said."""


@dataclass(frozen=True)
class Machine:
    settings: Settings
    reader: Reader
    codec: tuple[str, str] = _CODEC

    def find(self, name: str) -> str | None:
        """Never in the workspace, where a sandboxed command could have left its own."""
        roots = [Path(root) for root in self.settings.roots]
        folders = [
            each for each in os.get_exec_path() if not is_within(Path(each).resolve(), roots)
        ]
        return find_program(self.settings, name, folders, self._root)

    def variables(self) -> dict[str, str]:
        return variables_for(self.settings, self.reader.redactor, None)

    def read(self, words: Sequence[str]) -> str:
        """Run one of our fixed queries, which every mode allows."""
        self._follow_rules(Command(tuple(words), self._root, _TIMEOUT_SECONDS), is_fixed=True)
        self.reader.conversation.read_private_data = True
        return self._run(words, "", _TIMEOUT_SECONDS)

    def change(
        self, words: Sequence[str], stdin: str = "", timeout: float = _TIMEOUT_SECONDS
    ) -> str:
        """The caller has had the effect approved, in better words than the command's."""
        self.check(tuple(words))
        return self._run(words, stdin, timeout)

    def check(self, words: str | tuple[str, ...]) -> None:
        """Apply the owner's rules, and `dry_run`, to a command."""
        command = Command(words, self._root, _TIMEOUT_SECONDS)
        self._follow_rules(command, is_fixed=False)
        if self.settings.dry_run:
            raise DryRun(f"Dry run, so nothing was run. It would run `{command.line}`.")

    def start(
        self, words: str | tuple[str, ...], folder: Path, shown: str = ""
    ) -> subprocess.Popen[bytes]:
        """Start a shell line or a program that outlives toolcrib, once the owner agrees.

        `shown` is the line that a script of ours holds, which is what the owner has to judge.
        """
        command = Command(shown or words, folder, _TIMEOUT_SECONDS, access="machine")
        if not command.line.strip() or "\0" in command.line:
            raise ToolError("The command is empty or holds a NUL character.")
        self.check(command.words)
        self.reader.permit.require(needs.for_access(command, "machine"))
        how: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        how |= {"cwd": folder, "env": self.variables(), "start_new_session": True}
        if sys.platform == "win32":
            how["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        if isinstance(words, str):
            bash = self.find("bash") if sys.platform != "win32" else None
            process = subprocess.Popen(words, shell=True, executable=bash, **how)
        else:
            process = subprocess.Popen([self._program(words[0]), *words[1:]], **how)
        threading.Thread(target=process.wait, daemon=True).start()
        STARTED[process.pid] = process
        return process

    @property
    def _root(self) -> Path:
        return Path(self.settings.roots[0])

    def _follow_rules(self, command: Command, *, is_fixed: bool) -> None:
        if reason := reason_to_ask(parse(command.line), self.settings, is_fixed=is_fixed):
            self.reader.permit.require(needs.for_rule(command, reason))

    def _program(self, name: str) -> str:
        if found := self.find(name):
            return found
        raise ToolError(f"{name} is not installed. The setting programs can say where it is.")

    def _run(self, words: Sequence[str], stdin: str, timeout: float) -> str:
        try:
            done = subprocess.run(
                [self._program(words[0]), *words[1:]],
                input=stdin.encode(*self.codec),
                capture_output=True,
                timeout=timeout,
                cwd=self._root.anchor,
                env={**self.variables(), "LC_MESSAGES": "C"},
                start_new_session=True,
            )
        except subprocess.TimeoutExpired:
            raise ToolError(f"{words[0]} did not finish in {timeout:g} s.") from None
        if done.returncode:
            said = one_line((done.stderr or done.stdout).decode(*self.codec), 400)
            raise ProgramFailed(f"{words[0]} failed with exit code {done.returncode}. {said}")
        return done.stdout.decode(*self.codec)
