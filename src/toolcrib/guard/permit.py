"""Decides, for one call, whether each thing that it needs may go ahead."""

from collections.abc import Collection
from dataclasses import dataclass

from toolcrib.errors import Refused
from toolcrib.guard.grants import Grants
from toolcrib.guard.policy import Kind, Need, Verdict, verdict_on
from toolcrib.settings import Mode


class ApprovalNeeded(Exception):
    """Stops a call before it has any effect. The call path asks the owner, then starts it anew.

    Nothing waits inside a tool, so no lock is held while the owner thinks.
    """

    def __init__(self, need: Need) -> None:
        self.need = need


class DryRun(Exception):
    """Ends a call at its first command. The message is the call's result."""


@dataclass(frozen=True)
class Permit:
    mode: Mode
    grants: Grants
    approved: Collection[str]
    """Fingerprints of the needs that the owner approved for this call."""
    waived: Collection[Kind] = ()
    """What the owner's rules let this tool do without asking."""

    def allows(self, kind: Kind, scope: str) -> bool:
        """Whether the mode or a standing grant allows this without asking."""
        verdict = verdict_on(kind, self.mode)
        if verdict is Verdict.ASK:
            return kind in self.waived or self.grants.cover(kind, scope)
        return verdict is Verdict.ALLOW

    def has(self, need: Need) -> bool:
        """Whether `require` would let this pass."""
        if verdict_on(need.kind, self.mode) is Verdict.DENY:
            return False
        return need.fingerprint in self.approved or self.allows(need.kind, need.scope)

    def require(self, need: Need) -> None:
        if verdict_on(need.kind, self.mode) is Verdict.DENY:
            raise Refused(
                f"Refused: toolcrib is in {self.mode} mode, so nothing was changed. "
                "The owner can start it with --mode workspace."
            )
        if not self.has(need):
            raise ApprovalNeeded(need)
