"""Runs the user's git, and turns its complaints into errors that say what to do."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size
from toolcrib.tools.git import configuration, names
from toolcrib.tools.git.configuration import Configuration, Pair, as_variables

if TYPE_CHECKING:
    from toolcrib.guard.commands.command import Completed

MAX_READ_SECONDS = 25
NO_HOOKS: Pair = ("core.hooksPath", os.devnull)
_ALWAYS: tuple[Pair, ...] = (
    ("core.fsmonitor", "false"),
    ("core.quotePath", "false"),
    ("color.ui", "false"),
    ("diff.relative", "false"),
    ("diff.suppressBlankEmpty", "false"),
    ("log.showSignature", "false"),
    ("status.renames", "true"),
    ("submodule.recurse", "false"),
    # Housekeeping would be cut short when the command ends, and would bloat the journal.
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
)
# The user's signing key is out of the sandbox's reach.
_UNSIGNED: Pair = ("commit.gpgSign", "false")
# Messages are parsed, so they are in English. A partial clone must not fetch while it is read.
_OFFLINE = {"LC_ALL": "C", "GIT_ALLOW_PROTOCOL": "none"}
_NO_GLOBAL_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull}
_ADVICE = {
    r"identity unknown|empty ident": "Git has no name or e-mail to commit under. The owner sets "
    "them with `git config --global user.name NAME` and `git config --global user.email ADDRESS`.",
    r"pathspec '(?::\(top,literal\))?(.*)' did not match": r"Git knows no file \1. "
    "git_status lists what has changed.",
    r"ignored by one of your .gitignore files:\n(.*)": r"Git ignores \1. git_add with force=true "
    "stages it all the same.",
    r"(?:bad revision|ambiguous argument|invalid reference:|not a valid object name:?"
    r"|could not resolve|invalid object name|failed to resolve) '?([^'\s]+)": "There is no commit, "
    r"branch or tag \1. git_list and git_log show what there is; a file goes in path.",
}


class GitFailed(ToolError):
    """Git ran, and refused."""


class Git:
    def __init__(self, context: Context, folder: Path, store: Sequence[Path] = ()) -> None:
        if not context.commands.find("git"):
            raise ToolError(
                "git is not installed. The owner installs it with `apt install git`, "
                "`brew install git` or `winget install Git.Git`."
            )
        self.context = context
        self.folder = folder
        self.readable: list[Path] = []
        """What git needs from outside the roots."""
        # A call that makes a repository must not take the settings of one that is around it.
        self.variables = {} if store else {"GIT_DIR": os.devnull}
        self._store = store

    @cached_property
    def configuration(self) -> Configuration:
        def list_all(files: list[Path], *options: str) -> bytes:
            words = ["git", "config", "--list", "-z", "--show-scope", "--show-origin", *options]
            readable = [*self.readable, *files]
            # Git reads the user's settings at its start, even when it is given another file.
            alone = _NO_GLOBAL_SETTINGS if options else {}
            done = self.context.commands.run(
                words,
                cwd=self.folder,
                env={**_OFFLINE, **self.variables, **alone},
                only_reads=True,
                readable=readable,
            )
            return succeeded(done).stdout_bytes

        return configuration.load(self._store, list_all)

    def read(self, *words: str) -> bytes:
        """Run a command that changes nothing, and that runs nothing of the repository's."""
        settings = [NO_HOOKS, *self.configuration.without_filters]
        variables = {**_OFFLINE, "GIT_OPTIONAL_LOCKS": "0"}
        done = self.run(words, settings, variables, only_reads=True, timeout=MAX_READ_SECONDS)
        limit = self.context.settings.command_megabytes * 1_000_000
        if len(done.stdout_bytes) > limit:
            raise ToolError(f"That is more than {byte_size(limit)}. Name a smaller path or range.")
        return succeeded(done).stdout_bytes

    def change(self, *words: str) -> str:
        """Run a command in the sandbox, hooks and all, where the journal can take it back."""
        return succeeded(self.run(words, [_UNSIGNED], _OFFLINE)).stdout

    def run(
        self, words: Sequence[str], settings: Sequence[Pair], variables: dict[str, str], **how: Any
    ) -> "Completed":
        pairs = [*_ALWAYS, *settings]
        if how.get("access") != "machine":
            pairs = [*self.configuration.handed_over, *pairs]
            variables = variables | _NO_GLOBAL_SETTINGS
        return self.context.commands.run(
            ["git", *words],
            cwd=self.folder,
            env={**(self.variables if self._store else {}), **variables, **as_variables(pairs)},
            readable=[*self.readable, *self.configuration.users_files],
            **how,
        )


def succeeded(done: "Completed") -> "Completed":
    if done.ok:
        return done
    if done.timed_out:
        raise ToolError("Git took too long and was stopped.")
    said = names.without_password(f"{done.stdout}\n{done.stderr}").replace("^{commit}", "")
    for pattern, advice in _ADVICE.items():
        if match := re.search(pattern, said, re.IGNORECASE):
            raise GitFailed(match.expand(advice))
    lines = [line for line in said.splitlines() if line.strip() and not line.startswith("hint:")]
    text = re.sub(r"(?m)^(fatal|error): |:\(top,literal\)", "", "\n".join(lines))
    raise GitFailed(" ".join([f"Git: {text or f'exit code {done.exit_code}'}", *done.notes]))
