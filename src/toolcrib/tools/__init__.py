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
_FIRST_WORDS = {
    "api": "api",
    "archives": "archive",
    "browser": "browser",
    "code": "code cpp python",
    "data": "data",
    "desktop": "autohotkey clipboard input keyboard mouse screen window",
    "discovery": "tool",
    "dynamic": "dynamic",
    "files": "file",
    "git": "git",
    "maths": "date math unit",
    "media": "image media metadata mkv seerr torrent video",
    "memory": "memory task todo",
    "shell": "job script shell",
    "skills": "skill",
    "summary": "text",
    "system": "env port process registry schedule service system time",
    "vision": "vision",
    "web": "firecrawl http web",
}
_FAMILIES = {word: family for family, words in _FIRST_WORDS.items() for word in words.split()}


def built_in_catalogue() -> Catalogue:
    tools = (tool for module in iter_modules(__path__) for tool in _tools_of(module.name).values())
    return Catalogue(tools, studio_tool, _by_first_word)


def _by_first_word(name: str) -> Tool | None:
    family = _FAMILIES.get(name.partition("_")[0])
    return _tools_of(family).get(name) if family else None


@cache
def _tools_of(family: str) -> dict[str, Tool]:
    return {tool.name: tool for tool in import_module(f"{__name__}.{family}").TOOLS}
