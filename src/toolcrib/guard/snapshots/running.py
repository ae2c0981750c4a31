"""The roots as they were before each running command, on disk, in case toolcrib is killed."""

import json
import os
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from toolcrib.guard.snapshots.listing import Listing
from toolcrib.guard.snapshots.tree import State
from toolcrib.store import disk

_WRITING_SECONDS = 600
_MOST_SWEEPS = 20


class Start(msgspec.Struct, frozen=True):
    summary: str
    position: int
    """The journal's, when the command started."""
    roots: list[str]


@contextmanager
def noted(folder: Path, start: Start, states: Sequence[bytes]) -> Iterator[Path]:
    """The note is locked for as long as this process lives, and gone once the command is over."""
    own = folder / secrets.token_hex(8)
    own.mkdir()
    try:
        with FileLock(own / "lock"):
            for number, state in enumerate(states):
                (own / str(number)).write_bytes(state)
            (own / "unfinished").write_text(json.dumps(msgspec.to_builtins(start)))
            (own / "unfinished").rename(own / "start")
            try:
                yield own
            finally:
                (own / "start").unlink()
    finally:
        with suppress(OSError):
            disk.remove(own)


def note_private_folder(note: Path, private: Path) -> None:
    """Call before the command starts. Its processes are known by this, their TMPDIR."""
    (note / "private").write_bytes(os.fsencode(private))


def abandoned(folder: Path, roots: Sequence[str]) -> Iterator[tuple[Start, list[State]]]:
    """The notes of dead processes about these roots. Each is dropped once it has been used."""
    for note in list(folder.iterdir()):
        try:
            if (
                not (note / "start").exists()
                and note.stat().st_mtime > time.time() - _WRITING_SECONDS
            ):
                continue
            with FileLock(note / "lock", timeout=0):
                start = msgspec.convert(json.loads((note / "start").read_bytes()), Start)
                if not any(_overlap(one, other) for one in start.roots for other in roots):
                    continue
                _end_survivors(note)
                saved = [(note / str(number)).read_bytes() for number in range(len(start.roots))]
                yield start, [msgspec.convert(json.loads(it), dict[str, Listing]) for it in saved]
        except Timeout:
            continue
        except (FileNotFoundError, ValueError):
            pass  # It has just ended, or was left half written.
        with suppress(OSError):
            disk.remove(note)


def _end_survivors(note: Path) -> None:
    """A command can outlive toolcrib, and what it changed from now on would be on no record."""
    import psutil

    if not (note / "private").exists() or not (private := (note / "private").read_bytes()):
        return
    for _ in range(_MOST_SWEEPS):
        everything = psutil.process_iter(["environ"], ad_value=None)
        survivors = [
            each
            for each in everything
            if (each.info["environ"] or {}).get("TMPDIR") == os.fsdecode(private)
        ]
        if not survivors:
            return
        for survivor in survivors:
            with suppress(psutil.Error):
                survivor.kill()


def _overlap(one: str, other: str) -> bool:
    return Path(one).is_relative_to(other) or Path(other).is_relative_to(one)
