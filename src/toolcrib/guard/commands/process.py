"""One running program: its input, its output, its time limit and its end."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from toolcrib.guard.commands.command import Command
from toolcrib.guard.commands.output import Output
from toolcrib.guard.sandbox.confinement import Spawned

_DRAIN_SECONDS = 0.5


class Process:
    def __init__(self, command: Command, spawned: Spawned, kept_bytes: int) -> None:
        self._spawned = spawned
        self._process = process = self._spawned.process
        self.stdout, self.stderr = Output(kept_bytes), Output(kept_bytes)
        self.timed_out = False
        self._timeout = command.timeout
        self._input: SimpleQueue[bytes | None] = SimpleQueue()
        self._readers = [
            _in_thread(self.stdout.read_from, process.stdout),
            _in_thread(self.stderr.read_from, process.stderr),
        ]
        if command.has_input:
            _in_thread(self._write_input, process.stdin)
            self.send(command.stdin or b"")
            if not command.keep_stdin:
                self.send(None)

    def send(self, data: bytes | None) -> None:
        """Never blocks. None closes the program's input."""
        self._input.put(data)

    def wait(self) -> int:
        """Wait for the program itself, then end whatever it left running."""
        timer = threading.Timer(self._timeout, self._time_out)
        timer.daemon = True
        timer.start()
        code = self._process.wait()
        timer.cancel()
        self._end_group()
        self._spawned.end_strays()
        self.send(None)
        for reader in self._readers:
            reader.join(_DRAIN_SECONDS)
        return code if code >= 0 else 128 - code

    def kill(self) -> None:
        import psutil

        if self._process.returncode is not None:
            return
        with suppress(psutil.Error):
            top = psutil.Process(self._process.pid)
            for process in (top, *top.children(recursive=True)):
                with suppress(psutil.Error):
                    process.kill()

    def _time_out(self) -> None:
        self.timed_out = True
        self.kill()

    def _end_group(self) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _write_input(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._input.get()) is not None:
                rest = memoryview(data)
                while rest:
                    rest = rest[pipe.write(rest) :]


def _in_thread(work: Callable[[Any], None], pipe: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=work, args=(pipe,), daemon=True)
    thread.start()
    return thread
