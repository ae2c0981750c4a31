"""Settles, with the owner where need be, how one attempt at a command is confined."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from toolcrib.guard.commands import needs
from toolcrib.guard.commands.command import Access, Command
from toolcrib.guard.commands.parsing import parse
from toolcrib.guard.commands.reach import runs_only_git
from toolcrib.guard.commands.rules import allows_leaving, is_allowed
from toolcrib.guard.credentials import mask_values
from toolcrib.guard.permit import Permit
from toolcrib.guard.policy import Kind, Need, Verdict, verdict_on
from toolcrib.guard.runs_later import installation_in, runs_later
from toolcrib.guard.sandbox.choosing import working_sandbox
from toolcrib.guard.sandbox.confinement import Sandbox
from toolcrib.guard.snapshots.listing import Sort
from toolcrib.guard.snapshots.snapshot import can_snapshot
from toolcrib.guard.snapshots.tree import Tree, tree_of
from toolcrib.settings import Settings

_LARGEST_STAND_IN = 100_000
_REFUSALS = (
    "read-only file system",
    "permission denied",
    "not permitted",
    "readonly database",
    "resource busy",
)


@dataclass
class Plan:
    command: Command
    access: Access
    sandbox: Sandbox | None
    """None on the real machine."""
    trees: list[Tree]
    writes: bool
    undoable: bool
    hidden: list[Path] = field(default_factory=list)
    stand_ins: dict[Path, bytes] = field(default_factory=dict)
    frozen: list[Path] = field(default_factory=list)
    thawed: list[Path] = field(default_factory=list)
    """Would be frozen, but the owner lets the command change them."""

    @property
    def untouchable(self) -> list[Path]:
        """What the sandbox keeps the command from changing, so that any change is the owner's."""
        if not (self.sandbox and self.sandbox.guards_single_files):
            return []
        roots = [tree.root for tree in self.trees]
        # Git's config is open to some commands, which could leave a hard link to it.
        frozen = [path for path in self.frozen if path.name != "config"]
        return [*frozen, *(path for path in self.hidden if path.parent in roots)]

    def frozen_in(self, output: str) -> list[Path]:
        """The frozen entries of a root that the output complains of."""
        roots = [tree.root for tree in self.trees]
        refusals = "\n".join(filter(_is_refusal, output.splitlines()))
        return [path for path in self.frozen if path.parent in roots and _names(refusals, path)]


def plan_for(command: Command, access: Access, settings: Settings, permit: Permit) -> Plan:
    sandbox = None if access == "machine" else working_sandbox(settings.sandbox, command.only_reads)
    if sandbox is None and command.only_reads and access == "sandbox":
        return Plan(command, "machine", None, [], writes=False, undoable=False)
    access = access if sandbox else "machine"
    if not (command.only_reads and access == "sandbox"):
        _require_access(command, access, settings, permit)
    trees = [tree_of(Path(root), settings.home) for root in settings.roots]
    for tree in trees:
        with tree.lock:
            tree.refresh()
    if sandbox and not all(tree.is_known for tree in trees):
        # Credential files that were not found can't be hidden.
        permit.require(needs.for_credentials(command, [tree.root for tree in trees]))
    writes = not command.only_reads
    undoable = writes and can_snapshot(trees, settings.snapshot_megabytes * 1_000_000)
    if writes and not undoable:
        lasting = needs.for_lasting_changes(command)
        if access != "sandbox":
            permit.require(lasting)
        writes = permit.has(lasting)
    plan = Plan(command, access, sandbox, trees, writes, undoable)
    if sandbox:
        _hide_credentials(plan, sandbox, permit)
        _freeze(plan, sandbox, permit)
    return plan


def _require_access(command: Command, access: Access, settings: Settings, permit: Permit) -> None:
    need = needs.for_access(command, access)
    if access == "sandbox" or not working_sandbox(settings.sandbox):
        by_rule = is_allowed(parse(command.line), settings)
    else:
        by_rule = allows_leaving(command, access, settings)
    if not by_rule or verdict_on(need.kind, permit.mode) is Verdict.DENY:
        permit.require(need)


def _hide_credentials(plan: Plan, sandbox: Sandbox, permit: Permit) -> None:
    secrets = []
    for tree in plan.trees:
        with tree.lock:
            secrets += tree.secrets()
    sockets = [path for path in secrets if path.is_socket()]
    secrets = [
        path
        for path in secrets
        if path not in sockets and not permit.allows(Kind.CREDENTIAL, str(path))
    ]
    if sandbox.guards_single_files:
        plan.hidden += sockets
    if not secrets:
        return
    need = needs.for_credentials(plan.command, secrets)
    if plan.writes and not sandbox.guards_single_files:
        permit.require(need)
    if not permit.has(need):
        plan.hidden += secrets
        plan.stand_ins = dict(_stand_ins(secrets)) if sandbox.guards_single_files else {}


def _stand_ins(secrets: Sequence[Path]) -> Iterator[tuple[Path, bytes]]:
    """A masked copy lets programs start. Where git could commit the mask, there is none."""
    for path in secrets:
        if path.is_file() and path.stat().st_size < _LARGEST_STAND_IN and not _git_sees(path):
            try:
                yield path, mask_values(path.read_text("utf-8", "replace")).encode()
            except OSError:
                continue


def _git_sees(file: Path) -> bool:
    import rignore

    if not any(os.path.lexists(folder / ".git") for folder in file.parents):
        return False
    return file in rignore.walk(file.parent, ignore_hidden=False, max_depth=1)


def _freeze(plan: Plan, sandbox: Sandbox, permit: Permit) -> None:
    if not plan.writes:
        return
    # Git keeps branches and remotes in its config. What it writes there is checked afterwards.
    in_git = ("hooks",) if runs_only_git(parse(plan.command.line)) else ("hooks", "config")
    # An approved command is not tried twice, so a refusal would leave its work half done.
    freezes_more = sandbox.guards_single_files and (
        plan.access == "sandbox" or plan.command.keep_stdin
    )
    for tree in plan.trees:
        ours = installation_in(tree.root)
        more = (
            [path for path in _run_later(tree, ours) if path not in plan.hidden]
            if freezes_more
            else []
        )
        for path in (*ours, *(tree.root / ".git" / name for name in in_git), *more):
            # Through a link, freezing would show the command whatever the link leads to.
            if not os.path.exists(path) or os.path.realpath(path) != str(path):
                continue
            need = needs.for_planting(plan.command, [path])
            if path in ours and not sandbox.guards_single_files:
                permit.require(need)
            (plan.thawed if permit.has(need) else plan.frozen).append(path)


def _run_later(tree: Tree, ours: Sequence[Path]) -> Iterator[Path]:
    """Only at the top: a folder that held a frozen one could not be deleted."""
    with tree.lock:
        listing = tree.state.get(str(tree.root), {})
    for name, item in listing.items():
        if (
            name.startswith(".")
            and name.lower() != ".git"
            and item.sort in (Sort.FILE, Sort.FOLDER)
        ):
            path = tree.root / name
            if runs_later(path, tree.root) and not any(each.is_relative_to(path) for each in ours):
                yield path


def need_after_failure(plan: Plan, output: str, failed: bool) -> Need | None:
    """What the owner could allow, if it was the confinement that the output complains of."""
    refusals = [line for line in output.splitlines() if _is_refusal(line)]
    if not plan.writes and refusals:
        return needs.for_lasting_changes(plan.command)
    # Git only warns of a file that it could not check out.
    if refusals and (frozen := plan.frozen_in(output)):
        return needs.for_planting(plan.command, frozen[:1])
    if not failed:
        return None
    config = [path for path in plan.frozen if path.name == "config"]
    if config and "could not write config file" in output:
        return needs.for_planting(plan.command, config[:1])
    secrets = [path for path in plan.hidden if not path.is_socket()]
    # A program that stumbles on a credential file is worth a question. `cat .env` is not.
    unnamed = [path.name for path in secrets if path.name not in plan.command.line]
    if any(name in line for name in unnamed for line in refusals):
        return needs.for_credentials(plan.command, secrets)
    return None


def _is_refusal(line: str) -> bool:
    return any(each in line.lower() for each in _REFUSALS)


def _names(text: str, path: Path) -> bool:
    """In full or from its own folder, and not a namesake such as ~/.config."""
    name = rf"(?:(?<![\w./])|\./){re.escape(path.name)}"
    return bool(re.search(rf"(?:{re.escape(str(path))}|{name})(?![\w.-])", text))
