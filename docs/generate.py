"""Writes the pages that come from the code: uv run python docs/generate.py"""

import json
from dataclasses import fields
from itertools import groupby
from pathlib import Path

from toolcrib.core.tool import Tool
from toolcrib.settings import PURPOSES, Settings
from toolcrib.tools import built_in_catalogue

SETTINGS_INTRODUCTION = """\
# Settings

Later sources win: the default, `settings.toml`, the variable `TOOLCRIB_<SETTING>`, a flag.
Nothing is read from the current folder, so a workspace's files can't change a setting.

```sh
toolcrib config                 # all that are in force
toolcrib config set mode ask    # also: get, unset, path
```

`TOOLCRIB_HOME` names the folder for settings and state. In a variable, a list has commas between
its values (for `roots`, the system's path separator). The roots default to the current folder; in
`/` or the home folder, to the saved `roots` or else a new `~/toolcrib`.

| Setting | Default | Purpose |
|---|---|---|
"""
TOOLS_INTRODUCTION = """\
# Tools

`toolcrib call tool_help name=NAME` explains one tool with all of its arguments. `?` marks an
optional argument.
"""


def settings_page() -> str:
    rows = []
    for setting in fields(Settings):
        if setting.name in PURPOSES:
            is_empty = setting.default in (None, "", ())
            default = "" if is_empty else f"`{json.dumps(setting.default)}`"
            rows.append(f"| `{setting.name}` | {default} | {_cell(PURPOSES[setting.name])} |\n")
    return SETTINGS_INTRODUCTION + "".join(rows)


def tools_page() -> str:
    sections = []
    for family, tools in groupby(sorted(built_in_catalogue(), key=_family), _family):
        rows = (f"| `{tool.usage}` | {tool.effect} | {_cell(tool.summary)} |\n" for tool in tools)
        sections.append(
            f"\n## {family}\n\n| Tool | Effect | Does |\n|---|---|---|\n{''.join(rows)}"
        )
    return TOOLS_INTRODUCTION + "".join(sections)


def _family(tool: Tool) -> str:
    return tool.function.__module__.split(".")[2].capitalize()


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


PAGES = {"settings.md": settings_page, "tools.md": tools_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8", newline="\n")
