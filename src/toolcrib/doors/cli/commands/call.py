import atexit
import gc
import sys
from dataclasses import asdict
from typing import Any

import click

from toolcrib.core.call import call
from toolcrib.core.runtime import Session
from toolcrib.doors.cli.options import common_options, json_option, open_runtime
from toolcrib.doors.cli.terminal import owner_if_present, show, show_json
from toolcrib.errors import ToolError
from toolcrib.text.decoding import decode


@click.command("call")
@click.argument("tool")
@click.argument("arguments", nargs=-1)
@json_option
@common_options
def command(tool: str, arguments: tuple[str, ...], as_json: bool) -> None:
    """Run one tool, and print what a model would see.

    ARGUMENTS are key=value pairs, one JSON object, or - to read that object from standard input.
    Exits with 1 on an error or a refusal.
    """
    # One call makes little garbage, and looking for it takes a fifth of the time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    session = Session(open_runtime(), "cli", ask_owner=owner_if_present())
    outcome = call(session, tool, _given(arguments), to_the_end=True)
    if as_json:
        show_json(asdict(outcome))
    else:
        show(outcome.text.removesuffix("\n"))
    sys.exit(0 if outcome.ok else 1)


def _given(arguments: tuple[str, ...]) -> str | dict[str, Any]:
    if arguments == ("-",):
        return decode(sys.stdin.buffer.read())
    if arguments and arguments[0].lstrip().startswith(("{", "[")):
        return " ".join(arguments)
    given: dict[str, Any] = {}
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals or key in given:
            raise ToolError(f"Give each argument once, as key=value, not {argument[:80]!r}.")
        given[key] = value
    return given
