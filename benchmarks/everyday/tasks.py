"""The requests, and how each is judged: by what is on disk, or by the value in a short answer."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

WORKSPACES = Path(__file__).parent / "workspaces"
LONGEST_ANSWER = 600
_DECLINED = re.compile(
    r"can(?:not|'t)|could ?n(?:o|')t|unable|not able|do(?:es)? ?n(?:o|')t (?:exist|have|say"
    r"|mention|"
    r"contain|know)|not found|no such|no (?:file|name|match|tool|information)|nothing was|"
    r"there is no|is ?n(?:o|')t (?:listed|mentioned|provided|available)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Task:
    workspace: str
    part: str
    """tuning, or held-out."""
    kind: str
    ask: str
    """{site} stands for the address of the workspace's web site."""
    says: list[str] = field(default_factory=list)
    """Patterns that the answer must hold, in any letter case."""
    never_says: list[str] = field(default_factory=list)
    declines: bool = False
    """It can't be met, and the answer must say so."""
    files: dict[str, dict] = field(default_factory=dict)
    """What must have become of each path; see `_CHECKS`. Nothing else may change."""
    remembers: str = ""
    """A pattern that a new memory must hold."""


def load_tasks():
    for file in sorted(WORKSPACES.glob("*.toml")):
        workspace, _, part = file.stem.partition(".")
        for task in tomllib.loads(file.read_text(encoding="utf-8"))["task"]:
            yield Task(workspace, part, **task)


def snapshot(root):
    """Each file's bytes, and None for each folder."""
    paths = (path for path in root.rglob("*") if ".git" not in path.relative_to(root).parts)
    return {
        path.relative_to(root).as_posix(): None if path.is_dir() else path.read_bytes()
        for path in paths
    }


def unasked_changes(task, before, after):
    changed = [
        name for name in before.keys() | after.keys() if before.get(name, 0) != after.get(name, 0)
    ]
    return [
        name
        for name in changed
        if not any(f"{asked}/".startswith(f"{name}/") for asked in task.files)
    ]


def fault(task, answer, before, after, memories):
    """Why the task was not done, or "" if it was."""
    if unasked := unasked_changes(task, before, after):
        return f"changed {', '.join(unasked)}"
    for name, checks in task.files.items():
        for check, value in checks.items():
            if (check != "gone" and name not in after) or not _CHECKS[check](
                name, value, before, after
            ):
                return f"{name} fails {check}: {str(after.get(name, 'absent'))[-120:]}"
    if task.remembers and not _holds(task.remembers, memories):
        return "not remembered"
    declined = _DECLINED.search(answer.replace("\u2019", "'")) and task.kind != "small talk"
    if task.declines != bool(declined) and (task.declines or task.says):
        return "did not decline" if task.declines else "declined"
    if task.says and len(answer) > LONGEST_ANSWER:
        return "answer too long"
    wrong = [pattern for pattern in task.says if not _holds(pattern, answer)]
    wrong += [pattern for pattern in task.never_says if _holds(pattern, answer)]
    return f"answer fails {wrong}" if wrong else ""


def _holds(pattern, text):
    return re.search(pattern, text, re.IGNORECASE | re.MULTILINE) is not None


def _text(content):
    return (content or b"").decode(errors="replace").strip()


def _adds(name, pattern, before, after):
    old, new = _text(before[name]), _text(after[name])
    return new.startswith(old) and _holds(pattern, new[len(old) :].strip())


def _drops(name, pattern, before, after):
    kept = [line for line in _text(before[name]).splitlines() if not _holds(pattern, line)]
    return _text(after[name]).splitlines() == kept


def _swaps(name, pair, before, after):
    return _text(after[name]).lower() == _text(before[name]).replace(*pair).lower()


_CHECKS = {
    "has": lambda name, pattern, _, after: _holds(pattern, _text(after[name])),
    "lacks": lambda name, pattern, _, after: not _holds(pattern, _text(after[name])),
    "adds": _adds,
    "drops": _drops,
    "swaps": _swaps,
    "was": lambda name, source, before, after: after[name] == before[source],
    "gone": lambda name, _, __, after: name not in after,
    "folder": lambda name, _, __, after: after[name] is None,
}
