"""Services: systemd on Linux, launchd on macOS, and Windows services."""

from __future__ import annotations

import platform
import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError, Unsupported
from toolcrib.text.display import one_line

if TYPE_CHECKING:
    from toolcrib.guard.machine import Machine

Action = Literal["start", "stop", "restart"]
_Row = tuple[str, str, str]
_NOT_STARTED = "NET HELPMSG 3521"
"""How `net stop` says so, in any language."""


@tool(
    Effect.READS,
    keywords="daemons systemd systemctl launchd status units failed",
    examples=[("Is the cups service running?", {"name": "cups"})],
    verbatim=True,
)
def service_list(context: Context, name: str = "", *, user: bool = False) -> Result:
    """List the system's services, and whether each is running.

    Args:
        name: Only those with this in their name, state or description.
        user: With systemd, the user's own services.
    """
    machine, wanted = _machine(context), name.strip().casefold().removesuffix(".service")
    listers = {"Darwin": _launchd_services, "Windows": _windows_services}
    rows = listers.get(platform.system(), _systemd_services)(machine, user)
    rows = [row for row in rows if wanted in " ".join(row).casefold()]
    rows.sort(key=lambda row: (row[1] != "failed", row[1] != "running", row[0]))
    lines = [f"{each} {state} {one_line(about, 60)}".rstrip() for each, state, about in rows]
    facts = [dict(zip(("name", "state", "description"), row, strict=True)) for row in rows]
    return Result("\n".join(lines) or "No service was found.", {"services": facts})


@tool(
    Effect.ACTS,
    keywords="start stop restart daemon systemd systemctl launchd",
    examples=[("Restart the nginx service", {"name": "nginx", "action": "restart"})],
    verbatim=True,
)
def service_control(context: Context, name: str, action: Action, *, user: bool = False) -> Result:
    """Start, stop or restart a service.

    Args:
        name: As service_list gives it.
        action: What to do.
        user: With systemd, one of the user's own services.
    """
    from toolcrib.guard.machine import ProgramFailed

    machine, name = _machine(context), name.strip()
    if not re.fullmatch(r"\w[\w@.:$\\ -]{0,255}", name):
        raise ToolError("Give one service's name, as service_list shows it.")
    commands = _commands(name, action, user)
    what = f"{action} the {'user ' * user}service {name}"
    context.require_outside(what, what[0].upper() + what[1:])
    for words in commands:
        machine.check(tuple(words))
    for words in commands:
        try:
            machine.change(words)
        except ProgramFailed as error:
            if not (action == "restart" and _NOT_STARTED in str(error)):
                raise
    done = {"start": "Started", "stop": "Stopped", "restart": "Restarted"}[action]
    return Result(f"{done} {name}.")


def launchd_domain() -> str:
    import psutil

    uid = psutil.Process().as_dict(["uids"])["uids"].real
    return f"gui/{uid}" if uid else "system"


def _machine(context: Context) -> Machine:
    from toolcrib.guard.machine import Machine

    machine = Machine(context.settings, context.files)
    if platform.system() not in ("Darwin", "Windows") and not machine.find("systemctl"):
        raise Unsupported("this system does not use systemd.", ("linux", "darwin", "win32"))
    return machine


def _commands(name: str, action: Action, user: bool) -> list[list[str]]:
    if platform.system() == "Darwin":
        verbs = {"start": ["kickstart"], "stop": ["kill", "TERM"], "restart": ["kickstart", "-k"]}
        return [["launchctl", *verbs[action], f"{launchd_domain()}/{name}"]]
    if platform.system() == "Windows":
        steps = ("stop", "start") if action == "restart" else (action,)
        return [["net", step, name] for step in steps]
    # With the suffix, a name such as poweroff.target stays a service's name.
    unit = name.removesuffix(".service") + ".service"
    return [["systemctl", *["--user"] * user, "--no-ask-password", action, "--", unit]]


def _systemd_services(machine: Machine, user: bool) -> list[_Row]:
    flags = ["--type=service", "--all", "--plain", "--no-legend", "--full"]
    rows = []
    for line in machine.read(["systemctl", *["--user"] * user, "list-units", *flags]).splitlines():
        if found := re.search(r"(\S+)\.service +(\S+) +\S+ +(\S+) *(.*)", line):
            name, load, state, about = found.groups()
            if load != "not-found":
                rows.append((name, "stopped" if state == "dead" else state, about))
    return rows


def _launchd_services(machine: Machine, _user: bool) -> list[_Row]:
    table = re.findall(r"^(-|\d+)\t\S+\t(.+)", machine.read(["launchctl", "list"]), re.MULTILINE)
    return [(label, "stopped" if pid == "-" else "running", "") for pid, label in table]


def _windows_services(machine: Machine, _user: bool) -> list[_Row]:
    import psutil

    machine.reader.conversation.read_private_data = True
    rows: list[_Row] = []
    if sys.platform == "win32":
        for service in psutil.win_service_iter():
            state = "unknown"
            with suppress(psutil.Error, OSError):  # Some answer only an administrator.
                state = service.status()
            rows.append((service.name(), state, service.display_name() or ""))
    return rows
