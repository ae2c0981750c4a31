"""A desktop of the tests' own: Xvfb, Openbox, a session bus, and a GTK form to work on."""

import atexit
import json
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest

from support.processes import wait_until

SYSTEM_PYTHON = "/usr/bin/python3"
_OTHER_DESKTOPS = (
    "WAYLAND_DISPLAY",
    "AT_SPI_BUS_ADDRESS",
    "NO_AT_BRIDGE",
    "XAUTHORITY",
    "SWAYSOCK",
)


class Desktop:
    def __init__(self):
        self._started, self._folder = [], tempfile.mkdtemp(prefix="desktop-")
        atexit.register(self.close)
        self.variables = dict.fromkeys(("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), self._folder)
        screen = ("-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
        self.variables["DISPLAY"] = ":" + self._first_line("Xvfb", "-displayfd", "1", *screen)
        self.variables["DBUS_SESSION_BUS_ADDRESS"] = self._first_line(
            "dbus-daemon", "--session", "--nofork", "--print-address"
        )
        self._first_line("openbox", "--startup", "echo ready")

    def enter(self, monkeypatch):
        for name in _OTHER_DESKTOPS:
            monkeypatch.delenv(name, raising=False)
        for name, value in self.variables.items():
            monkeypatch.setenv(name, value)

    def _first_line(self, *words):
        others = {name: value for name, value in os.environ.items() if name not in _OTHER_DESKTOPS}
        process = subprocess.Popen(
            words,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=others | self.variables,
            cwd=self._folder,
            start_new_session=True,
        )
        self._started.append(process)
        line = process.stdout.readline().decode().strip()
        assert line, f"{words[0]} did not start"
        return line

    def close(self):
        for process in reversed(self._started):
            end_group(process)
        shutil.rmtree(self._folder, ignore_errors=True)


@cache
def shared_desktop():
    """One for the whole process, since the libraries keep their first connection."""
    if not all(map(shutil.which, ("Xvfb", "openbox", "dbus-daemon", SYSTEM_PYTHON))):
        pytest.skip("Needs the programs of .ci/install")
    return Desktop()


def end_group(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    process.wait()


class Form:
    """`form_program.py` in a window. `inside` is a command that it runs, as a terminal would."""

    def __init__(self, log, title, *inside):
        self._log, self.title = log, title
        program = Path(__file__).with_name("form_program.py")
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [SYSTEM_PYTHON, program, title, *inside],
                stdout=output,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._wait_until_in_front()

    def _wait_until_in_front(self):
        """The form, the window manager and the screen each get there in their own time."""
        from toolcrib.guard.desktop.accessible import accessible_windows
        from toolcrib.guard.desktop.choosing import open_desktop

        pid = self.process.pid
        wait_until(lambda: self.events("paint"))
        wait_until(lambda: any(window.active for window, _ in accessible_windows(pid)))
        with open_desktop() as desktop:
            [front] = wait_until(
                lambda: [w for w in desktop.windows() if w.active and w.pid == pid]
            )
            desktop.settle(front)

    def events(self, *kinds):
        events = map(json.loads, self._log.read_text().split("\n")[:-1])
        return [each for each in events if each["event"] in kinds]

    def strokes(self):
        """Such as +a and -a."""
        signs = {"key-press": "+", "key-release": "-"}
        return [signs[each["event"]] + each["key"] for each in self.events(*signs)]

    def submitted(self):
        return wait_until(lambda: self.events("submit"))[-1]

    def close(self):
        from toolcrib.guard.desktop.choosing import open_desktop

        with open_desktop() as desktop:
            ours = {each.id for each in desktop.windows() if each.pid == self.process.pid}
            end_group(self.process)
            wait_until(lambda: not ours & {each.id for each in desktop.windows()})
