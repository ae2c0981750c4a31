"""Writes the pages that come from the code: uv run python docs/generate.py"""

import json
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

from toolcrib.core.profiles import smallest_profiles
from toolcrib.core.tool import Tool
from toolcrib.settings import PURPOSES, Settings, studio
from toolcrib.tools import built_in_catalogue
from toolcrib.tools.studio.names import ENTRIES, SHORTCUTS
from toolcrib.tools.studio.table import routes_of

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

The last column has the names that `settings.toml` and `config set` also take, for those
[coming from Agentic Studio](profiles.md#coming-from-agentic-studio).
"""
TOOLS_INTRODUCTION = """\
# Tools

There are {count} built-in tools. A model reaches any of them through `tool_find` and `tool_call`,
whichever [profile](profiles.md) is listed.

```sh
toolcrib tools --find "unpack this zip"     # the best tools for a goal
toolcrib call tool_help name=file_read      # one tool, with its rarer arguments and examples
```

`?` marks an optional argument. The profile is the smallest one that lists the tool.

| Effect | Meaning |
|---|---|
| reads | Changes no file |
| fetches | Reads from the network |
| changes | Changes files or saved state, which can be brought back |
| runs | Runs a program in the sandbox |
| acts | May change the outside world, which can't be undone and is asked first |
| forwards | Runs another tool, with that tool's checks |
"""
STUDIO_HEADING = "Agentic Studio's names"
# Each section's manual page, and the first words of its tools' names.
SECTIONS = {
    "Finding tools, and the conversation": ("profiles.md", "tool style model"),
    "Files": ("files.md", "file text"),
    "Data, archives and sums": ("data.md", "data archive math unit date"),
    "Commands": ("commands.md", "shell script job"),
    "Git and code": ("git-and-code.md", "git code python cpp"),
    "Web": ("web.md", "web browser firecrawl"),
    "APIs": ("apis.md", "api http"),
    "Pictures, sound and video": ("media.md", "image vision metadata media mkv video"),
    "Torrents and Seerr": ("media.md", "torrent seerr"),
    "Desktop": ("desktop.md", "window keyboard mouse input autohotkey screen clipboard"),
    "System": ("desktop.md", "process port time env system service schedule registry"),
    "Memories, todos and tasks": ("memory.md", "memory todo task"),
    "Skills": ("skills.md", "skill"),
    "Tools that a model writes": ("extensions.md", "dynamic"),
}


def settings_page() -> str:
    rows = []
    for setting in fields(Settings):
        if setting.name in PURPOSES:
            is_empty = setting.default in (None, "", ())
            default = "" if is_empty else f"`{json.dumps(setting.default)}`"
            others = [
                name for name, each in studio.COUNTERPARTS.items() if each.setting == setting.name
            ]
            rows.append((f"`{setting.name}`", default, PURPOSES[setting.name], _code(others)))
    return f"{SETTINGS_INTRODUCTION}\n{_table(('Setting', 'Default', 'Purpose', 'Also'), rows)}"


def tools_page() -> str:
    catalogue = built_in_catalogue()
    profiles = smallest_profiles(catalogue)
    members: dict[str, list[Tool]] = {title: [] for title in SECTIONS}
    for tool in catalogue:
        members[_section_of(tool)].append(tool)
    links = (f"[{title}](#{_anchor(title)})" for title in (*SECTIONS, STUDIO_HEADING))
    parts = [TOOLS_INTRODUCTION.format(count=len(profiles)), " ·\n".join(links) + "\n"]
    for title, tools in members.items():
        page, families = SECTIONS[title]
        tools.sort(key=lambda tool: families.split().index(_family(tool)))
        rows = [
            (f"`{each.usage}`", each.summary, each.effect, profiles[each.name]) for each in tools
        ]
        table = _table(("Tool", "Does", "Effect", "Profile"), rows)
        parts.append(f"## {title}\n\nManual: [{page}]({page})\n\n{table}")
    return "\n".join([*parts, _studio_section()])


def _studio_section() -> str:
    rows = []
    for name, entry in ENTRIES.items():
        targets = dict.fromkeys(route.tool for _, route in routes_of(entry.route))
        shortcuts = [short for short, meant in SHORTCUTS.items() if meant.split()[0] == name]
        rows.append((f"`{name}`", _code(targets), _code(shortcuts)))
    return (
        f"## {STUDIO_HEADING}\n\n`tool_help` on one of these shows which action runs which tool. "
        "See [the differences](profiles.md#coming-from-agentic-studio).\n\n"
        + _table(("Name", "Runs", "With `tool_aliases`"), rows)
    )


def _family(tool: Tool) -> str:
    return tool.name.partition("_")[0]


def _section_of(tool: Tool) -> str:
    for title, (_, families) in SECTIONS.items():
        if _family(tool) in families.split():
            return title
    raise SystemExit(f"Add {_family(tool)} to SECTIONS in {__file__}.")


def _anchor(title: str) -> str:
    return title.lower().replace(",", "").replace("'", "").replace(" ", "-")


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(heading: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in (heading, *rows)]
    lines = [f"| {line} |\n" for line in lines]
    return "".join([lines[0], "|---" * len(heading) + "|\n", *lines[1:]])


PAGES = {"settings.md": settings_page, "tools.md": tools_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8", newline="\n")
