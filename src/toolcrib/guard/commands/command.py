"""What is to be run, and what came of it."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from toolcrib.text.wording import listed

Access = Literal["auto", "sandbox", "network", "machine"]
"""The sandbox; the sandbox with the network; or the real machine, with the user's keys.

With auto, that is inferred from the command's words, or from how it fails.
"""


@dataclass(frozen=True)
class Command:
    words: str | tuple[str, ...]
    """A shell line, or a program and its arguments."""
    folder: Path
    timeout: float
    stdin: bytes | None = None
    keep_stdin: bool = False
    environment: Mapping[str, str] = field(default_factory=dict)
    only_reads: bool = False
    access: Access = "sandbox"
    readable: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    reaches: tuple[str, ...] = ()
    """The addresses that it will contact, where the caller knows them."""

    @property
    def has_input(self) -> bool:
        return self.stdin is not None or self.keep_stdin

    @property
    def line(self) -> str:
        """As the owner is shown it, and as rules see it."""
        if isinstance(self.words, str):
            return self.words
        return subprocess.list2cmdline(self.words) if os.name == "nt" else shlex.join(self.words)


@dataclass(frozen=True)
class Changed:
    """Names as results show them. A folder stands for all that is in it."""

    created: tuple[str, ...] = ()
    modified: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.created or self.modified or self.deleted)

    def __str__(self) -> str:
        groups = {"created": self.created, "changed": self.modified, "deleted": self.deleted}
        return "; ".join(f"{verb} {listed(names)}" for verb, names in groups.items() if names)


@dataclass(frozen=True)
class Completed:
    exit_code: int
    stdout: str
    stderr: str
    timed_out: bool = False
    changed: Changed = Changed()
    notes: tuple[str, ...] = ()
    """Sentences from the guard that the caller should pass on."""
    stdout_bytes: bytes = b""

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and not self.timed_out
