"""The embedded engine in a process of its own, so that the next `ask` finds it loaded and warm."""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from toolcrib.errors import ModelError
from toolcrib.models.engine import embedded_engine
from toolcrib.models.info import ModelInfo

_SECONDS_BETWEEN_CHECKS = 1


@contextmanager
def resident_engine(
    home: Path, path: Path, context_tokens: int, minutes: int
) -> Iterator[ModelInfo]:
    """It stops `minutes` after its last user has left, or when another model takes its place."""
    folder = home / "engine"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    wanted = [str(path.resolve()), path.stat().st_mtime_ns, context_tokens]
    with FileLock(folder / "lock"):
        record = _record(folder)
        if record.get("wanted") != wanted or not _is_running(record["process"]):
            record = _start(folder, wanted, minutes)
        lease = folder / f"{record['process'][0]}-{secrets.token_hex(4)}.lease"
        lease.write_text(json.dumps(_identity()))
    try:
        yield ModelInfo(**record["info"])
    finally:
        lease.unlink(missing_ok=True)
        with suppress(OSError):
            os.utime(folder / "record.json")


def _start(folder: Path, wanted: list[Any], minutes: int) -> dict[str, Any]:
    # -P: a workspace's files are never imported.
    command = [sys.executable, "-P", "-m", __name__, str(folder), json.dumps(wanted), str(minutes)]
    with subprocess.Popen(
        command,
        cwd=folder.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        # With no console at all, a virtual environment's launcher would open a window for Python.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        assert process.stdout
        said = process.stdout.readline()
        process.returncode = 0  # It outlives this process, so nothing waits for it.
    record: dict[str, Any] = json.loads(said or '{"error": "The embedded engine did not start."}')
    if "error" in record:
        raise ModelError(record["error"])
    (folder / "record.json").write_bytes(said)
    return record


def _record(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads((folder / "record.json").read_bytes()))
    return {}


def _identity() -> list[Any]:
    """A process number alone may since have gone to another program."""
    return [os.getpid(), psutil.Process().create_time()]


def _is_running(identity: list[Any]) -> bool:
    with suppress(psutil.Error):
        process = psutil.Process(identity[0])
        is_same = abs(process.create_time() - identity[1]) < 2
        return bool(is_same and process.status() != psutil.STATUS_ZOMBIE)
    return False


def _is_wanted(folder: Path, minutes: int) -> bool:
    for lease in folder.glob(f"{os.getpid()}-*.lease"):
        if _is_running(json.loads(lease.read_text())):
            return True
        lease.unlink()
    record = folder / "record.json"
    is_current = _record(folder).get("process", [0])[0] == os.getpid()
    if is_current and time.time() - record.stat().st_mtime > minutes * 60:
        record.unlink()
        return False
    return bool(is_current)


def _serve(folder: Path, wanted: list[Any], minutes: int) -> None:
    with embedded_engine(Path(wanted[0]), wanted[2]) as info:
        print(
            json.dumps({"wanted": wanted, "process": _identity(), "info": asdict(info)}), flush=True
        )
        while folder.exists():
            with FileLock(folder / "lock"):
                if not _is_wanted(folder, minutes):
                    return
            time.sleep(_SECONDS_BETWEEN_CHECKS)


if __name__ == "__main__":
    try:
        _serve(Path(sys.argv[1]), json.loads(sys.argv[2]), int(sys.argv[3]))
    except ModelError as error:
        print(json.dumps({"error": str(error)}), flush=True)
