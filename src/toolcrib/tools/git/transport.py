"""Talks to a remote. That takes the user's keys, so nothing of the repository's may run."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from toolcrib.errors import Refused, ToolError
from toolcrib.text.wording import listed
from toolcrib.tools.git.configuration import CREDENTIAL_HELPER, Configuration, Pair
from toolcrib.tools.git.program import NO_HOOKS, Git, GitFailed, succeeded

_PROTOCOLS = ("https", "http", "ssh", "git", "file")
_GITS_OWN_HELPERS = ("", "store", "cache", "osxkeychain", "libsecret", "manager", "wincred")
_REPLACEABLE = {"core.sshcommand": "ssh", "core.askpass": ""}
# These run a program or redirect the user's login, and git offers no way to take them back.
_BEYOND_REPAIR = (
    r"remote\..+\.(uploadpack|receivepack|vcs|proxy)|core\.(gitproxy|alternaterefscommand)"
    r"|hook\..+\.command|fetch\.bundleuri|http\.(.+\.)?(proxy\w*|ssl\w+|curloptresolve|\w*cookie\w*)"
)
_LOGIN_FAILED = r"Authentication failed|could not read (Username|Password)|Permission denied \("
_HOW_TO_LOG_IN = (
    "The owner signs in once, in a terminal: `gh auth login`, `ssh-add`, or `git fetch` with a "
    "credential helper set. Never give a password or token to a tool."
)


def reach(git: Git, addresses: Sequence[str], *words: str) -> tuple[str, str]:
    """Run a command that reaches these addresses. Returns its output, and a note for the user."""
    places = [_local_folder(address, git.folder) for address in addresses]
    # The hooks of a remote in the workspace may be the model's work, so it gets the sandbox.
    is_in_roots = any(place and git.context.files.workspace.root_of(place) for place in places)
    if refused := [key for key, _ in git.configuration.of_repository(_BEYOND_REPAIR)]:
        raise Refused(
            f"Refused: the repository's own settings ({listed(refused)}) would act with the "
            "user's keys. The owner can move them to the global git settings."
        )
    settings, passed_over = _users_programs(git.configuration)
    variables = {"LC_ALL": "C"}
    if words[0] != "clone":  # A new repository has no settings, and git's defaults are safe.
        variables["GIT_ALLOW_PROTOCOL"] = ":".join(_PROTOCOLS)
    settings += [NO_HOOKS, ("push.gpgSign", "false")]
    access = "network" if is_in_roots else "machine"
    done = git.run(words, settings, variables, access=access, reaches=addresses)
    note = f"The repository's own {listed(passed_over)} was not used." if passed_over else ""
    try:
        succeeded(done)
    except GitFailed as failure:
        advice = _HOW_TO_LOG_IN if re.search(_LOGIN_FAILED, done.stderr) else ""
        raise GitFailed("\n".join(filter(None, [str(failure), note, advice]))) from None
    return done.stdout + done.stderr, note


def _users_programs(configuration: Configuration) -> tuple[list[Pair], list[str]]:
    """Settings that put the user's programs in place of the repository's, and those replaced."""
    settings, replaced = [], []
    for key, default in _REPLACEABLE.items():
        if configuration.of_repository(re.escape(key)):
            settings += [(key, default), *configuration.of_user(re.escape(key))]
            replaced.append(key)
    if any(
        value not in _GITS_OWN_HELPERS
        for _, value in configuration.of_repository(CREDENTIAL_HELPER)
    ):
        settings += [("credential.helper", ""), *configuration.of_user(CREDENTIAL_HELPER)]
        replaced.append("credential.helper")
    return settings, replaced


def _local_folder(address: str, folder: Path) -> Path | None:
    """Where an address leads on this computer; None if it leads to another."""
    scheme = re.match(r"([\w+.-]+)(://|::)", address)
    if scheme and (scheme[2] == "::" or scheme[1] not in _PROTOCOLS):
        raise ToolError(f"Git is not used over {scheme[1]}. Give an https or ssh address.")
    if scheme and scheme[1] == "file":
        address = re.sub(r"^file://[^/]*(/(?=[A-Za-z]:))?", "", unquote(address))
    elif re.match(r"[^/\\]{2,}:", address) and not os.path.lexists(folder / address):
        return None
    path = folder / os.path.expanduser(address)
    # Git tries these endings in turn, and any of them may be a link.
    tried = (Path(f"{path}{ending}") for ending in ("/.git", "", ".git/.git", ".git"))
    return next((each for each in tried if each.exists()), path).resolve()
