"""What `toolcrib doctor` looks at. No check changes or downloads anything."""

import platform
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum, auto
from importlib.metadata import version

from toolcrib.core.runtime import Runtime
from toolcrib.doors.hosts.config_file import ConfigFile
from toolcrib.doors.hosts.known import HOSTS, Host
from toolcrib.errors import ToolcribError
from toolcrib.guard.server_token import server_token
from toolcrib.text.wording import counted, listed


class Status(StrEnum):
    OK = auto()
    MISSING = auto()
    BROKEN = auto()


@dataclass(frozen=True)
class Finding:
    subject: str
    status: Status
    detail: str
    fix: str = ""


def run_checks(open_runtime: Callable[[], Runtime]) -> Iterator[Finding]:
    system = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    yield Finding("toolcrib", Status.OK, f"{version('toolcrib')}, {system}")
    try:
        runtime = open_runtime()
    except (ToolcribError, OSError) as error:
        yield Finding("Settings", Status.BROKEN, str(error), "toolcrib config unset NAME")
        return
    for check in _CHECKS:
        yield check(runtime)
    yield from check_hosts()


def check_hosts() -> list[Finding]:
    """Start the entry of each connected host."""
    with ThreadPoolExecutor(2) as pool:
        findings = list(filter(None, pool.map(check_host, HOSTS)))
    return findings or [Finding("Hosts", Status.OK, "none is connected", "toolcrib connect HOST")]


def check_host(host: Host) -> Finding | None:
    """None if it is not connected."""
    if host.file is None:
        return None
    fix = f"toolcrib connect {host.name}"
    try:
        entry = ConfigFile(host).entry
    except (ToolcribError, OSError) as error:
        return Finding(host.title, Status.MISSING, str(error))
    if entry is None:
        return None
    if isinstance(entry, dict) and entry.get("url"):
        return Finding(host.title, Status.OK, "connects over HTTP, which was not tried")
    from toolcrib.doors.hosts.starting import tools_listed_by

    try:
        tools = counted(tools_listed_by(entry), "tool")
    except ToolcribError as error:
        return Finding(host.title, Status.BROKEN, str(error), fix)
    if entry.get("active") is False or entry.get("disabled") is True:
        return Finding(host.title, Status.MISSING, "its entry starts, but is switched off there")
    return Finding(host.title, Status.OK, f"its entry starts and lists {tools}")


def _state(runtime: Runtime) -> Finding:
    home = runtime.settings.home
    if (verdict := runtime.database.value("PRAGMA quick_check")) != "ok":
        return Finding("State", Status.BROKEN, verdict, f"move {home / 'state.db'} aside")
    return Finding("State", Status.OK, str(home))


def _folders(runtime: Runtime) -> Finding:
    settings = runtime.settings
    return Finding("Folders", Status.OK, f"{listed(settings.roots)} ({settings.mode} mode)")


def _model(runtime: Runtime) -> Finding:
    from toolcrib.models.connect import locate_model

    try:
        found = locate_model(runtime.settings)
    except ToolcribError as error:
        return Finding("Model", Status.BROKEN, str(error), "toolcrib config set model_url URL")
    if found is None:
        detail = "no LM Studio, Ollama or llama-server is running, and no model is downloaded"
        return Finding("Model", Status.MISSING, detail, 'toolcrib ask "hello" downloads one')
    return Finding("Model", Status.OK, str(found))


def _engine(runtime: Runtime) -> Finding:
    try:
        import xllamacpp
    except ImportError as error:
        fix = "pip install --force-reinstall xllamacpp"
        return Finding("Embedded engine", Status.MISSING, str(error), fix)
    return Finding("Embedded engine", Status.OK, f"xllamacpp {xllamacpp.__version__}")


def _server(runtime: Runtime) -> Finding:
    from toolcrib.doors.server.running import listen, url_of

    try:
        if runtime.settings.token:
            server_token(runtime.settings)
    except ToolcribError as error:
        return Finding("Server", Status.BROKEN, str(error), "toolcrib config unset token")
    try:
        with listen(runtime.settings) as listener:
            return Finding("Server", Status.OK, f"{url_of(listener)} is free")
    except ToolcribError as error:
        return Finding("Server", Status.MISSING, str(error), "toolcrib serve --port PORT")


def _approvals(runtime: Runtime) -> Finding:
    waiting = len(runtime.approvals.pending())
    detail = f"{counted(waiting, 'call')} waiting"
    return Finding("Approvals", Status.OK, detail, "toolcrib approve" if waiting else "")


_CHECKS = (_state, _folders, _model, _engine, _server, _approvals)
