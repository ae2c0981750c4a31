import sys
from typing import Any

import click

from toolcrib.doors.cli.options import (
    common_options,
    current_settings,
    given_flags,
    json_option,
    open_runtime,
)
from toolcrib.doors.cli.terminal import complain, remark, show, show_json
from toolcrib.extensions.records import Extension
from toolcrib.extensions.shelf import Shelf, row_for
from toolcrib.text.wording import counted, listed

_FOLDERS: dict[str, Any] = {"multiple": True, "metavar": "DIR"}


@click.command("add")
@click.argument("source", required=False)
@click.option("--list", "listing", is_flag=True, help="Show what has been added.")
@click.option("--remove", metavar="NAME", help="Remove an extension, with its data and approvals.")
@click.option("--name", default="", help="What to call it, or which server of an mcp.json to add.")
@click.option(
    "--set",
    "values",
    multiple=True,
    metavar="NAME[=VALUE]",
    help="A skill's setting, an mcp.json's ${NAME}, or a header for an MCP URL. "
    "Without a value, it comes from a hidden prompt or standard input.",
)
@click.option("--allow-read", "readable", help="A folder that a skill may read.", **_FOLDERS)
@click.option("--allow-write", "writable", help="One that it may change, with no undo.", **_FOLDERS)
@click.option("--trust", "trusted", is_flag=True, help="Use an MCP server's tools without asking.")
@click.option("--mcp", "is_mcp", is_flag=True, help="The URL is an MCP server's, not a spec's.")
@click.option(
    "--endpoint", default="", metavar="URL", help="An API's base, in place of the spec's."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 86_400),
    default=60,
    help="Seconds for one call of a skill or an MCP server.",
)
@json_option
@common_options
def command(
    source: str | None,
    listing: bool,
    remove: str | None,
    values: tuple[str, ...],
    as_json: bool,
    **terms: Any,
) -> None:
    """Add tools from elsewhere, or list or remove what was added.

    SOURCE is a Python file or package, an AnythingLLM skill's folder, an mcp.json, the URL of an
    MCP server, or the URL or file of an OpenAPI spec. Python and an mcp.json's commands run with
    all of your rights.
    """
    if sum(map(bool, (source, listing, remove))) != 1:
        raise click.UsageError("Give one of SOURCE, --list and --remove NAME.")
    shelf = Shelf(current_settings().home)
    if remove:
        shelf.remove(remove)
        remark(f"Removed {remove}.")
    elif source:
        _add(source, as_json, values=dict(map(_value, values)), **terms)
    else:
        _list(shelf.listing(), as_json)


def _add(source: str, as_json: bool, **terms: Any) -> None:
    from toolcrib.extensions.adding import add
    from toolcrib.extensions.drafts import Terms

    hosts = given_flags().get("allow_hosts", ())
    added, problems = add(open_runtime(), source, Terms(hosts=hosts, **terms))
    if as_json:
        show_json([row_for(extension) for extension in added])
    else:
        for extension in added:
            names = [offer.name for offer in extension.offers]
            show(f"Added {extension.name}, with {counted(len(names), 'tool')}: {listed(names)}.")
            remark(_reach(extension))
    for problem in problems:
        complain(problem)
    sys.exit(bool(problems))


def _value(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if equals:
        return name, value
    if sys.stdin.isatty():
        return name, click.prompt(f"Value of {name}", hide_input=True, err=True).strip()
    return name, sys.stdin.readline().strip()


def _reach(extension: Extension) -> str:
    if extension.kind == "python":
        return "It runs with all of your rights. After a change to its code, add it again."
    if extension.kind == "skill":
        return f"It may reach {listed(extension.hosts) or 'no host'}. Any other is asked first."
    if extension.kind == "api":
        return "Anything but a read is asked first."
    if extension.trusted:
        return "Its tools run without asking, and what they do can't be undone."
    return "Each call is asked first, unless you add it again with --trust."


def _list(rows: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        show_json(rows)
        return
    for row in rows:
        grants = {key: listed(row[key]) for key in ("tools", "hosts", "readable", "writable")}
        facts = [f"{key}: {value}" for key, value in grants.items() if value]
        show(f"{row['name']} ({row['kind']}{', trusted' * row['trusted']}) {row['source']}")
        show(f"    {row['problem'] or '; '.join(facts)}")
    if not rows:
        remark("Nothing has been added. `toolcrib add --help` says what can be.")
