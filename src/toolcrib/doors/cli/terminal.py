"""Printing to the owner, and asking them."""

import json
import os
import sys
from typing import Any

import click

from toolcrib.core.runtime import AskOwner
from toolcrib.guard.approvals import Answer
from toolcrib.guard.policy import Need
from toolcrib.text.display import harmless

_ANSWERS = {"y": Answer.ONCE, "a": Answer.ALWAYS, "n": Answer.NO}


def show(text: str, *, end: str = "\n") -> None:
    """Print a result. A pipe gets it exactly; a terminal gets nothing that it would act on."""
    sys.stdout.write((harmless(text) if sys.stdout.isatty() else text) + end)
    sys.stdout.flush()


def show_json(value: Any) -> None:
    show(json.dumps(value, indent=2))


def remark(text: str) -> None:
    click.secho(harmless(text), err=True, dim=True)


def complain(text: str) -> None:
    click.secho(f"Error: {harmless(text)}", err=True, fg="red")


def describe(need: Need) -> None:
    # The summary comes last, so that a long diff can't scroll it out of sight.
    if need.detail:
        click.echo(harmless(need.detail), err=True)
    click.secho(harmless(need.summary).replace("\n", "\\n"), err=True, bold=True)


def ask_at_terminal(need: Need) -> Answer:
    describe(need)
    question = f"Allow this? y = once, a = always for {harmless(need.scope)}, n = no"
    choices = click.Choice(list(_ANSWERS), case_sensitive=False)
    return _ANSWERS[click.prompt(question, "n", type=choices, show_choices=False, err=True)]


def owner_if_present() -> AskOwner | None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return None
    # A background job that read the terminal would be suspended.
    if sys.platform != "win32":
        try:
            if os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp():
                return None
        except OSError:
            pass  # It is not the controlling terminal, so job control does not apply.
    return ask_at_terminal
