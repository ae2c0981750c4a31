"""Files that some other program runs by itself later, where no guard of ours applies."""

import os
import re
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from toolcrib.guard.nesting import overlap

_FOLDERS = """
    .git .githooks .husky .hg .vscode .idea .zed .devcontainer .cursor .claude .codex .gemini .ssh
    .config launchagents
"""
_FILES = """
    .envrc .mcp.json .gitconfig .pre-commit-config.yaml lefthook.yml .lefthook.yml mise.toml
    .mise.toml .bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .exrc .nvim.lua
"""
_NAMES = frozenset((_FOLDERS + _FILES).split())
_HOOKS_PATH = re.compile(r'^\s*hookspath\s*=\s*"?([^"#;\r\n]+)', re.IGNORECASE | re.MULTILINE)
_INSTALLATION = (Path(__file__).resolve().parents[1], Path(sys.prefix).resolve())


def installation_in(root: Path) -> list[Path]:
    """The folders of toolcrib itself that lie inside `root`."""
    inside = [folder for folder in _INSTALLATION if root in folder.parents]
    return [folder for folder in inside if not any(other in folder.parents for other in inside)]


def runs_later(path: Path, root: Path) -> bool:
    for folder in _INSTALLATION:
        # A system-wide Python's prefix, such as /usr, may hold whole workspaces.
        if not root.is_relative_to(folder) and (overlap(path, folder)):
            return True
    if any(_is_hook_of(folder, path) for folder in path.parents if folder.is_relative_to(root)):
        return True
    parts = path.relative_to(root).parts if path.is_relative_to(root) else path.parts
    # Windows and macOS open ".GIT" as ".git", and Windows ".git." and ".git::$DATA" too.
    return any(part.lower().partition(":")[0].rstrip(". ") in _NAMES for part in parts)


def _is_hook_of(repository: Path, path: Path) -> bool:
    try:
        version = os.stat(repository / ".git/config").st_mtime_ns
    except OSError:
        return False
    with suppress(OSError):
        version += os.stat(repository / ".git/hooks").st_mtime_ns
    return any(map(path.is_relative_to, _hooks_elsewhere(repository, version)))


@lru_cache(maxsize=64)
def _hooks_elsewhere(repository: Path, _version: int) -> list[Path]:
    """Many projects keep hooks among their files, by core.hooksPath or a link in .git/hooks."""
    hooks = repository / ".git/hooks"
    places = [hooks]
    with suppress(OSError):
        config = (repository / ".git/config").read_text("utf-8", "replace")
        places += [repository / name.strip() for name in _HOOKS_PATH.findall(config)]
        places += hooks.iterdir()
    resolved = (Path(os.path.realpath(place)) for place in places)
    return [place for place in resolved if not repository.is_relative_to(place)]
