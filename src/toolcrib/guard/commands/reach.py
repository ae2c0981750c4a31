"""Works out that a command needs more than the sandbox: from its words, or from how it failed."""

import hashlib
import os
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from toolcrib.guard.commands.command import Access, Command
from toolcrib.guard.commands.parsing import ParsedLine, Words, parse, program_name

_BY_NAME: dict[Access, re.Pattern[str]] = {
    "machine": re.compile(
        r"(git (push|pull|fetch|ls-remote)|(npm|pnpm|yarn|cargo|uv) publish|docker(-compose)?"
        r"|podman|kubectl|ssh|scp|sftp|gh|systemctl|launchctl|sudo|brew (install|upgrade)"
        r"|apt(-get)? (install|update|upgrade|remove))( |$)"
    ),
    "network": re.compile(
        r"((npm|pnpm|yarn|bun) (install|i|ci|add|update|upgrade|outdated|audit|view)"
        r"|((uv|python[\d.]*) )?pip[\d.]* (install|download)"
        r"|(uv|poetry|pdm) (sync|add|lock|install)"
        r"|cargo (fetch|add|update)|go (get|mod (download|tidy))|(bundle|composer) (install|update)"
        r"|git clone|curl|wget)( |$)"
    ),
}
_BY_FAILURE: dict[Access, re.Pattern[str]] = {
    "machine": re.compile(
        r"(connect|connecting) to the docker (daemon|API)|Failed to connect to (the )?bus"
        r"|Permission denied \(publickey|open a connection to your authentication agent"
        r"|gpg failed to sign",
        re.IGNORECASE,
    ),
    "network": re.compile(
        r"Network is unreachable|ENETUNREACH|EAI_AGAIN|Temporary failure in name resolution"
        r"|Could(n't| not) resolve (host|proxy)|getaddrinfo ENOTFOUND|dns error"
        r"|nodename nor servname provided",
        re.IGNORECASE,
    ),
}
_ONLY_LOCAL = frozenset({"--offline", "--no-index", "--version", "--help"})
_OPTIONS_WITH_VALUES = frozenset({"-C", "-c", "--prefix", "--directory"})
_HAS_SUBCOMMANDS = re.compile(
    r"git|npm|pnpm|yarn|bun|pip[\d.]*|uv|poetry|pdm|cargo|go|bundle|composer|docker|docker-compose"
    r"|podman|kubectl|gh|systemctl|brew|apt|apt-get"
)
# After these comes the name of whatever is to be run, so they say nothing by themselves.
_OPEN_SUBCOMMANDS = frozenset({"run", "exec", "x", "dlx", "tool", "compose", "api", "submodule"})
_GIT_WITH_REMOTES = re.compile(r"git (push|pull|fetch|ls-remote)( |$)")
# A branch's remote may be an address too.
_REMOTE = re.compile(r"^\s*(?:(?:push)?url\s*=\s*|remote\s*=\s*(?=.*[:/]))(.*\S)", re.M | re.I)
_FILTERS = frozenset({"head", "tail", "wc", "cat", "true"})


def access_by_name(line: ParsedLine) -> Access:
    names = [_gist(words) for words in line.commands if _ONLY_LOCAL.isdisjoint(words)]
    found = (access for access, pattern in _BY_NAME.items() if any(map(pattern.match, names)))
    return next(found, "sandbox")


def access_by_failure(output: str) -> Access:
    return next(
        (access for access, words in _BY_FAILURE.items() if words.search(output)), "sandbox"
    )


def scope_of(command: Command) -> str:
    """What "always" remembers. For git that includes its remotes, since a command can add one."""
    remotes = remotes_of(command)
    return prefix_of(command) + f" (remotes: {', '.join(remotes)})" * bool(remotes)


def prefix_of(command: Command) -> str:
    """A prefix where that is safe to say, or else the very line."""
    line = parse(command.line)
    significant = significant_commands(line)
    if command.stdin:
        return f"{command.line} < {hashlib.sha256(command.stdin).hexdigest()[:16]}"
    if not line.is_plain or len(significant) != 1:
        return command.line
    program, *arguments = (word or "" for word in significant[0])
    subcommand = arguments[0] if arguments else "-"
    is_open = subcommand in _OPEN_SUBCOMMANDS or subcommand.startswith("-")
    if is_open or not _HAS_SUBCOMMANDS.fullmatch(program):
        return shlex.join([program, *arguments])
    # An option or an address can turn `git push` into something else, so each is part of it.
    telling = [word for word in arguments[1:] if re.search(r"^[-+./~]|:", word)]
    if any(word.startswith("-") for word in telling):
        telling = arguments[1:]
    return shlex.join([program, subcommand, *telling])


def remotes_of(command: Command) -> list[str]:
    """The addresses that a git command which uses the network might reach."""
    if command.reaches:
        return _without_logins(command.reaches)
    line = parse(command.line)
    if not any(_GIT_WITH_REMOTES.match(_gist(words)) for words in line.commands):
        return []
    folder, folders = command.folder, {command.folder}
    for before, word in (pair for words in line.commands for pair in pairwise(words)):
        if before in ("cd", "-C") and word:
            folders |= {folder := folder / word, command.folder / word}
    places = {above for each in folders for above in (each, *Path(os.path.realpath(each)).parents)}
    found = set()
    for config in (place / name for place in places for name in ("config", ".git/config")):
        if os.path.isfile(config) and os.path.exists(config.with_name("HEAD")):
            with suppress(OSError):
                found |= set(_REMOTE.findall(config.read_text("utf-8", "replace")))
    return _without_logins(found)


def _without_logins(addresses: Iterable[str]) -> list[str]:
    return sorted({re.sub(r"(?<=://)[^/]*@", "", address) for address in addresses})


def significant_commands(line: ParsedLine) -> list[Words]:
    return [words for words in line.commands if not _is_incidental(words)]


def runs_only_git(line: ParsedLine) -> bool:
    return line.is_plain and all(
        program_name(words[0]) == "git" for words in significant_commands(line)
    )


def _is_incidental(words: Words) -> bool:
    """As in `cd app && npm install | tail -5`."""
    program, *arguments = (word or "" for word in words)
    if program == "cd":
        return len(arguments) == 1 and not re.search(r"^[-/\\]|\.\.|:", arguments[0])
    return program in _FILTERS and all(re.fullmatch(r"-[nlc]?\d*|\d+", each) for each in arguments)


def _gist(words: Words) -> str:
    """The program and the words after it, without options."""
    after = pairwise(words)
    kept = [word for before, word in after if word and before not in _OPTIONS_WITH_VALUES]
    return " ".join([program_name(words[0]), *(word for word in kept if word[0] != "-")][:4])
