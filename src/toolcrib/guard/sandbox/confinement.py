"""What a sandbox is asked to enforce, and what every sandbox offers."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol


@dataclass(frozen=True)
class Confinement:
    """Whatever is not named here is out of reach."""

    private: Path
    """The command's own temporary folder."""
    readable: Sequence[Path]
    writable: Sequence[Path] = ()
    hidden: Sequence[Path] = ()
    """Files and folders inside those, which can be neither read nor changed."""
    stand_ins: Mapping[Path, bytes] = field(default_factory=dict)
    """What to show in place of some hidden files, where the sandbox can."""
    frozen: Sequence[Path] = ()
    """Inside the writable folders, but only to be read, where the sandbox can."""
    network: bool = False


@dataclass(frozen=True)
class Spawned:
    process: "subprocess.Popen[bytes]"
    end_strays: Callable[[], None] = lambda: None
    """Ends the processes that left the command's process group."""


class Sandbox(Protocol):
    name: str
    guards_single_files: bool
    """Whether it can hide or freeze one file inside a writable folder."""

    def spawn(self, words: Sequence[str], confinement: Confinement, **how: Any) -> Spawned:
        """Start a program. `how` is for `subprocess.Popen`."""


def is_within(path: Path | str, folders: Sequence[Path]) -> bool:
    """Compares text, since `Path.is_relative_to` is too slow to run on every command."""
    return f"{path}{os.sep}".startswith(_prefixes(folders))


def not_within(paths: Sequence[Path], folders: Sequence[Path]) -> list[Path]:
    prefixes = _prefixes(folders)
    return [path for path in paths if not f"{path}{os.sep}".startswith(prefixes)]


def _prefixes(folders: Sequence[Path]) -> tuple[str, ...]:
    return tuple([str(folder).rstrip(os.sep) + os.sep for folder in folders])
