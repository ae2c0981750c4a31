"""Files that some other program runs by itself later, where no guard of ours applies."""

import sys
from pathlib import Path

_FOLDERS = """
    .git .githooks .husky .hg .vscode .idea .zed .devcontainer .cursor .claude .codex .gemini .ssh
    .config launchagents
"""
_FILES = """
    .envrc .mcp.json .gitconfig .pre-commit-config.yaml lefthook.yml .lefthook.yml mise.toml
    .mise.toml .bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .exrc .nvim.lua
"""
_NAMES = frozenset((_FOLDERS + _FILES).split())
_INSTALLATION = (Path(__file__).resolve().parents[1], Path(sys.prefix).resolve())


def installation_in(root: Path) -> list[Path]:
    """The folders of toolcrib itself that lie inside `root`."""
    inside = [folder for folder in _INSTALLATION if root in folder.parents]
    return [folder for folder in inside if not any(other in folder.parents for other in inside)]


def runs_later(path: Path, root: Path) -> bool:
    for folder in _INSTALLATION:
        # A system-wide Python's prefix, such as /usr, may hold whole workspaces.
        if not root.is_relative_to(folder) and (
            path.is_relative_to(folder) or folder.is_relative_to(path)
        ):
            return True
    parts = path.relative_to(root).parts if path.is_relative_to(root) else path.parts
    # Windows and macOS open ".GIT" as ".git", and Windows ".git." and ".git::$DATA" too.
    return any(part.lower().partition(":")[0].rstrip(". ") in _NAMES for part in parts)
