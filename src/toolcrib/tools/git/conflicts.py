"""Merges and rebases that stop at a conflict."""

import re

from toolcrib.core.results import Result
from toolcrib.errors import ToolError
from toolcrib.text.wording import listed
from toolcrib.tools.git.program import GitFailed
from toolcrib.tools.git.repository import Repository
from toolcrib.tools.git.status import report

_MARKER = re.compile(rb"<{7} ")


def stopped_at_conflict(repository: Repository, failure: GitFailed, what: str) -> Result:
    """Any other failure is raised again."""
    if "CONFLICT" not in str(failure):
        raise failure
    advice = "Fix the conflicts, then git_commit with all=true; `toolcrib undo` takes it back."
    return report(repository, f"The {what} stopped.", advice, ok=False)


def require_resolved(repository: Repository) -> None:
    """Staging tells git that a conflict is settled, whatever the file still holds."""
    unmerged = repository.files("--unmerged")
    marked = [repository.shown(name) for name in unmerged if _has_markers(repository, name)]
    if marked:
        raise ToolError(
            f"There are still conflict markers (<<<<<<<) in {listed(marked)}. Edit them out first."
        )


def _has_markers(repository: Repository, name: str) -> bool:
    path = repository.top / name
    if path.is_symlink() or not path.is_file():
        return False
    with repository.context.files.locate(str(path)).path.open("rb") as lines:
        return any(map(_MARKER.match, lines))
