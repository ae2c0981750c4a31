"""The built-in tools, a module or folder per family. Each family lists its own as `TOOLS`.

Importing a family must stay cheap: heavy libraries load on first use.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from toolcrib.core.catalogue import Catalogue
from toolcrib.core.tool import Tool
from toolcrib.tools.studio import studio_tool

# By the first word of their tools' names, so that using one does not import every family.
_EVERYDAY_FAMILIES = {
    "file": "files",
    "data": "data",
    "git": "git",
    "math": "maths",
    "memory": "memory",
    "shell": "shell",
    "tool": "discovery",
    "web": "web",
}


def built_in_catalogue() -> Catalogue:
    tools = (tool for module in iter_modules(__path__) for tool in _tools_of(module.name).values())
    return Catalogue(tools, studio_tool, _everyday_tool)


def _everyday_tool(name: str) -> Tool | None:
    family = _EVERYDAY_FAMILIES.get(name.partition("_")[0])
    return _tools_of(family).get(name) if family else None


@cache
def _tools_of(family: str) -> dict[str, Tool]:
    return {tool.name: tool for tool in import_module(f"{__name__}.{family}").TOOLS}
