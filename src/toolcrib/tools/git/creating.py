"""New repositories."""

import re
from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.reading import Entry
from toolcrib.guard.runs_later import runs_later
from toolcrib.guard.workspace import names_in
from toolcrib.tools.git import names
from toolcrib.tools.git.program import Git
from toolcrib.tools.git.repository import Repository
from toolcrib.tools.git.status import report
from toolcrib.tools.git.transport import reach


@tool(
    Effect.RUNS,
    keywords="create new start initialise initialize repository repo version control",
    examples=[("Put this folder under git", {})],
    verbatim=True,
)
def git_init(context: Context, path: str = ".", *, branch: str = "", bare: bool = False) -> Result:
    """Make a folder a git repository.

    Args:
        path: The folder, which is created if it is missing.
        branch: The first branch's name. By default, as git's settings say, or else main.
        bare: Make a repository with no files of its own, for others to push to.
    """
    folder, git = _destination(context, path)
    if (folder.path / ".git").exists():
        return report(Repository(context, path), "It is a repository already.")
    if bare:
        _require_empty(folder)
    branch = names.branch(branch or git.configuration.get("init.defaultbranch") or "main")
    options = ["--quiet", "--template=", f"--initial-branch={branch}", *["--bare"] * bare]
    git.change("init", *options, "--", str(folder.path))
    done = f"Made a repository in {'this folder' if folder.name == '.' else folder.name}."
    return Result(done) if bare else report(Repository(context, path), done)


@tool(
    Effect.ACTS,
    keywords="download copy get check out repository repo github gitlab",
    examples=[("Clone https://example.org/tea.git", {"url": "https://example.org/tea.git"})],
    verbatim=True,
)
def git_clone(
    context: Context,
    url: str,
    to: str = "",
    *,
    branch: str = "",
    depth: Annotated[int, Meta(ge=0)] = 0,
    submodules: bool = False,
) -> Result:
    """Copy a git repository into a new folder.

    The owner is asked first.

    Args:
        url: The repository's https or ssh address, or its folder.
        to: The new folder. By default, named after the repository.
        branch: The branch or tag to check out.
        depth: Only this many of the latest commits. By default, all.
        submodules: Also clone the repositories that it includes.
    """
    url = names.plain(url, "url")
    if names.without_password(url) != url:
        raise ToolError("Leave the login out of url: git would save it. git signs in by itself.")
    name = re.split(r"[/\\:]", url.rstrip("/\\").removesuffix("/.git"))[-1].removesuffix(".git")
    folder, git = _destination(context, to or name)
    _require_empty(folder)
    options = [f"--branch={names.branch(branch)}"] if branch else []
    options += [f"--depth={depth}"] if depth else []
    options += ["--recurse-submodules"] * submodules
    # A linked copy would share its files with a repository outside the roots.
    reach(git, [url], "clone", "--quiet", "--no-hardlinks", *options, "--", url, str(folder.path))
    return report(Repository(context, str(folder.path)), f"Cloned into {folder.name}.")


def _destination(context: Context, path: str) -> tuple[Entry, Git]:
    folder, workspace = context.changes.target(path), context.files.workspace
    root = workspace.root_of(folder.path) or folder.path
    if folder.path.is_file():
        raise ToolError(f"{folder.name} is a file, not a folder.")
    if folder.path != root and runs_later(folder.path, root):
        raise Refused(f"Refused: other programs run what is in {folder.name}. Name another folder.")
    return folder, Git(context, workspace.roots[0])


def _require_empty(folder: Entry) -> None:
    if names_in(folder.path):
        raise ToolError(f"{folder.name} is not empty. Name a new folder.")
