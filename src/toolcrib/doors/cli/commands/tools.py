import click

from toolcrib.doors.cli.options import common_options, json_option, open_runtime
from toolcrib.doors.cli.terminal import remark, show, show_json

_FOUND_SHOWN = 10


@click.command("tools")
@click.option("--find", "goal", metavar="GOAL", help="Search every tool, and list the best first.")
@json_option
@common_options
def command(goal: str | None, as_json: bool) -> None:
    """List the profile's tools, or find one for a goal."""
    runtime = open_runtime()
    tools = runtime.listed if goal is None else runtime.finder.tools(goal, _FOUND_SHOWN)
    if as_json:
        show_json(
            [
                {
                    "name": tool.name,
                    "description": tool.summary,
                    "effect": tool.effect,
                    "parameters": tool.schema,
                }
                for tool in tools
            ]
        )
        return
    for tool in tools:
        show(f"{tool.usage}\n    {tool.summary}")
    if len(tools) < (total := len(list(runtime.catalogue))):
        remark(f"{len(tools)} of {total} tools. --profile full lists them all.")
