"""Tells the windows in which the owner approves things, or in which `toolcrib approve` can run."""

import os
import re
from contextlib import suppress
from importlib import import_module
from pathlib import PurePath

import psutil

from toolcrib.errors import Refused
from toolcrib.guard.desktop.windows import Window

# The console and the sign-in page in a browser, but not an editor with "main.py - toolcrib".
_OUR_PAGE = re.compile(r"^\W*(\d+\W+)?(sign in to )?toolcrib\b|toolcrib console", re.IGNORECASE)
_MULTIPLEXERS = ("tmux", "screen", "zellij")
_WINDOWS_TERMINALS = {"cmd", "powershell", "pwsh", "conhost", "openconsole", "windowsterminal"}
_STARTS_EVERYTHING = "explorer.exe"
_REFUSAL = (
    "Refused: that window runs or shows toolcrib, whose approvals only the owner may answer. "
    "Name another window."
)


def refuse_our_own(window: Window) -> None:
    refuse_our_page(window)
    if any(map(_is_toolcrib, _processes_behind(window))):
        raise Refused(_REFUSAL)


def refuse_our_page(window: Window) -> None:
    if _OUR_PAGE.search(window.title):
        raise Refused(_REFUSAL)


def may_be_terminal(window: Window) -> bool:
    """Whatever is typed there is a command outside the sandbox."""
    processes = _processes_behind(window)
    if not processes:
        return window.program.lower() != _STARTS_EVERYTHING
    if psutil.POSIX:  # psutil lists the terminals once, and would miss any opened since.
        import_module("psutil._psposix").get_terminal_map.cache_clear()
    own = _terminal(processes[0])
    return any(
        _name(each).removesuffix(".exe") in _WINDOWS_TERMINALS or _terminal(each) not in (None, own)
        for each in processes
    )


def _processes_behind(window: Window) -> list[psutil.Process]:
    if window.pid is None or window.program.lower() == _STARTS_EVERYTHING:
        return []
    found = _family(window.pid)
    # A multiplexer's programs descend from its server, and the window holds only a client.
    if shown := {_multiplexer(each) for each in found} - {None}:
        for process in psutil.process_iter():
            if _multiplexer(process) in shown:
                found += _family(process.pid)
    return found


def _family(pid: int) -> list[psutil.Process]:
    try:
        top = psutil.Process(pid)
        return [top, *top.children(recursive=True)]
    except psutil.Error:
        return []


def _is_toolcrib(process: psutil.Process) -> bool:
    if process.pid == os.getpid():
        return True
    with suppress(psutil.Error):
        program, *rest = [PurePath(word).stem.lower() for word in process.cmdline()[:4]] or [""]
        return program == "toolcrib" or (program.startswith("python") and "toolcrib" in rest)
    return False


def _multiplexer(process: psutil.Process) -> str | None:
    name = _name(process).partition(":")[0]
    return name if name in _MULTIPLEXERS else None


def _name(process: psutil.Process) -> str:
    try:
        return process.name().lower()
    except psutil.Error:
        return ""


def _terminal(process: psutil.Process) -> str | None:
    """Windows has no such thing."""
    with suppress(psutil.Error, ValueError):
        return str(process.as_dict(["terminal"])["terminal"] or "") or None
    return None
