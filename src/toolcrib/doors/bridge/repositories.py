"""One caller's reach into one repository, and the calls made there."""

import copy
import errno
import logging
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from toolcrib.core.call import call
from toolcrib.core.catalogue import Catalogue
from toolcrib.core.results import Outcome
from toolcrib.core.runtime import Session
from toolcrib.core.tool import Tool
from toolcrib.doors.bridge.config import Repository
from toolcrib.doors.bridge.replies import DISK_IS_FULL, Failure
from toolcrib.doors.server.callers import Caller
from toolcrib.errors import Refused
from toolcrib.guard.tokens import common_roots
from toolcrib.text.wording import listed

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.2
# The system's words, and SQLite's.
_FULL_DISK = re.compile(f"^{os.strerror(errno.ENOSPC)}|database or disk is full")


@dataclass(frozen=True)
class Repositories:
    by_name: Mapping[str, Repository]
    approval_seconds: float

    @property
    def enabled(self) -> dict[str, Repository]:
        return {name: each for name, each in self.by_name.items() if each.enabled}

    def open_to(self, caller: Caller) -> dict[str, Repository]:
        return {name: each for name, each in self.enabled.items() if _reaches(caller, each)}

    def enter(self, caller: Caller, name: str) -> "Visit":
        if name in self.by_name and not self.by_name[name].enabled:
            raise Failure(f"Repository is disabled: {name}")
        if name not in (known := self.open_to(caller)):
            raise Failure(f"Repository not found: {name[:100]}. There is {listed(list(known))}.")
        folder = known[name].path
        return Visit(Path(folder), caller.session("bridge", (folder,)), self.approval_seconds)


def _reaches(caller: Caller, repository: Repository) -> bool:
    try:
        return bool(common_roots((repository.path,), caller.runtime.settings.roots))
    except Refused:
        return False


@dataclass(frozen=True)
class Visit:
    folder: Path
    session: Session
    approval_seconds: float

    def path(self, name: str) -> Path:
        """Even full mode keeps to the repository here. A link keeps its name, for the masks."""
        if "\0" in name or name.startswith(("//", "\\\\")):
            raise Failure("A path is relative to the repository, and has no NUL in it.")
        path = self.folder / name
        if not self.session.runtime.workspace.root_of(Path(os.path.realpath(path))):
            raise Failure(f"Path outside repository: {name[:200]}", kind="PERMISSION_DENIED")
        return path

    def use(self, tool: Tool, **arguments: Any) -> dict[str, Any]:
        """Calls one of the bridge's own tools, which no model is offered. Returns its data."""
        runtime = copy.copy(self.session.runtime)
        runtime.catalogue = Catalogue([tool])
        outcome = self._call(replace(self.session, runtime=runtime), tool.name, arguments)
        if not outcome.ok:
            raise _failure(outcome)
        return outcome.data

    def run(self, command: str, timeout: float | None = None) -> dict[str, Any]:
        outcome = self._call(self.session, "shell_run", {"command": command, "timeout": timeout})
        data = outcome.data
        if "exit_code" not in data:
            raise _failure(outcome)
        fields = {"command": command, "returncode": data["exit_code"]}
        fields |= {"stdout": data["stdout"], "stderr": data["stderr"]}
        # The last line says what the output can't: a timeout, or what the sandbox blocked.
        ending = outcome.text.rpartition("\n")[2]
        return fields if outcome.ok else {**fields, "note": ending.strip("[]")}

    def _call(self, session: Session, name: str, arguments: dict[str, Any]) -> Outcome:
        """These clients don't know to repeat a call once it is approved, so it is done for them."""
        approvals = session.runtime.approvals
        while number := (outcome := call(session, name, arguments, to_the_end=True)).approval:
            logger.info("A request waits for you: toolcrib approve %d", number)
            deadline = time.monotonic() + self.approval_seconds
            while any(each.id == number for each in approvals.pending()):
                if time.monotonic() > deadline:
                    waited = f"The owner did not answer within {self.approval_seconds:g} s."
                    return replace(outcome, text=f"{waited} {outcome.text}")
                time.sleep(_POLL_SECONDS)
        return outcome


def _failure(outcome: Outcome) -> Failure:
    if known := outcome.data.get("failure"):
        return Failure(outcome.text, known.status, known.kind)
    if outcome.refused:
        return Failure(outcome.text, 403, "PERMISSION_DENIED")
    if _FULL_DISK.search(outcome.text):
        return Failure(DISK_IS_FULL, 507)
    return Failure(outcome.text)
