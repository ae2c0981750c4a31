"""Every tool there is, by name."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from toolcrib.core.tool import Tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import did_you_mean


def _name_words(name: str) -> frozenset[str]:
    """`file_read`, `readFile` and `functions.file-read` all give the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return frozenset(re.findall(r"[a-z0-9]+", spaced.lower())) - {"functions", "mcp", "toolcrib"}


Lookup = Callable[[str], Tool | None]


def _nothing(_name: str) -> None:
    return None


class Catalogue:
    def __init__(
        self, tools: Iterable[Tool], alias: Lookup = _nothing, quick: Lookup = _nothing
    ) -> None:
        """`alias` answers to other toolkits' names, which can be called but are never listed.

        `tools` is gone through only when needed: `quick` finds some of them without the others.
        """
        self.alias = alias
        self._quick = quick
        self._unread = tools
        self._lock = threading.Lock()
        self._by_name: dict[str, Tool] | None = None

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    @property
    def version(self) -> object:
        """Differs once a tool has been added, replaced or removed."""
        return None

    def lookup(self, name: str) -> Tool | None:
        exact = self._quick(name) or self._tools.get(name)
        return exact or self.alias(name) or self._by_words.get(_name_words(name))

    def get(self, name: str) -> Tool:
        if (tool := self.lookup(name)) is None:
            names = [each.name for each in self]
            hint = did_you_mean(name, names) or " tool_find looks for tools by goal."
            raise ToolError(f"There is no tool {name[:100]!r}.{hint}")
        return tool

    @property
    def _tools(self) -> dict[str, Tool]:
        with self._lock:
            if self._by_name is None:
                self._by_name = {tool.name: tool for tool in self._unread}
            return self._by_name

    @cached_property
    def _by_words(self) -> dict[frozenset[str], Tool]:
        return {_name_words(name): tool for name, tool in self._tools.items()}
