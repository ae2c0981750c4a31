from dataclasses import asdict
from datetime import datetime

import click

from toolcrib.doors.cli.options import (
    common_options,
    current_settings,
    given_flags,
    json_option,
    open_runtime,
)
from toolcrib.doors.cli.terminal import remark, show, show_json
from toolcrib.errors import SetupError, ToolError
from toolcrib.guard.server_token import server_token
from toolcrib.guard.sign_ins import Consent, SignIns
from toolcrib.guard.tokens import Limits, Token, Tokens, lifetime_seconds
from toolcrib.settings import Settings


def _seconds(_context: click.Context, _option: click.Parameter, text: str) -> int | None:
    try:
        return lifetime_seconds(text)
    except SetupError as error:
        raise click.BadParameter(str(error)) from None


_expires_option = click.option(
    "--expires", "seconds", default="30d", show_default=True, callback=_seconds, metavar="TIME"
)


@click.group("token")
def command() -> None:
    """The keys that the server's clients present."""


@command.command("show")
def show_token() -> None:
    """Print the server's own API key, which has no limits."""
    show(server_token(current_settings()))


@command.command("create")
@click.argument("name", default="unnamed")
@_expires_option
@json_option
@common_options
def create_token(name: str, seconds: int | None, as_json: bool) -> None:
    """Make a key that is limited by --root, --mode, --profile and --expires."""
    runtime = open_runtime()
    token, secret = Tokens(runtime.database).create(name, _limits(runtime.settings), seconds)
    if as_json:
        show_json({**asdict(token), "token": secret})
    else:
        remark(f"{_line(token).strip()}\nIt is shown only this once.")
        show(secret)


@command.command("allow")
@click.argument("code")
@_expires_option
@common_options
def allow_sign_in(code: str, seconds: int | None) -> None:
    """Let in the connector whose sign-in page shows CODE, with the same limits as create."""
    runtime = open_runtime()
    who = SignIns(runtime.database).allow(code, Consent(_limits(runtime.settings), seconds))
    show(f"Allowed {who}. `toolcrib token list` shows it, and `revoke` ends it.")


@command.command("list")
@json_option
def list_tokens(as_json: bool) -> None:
    """List the keys that are in force."""
    tokens = Tokens(open_runtime().database).all()
    if as_json:
        show_json([asdict(token) for token in tokens])
    else:
        show("\n".join(map(_line, tokens)) or "There are no tokens.")


@command.command("revoke")
@click.argument("which", metavar="ID_OR_NAME")
def revoke_token(which: str) -> None:
    """End a key, at once."""
    tokens = Tokens(open_runtime().database)
    by_id = [token for token in tokens.all() if str(token.id) == which]
    matches = by_id or [token for token in tokens.all() if token.name == which]
    if not matches:
        raise ToolError(f"There is no token {which!r}. `toolcrib token list` shows them.")
    for token in matches:
        tokens.revoke(token)
        show(f"Revoked {token.id} ({token.name}).")


def _limits(settings: Settings) -> Limits:
    given = [name for name in ("roots", "mode", "profile") if given_flags().get(name)]
    return Limits(**{name: getattr(settings, name) for name in given})


def _line(token: Token) -> str:
    ends = token.expires_at and f"until {datetime.fromtimestamp(token.expires_at):%Y-%m-%d %H:%M}"
    limits = [*token.limits.roots, token.limits.mode, token.limits.profile, ends or "no expiry"]
    return f"{token.id:>4}  {token.name}: {', '.join(filter(None, limits))}"
