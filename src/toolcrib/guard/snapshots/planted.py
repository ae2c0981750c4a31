"""Picks out the changes of a command that would make other programs run something later."""

import os
import re
from pathlib import Path

from toolcrib.guard.runs_later import runs_later
from toolcrib.guard.snapshots.differences import Difference
from toolcrib.guard.snapshots.listing import Item, Sort
from toolcrib.guard.snapshots.tree import Tree

_CONFIGS = ("config", "config.worktree")
# What git itself writes in everyday work. None of these names a program.
_PLAIN_SETTING = re.compile(
    r"core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks"
    r"|precomposeunicode|autocrlf|eol)|user\.(name|email)|extensions\.(objectformat|refstorage)"
    r"|branch\..+\.(remote|merge|rebase)|remote\..+\.(url|fetch|tagopt)|pull\.(rebase|ff)"
    r"|init\.defaultbranch|submodule\..+\.(url|active)"
)
_SECTION = re.compile(r'\[([\w-]+)(?: "([^"\\]*)")?\]')
_SETTING = re.compile(r"([\w-]+) *= *([^\\]*)")


def is_planted(change: Difference, tree: Tree) -> bool:
    if change.after is None:
        return False
    path = Path(change.path)
    if change.after.sort is Sort.FOLDER:
        return False  # What is in it is judged, and what can't be seen in it is left hidden.
    repository = next((each for each in path.parents if _is_git_folder(each, tree)), None)
    if repository is None:
        return runs_later(path, tree.root)
    parts = [part.lower() for part in path.relative_to(repository).parts]
    if change.after.sort is not Sort.FILE:
        return True
    if parts[0] == "hooks":
        return not parts[-1].endswith(".sample")
    if parts[-1] == "git-rebase-todo":
        return bool(re.search(r"^\s*(x|exec)\s", _text(change.after, tree), re.MULTILINE))
    if len(parts) == 1 and parts[0] in _CONFIGS:
        return not _is_plain_config(change.before, change.after, tree)
    if parts == ["head"] and change.before is None:
        return _adopts_planted_files(repository, tree)
    return parts == ["commondir"]


def _is_git_folder(folder: Path, tree: Tree) -> bool:
    """Git takes any folder with the right entries for a repository, whatever its name."""
    names = tree.state.get(str(folder))
    if names is None:
        return False
    has_store = "commondir" in names or ("objects" in names and "refs" in names)
    return folder.name.lower() == ".git" or ("HEAD" in names and has_store)


def _adopts_planted_files(repository: Path, tree: Tree) -> bool:
    """Hooks or a config may have been put there earlier, while it was a folder like any other."""
    hooks = tree.state.get(str(repository / "hooks"), {})
    config = tree.state[str(repository)].get("config")
    if config and not _is_plain_config(None, config, tree):
        return True
    return any(not name.endswith(".sample") for name in hooks)


def _is_plain_config(before: Item | None, after: Item, tree: Tree) -> bool:
    if after.sort is not Sort.FILE or not after.content:
        return False
    old, new = _settings(_text(before, tree)), _settings(_text(after, tree))
    known = {name for name, _ in old}
    for name, value in new - old:
        # A remembered `git push` must keep going where it went when the owner agreed to it.
        redirects = name.endswith(".url") and name in known
        if not _PLAIN_SETTING.fullmatch(name) or "::" in value or redirects:
            return False
    return True


def _settings(text: str) -> set[tuple[str, str]]:
    """A line that is not in the form that git itself writes gets no name, so it is never plain."""
    settings, section = set(), ""
    for line in filter(None, map(str.strip, text.split("\n"))):
        if header := _SECTION.fullmatch(line):
            section = ".".join(filter(None, (header[1].lower(), header[2])))
        elif setting := _SETTING.fullmatch(line):
            settings.add((f"{section}.{setting[1].lower()}", setting[2]))
        elif not line.startswith(("#", ";")):
            settings.add(("", f"{section} {line}"))
    return settings


def _text(item: Item | None, tree: Tree) -> str:
    if item is None or item.sort is not Sort.FILE or not item.content:
        return ""
    return os.fsdecode(tree.copies.path(item.content).read_bytes())
