"""The owner's allow, ask and deny rules for whole tools. The strictest match wins."""

import json
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

from toolcrib.errors import Refused
from toolcrib.guard.policy import Kind, Need
from toolcrib.settings import Settings

# An allowed tool still has to ask about credentials, planted files and leaving the sandbox.
_WAIVED_WHEN_ALLOWED = frozenset({Kind.CHANGE, Kind.COMMAND, Kind.OUTSIDE})


def refuse_if_denied(tool: str, settings: Settings) -> None:
    if _matches(tool, settings.deny_tools):
        raise Refused(f"Refused: the owner's rules deny {tool}. Don't try another way.")


def need_by_rule(tool: str, arguments: dict[str, Any], settings: Settings) -> Need | None:
    if not _matches(tool, settings.ask_tools):
        return None
    shown = json.dumps(arguments, indent=2, ensure_ascii=False, default=str)
    return Need(Kind.RULE, tool, f"Use {tool}, which the owner's rules ask about", shown)


def waived_for(tool: str, settings: Settings) -> frozenset[Kind]:
    return _WAIVED_WHEN_ALLOWED if _matches(tool, settings.allow_tools) else frozenset()


def _matches(tool: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(tool, pattern.lower()) for pattern in patterns)
