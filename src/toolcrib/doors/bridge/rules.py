"""The bridge's tools obey the owner's rules for the everyday tools that they stand in for."""

from toolcrib.core.context import Context
from toolcrib.guard.tool_rules import need_by_rule, refuse_if_denied


def obey_rules_for(tool: str, context: Context, path: str) -> None:
    refuse_if_denied(tool, context.settings)
    if need := need_by_rule(tool, {"path": path}, context.settings):
        context.require(need)
