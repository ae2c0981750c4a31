"""What a model may choose for its own conversation: its list of tools, and its style."""

from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.profiles import listed_tools
from toolcrib.core.results import Result
from toolcrib.core.style import INSTRUCTIONS
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.tools.discovery import described

_IF_UNLISTED = "If your list of tools stays as it was, run them with tool_call."


@tool(
    Effect.READS,
    keywords="toolset preset",
    examples=[("Switch to the development profile", {"profile": "development"})],
    verbatim=True,
)
def tool_profile(context: Context, profile: str) -> Result:
    """Switch this conversation to another set of tools, such as web, data or development.

    Args:
        profile: Its name, as tool_list shows it.
    """
    profile = profile.strip()
    before = {each.name for each in context.listed}
    tools = listed_tools(context.catalogue, profile, context.settings.profiles)
    context.preferences.profile = profile
    text = f"This conversation now has the {profile} profile."
    if added := [each for each in tools if each.name not in before]:
        usages = " ".join(each.usage for each in added)
        text += f" It adds these tools. {_IF_UNLISTED}\n{usages}"
    return Result(text, {"profile": profile, "tools": [each.name for each in tools]})


@tool(
    Effect.READS,
    keywords="enable unlock",
    examples=[("Enable the git_log tool", {"names": ["git_log"]})],
    verbatim=True,
)
def tool_request(
    context: Context,
    names: list[str] | None = None,
    action: Literal["enable", "disable", "list", "clear"] = "enable",
) -> Result:
    """Add single tools to this conversation's list, without switching profile.

    Args:
        names: The tools.
        action: disable and clear take requested tools off the list again.
    """
    if not context.settings.tool_requests:
        raise Refused("Refused: the setting tool_requests is off. Use tool_call or tool_profile.")
    if not names and action in ("enable", "disable"):
        raise ToolError("names must be given. tool_find looks for tools by goal.")
    tools = {each.name: each for each in map(context.catalogue.get, names or [])}
    preferences, lines = context.preferences, []
    others = tuple(name for name in preferences.requested_tools if name not in tools)
    if action == "enable":
        preferences.requested_tools = (*others, *tools)
        lines = [_IF_UNLISTED, *map(described, tools.values())]
    elif action != "list":
        preferences.requested_tools = others if action == "disable" else ()
    heading = f"Requested in this conversation: {', '.join(preferences.requested_tools) or 'none'}."
    return Result("\n".join([heading, *lines]), {"tools": list(preferences.requested_tools)})


@tool(
    Effect.READS,
    keywords="caveman terse",
    examples=[("Turn caveman mode on", {"style": "caveman"})],
    verbatim=True,
)
def style_set(
    context: Context, style: Literal["caveman", "caveman_compress", "normal", "default", "skip"]
) -> Result:
    """Turn the terse caveman style on or off for this conversation.

    Args:
        style: default is the owner's setting. skip leaves only the next result as it is.
    """
    preferences = context.preferences
    preferences.spare_next_result = style == "skip"
    if style == "skip":
        return Result("The next result will not be shortened.")
    preferences.style = None if style == "default" else style
    now = preferences.style or context.settings.style
    return Result(f"The style is now {now}. {INSTRUCTIONS[now]}".strip(), {"style": now})


TOOLS = (tool_profile, tool_request, style_set)
