"""A tool's only way to run a program."""

import os
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from toolcrib.errors import Refused, ToolError
from toolcrib.guard.commands import jobs, needs
from toolcrib.guard.commands.command import Access, Command, Completed
from toolcrib.guard.commands.environment import find_program
from toolcrib.guard.commands.job import Job
from toolcrib.guard.commands.parsing import parse
from toolcrib.guard.commands.plan import plan_for
from toolcrib.guard.commands.reach import access_by_name
from toolcrib.guard.commands.rules import reason_to_ask
from toolcrib.guard.journal import Journal
from toolcrib.guard.permit import DryRun
from toolcrib.guard.reading import Reader
from toolcrib.settings import Settings
from toolcrib.text.wording import listed

MAX_SECONDS = 86_400
MAX_LINE_BYTES = 120_000
"""Linux takes no single argument much longer than this."""


class Commands:
    def __init__(
        self, settings: Settings, files: Reader, journal: Journal, run: str | None
    ) -> None:
        self.change: int | None = None
        """The journal's number for what this call's commands changed."""
        self._settings, self._files, self._journal = settings, files, journal
        # However many commands a call runs, one undo takes them back.
        self._run = run or secrets.token_hex(8)

    def find(self, name: str) -> str | None:
        """A program's path: the owner's override, or else the first on PATH."""
        return find_program(self._settings, name, os.get_exec_path(), Path(self._settings.roots[0]))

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
        reaches: Sequence[str] = (),
    ) -> Completed:
        """Run a shell line, or a list of a program and its arguments, to its end.

        `only_reads` is for our own fixed programs: the roots are read-only, and every mode
        allows it. `readable` and `writable` open more folders, such as `context.scratch`.
        """
        wanted = Command(
            command if isinstance(command, str) else tuple(map(str, command)),
            self.folder(cwd),
            timeout or self._settings.command_timeout,
            stdin.encode() if isinstance(stdin, str) else stdin,
            environment=env or {},
            only_reads=only_reads,
            access=access,
            readable=tuple(path.resolve() for path in readable),
            writable=tuple(path.resolve() for path in writable),
            reaches=tuple(reaches),
        )
        return self.start(wanted, patience=None).result()

    def folder(self, name: str | Path | None) -> Path:
        folder = self._files.locate(str(name or "."))
        if not folder.path.is_dir():
            raise ToolError(f"{folder.name} is a file. A command runs in a folder.")
        return folder.path

    def start(self, command: Command, patience: float | None) -> Job:
        """Returns when the command ends, or after `patience` seconds with the job still running."""
        self._check(command)
        deadline = None if patience is None else time.monotonic() + patience
        access, permit, granted = self._first_access(command), self._files.permit, []
        while True:
            plan = plan_for(command, access, self._settings, permit)
            job = Job(plan, self._settings, self._files, self._journal, self._run)
            try:
                ended = job.wait(None if deadline is None else deadline - time.monotonic())
            except KeyboardInterrupt:
                job.stop()
                raise
            if not ended and job.detach():
                jobs.register(self._settings.roots, job)
                return job
            if job.lacks is None or job.lacks in granted:
                self.collect(job)
                return job
            need = job.lacks
            if job.rolled_back:
                way_back = "`toolcrib undo --list` shows the rollback, which can be undone."
                need = need.reworded(need.summary, f"{need.detail}\n{job.rolled_back} {way_back}")
            permit.require(need)
            granted.append(job.lacks)
            access = job.wider_access or access

    def collect(self, job: Job) -> Completed:
        """The result of a job that has ended, whose changes this call then reports."""
        self.change = job.change or self.change
        return job.result()

    def send(self, job: Job, text: str) -> None:
        """The job may be a shell, so the owner's rules and approvals hold for its input too."""
        command = replace(job.plan.command, stdin=text.encode())
        if reason := reason_to_ask(parse(text), self._settings, is_fixed=True):
            self._files.permit.require(needs.for_rule(command, reason))
        self._files.permit.require(needs.for_access(command, job.plan.access))
        job.send(command.stdin)

    def jobs(self) -> list[Job]:
        return jobs.jobs_in(self._settings.roots)

    def job(self, handle: str) -> Job:
        self._files.conversation.read_private_data = True
        known = {job.handle: job for job in self.jobs()}
        if handle not in known:
            others = f"The jobs are {listed(list(known))}." if known else "There are no jobs."
            raise ToolError(f"There is no job {handle[:20]!r}. {others}")
        return known[handle]

    def _check(self, command: Command) -> None:
        line, permit = command.line, self._files.permit
        if not line.strip() or "\0" in line:
            raise ToolError("The command is empty or holds a NUL character.")
        if isinstance(command.words, str) and len(line.encode()) > MAX_LINE_BYTES:
            raise ToolError(f"A command is at most {MAX_LINE_BYTES:,} bytes. Put it in a script.")
        if not 0 < command.timeout <= MAX_SECONDS:
            raise ToolError(f"The timeout is in seconds, above 0 and at most {MAX_SECONDS:,}.")
        reason = reason_to_ask(parse(line), self._settings, is_fixed=command.only_reads)
        if not command.only_reads:
            if permit.mode == "read-only":
                raise Refused(
                    "Refused: toolcrib is in read-only mode, so nothing was run. "
                    "The owner can start it with --mode workspace."
                )
            if self._settings.dry_run:
                need = needs.for_access(command, self._first_access(command))
                raise DryRun(
                    f"Dry run, so nothing was run. It would: {need.summary}.\n{need.detail}"
                )
            jobs.require_room(self._settings.roots)
        if reason:
            permit.require(needs.for_rule(command, reason))

    def _first_access(self, command: Command) -> Access:
        if command.access != "auto":
            return command.access
        access = access_by_name(parse(command.line))
        if access == "sandbox" and self._files.permit.has(needs.for_access(command, "network")):
            return "network"
        return access
