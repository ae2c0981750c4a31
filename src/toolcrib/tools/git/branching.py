"""Branches, tags and stashes."""

from typing import Annotated, Literal

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.tools.git import names
from toolcrib.tools.git.conflicts import stopped_at_conflict
from toolcrib.tools.git.program import GitFailed
from toolcrib.tools.git.repository import Repository
from toolcrib.tools.git.status import credentials_note, report


@tool(
    Effect.RUNS,
    keywords="create new make start feature branch",
    examples=[("Start a branch called redesign", {"name": "redesign"})],
    verbatim=True,
)
def git_branch(
    context: Context, name: str, path: str = ".", *, ref: str = "", checkout: bool = True
) -> Result:
    """Create a git branch and switch to it.

    Args:
        name: The new branch's name.
        path: The repository.
        ref: The commit or branch to start from. By default, the current one.
        checkout: Switch to the new branch.
    """
    repository = Repository(context, path)
    start = [names.commit(ref)] if ref else []
    create = ("switch", "--no-track", "--create") if checkout else ("branch", "--no-track")
    repository.change(*create, names.branch(name), *start)
    return report(repository, f"Created the branch {name}.")


@tool(
    Effect.RUNS,
    keywords="switch change go to branch tag commit",
    examples=[("Switch to the main branch", {"ref": "main"})],
    verbatim=True,
)
def git_checkout(context: Context, ref: str, path: str = ".", *, force: bool = False) -> Result:
    """Switch to another git branch, tag or commit.

    Uncommitted changes are kept. If they are in the way, nothing is done.

    Args:
        ref: Where to switch to. A branch that only a remote has is created here.
        path: The repository.
        force: Discard uncommitted changes.
    """
    repository = Repository(context, path)
    ref = names.plain(ref, "ref")
    output = repository.read("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
    known = output.decode(errors="replace").splitlines()
    remote = [each for each in known if each.split("/", 3)[1::2] == ["remotes", ref]]
    if f"refs/heads/{ref}" in known:
        target = [ref]
    elif len(remote) == 1:
        target = ["--track", "--create", ref, remote[0]]
    else:
        target = ["--detach", names.commit(ref)]
    repository.change("switch", *["--discard-changes"] * force, *target)
    return report(repository, "Switched.")


@tool(
    Effect.RUNS,
    keywords="shelve put set aside park unstash pop apply bring back work in progress",
    examples=[("Stash my changes", {}), ("Bring back what I stashed", {"action": "pop"})],
    verbatim=True,
)
def git_stash(
    context: Context,
    action: Literal["push", "apply", "pop", "drop"] = "push",
    path: str = ".",
    *,
    message: str = "",
    untracked: bool = False,
    number: Annotated[int, Meta(ge=0)] = 0,
) -> Result:
    """Put uncommitted changes aside in git's stash, or bring them back.

    Args:
        action: push puts them aside, apply brings them back, drop forgets them, pop does both.
        path: The repository, or the file or folder to put aside.
        message: A name for what is put aside.
        untracked: Put new files aside too.
        number: Which stash to use, as git_list shows them. 0 is the latest.
    """
    repository = Repository(context, path)
    if action != "push":
        stash = f"stash@{{{number}}}"
        if number >= len(repository.read("stash", "list", "--format=%h").split()):
            raise ToolError(f"There is no {stash}. git_list with what=stashes shows what there is.")
        try:
            repository.change("stash", action, stash)
        except GitFailed as failure:
            return stopped_at_conflict(repository, failure, action)
        return report(repository, f"{'Dropped' if action == 'drop' else 'Restored'} the stash.")
    options = ["--include-untracked"] * untracked
    options += [f"--message={names.plain(message, 'message')}"] if message else []
    secret = repository.tracked_but_hidden()
    secret += repository.secrets_among("--others", "--exclude-standard") if untracked else []
    # Without the word "push", an owner's rule about `git push` does not take this for one.
    said = repository.change("stash", *options, "--", *repository.scope_without(secret))
    if said.startswith("No local changes"):
        raise ToolError("There is nothing to stash. New files need untracked=true.")
    done = "Stashed. git_stash with action=pop brings it back."
    return report(repository, done, credentials_note(repository, secret))
