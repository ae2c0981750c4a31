"""Throwing work away. The journal keeps it, so `toolcrib undo` brings it back."""

import re
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import listed
from toolcrib.tools.git import names
from toolcrib.tools.git.repository import Repository
from toolcrib.tools.git.status import credentials_note, report


@tool(
    Effect.RUNS,
    keywords="discard revert throw away uncommitted edits unstage put back file version",
    examples=[("Throw away my edits to app.js", {"path": "app.js"})],
    verbatim=True,
)
def git_restore(
    context: Context,
    path: str,
    ref: str = "HEAD",
    *,
    paths: list[str] | None = None,
    unstage: bool = False,
) -> Result:
    """Put a file or folder back as it was in a git commit.

    Args:
        path: The file or folder.
        ref: The commit to take it from.
        paths: Several files or folders inside `path`.
        unstage: Only take it out of the next commit, and leave the file as it is.
    """
    repository = Repository(context, path, paths or ())
    if unstage:
        source = [] if ref == "HEAD" else [names.commit(ref)]
        repository.change("reset", "--quiet", *source, "--", *repository.scope)
        return report(repository, "Unstaged.")
    places = ("--staged", "--worktree", f"--source={names.commit(ref)}")
    secret = repository.tracked_but_hidden()
    repository.change("restore", *places, "--", *repository.scope_without(secret))
    return report(repository, f"Restored from {ref}.", credentials_note(repository, secret))


@tool(
    Effect.RUNS,
    keywords="take back last commit uncommit rewind roll back hard soft",
    examples=[("Take back my last commit but keep the edits", {"ref": "HEAD~1"})],
    verbatim=True,
)
def git_reset(
    context: Context,
    ref: str = "HEAD",
    mode: Literal["soft", "mixed", "hard"] = "mixed",
    path: str = ".",
) -> Result:
    """Move the current git branch to another commit.

    Args:
        ref: The commit. HEAD~1 is the one before the last.
        mode: soft keeps the changes staged, mixed keeps them unstaged, hard discards them.
        path: The repository.
    """
    repository = Repository(context, path)
    repository.require_inside()
    if repository.scope:
        raise ToolError(
            "git_reset moves the whole repository. For a file or folder, use git_restore."
        )
    commit = names.commit(ref)
    secret = repository.tracked_but_hidden() if mode == "hard" else []
    if secret:
        # Git would stop at a file that it can't read, so the others are put back by themselves.
        _restore_all_but(repository, secret, commit)
    repository.change("reset", "--quiet", "--mixed" if secret else f"--{mode}", commit, "--")
    return report(repository, f"Reset to {ref}.", credentials_note(repository, secret))


def _restore_all_but(repository: Repository, secret: list[str], commit: str) -> None:
    scope = repository.scope_without(secret)
    if repository.read("diff", "--name-only", commit, "--", *scope):
        repository.change("restore", "--staged", "--worktree", f"--source={commit}", "--", *scope)


@tool(
    Effect.CHANGES,
    keywords="remove delete untracked files tidy working tree",
    examples=[("Remove the files that git doesn't track", {})],
    verbatim=True,
)
def git_clean(
    context: Context, path: str = ".", *, ignored: bool = False, dry_run: bool = False
) -> Result:
    """Delete the files that git does not track.

    Credential files and other repositories are kept.

    Args:
        path: The repository, or a folder in it.
        ignored: Also delete what git ignores.
        dry_run: Only list them.
    """
    repository = Repository(context, path)
    flags = ["--dry-run", "-d", *["-x"] * ignored]
    secret = repository.secrets_among("--others", *([] if ignored else ["--exclude-standard"]))
    flags += ["--exclude=/" + re.sub(r"[*?\[\\ ]", r"\\\g<0>", name) for name in secret]
    plan = repository.read("clean", *flags, "--", *repository.scope)
    doomed = [names.unquoted(name) for name in re.findall(rb"(?m)^Would remove (.*)", plan)]
    # The journal's own delete also keeps the folders that a command's snapshot leaves out.
    for name in [] if dry_run else doomed:
        entry = context.changes.existing(str(repository.top / name), follow_link=False)
        context.changes.delete(entry)
    shown = [repository.shown(name) for name in doomed]
    verb = "Would delete" if dry_run else "Deleted"
    text = f"{verb} {listed(shown, 40)}." if shown else "There is nothing to delete."
    if secret:
        text += f" Kept {listed([repository.shown(name) for name in secret])}, for its credentials."
    return Result(text, {"paths": shown})
