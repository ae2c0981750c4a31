"""One attempt at a command, from the snapshot to the journal, on a thread of its own."""

import logging
import math
import secrets
import subprocess
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from toolcrib.guard.commands import needs
from toolcrib.guard.commands.command import Access, Completed
from toolcrib.guard.commands.launching import Launch, prepare, private_folder
from toolcrib.guard.commands.output import as_text
from toolcrib.guard.commands.plan import Plan, need_after_failure
from toolcrib.guard.commands.process import Process
from toolcrib.guard.commands.reach import access_by_failure
from toolcrib.guard.commands.reporting import changed_in, notes_on, rollback_in
from toolcrib.guard.commands.standby import stand_by, start_in_standby
from toolcrib.guard.journal import Journal
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.reading import Reader
from toolcrib.guard.sandbox.choosing import working_sandbox
from toolcrib.guard.sandbox.confinement import Spawned, is_within
from toolcrib.guard.snapshots.snapshot import Aftermath, Keep, Snapshot
from toolcrib.guard.unfinished import RUNNING
from toolcrib.settings import Settings
from toolcrib.text.display import harmless, one_line

logger = logging.getLogger(__name__)

_TELLING_CHARACTERS = 20_000


class Job:
    def __init__(
        self, plan: Plan, settings: Settings, files: Reader, journal: Journal, run: str | None
    ) -> None:
        self.handle = secrets.token_hex(3)
        self.plan = plan
        self.started = time.monotonic()
        self.change: int | None = None
        self.lacks: Need | None = None
        """Set if the attempt was taken back, to be made again once the owner allows this."""
        self.wider_access: Access | None = None
        self.rolled_back = ""
        """What was put back as it was, in words for the owner."""
        self._settings, self._files, self._journal, self._run = settings, files, journal, run
        self._process: Process | None = None
        self._result: Completed | Exception | None = None
        self._may_be_repeated = plan.access == "sandbox" and not plan.command.only_reads
        self._stopping = False
        self._lock = threading.Lock()
        self._launched, self._ended = threading.Event(), threading.Event()
        RUNNING[self] = journal
        # The thread also has to outlive the process, since bubblewrap ends with its parent thread.
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return self._ended.is_set()

    def wait(self, seconds: float | None) -> bool:
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        # In slices: a signal that another thread receives does not wake this one.
        while (left := deadline - time.monotonic()) > 0 and not self._ended.wait(min(left, 0.5)):
            pass
        return self.has_ended

    def detach(self) -> bool:
        """Let it run on with no caller to ask for. False if it has in fact just ended."""
        with self._lock:
            self._may_be_repeated = False
        if self.lacks:
            self.wait(None)
        return not self.has_ended

    def send(self, data: bytes | None) -> None:
        self._launched.wait()
        if self._process:
            self._process.send(data)

    def stop(self) -> None:
        self._stopping = True
        self._launched.wait()
        if self._process:
            self._process.kill()
        self.wait(None)

    def result(self) -> Completed:
        """Of a job that has ended, with the output that has not been read yet."""
        if not isinstance(self._result, Completed):
            raise self._result or RuntimeError("The job has not ended.")
        return self._result

    def read(self) -> tuple[str, str]:
        """What a running job has printed since the last time."""
        if self._process is None:
            return "", ""
        return as_text(self._process.stdout.take()), as_text(self._process.stderr.take())

    def _work(self) -> None:
        try:
            with ExitStack() as cleanup:
                self._result = self._attempt(cleanup)
        except Exception as error:
            self._result = error
        finally:
            del RUNNING[self]
            self._launched.set()
            self._ended.set()
        stand_by(self.plan, self._prepare)

    def _attempt(self, cleanup: ExitStack) -> Completed:
        plan, settings = self.plan, self._settings
        snapshot = None
        if plan.writes:
            room = settings.snapshot_megabytes * 1_000_000
            summary = f"run {one_line(self._files.redactor.for_log(plan.command.line), 200)}"
            snapshot = Snapshot(plan.trees, self._journal, room, summary, plan.untouchable)
            cleanup.callback(snapshot.close)
        process = Process(
            plan.command, self._spawn(cleanup, snapshot), settings.command_megabytes * 1_000_000
        )
        self._process = process
        self._launched.set()
        code = process.wait()
        printed = process.stdout.take()
        stdout, stderr = as_text(printed), as_text(process.stderr.take())
        done = Completed(code, stdout, stderr, process.timed_out, stdout_bytes=printed)
        self._diagnose(done)
        aftermath = Aftermath()
        if snapshot:
            aftermath = snapshot.settle(self._run, self._keep)
        self.change = aftermath.change
        workspace = self._files.workspace
        if aftermath.rollback:
            self.rolled_back = rollback_in(aftermath, workspace)
            way_back = f"`toolcrib undo {aftermath.rollback}` restores it."
            logger.warning("%s %s", harmless(self.rolled_back), way_back)
        notes = notes_on(plan, done, aftermath, workspace)
        return replace(done, changed=changed_in(aftermath.kept, workspace), notes=notes)

    def _spawn(self, cleanup: ExitStack, snapshot: Snapshot | None) -> Spawned:
        def prepare_noted(private: Path) -> Launch:
            if snapshot:
                snapshot.note_private_folder(private)
            return self._prepare(private)

        if spawned := start_in_standby(self.plan, prepare_noted, cleanup):
            return spawned
        launch = prepare_noted(Path(cleanup.enter_context(private_folder())).resolve())
        return launch.spawn(subprocess.PIPE if self.plan.command.has_input else subprocess.DEVNULL)

    def _prepare(self, private: Path) -> Launch:
        return prepare(self.plan, self._settings, self._files.redactor, private)

    def _diagnose(self, done: Completed) -> None:
        if done.timed_out or self._stopping:
            return
        output = f"{done.stdout[-_TELLING_CHARACTERS:] * (not done.ok)}\n"
        output += done.stderr[-_TELLING_CHARACTERS:]
        with self._lock:
            if not self._may_be_repeated:
                return
            self.lacks = need_after_failure(self.plan, output, not done.ok)
            if self.lacks or done.ok or self.plan.command.access != "auto":
                return
            if (access := access_by_failure(output)) != "sandbox":
                self.lacks, self.wider_access = needs.for_access(self.plan.command, access), access

    def _keep(self, planted: list[Path]) -> Keep:
        permit = self._files.permit
        if self.lacks:
            return Keep.NOTHING
        # The owner has let it out of the sandbox, which allows more than this.
        if self.plan.sandbox is None and working_sandbox(self._settings.sandbox):
            return Keep.ALL
        unasked = (path for path in planted if not is_within(path, self.plan.thawed))
        if all(permit.allows(Kind.RUNS_LATER, str(path)) for path in unasked):
            return Keep.ALL
        if permit.has(need := needs.for_planting(self.plan.command, planted)):
            return Keep.ALL
        with self._lock:
            if self._may_be_repeated and not self._stopping:
                self.lacks = need
                return Keep.NOTHING
        return Keep.UNPLANTED
