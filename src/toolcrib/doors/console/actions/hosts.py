"""The programs that can be connected to toolcrib."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from toolcrib.doors.console.desk import Desk
from toolcrib.doors.hosts.config_file import ConfigFile
from toolcrib.doors.hosts.entries import entry_for, steps_by_hand
from toolcrib.doors.hosts.known import HOSTS, Host, host_named
from toolcrib.errors import SetupError
from toolcrib.settings import Settings, load_settings


def hosts(desk: Desk) -> list[dict[str, Any]]:
    return [{"name": host.name, "title": host.title, **_state(desk, host)} for host in HOSTS]


def connect_host(desk: Desk, host: str) -> str:
    known, settings = host_named(host), desk.runtime.settings
    ConfigFile(known).connect(entry_for(known, settings, _unsaved(settings)))
    return f"{known.title} is connected. {known.next_step}"


def disconnect_host(desk: Desk, host: str) -> str:
    known = host_named(host)
    ConfigFile(known).remove()
    return f"Removed toolcrib from {known.title}."


def _state(desk: Desk, host: Host) -> dict[str, Any]:
    if host.file is None:
        port = urlsplit(desk.address.local_url).port or 0
        return {"steps": steps_by_hand(host, replace(desk.runtime.settings, port=port))}
    try:
        file = ConfigFile(host)
    except (SetupError, OSError) as error:
        return {"problem": str(error)}
    shown = str(file.path).replace(str(Path.home()), "~", 1)
    return {"file": shown, "connected": file.entry is not None}


def _unsaved(settings: Settings) -> list[str]:
    """A server that was started with --mode read-only must not hand a host more."""
    saved = load_settings(roots=settings.roots)
    names = ("mode", "profile", "allow_hosts")
    return [name for name in names if getattr(settings, name) != getattr(saved, name)]


ACTIONS = (hosts, connect_host, disconnect_host)
