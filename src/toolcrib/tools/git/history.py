"""Commits, and the differences between them."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.decoding import NotText, decode
from toolcrib.text.wording import byte_size, listed
from toolcrib.tools.git import names
from toolcrib.tools.git.hidden import is_among
from toolcrib.tools.git.patches import PATCH_OPTIONS, FilePatch, parse_patches, written
from toolcrib.tools.git.program import GitFailed
from toolcrib.tools.git.repository import NoCommits, Repository
from toolcrib.tools.git.status import credentials_note, status_of

MAX_COMMITS = 5000
ContextLines = Annotated[int, Meta(ge=0, le=1000)]
_LOG = ("log", "--no-color", "--no-notes", "--encoding=UTF-8")


@dataclass(frozen=True)
class Commit:
    id: str
    short_id: str
    date: str
    author: str
    subject: str

    def __str__(self) -> str:
        return f"{self.short_id} {self.date[:10]} {self.author}: {self.subject}"


@tool(
    Effect.READS,
    keywords="history commits recent latest last who when changed author message repository",
    examples=[("What were the latest commits?", {}), ("Who touched main.c?", {"path": "main.c"})],
    verbatim=True,
)
def git_log(
    context: Context,
    ref: str = "HEAD",
    path: str = ".",
    *,
    limit: Annotated[int, Meta(ge=1, le=MAX_COMMITS)] = 10,
    author: str = "",
    message: str = "",
    since: str = "",
) -> Result:
    """List git commits, newest first.

    Args:
        ref: A branch, tag or commit to go back from, or a range such as main..topic.
        path: The repository, or a file or folder whose commits are wanted.
        limit: How many to list.
        author: Only those by someone with this in their name or address.
        message: Only those with this in their message.
        since: Only those after this, such as 2024-05-01 or "2 weeks ago".
    """
    repository = Repository(context, path)
    # Given a day alone, git counts from this time of day on it.
    since = re.sub(r"(?i)^(\d{4}-\d\d-\d\d|today|yesterday)$", r"\1 00:00", since.strip())
    wanted = {"author": author, "grep": message, "since": since}
    options = [f"--{name}={names.plain(text, name)}" for name, text in wanted.items() if text]
    options += ["--fixed-strings", "--regexp-ignore-case", f"--max-count={limit + 1}"]
    options += ["--follow"] if repository.place.path.is_file() else []
    layout = ("-z", "--format=%H%n%h%n%aI%n%aN%n%s")
    try:
        output = repository.read(
            *_LOG, *layout, *options, names.commits(ref or "HEAD"), "--", *repository.scope
        )
    except NoCommits as error:
        return Result(str(error), {"commits": []})
    records = output.decode(errors="replace").split("\0")[:-1]
    commits = [Commit(*record.split("\n", 4)) for record in records]
    lines = [str(commit) for commit in commits[:limit]]
    if len(commits) > limit:
        lines.append("(There are older ones; raise limit to see them.)")
    nothing = f"No commit{' matches' if any(wanted.values()) or ref != 'HEAD' else ''}"
    text = "\n".join(lines) or f"{nothing} for {repository.place.name}."
    return Result(text, {"commits": [asdict(commit) for commit in commits[:limit]]})


@tool(
    Effect.READS,
    keywords="changes changed differences compare uncommitted edits patch review since branch",
    examples=[("What did I change since my last commit?", {})],
    verbatim=True,
)
def git_diff(
    context: Context,
    ref: str = "",
    path: str = ".",
    *,
    staged: bool = False,
    stat: bool = False,
    context_lines: ContextLines = 2,
) -> Result:
    """Show the lines that differ from the last git commit, staged or not.

    Args:
        ref: Another commit or branch to compare with, or two, such as main..topic.
        path: The repository, or a file or folder in it.
        staged: Only what is staged for the next commit.
        stat: Only the files, each with its count of added and removed lines.
        context_lines: Unchanged lines to show around each change.
    """
    repository = Repository(context, path)
    options = [*PATCH_OPTIONS, f"--unified={context_lines}", *(["--cached"] if staged else [])]

    is_of_files = not staged and ".." not in ref

    def compare(revisions: str, secret: Sequence[str] = ()) -> list[FilePatch]:
        scope = repository.scope_without(secret)
        output = repository.read("diff", *options, revisions, "--", *scope)
        return parse_patches(output, repository.top, context.files)

    revisions, secret = names.commits(ref or "HEAD"), []
    try:
        patches = compare(revisions)
        is_sound = not (is_of_files and _has_hidden(repository, patches))
    except NoCommits:
        revisions = repository.read("hash-object", "-t", "tree", "--stdin").decode().strip()
        is_sound = False
    except GitFailed:
        is_sound = False
    if not is_sound:
        secret = repository.tracked_but_hidden() if is_of_files else []
        patches = compare(revisions, secret)
    note = credentials_note(repository, secret)
    if patches:
        return _patches_result(context, f"{note}\n".lstrip(), patches, stat)
    untracked = status_of(repository).untracked if is_of_files else []
    note += f" Untracked, so not compared: {listed(untracked)}." if untracked else ""
    if not untracked and not repository.place.path.exists():
        note = str(context.files.not_found(repository.place.path))
    return Result(f"No differences. {note.strip()}".strip(), {"files": []})


@tool(
    Effect.READS,
    keywords="commit details last contents old earlier previous version revision file stash",
    examples=[("What did the last commit change?", {})],
    verbatim=True,
)
def git_show(
    context: Context,
    ref: str = "HEAD",
    path: str = ".",
    content: bool = False,
    *,
    stat: bool = False,
    context_lines: ContextLines = 2,
) -> Result:
    """Show one git commit with its changes, or a file as it was then.

    Args:
        ref: The commit, branch, tag or stash. `v1:notes.txt` gives that file's content.
        path: The repository, or a file or folder in it.
        content: Give the whole file at `path` as it was, in place of the changes.
        stat: Only the files, each with its count of added and removed lines.
        context_lines: Unchanged lines to show around each change.
    """
    repository = Repository(context, path)
    revision, colon, name = ref.partition(":")
    if colon and "{" not in revision.rpartition("}")[2]:
        return _content(Repository(context, str(repository.top / name)), revision or "HEAD")
    if content:
        return _content(repository, ref)
    # The message is read apart from the patch, so that neither can pass for the other.
    layout = "--format=%h %aI %aN <%aE>%n%B"
    heading = repository.read(*_LOG, "-1", layout, names.commit(ref), "--")
    options = ("--format=", "-m", "--first-parent", "--root", f"--unified={context_lines}")
    output = repository.read(
        *_LOG, "--no-walk", *PATCH_OPTIONS, *options, names.commit(ref), "--", *repository.scope
    )
    patches = parse_patches(output, repository.top, context.files)
    return _patches_result(
        context, heading.decode(errors="replace").strip() + "\n\n", patches, stat
    )


def _has_hidden(repository: Repository, patches: list[FilePatch]) -> bool:
    hidden = {repository.shown(name) for name in repository.hidden}
    return any(is_among(patch.path, hidden) for patch in patches)


def _content(repository: Repository, ref: str) -> Result:
    file = repository.place
    if file.path.is_dir():
        raise ToolError(f"{file.name} is a folder. Give a file as path.")
    name = file.path.relative_to(repository.top).as_posix()
    data = repository.read("cat-file", "blob", f"{names.commit(ref)}:{name}")
    try:
        return Result(repository.context.files.masked(file, decode(data)) or "The file was empty.")
    except NotText:
        raise ToolError(f"{file.name} was a binary file ({byte_size(len(data))}).") from None


def _patches_result(context: Context, heading: str, patches: list[FilePatch], stat: bool) -> Result:
    files = [{"path": each.path, "added": each.added, "removed": each.removed} for each in patches]
    text = written(patches, context.budget, stat=stat) if patches else "It changed nothing here."
    return Result(heading + text, {"files": files})
