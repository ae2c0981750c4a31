"""A repository's branches, tags, stashes and remotes, and who commits there."""

from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.tools.git import names
from toolcrib.tools.git.configuration import CREDENTIAL_HELPER
from toolcrib.tools.git.repository import Repository

_REF = "%(refname:short) %(objectname:short) %(creatordate:short) %(subject)"
_BRANCH = (
    "%(if)%(symref)%(then)%(else)%(if)%(HEAD)%(then)* %(end)"
    f"{_REF}%(if)%(upstream:track)%(then) %(upstream:track)%(end)%(end)"
)
_BY_DATE = ("for-each-ref", "--sort=-creatordate")
_COMMANDS = {
    "branches": (*_BY_DATE, f"--format={_BRANCH}", "refs/heads", "refs/remotes"),
    "tags": (*_BY_DATE, f"--format={_REF}", "refs/tags"),
    "stashes": ("stash", "list", "--format=%gd %as %gs"),
    "remotes": ("remote", "--verbose"),
}


@tool(
    Effect.READS,
    keywords="which branches tags stashes remotes origin address url identity user auth status",
    examples=[("Which branches are there?", {}), ("Where does this push to?", {"what": "remotes"})],
    verbatim=True,
)
def git_list(
    context: Context,
    what: Literal["branches", "tags", "stashes", "remotes", "identity"] = "branches",
    path: str = ".",
) -> Result:
    """List a git repository's branches, tags, stashes or remotes.

    Args:
        what: What to list. identity gives the user's name, and how git signs in to remotes.
        path: The repository.
    """
    repository = Repository(context, path)
    if what == "identity":
        lines = _identity(repository)
    else:
        output = repository.read(*_COMMANDS[what]).decode(errors="replace")
        lines = [names.without_password(line) for line in output.splitlines() if line]
    if what == "remotes":
        lines = [line.replace("\t", " ").removesuffix(" (fetch)") for line in lines]
        # Most remotes push to where they fetch from, which needs no second line.
        repeats = {f"{line} (push)" for line in lines}
        lines = [line for line in lines if line not in repeats]
    return Result("\n".join(lines) or f"There are no {what}.", {what: lines})


def _identity(repository: Repository) -> list[str]:
    settings = repository.git.configuration
    name, address = settings.get("user.name"), settings.get("user.email")
    # A helper can be a script with a password in it, so only a plain name is shown.
    helpers = {
        value.split()[0] if value[0].isalpha() else "a program"
        for _, value in settings.of_user(CREDENTIAL_HELPER)
        if value.strip()
    }
    return [
        f"Commits are by {name} <{address}>." if name and address else "No name or e-mail is set.",
        f"Credential helper: {', '.join(sorted(helpers)) or 'none'}.",
        "git_login checks that a remote lets this computer in.",
    ]
