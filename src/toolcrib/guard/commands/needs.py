"""What the owner is asked about a command, in words that say exactly what will happen."""

import os
from collections.abc import Sequence
from pathlib import Path

from toolcrib.guard.commands.command import Access, Command
from toolcrib.guard.commands.reach import remotes_of, scope_of
from toolcrib.guard.policy import Kind, Need
from toolcrib.text.wording import listed

_LONGEST_IN_SUMMARY = 300
_FOR_ACCESS = {
    "sandbox": (Kind.COMMAND, "in the sandbox"),
    "network": (Kind.NETWORK_COMMAND, "with the network. What it sends can't be undone"),
    "machine": (
        Kind.MACHINE_COMMAND,
        "outside the sandbox, with your keys and the network. That can't be undone",
    ),
}


def for_access(command: Command, access: Access) -> Need:
    kind, how = _FOR_ACCESS[access]
    return _need(kind, scope_of(command), command, how)


def for_rule(command: Command, reason: str) -> Need:
    return _need(Kind.RULE, scope_of(command), command, f"({reason})")


def for_lasting_changes(command: Command) -> Need:
    how = "and let it write. The folder is too large for a snapshot, so that can't be undone"
    return _need(Kind.LASTING_COMMAND, scope_of(command), command, how)


def for_planting(command: Command, paths: Sequence[Path]) -> Need:
    how = f"and let it change what other programs run by themselves: {listed(paths)}"
    return _need(Kind.RUNS_LATER, os.path.commonpath(paths), command, how, paths)


def for_credentials(command: Command, paths: Sequence[Path]) -> Need:
    how = f"and let it read the credentials in {listed(paths)}"
    return _need(Kind.CREDENTIAL, os.path.commonpath(paths), command, how, paths)


def _need(kind: Kind, scope: str, command: Command, how: str, paths: Sequence[Path] = ()) -> Need:
    line, details = command.line, [f"In {command.folder}", *map(str, paths)]
    details += [f"Remote: {address}" for address in remotes_of(command)]
    if len(line) > _LONGEST_IN_SUMMARY:
        details.append(line)
        line = f"{line[:_LONGEST_IN_SUMMARY]}... (in full above)"
    if command.stdin:
        details.append(f"Its input:\n{command.stdin.decode(errors='replace')}")
    if command.keep_stdin:
        details.append("It can be sent more input while it runs.")
    return Need(kind, scope, f"Run `{line}` {how}", "\n".join(details))
