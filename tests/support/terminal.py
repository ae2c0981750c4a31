"""Runs toolcrib in a pseudo-terminal, as an owner at the keyboard would."""

import os
import select
import subprocess
from contextlib import suppress

import pytest

from support.processes import TOOLCRIB, wait_until

needs_terminal = pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")


class Terminal:
    def __init__(self, *arguments):
        self._keyboard, screen = os.openpty()
        self.process = subprocess.Popen(
            [*TOOLCRIB, *map(str, arguments)],
            stdin=screen,
            stdout=screen,
            stderr=screen,
            start_new_session=True,
        )
        os.close(screen)
        self.screen = ""

    def wait_for(self, text):
        wait_until(lambda: text in self._read())

    def type(self, line):
        os.write(self._keyboard, f"{line}\n".encode())

    def _read(self):
        with suppress(OSError):  # The process has closed its end.
            if select.select([self._keyboard], [], [], 0)[0]:
                self.screen += os.read(self._keyboard, 65536).decode(errors="replace")
        return self.screen

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)
