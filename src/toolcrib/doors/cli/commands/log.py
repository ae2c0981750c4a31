from datetime import datetime

import click

from toolcrib.doors.cli.options import common_options, json_option, open_runtime
from toolcrib.doors.cli.terminal import show, show_json
from toolcrib.text.display import call_line


@click.command("log")
@click.option("-n", "--limit", type=click.IntRange(1, 10**6), default=20, help="How many calls.")
@json_option
@common_options
def command(limit: int, as_json: bool) -> None:
    """Show the latest tool calls, from every door."""
    calls = open_runtime().audit.recent(limit)
    if as_json:
        show_json(calls)
        return
    for each in calls:
        when = f"{datetime.fromtimestamp(each['at']):%Y-%m-%d %H:%M:%S}"
        line = call_line(each["tool"], each["arguments"])
        show(f"{when}  {each['door']:<7} {'ok' if each['ok'] else 'failed':<6} {line}")
