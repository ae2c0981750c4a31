"""A tool's only way to run a program."""

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.guard.commands.command import Access, Command, Completed
from toolcrib.guard.commands.environment import find_program, variables_for
from toolcrib.guard.commands.output import as_text
from toolcrib.guard.commands.process import Process
from toolcrib.guard.journal import Journal
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.reading import Reader
from toolcrib.guard.sandbox.choosing import working_sandbox
from toolcrib.guard.sandbox.confinement import Confinement, Spawned
from toolcrib.guard.sandbox.view import readable_folders
from toolcrib.settings import Settings


class Commands:
    def __init__(
        self, settings: Settings, files: Reader, journal: Journal, run: str | None
    ) -> None:
        self.change: int | None = None
        self._settings = settings
        self._files = files

    def find(self, name: str) -> str | None:
        """A program's path: the owner's override, or else the first on PATH."""
        return find_program(self._settings, name)

    def run(
        self,
        command: str | Sequence[str | Path],
        *,
        cwd: str | Path | None = None,
        timeout: float | None = None,
        stdin: str | bytes | None = None,
        env: Mapping[str, str] | None = None,
        only_reads: bool = False,
        access: Access = "sandbox",
        readable: Sequence[Path] = (),
        writable: Sequence[Path] = (),
    ) -> Completed:
        """Run a shell line, or a list of a program and its arguments, to its end.

        `only_reads` is for our own fixed programs: the roots are read-only, and every mode
        allows it. `readable` and `writable` open more folders, such as `context.scratch`.
        """
        roots = self._files.workspace.roots
        if isinstance(command, str):
            words = ["/bin/sh", "-c", command]
        else:
            words = [str(word) for word in command]
            if not (program := self.find(words[0])):
                raise ToolError(f"{words[0]} is not installed.")
            words[0] = program
        data = stdin.encode() if isinstance(stdin, str) else stdin
        folder = self._files.locate(str(cwd or ".")).path
        wanted = Command(tuple(words), folder, timeout or self._settings.command_timeout, data)
        sandbox = working_sandbox(self._settings.sandbox) if access != "machine" else None
        kind = Kind.NETWORK_COMMAND if access == "network" else Kind.COMMAND
        if not only_reads or access != "sandbox" or not sandbox:
            kind = kind if sandbox else Kind.MACHINE_COMMAND
            self._files.permit.require(Need(kind, wanted.line, f"Run `{wanted.line}`"))
        with tempfile.TemporaryDirectory() as name:
            variables = variables_for(self._settings, self._files.redactor, sandbox and Path(name))
            variables |= env or {}
            confinement = Confinement(
                Path(name),
                [*readable_folders(roots, words[:1]), *roots, *readable],
                [*(() if only_reads else roots), *writable],
                network=access == "network",
            )
            if sandbox:
                spawn = partial(sandbox.spawn, words, confinement, env=variables)
            else:
                spawn = partial(
                    lambda **how: Spawned(subprocess.Popen(words, env=variables, **how))
                )
            process = Process(wanted, spawn, self._settings.command_megabytes * 1_000_000)
            code = process.wait()
        out, err = process.stdout.take(), process.stderr.take()
        return Completed(code, as_text(out), as_text(err), process.timed_out, stdout_bytes=out)
