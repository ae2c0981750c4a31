"""Every tool there is, by name."""

import re
from collections.abc import Callable, Iterable, Iterator

from toolcrib.core.tool import Tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import did_you_mean


def _name_words(name: str) -> frozenset[str]:
    """`file_read`, `readFile` and `functions.file-read` all give the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return frozenset(re.findall(r"[a-z0-9]+", spaced.lower())) - {"functions", "mcp", "toolcrib"}


class Catalogue:
    def __init__(
        self, tools: Iterable[Tool], alias: Callable[[str], Tool | None] = lambda name: None
    ) -> None:
        """`alias` answers to other toolkits' names, which can be called but are never listed."""
        self.alias = alias
        self._tools = {tool.name: tool for tool in tools}
        self._by_words = {_name_words(name): tool for name, tool in self._tools.items()}

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    @property
    def version(self) -> object:
        """Differs once a tool has been added, replaced or removed."""
        return None

    def lookup(self, name: str) -> Tool | None:
        return self._tools.get(name) or self.alias(name) or self._by_words.get(_name_words(name))

    def get(self, name: str) -> Tool:
        if (tool := self.lookup(name)) is None:
            hint = did_you_mean(name, self._tools) or " tool_find looks for tools by goal."
            raise ToolError(f"There is no tool {name[:100]!r}.{hint}")
        return tool
