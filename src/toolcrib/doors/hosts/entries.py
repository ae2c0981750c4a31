"""What a host is told about toolcrib."""

import os
import shlex
import subprocess
import sys
from collections.abc import Collection
from typing import Any

from toolcrib.doors.hosts.known import Host
from toolcrib.settings import Settings

ENTRY_NAME = "toolcrib"


def entry_for(host: Host, settings: Settings, pinned: Collection[str] = ()) -> dict[str, Any]:
    """`pinned` names settings to write as flags. The rest follow the owner's saved settings."""
    # Hosts have a bare PATH, so the command is absolute. Without -P, Python would import from
    # the folder in which the host starts it, which is often a workspace.
    arguments = ["-P", "-m", "toolcrib", "mcp", *_flags(settings, pinned)]
    entry: dict[str, Any] = {**host.extra, "command": sys.executable, "args": arguments}
    if os.environ.get("TOOLCRIB_HOME"):
        entry["env"] = {"TOOLCRIB_HOME": str(settings.home)}
    return entry


def steps_by_hand(host: Host, settings: Settings, pinned: Collection[str] = ()) -> str:
    """For Open WebUI, which starts no servers and keeps its settings in a database."""
    words = ["toolcrib", "serve", *_flags(settings, pinned)]
    serve = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    return (
        f"{host.title} keeps its settings in its own database, so add toolcrib there:\n"
        f"1. Keep this running: {serve}\n"
        "2. As an administrator, open Settings > Admin > Integrations and add a tool server:\n"
        "   Type: MCP (Streamable HTTP)\n"
        f"   URL: http://127.0.0.1:{settings.port}/mcp\n"
        f"   ID: {ENTRY_NAME}\n"
        "   Auth: Bearer, with the key that `toolcrib token show` prints\n"
        "3. In a chat, switch it on under + > Integrations > Tools.\n"
        "In Docker, that URL works only with --network=host."
    )


def _flags(settings: Settings, pinned: Collection[str]) -> list[str]:
    values = {
        "--root": settings.roots,
        "--mode": [settings.mode] if "mode" in pinned else [],
        "--profile": [settings.profile] if "profile" in pinned else [],
        "--allow-host": settings.allow_hosts if "allow_hosts" in pinned else [],
    }
    return [word for flag, given in values.items() for value in given for word in (flag, value)]
