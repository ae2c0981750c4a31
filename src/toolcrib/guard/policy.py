"""What each mode allows, asks about and denies."""

import hashlib
import json
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import get_args

from toolcrib.settings import Mode


class Kind(StrEnum):
    """The things that a call can need leave for."""

    CHANGE = auto()
    LARGE_DELETE = auto()
    RUNS_LATER = auto()
    CREDENTIAL = auto()
    READ_OUTSIDE = auto()
    PRIVATE_ADDRESS = auto()
    UNSEEN_URL = auto()
    OUTSIDE = auto()
    """An effect on the world beyond the roots, which can't be undone."""
    COMMAND = auto()
    NETWORK_COMMAND = auto()
    MACHINE_COMMAND = auto()
    """A command outside the sandbox."""
    LASTING_COMMAND = auto()
    """A command that writes where no snapshot could be taken."""
    RULE = auto()
    """Something that the owner's own rules say to ask about."""


class Verdict(Enum):
    ALLOW = auto()
    ASK = auto()
    DENY = auto()


_ALLOW, _ASK, _DENY = Verdict

# Columns: read-only, ask, workspace, full.
_RULES = {
    Kind.CHANGE: (_DENY, _ASK, _ALLOW, _ALLOW),
    Kind.LARGE_DELETE: (_DENY, _ASK, _ASK, _ASK),
    Kind.RUNS_LATER: (_DENY, _ASK, _ASK, _ASK),
    Kind.CREDENTIAL: (_DENY, _ASK, _ASK, _ASK),
    Kind.READ_OUTSIDE: (_ASK, _ASK, _ASK, _ALLOW),
    Kind.PRIVATE_ADDRESS: (_ASK, _ASK, _ASK, _ASK),
    Kind.UNSEEN_URL: (_ASK, _ASK, _ASK, _ALLOW),
    Kind.OUTSIDE: (_DENY, _ASK, _ASK, _ALLOW),
    Kind.COMMAND: (_DENY, _ASK, _ALLOW, _ALLOW),
    Kind.NETWORK_COMMAND: (_DENY, _ASK, _ASK, _ALLOW),
    Kind.MACHINE_COMMAND: (_DENY, _ASK, _ASK, _ALLOW),
    Kind.LASTING_COMMAND: (_DENY, _ASK, _ASK, _ASK),
    Kind.RULE: (_ASK, _ASK, _ASK, _ASK),
}


def verdict_on(kind: Kind, mode: Mode) -> Verdict:
    return _RULES[kind][get_args(Mode).index(mode)]


@dataclass(frozen=True)
class Need:
    """One thing that a call is about to do, in the words that the owner is shown."""

    kind: Kind
    scope: str
    """The path, host or command prefix that "always" would remember."""
    summary: str
    detail: str = ""
    stands_for: str = ""
    """The fingerprint of the need that this one words differently."""

    @property
    def fingerprint(self) -> str:
        """Ties an approval to exactly what was shown."""
        shown = json.dumps([self.kind, self.scope, self.summary, self.detail])
        return self.stands_for or hashlib.sha256(shown.encode()).hexdigest()

    def reworded(self, summary: str, detail: str) -> "Need":
        """The same need, with a secret left out or a remark added."""
        return replace(self, summary=summary, detail=detail, stands_for=self.fingerprint)
