"""The variables that a command gets, and where its programs are."""

import os
import re
import shutil
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from toolcrib.errors import SetupError
from toolcrib.guard.secrets import Redactor, looks_secret
from toolcrib.settings import Settings

_SECRET_NAME = re.compile(
    r"TOKEN|SECRET(?!AR)|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|PRIVATE_|COOKIE|WEBHOOK|^TOOLCRIB_"
    r"|CONNECTION_?STRING|(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|DSN|JWT|SESSION)(_|$)|_PWD$",
    re.IGNORECASE,
)
_HARMLESS_NAME = re.compile(r"TOKENIZERS_PARALLELISM|XDG_SESSION_\w+|GIT_CONFIG_KEY_\d+")
# Addresses of the user's agents and desktop, which only a command on the real machine can reach.
_HOST_SERVICES = frozenset(
    {"SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"}
)
_NOBODY_IS_TYPING = {
    "PAGER": "cat",
    "GIT_PAGER": "cat",
    "GIT_EDITOR": "true",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",  # Or else `git status` rewrites the index, which is a change.
    "NO_COLOR": "1",
    "TERM": "dumb",
    "PYTHONUNBUFFERED": "1",
}
_CACHE_VARIABLES = ("XDG_CACHE_HOME", "npm_config_cache", "UV_CACHE_DIR", "PIP_CACHE_DIR")


def variables_for(settings: Settings, redactor: Redactor, private: Path | None) -> dict[str, str]:
    """`private` is a sandboxed command's temporary folder, and None on the real machine."""
    variables = {}
    for name, value in os.environ.items():
        if name in _HOST_SERVICES:
            wanted = private is None
        else:
            wanted = name in settings.command_variables or not _is_secret(name, value, redactor)
        if wanted:
            variables[name] = value
    variables |= _NOBODY_IS_TYPING
    if os.name == "nt":
        # Or else cmd.exe would take a workspace's git.bat for git.
        variables["NoDefaultCurrentDirectoryInExePath"] = "1"
    if private:
        variables["TMPDIR"] = str(private)
        variables |= {name: str(private / ".cache" / name) for name in _CACHE_VARIABLES}
    return variables


def _is_secret(name: str, value: str, redactor: Redactor) -> bool:
    return _looks_secret(name, value) or (not _is_place(name) and redactor.text(value) != value)


@lru_cache(maxsize=1024)
def _looks_secret(name: str, value: str) -> bool:
    if _SECRET_NAME.search(name) and not _HARMLESS_NAME.fullmatch(name):
        return True
    return not _is_place(name) and ("PRIVATE KEY" in value or looks_secret(value))


def _is_place(name: str) -> bool:
    return name == "PATH" or name.endswith("HOME")


def overrides(settings: Settings) -> dict[str, str]:
    """The owner's own paths for programs, by name."""
    paths = {}
    for entry in settings.programs:
        name, equals, path = entry.partition("=")
        if not equals:
            raise SetupError(f"The setting programs takes NAME=PATH, not {entry!r}.")
        paths[name.strip()] = os.path.expanduser(path.strip())
    return paths


def find_program(settings: Settings, name: str, folders: Sequence[str], here: Path) -> str | None:
    if override := overrides(settings).get(name):
        if found := _runnable(override):
            return os.path.abspath(found)
        raise SetupError(f"The setting programs puts {name} at {override}, which can't be run.")
    if os.path.dirname(name):
        return _runnable(str(here / name))
    # The current folder is never searched: a workspace could hold its own "git".
    for folder in filter(os.path.isabs, folders):
        if found := _runnable(os.path.join(folder, name)):
            return found
    return None


def _runnable(path: str) -> str | None:
    """Python 3.11 tries PATHEXT only on a name that has no folder."""
    endings = os.environ.get("PATHEXT", ".EXE").split(";") if os.name == "nt" else []
    return next(filter(None, (shutil.which(path + ending) for ending in [*endings, ""])), None)
