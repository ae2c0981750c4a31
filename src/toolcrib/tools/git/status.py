"""What has changed since the last commit."""

import os
from dataclasses import asdict, dataclass, field

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.text.wording import counted, listed
from toolcrib.tools.git import names
from toolcrib.tools.git.hidden import has_content, is_among
from toolcrib.tools.git.patches import OWN_FILES_ONLY
from toolcrib.tools.git.repository import Repository

_WORDS = {"A": "new", "D": "deleted", "T": "type changed", "M": "modified"}
_FIELDS_BEFORE_PATH = {"1": 8, "2": 9, "u": 10, "?": 1}
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


@dataclass
class Status:
    branch: str = ""
    commit: str = ""
    upstream: str = ""
    ahead: int = 0
    behind: int = 0
    unfinished: str = ""
    conflicts: list[str] = field(default_factory=list)
    staged: dict[str, str] = field(default_factory=dict)
    unstaged: dict[str, str] = field(default_factory=dict)
    untracked: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        text = f"On branch {self.branch}" if self.branch else f"On no branch, at {self.commit}"
        if not self.commit:
            text += ", with no commits yet"
        if self.ahead:
            text += f", {counted(self.ahead, 'commit')} ahead of {self.upstream}"
            text += f" and {self.behind} behind" if self.behind else ""
        elif self.behind:
            text += f", {counted(self.behind, 'commit')} behind {self.upstream}"
        elif self.upstream:
            text += f", level with {self.upstream}"
        return f"{text}. A {self.unfinished} is unfinished." if self.unfinished else f"{text}."

    @property
    def is_clean(self) -> bool:
        return not (self.conflicts or self.staged or self.unstaged or self.untracked)

    def text(self, limit: int | None = None) -> str:
        groups = {"Conflicts": self.conflicts}
        for title, changes in (("Staged", self.staged), ("Not staged", self.unstaged)):
            for path, how in changes.items():
                kind, _, source = how.partition(" from ")
                shown = f"{source} -> {path}" if source else path
                groups.setdefault(f"{title}, {kind}", []).append(shown)
        groups["Untracked"] = self.untracked
        lines = [
            names.on_one_line(f"{title}: {listed(paths, limit or len(paths))}")
            for title, paths in groups.items()
            if paths
        ]
        return "\n".join([self.heading, *(lines or ["No uncommitted changes."])])


def status_of(repository: Repository, *, whole: bool = False) -> Status:
    options = ("--porcelain=v2", "-z", "--branch", "--untracked-files=normal", OWN_FILES_ONLY)
    output = repository.read("status", *options, "--", *([] if whole else repository.scope))
    status, hidden = Status(), repository.hidden
    records = iter(os.fsdecode(output).split("\0")[:-1])
    for record in records:
        if record.startswith("# "):
            _read_header(status, *record[2:].split(" ", 1))
            continue
        *fields, name = record.split(" ", _FIELDS_BEFORE_PATH[record[0]])
        path = repository.shown(name)
        if record[0] in "u?":
            (status.conflicts if record[0] == "u" else status.untracked).append(path)
            continue
        renamed = f"renamed from {repository.shown(next(records))}" if record[0] == "2" else ""
        letters, staged_blob = fields[1], fields[7]
        if is_among(name, hidden) and has_content(repository.top / name, staged_blob):
            letters = f"{letters[0]}."
        for changes, letter in zip((status.staged, status.unstaged), letters, strict=True):
            if letter != ".":
                changes[path] = _WORDS.get(letter, renamed)
    if b"# branch.ab " not in output:
        status.upstream = ""  # The remote's branch is gone, so nothing is level with it.
    marks = (word for name, word in _UNFINISHED.items() if (repository.store / name).exists())
    status.unfinished = next(marks, "")
    return status


def report(repository: Repository, *sentences: str, ok: bool = True) -> Result:
    """What an action did, and how things stand after it."""
    status = status_of(repository, whole=True)
    text = f"{' '.join(filter(None, sentences))}\n{status.text(8)}"
    return Result(text.strip(), asdict(status), ok)


def credentials_note(repository: Repository, names: list[str]) -> str:
    """For an action that left these files alone. One that has no changes needs no mention."""
    if not names:
        return ""
    status, tracked = status_of(repository), set(repository.files("--cached"))
    changed = status.staged | status.unstaged
    shown = {name: repository.shown(name) for name in names}
    left = [path for name, path in shown.items() if path in changed or name not in tracked]
    return f"Left out, for the credentials in it: {listed(left)}." if left else ""


def _read_header(status: Status, name: str, value: str) -> None:
    if name == "branch.head" and value != "(detached)":
        status.branch = value
    elif name == "branch.oid" and value != "(initial)":
        status.commit = value[:7]
    elif name == "branch.upstream":
        status.upstream = value
    elif name == "branch.ab":
        status.ahead, status.behind = (abs(int(count)) for count in value.split())


@tool(
    Effect.READS,
    keywords="uncommitted modified staged untracked dirty current branch repository repo state",
    examples=[("Which files have I not committed yet?", {})],
    verbatim=True,
)
def git_status(context: Context, ref: str = "", path: str = ".") -> Result:
    """Show the current git branch and the uncommitted files.

    Args:
        ref: A branch to count commits ahead and behind against. By default, the upstream one.
        path: The repository, or a file or folder in it.
    """
    repository = Repository(context, path)
    status = status_of(repository)
    if status.is_clean and not os.path.lexists(repository.place.path):
        raise context.files.not_found(repository.place.path)
    if ref and ref != "HEAD":
        between = f"HEAD...{names.commit(ref)}"
        counts = repository.read("rev-list", "--left-right", "--count", between, "--")
        status.upstream = ref
        status.ahead, status.behind = map(int, counts.split())
    # Long lists share the room, so that one of them can't crowd the others out.
    return Result(status.text(max(context.budget // 25, 8)), asdict(status))
