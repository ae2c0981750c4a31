"""The git tools, which all go through the user's own git."""

from toolcrib.tools.git.branching import git_branch, git_checkout, git_stash
from toolcrib.tools.git.committing import git_add, git_commit
from toolcrib.tools.git.creating import git_clone, git_init
from toolcrib.tools.git.discarding import git_clean, git_reset, git_restore
from toolcrib.tools.git.history import git_diff, git_log, git_show
from toolcrib.tools.git.listing import git_list
from toolcrib.tools.git.status import git_status
from toolcrib.tools.git.syncing import git_login, git_pull, git_push

TOOLS = (
    git_status,
    git_log,
    git_diff,
    git_show,
    git_list,
    git_init,
    git_add,
    git_commit,
    git_branch,
    git_checkout,
    git_stash,
    git_restore,
    git_reset,
    git_clean,
    git_clone,
    git_pull,
    git_push,
    git_login,
)
