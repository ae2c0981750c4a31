"""Agentic Studio's tool names, as tables over the catalogue. They load when one is first used."""

import re

from toolcrib.core.tool import Tool

TOOLS = ()

# A host may put its own prefix before a name, as in `functions.as_file_read`.
_THEIR_NAME = re.compile(r"(?:^|\.|__)(a[sx]_\w+|consult_secondary_agent)$")


def studio_tool(name: str) -> Tool | None:
    if not (match := _THEIR_NAME.search(name[-100:])):
        return None
    from toolcrib.tools.studio.names import studio_tools

    return studio_tools().get(match[1])
