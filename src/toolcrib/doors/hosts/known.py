"""Each host's settings file, and what its entries need."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from toolcrib.errors import SetupError
from toolcrib.text.wording import did_you_mean


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    file: Callable[[], Path] | None
    """Always the user's own file, never a workspace's. None where settings are in no file."""
    next_step: str = ""
    section: str = "mcpServers"
    extra: Mapping[str, Any] = field(default_factory=dict)


def _settings_of(program: str) -> Path:
    if sys.platform == "darwin":  # There platformdirs follows XDG_CONFIG_HOME, and no host does.
        return Path.home() / "Library/Application Support" / program
    return platformdirs.user_config_path(program, False, roaming=True)


def _lm_studio() -> Path:
    pointer, older = Path.home() / ".lmstudio-home-pointer", Path.home() / ".cache/lm-studio"
    named = os.environ.get("LMSTUDIO_HOME")
    if not named and pointer.is_file():
        named = pointer.read_text(encoding="utf-8-sig", errors="replace").strip()
    return Path(named or (older if older.is_dir() else Path.home() / ".lmstudio"), "mcp.json")


def _claude_desktop() -> Path:
    folder = _settings_of("Claude")
    if sys.platform == "win32":
        # Packaged builds keep their settings apart, the newer ones in the first of these.
        places = ("Claude-Data/claude_*", "Packages/Claude_*/LocalCache/Roaming/Claude")
        packaged = (each for place in places for each in platformdirs.user_data_path().glob(place))
        folder = next(filter(Path.is_dir, packaged), folder)
    return folder / "claude_desktop_config.json"


def _claude_code() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")


def _anythingllm() -> Path:
    return _settings_of("anythingllm-desktop") / "storage/plugins/anythingllm_mcp_servers.json"


def _cursor() -> Path:
    return Path.home() / ".cursor/mcp.json"


def _vs_code() -> Path:
    return _settings_of("Code") / "User/mcp.json"


def _jan() -> Path:
    """Its data folder can be moved, and settings.json then says where to."""
    own = platformdirs.user_data_path("Jan") if sys.platform == "linux" else _settings_of("Jan")
    for folder in (_settings_of("Jan"), own, own.with_name("jan.ai.app")):
        with suppress(OSError, ValueError, LookupError, TypeError):
            data = Path(json.loads((folder / "settings.json").read_bytes())["data_folder"])
            if data.is_absolute():
                return data / "mcp_config.json"
    return own / "data/mcp_config.json"


_STDIO = {"type": "stdio"}
HOSTS = (
    Host("lmstudio", "LM Studio", _lm_studio, "Switch on mcp/toolcrib in a chat."),
    Host("claude-desktop", "Claude Desktop", _claude_desktop, "Quit it and start it again."),
    Host("claude-code", "Claude Code", _claude_code, "Start a new session.", extra=_STDIO),
    Host("anythingllm", "AnythingLLM", _anythingllm, "Refresh MCP Servers, under Agent Skills."),
    Host("open-webui", "Open WebUI", None),
    Host("cursor", "Cursor", _cursor, "Restart it."),
    Host("vscode", "VS Code", _vs_code, "Start it from MCP: List Servers.", "servers", _STDIO),
    Host("jan", "Jan", _jan, "Restart it.", extra={"active": True, "env": {}}),
)


def host_named(name: str) -> Host:
    """Letter case, spaces and hyphens don't matter."""
    hosts = {_letters(host.name): host for host in HOSTS}
    if _letters(name) not in hosts:
        names = [host.name for host in HOSTS]
        hint = did_you_mean(name, names)
        raise SetupError(f"There is no host {name!r}.{hint} The hosts are {', '.join(names)}.")
    return hosts[_letters(name)]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
