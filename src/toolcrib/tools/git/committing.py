"""Staging and committing."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import listed
from toolcrib.tools.git.conflicts import require_resolved, stopped_at_conflict
from toolcrib.tools.git.program import GitFailed
from toolcrib.tools.git.repository import Repository
from toolcrib.tools.git.status import credentials_note, report, status_of


@tool(
    Effect.RUNS,
    keywords="stage track index include files next commit",
    examples=[("Stage report.md", {"path": "report.md"})],
    verbatim=True,
)
def git_add(
    context: Context,
    path: str = ".",
    *,
    paths: list[str] | None = None,
    tracked_only: bool = False,
    force: bool = False,
) -> Result:
    """Stage a file or folder for the next git commit.

    Credential files, such as .env, are left out.

    Args:
        path: The file or folder. By default, everything.
        paths: Several files or folders inside `path`.
        tracked_only: Leave out new files.
        force: Include what git ignores, and files that have conflict markers.
    """
    repository = Repository(context, path, paths or ())
    note = _stage(repository, tracked_only=tracked_only, force=force)
    return report(repository, note)


@tool(
    Effect.RUNS,
    keywords="save record check in changes message snapshot version",
    examples=[("Commit everything as 'Fix typos'", {"message": "Fix typos", "all": True})],
    verbatim=True,
)
def git_commit(
    context: Context,
    message: str,
    all: bool = False,
    path: str = ".",
    *,
    tracked_only: bool = False,
    allow_empty: bool = False,
    no_verify: bool = False,
) -> Result:
    """Make a git commit of what is staged, in the user's name.

    The repository's hooks run, inside the sandbox.

    Args:
        message: What changed, and why.
        all: Stage every change first, new files included.
        path: The repository. A file is staged and committed by itself.
        tracked_only: With `all`, leave out new files.
        allow_empty: Commit even if nothing has changed.
        no_verify: Skip the hooks that check a commit.
    """
    if not message.strip() or "\0" in message:
        raise ToolError("message must be text that says what changed.")
    repository = Repository(context, path)
    one_file = not repository.place.path.is_dir()
    note = _stage(repository, tracked_only=tracked_only) if all or one_file else ""
    status = status_of(repository)
    if status.conflicts:
        raise ToolError(f"Resolve the conflicts in {listed(status.conflicts)}, then git_add them.")
    if not (status.staged or status.unfinished or allow_empty):
        changed = (status.unstaged or status.untracked) and not note
        hint = " Give all=true to commit every change." if changed else ""
        raise ToolError(f"Nothing is staged, so nothing was committed.{hint} {note}".strip())
    flags = {"--allow-empty": allow_empty, "--no-verify": no_verify}
    options = [flag for flag, wanted in flags.items() if wanted]
    only = ["--only", "--", *repository.scope] if one_file else []
    repository.change("commit", "--quiet", *options, f"--message={message}", *only)
    layout = ("--format=Committed %h: %s", "--shortstat", "--no-color")
    if repository.git.configuration.is_on("commit.gpgsign"):
        note += (
            " It is unsigned, since keys stay outside the sandbox: `git commit --amend` signs it."
        )
    made = repository.read("log", "-1", *layout).decode(errors="replace")
    if status.unfinished == "rebase" and not _stopped_on_purpose(repository):
        try:
            repository.change("rebase", "--continue")
        except GitFailed as failure:
            return stopped_at_conflict(repository, failure, "rebase")
    return report(repository, ".".join(filter(None, made.splitlines())) + ".", note.strip())


def _stopped_on_purpose(repository: Repository) -> bool:
    """As after `edit` or `break` in an interactive rebase, which its user goes on with."""
    steps = repository.store / "rebase-merge"
    return (steps / "amend").exists() or not (repository.store / "REBASE_HEAD").exists()


def _stage(repository: Repository, *, tracked_only: bool, force: bool = False) -> str:
    """Returns a note on what was left out."""
    repository.require_inside()
    if not force:
        require_resolved(repository)
    new = [] if tracked_only else ["--others", *([] if force else ["--exclude-standard"])]
    secret = repository.secrets_among("--cached", *new)
    options = ["--update" if tracked_only else "--all", *["--force"] * force]
    repository.change("add", *options, "--", *repository.scope_without(secret))
    return credentials_note(repository, secret)
