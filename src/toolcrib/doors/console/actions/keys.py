"""Tokens and secrets. A secret's value goes in, and never comes out."""

import os
from typing import Annotated, Any

from msgspec import Meta

from toolcrib.doors.console.action import Number
from toolcrib.doors.console.desk import Desk
from toolcrib.doors.owner.secrets import checked_name, described_secrets, save_secret
from toolcrib.doors.owner.settings import checked_setting
from toolcrib.errors import ToolError
from toolcrib.guard.tokens import Limits, Token, Tokens, lifetime_seconds
from toolcrib.guard.web_urls import host_pattern
from toolcrib.settings import Mode
from toolcrib.text.lists import split_list


def tokens(desk: Desk) -> list[Token]:
    return Tokens(desk.runtime.database).all()


def create_token(
    desk: Desk,
    name: Annotated[str, Meta(max_length=100)],
    expires: str,
    mode: Mode | None = None,
    root: str = "",
) -> str:
    roots = checked_setting("roots", [root], "the console") if root else ()
    limits = Limits(tuple(map(os.path.realpath, roots)), mode)
    limits.narrow(desk.runtime.settings)  # A token that this server would refuse is of no use.
    store = Tokens(desk.runtime.database)
    return store.create(name.strip() or "unnamed", limits, lifetime_seconds(expires))[1]


def revoke_token(desk: Desk, token: Number) -> None:
    store = Tokens(desk.runtime.database)
    if (found := next((each for each in store.all() if each.id == token), None)) is None:
        raise ToolError("That token has ended already.")
    store.revoke(found)


def secrets(desk: Desk) -> list[dict[str, Any]]:
    return described_secrets(desk.runtime.secrets)


def set_secret(desk: Desk, name: str, value: str, hosts: str = "") -> None:
    patterns = [host_pattern(host) for host in split_list(hosts)]
    save_secret(desk.runtime.secrets, checked_name(name), value, patterns)


def remove_secret(desk: Desk, name: str) -> None:
    desk.runtime.secrets.remove(desk.runtime.secrets.find(name))


ACTIONS = (tokens, create_token, revoke_token, secrets, set_secret, remove_secret)
