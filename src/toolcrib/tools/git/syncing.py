"""Pulling from a remote, and pushing to it."""

import os
import re

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import counted, listed
from toolcrib.tools.git import names
from toolcrib.tools.git.conflicts import stopped_at_conflict
from toolcrib.tools.git.program import GitFailed
from toolcrib.tools.git.repository import Repository
from toolcrib.tools.git.status import report
from toolcrib.tools.git.transport import reach

# A submodule has settings of its own, which have not been looked at.
_NO_SUBMODULES = "--no-recurse-submodules"


@tool(
    Effect.ACTS,
    keywords="fetch update download latest changes remote origin upstream merge sync",
    examples=[("Get the latest changes from origin", {})],
    verbatim=True,
)
def git_pull(
    context: Context,
    path: str = ".",
    fetch_only: bool = False,
    *,
    remote: str = "",
    branch: str = "",
    rebase: bool | None = None,
    prune: bool = False,
) -> Result:
    """Fetch new commits from a git remote and merge them into the current branch.

    The owner is asked first.

    Args:
        path: The repository.
        fetch_only: Fetch, but change no file or branch here.
        remote: The remote's name. By default, the one that the branch follows.
        branch: The remote's branch to merge. By default, the one that this branch follows.
        rebase: Put local commits on top of the new ones. By default, as git's settings say.
        prune: Forget the branches that the remote has deleted.
    """
    repository = Repository(context, path)
    current, settings = _current_branch(repository), repository.git.configuration
    remote = _remote(repository, remote, current)
    wanted = []
    if not fetch_only:
        followed = settings.get(f"branch.{current}.merge").removeprefix("refs/heads/")
        wanted = [names.branch(branch or followed or _require(current))]
    options = [_NO_SUBMODULES, *["--prune"] * prune]
    said, note = _reach(repository, remote, "fetch", *options, "--", remote, *wanted)
    if fetch_only:
        updated = re.findall(r"-> (\S+)", said)
        news = f"Fetched {listed(updated)}." if updated else f"{remote} has nothing new."
        return report(repository, news, note)
    if rebase is None:
        rebase = settings.is_on(f"branch.{current}.rebase") or settings.is_on("pull.rebase")
    only_forward = ["--ff-only"] * (settings.get("pull.ff") == "only")
    join = ["rebase"] if rebase else ["merge", "--no-edit", *only_forward]
    try:
        said = repository.change(*join, "FETCH_HEAD")
    except GitFailed as failure:
        return stopped_at_conflict(repository, failure, join[0])
    totals = re.search(r"\d+ files? changed.*|up to date", said)
    return report(
        repository, f"Pulled {remote}/{wanted[0]}{f': {totals[0]}' if totals else ''}.", note
    )


@tool(
    Effect.ACTS,
    keywords="upload publish send commits remote origin github",
    examples=[("Push my commits", {})],
    verbatim=True,
)
def git_push(
    context: Context, path: str = ".", *, remote: str = "", branch: str = "", force: bool = False
) -> Result:
    """Send a git branch's commits to a remote.

    The owner is asked first, and it can't be undone.

    Args:
        path: The repository.
        remote: The remote's name. By default, the one that the branch follows.
        branch: The branch to send, under its own name. By default, the current one.
        force: Replace the remote's commits, unless it has some that were never seen here.
    """
    repository = Repository(context, path)
    branch = names.branch(branch or _require(_current_branch(repository)))
    repository.read("rev-list", "-1", names.commit(f"refs/heads/{branch}"), "--")
    settings = repository.git.configuration
    preferred = settings.get(f"branch.{branch}.pushremote") or settings.get("remote.pushdefault")
    remote = _remote(repository, remote or preferred, branch)
    full = f"refs/heads/{branch}"
    options = [_NO_SUBMODULES, *["--force-with-lease", "--force-if-includes"] * force]
    follows = (settings.get(f"branch.{branch}.remote"), settings.get(f"branch.{branch}.merge"))
    # The first push and the later ones are the same line, so that one "always" covers them.
    options += ["--set-upstream"] * (follows in (("", ""), (remote, full)))
    try:
        said, note = _reach(repository, remote, "push", *options, "--", remote, f"{full}:{full}")
    except GitFailed as failure:
        if "[rejected]" not in str(failure):
            raise
        raise ToolError(f"{remote} has commits that are not here. Use git_pull first.") from None
    hooks = settings.get("core.hookspath") or repository.store / "hooks"
    if (repository.top / os.path.expanduser(hooks) / "pre-push").exists():
        note += " The pre-push hook was not run; with Git LFS, `git lfs push` is still needed."
    is_old = "Everything up-to-date" in said
    done = f"{remote} already has all of {branch}." if is_old else f"Pushed {branch} to {remote}."
    from_remote = re.findall(r"(?m)^remote: +(\S.*)", names.without_password(said))
    return Result("\n".join([f"{done} {note.strip()}".strip(), *map(str.strip, from_remote)]))


@tool(
    Effect.ACTS,
    keywords="sign in log authenticate auth credentials access check remote github",
    examples=[("Can git sign in to origin?", {})],
    verbatim=True,
)
def git_login(context: Context, path: str = ".", *, remote: str = "") -> Result:
    """Sign in to a git remote with the user's own keys or credential helper.

    The owner is asked first. A helper may open its own window; no password passes through here.

    Args:
        path: The repository.
        remote: The remote's name. By default, the one that the current branch follows.
    """
    repository = Repository(context, path)
    remote = _remote(repository, remote, _current_branch(repository))
    said, note = _reach(repository, remote, "ls-remote", "--heads", "--", remote)
    branches = counted(said.count("\trefs/heads/"), "branch", "branches")
    return Result(f"{remote} lets this computer read it, and has {branches}. {note}".strip())


def _reach(repository: Repository, remote: str, *words: str) -> tuple[str, str]:
    repository.require_inside()
    direction = ["--push"] * (words[0] == "push")
    addresses = repository.read("remote", "get-url", "--all", *direction, "--", remote)
    return reach(repository.git, os.fsdecode(addresses).splitlines(), *words)


def _current_branch(repository: Repository) -> str:
    return os.fsdecode(repository.read("branch", "--show-current")).strip()


def _require(branch: str) -> str:
    if not branch:
        raise ToolError("No branch is checked out. Use git_checkout, or name a branch.")
    return branch


def _remote(repository: Repository, named: str, branch: str) -> str:
    """Only a remote that the repository has: a remembered approval must not cover any address."""
    settings = repository.git.configuration
    remotes = settings.remotes
    if not remotes:
        raise ToolError("This repository has no remote. `git remote add origin URL` adds one.")
    usual = remotes[0] if len(remotes) == 1 else "origin"
    remote = names.plain(named or settings.get(f"branch.{branch}.remote") or usual, "remote")
    if remote not in remotes:
        shown = names.without_password(remote)
        raise ToolError(f"There is no remote {shown}. Give one of these: {listed(remotes)}.")
    return remote
