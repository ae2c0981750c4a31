"""The variables that a command gets, and where its programs are."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from toolcrib.errors import SetupError
from toolcrib.guard.secrets import Redactor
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
    if private:
        variables["TMPDIR"] = str(private)
        variables |= {name: str(private / ".cache" / name) for name in _CACHE_VARIABLES}
    return variables


def _is_secret(name: str, value: str, redactor: Redactor) -> bool:
    if _SECRET_NAME.search(name) and not _HARMLESS_NAME.fullmatch(name):
        return True
    if name == "PATH" or name.endswith("HOME"):
        return False
    return "PRIVATE KEY" in value or redactor.for_log(value) != value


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
        if found := shutil.which(override):
            return os.path.abspath(found)
        raise SetupError(f"The setting programs puts {name} at {override}, which can't be run.")
    if os.path.dirname(name):
        return shutil.which(str(here / name))
    # The current folder is never searched: a workspace could hold its own "git".
    for folder in filter(os.path.isabs, folders):
        if found := shutil.which(os.path.join(folder, name)):
            return found
    return None
