import sys

import click

from toolcrib.doors.cli.options import common_options, json_option, open_runtime
from toolcrib.doors.cli.terminal import remark, show, show_json
from toolcrib.doors.owner.secrets import (
    LONGEST_VALUE,
    checked_name,
    described_secrets,
    save_secret,
)
from toolcrib.guard.owner_secrets import OwnerSecrets, Secret
from toolcrib.guard.secrets import reference_to
from toolcrib.guard.web_urls import host_pattern
from toolcrib.text.decoding import decode


@click.group("secret")
def command() -> None:
    """Keys that a model can use by name but never see."""


# Extra arguments are taken only to refuse them without printing what may be the value.
@command.command("set", context_settings={"allow_extra_args": True})
@click.argument("name")
@click.option("--host", "hosts", multiple=True, metavar="HOST[:PORT]", help="Where it may be sent.")
@click.option("--file", "in_file", is_flag=True, help="Use an owner-only file, not the keyring.")
def set_secret(name: str, hosts: tuple[str, ...], in_file: bool) -> None:
    """Save a secret. The value comes from a hidden prompt or standard input."""
    if click.get_current_context().args or "=" in name:
        raise click.UsageError(
            "Give only the name. A value on the command line stays in the shell's history."
        )
    name, patterns = checked_name(name), [host_pattern(host) for host in hosts]
    secrets = open_runtime().secrets
    secret = save_secret(secrets, name, _read_value(name), patterns, in_file=in_file)
    remark(f"Saved in the {secret.place}. A request names it as {reference_to(name)}.")
    remark(_binding(secrets, secret))


@command.command("bind")
@click.argument("name")
@click.argument("hosts", metavar="[HOST[:PORT]]...", nargs=-1)
@common_options
def bind_secret(name: str, hosts: tuple[str, ...]) -> None:
    """Replace the hosts that a secret, saved or from a .env file, may be sent to."""
    secrets = open_runtime().secrets
    secret = secrets.find(name)
    secrets.bind(secret, [host_pattern(host) for host in hosts])
    remark(_binding(secrets, secret))


@command.command("list")
@json_option
@common_options
def list_secrets(as_json: bool) -> None:
    """Show each secret's name, hosts and place, never its value."""
    rows = described_secrets(open_runtime().secrets)
    if as_json:
        show_json(rows)
        return
    for row in rows:
        show(f"{row['name']:<30} {', '.join(row['hosts']) or '(no host yet)':<30} {row['place']}")
    if not rows:
        remark("There are no secrets. `toolcrib secret set NAME --host HOST` saves one.")


@command.command("remove")
@click.argument("name")
@common_options
def remove_secret(name: str) -> None:
    """Forget a secret and its hosts."""
    secrets = open_runtime().secrets
    secret = secrets.find(name)
    secrets.remove(secret)
    if secret.env_file:
        remark(f"Forgot its hosts. The value stays in {secret.env_file} until you delete the line.")
    else:
        remark(f"Removed {secret.name}.")


def _read_value(name: str) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(f"Value of {name}", hide_input=True, err=True))
    return decode(sys.stdin.buffer.read(LONGEST_VALUE * 8))


def _binding(secrets: OwnerSecrets, secret: Secret) -> str:
    if hosts := secrets.hosts(secret):
        return f"It is sent only to {', '.join(hosts)}."
    return "It is bound to no host yet, so its first use is asked."
