"""Saving and listing secrets."""

from typing import Any

from toolcrib.errors import SetupError
from toolcrib.guard.env_files import secret_name
from toolcrib.guard.owner_secrets import OwnerSecrets, Secret
from toolcrib.guard.secrets import SHORTEST_SECRET, can_be_masked

LONGEST_VALUE = 10_000
_LONGEST_NAME = 100


def checked_name(given: str) -> str:
    name = secret_name(given)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise SetupError(f"A name has 1 to {_LONGEST_NAME} letters, digits and underscores.")
    return name


def save_secret(
    secrets: OwnerSecrets, name: str, value: str, hosts: list[str], *, in_file: bool = False
) -> Secret:
    """`name` and `hosts` have been checked. With no hosts, it keeps those that it had."""
    value = value.strip()
    if not 0 < len(value) <= LONGEST_VALUE:
        raise SetupError(f"A value has up to {LONGEST_VALUE:,} characters and can't be empty.")
    if not can_be_masked(value):
        raise SetupError(
            f"That value is shorter than {SHORTEST_SECRET} characters or a common word, so it "
            "can't be told from ordinary text and masked. Nothing was saved."
        )
    secret = Secret(name, secrets.vault.save(name, value, in_file=in_file))
    if hosts:
        secrets.bind(secret, hosts)
    return secret


def described_secrets(secrets: OwnerSecrets) -> list[dict[str, Any]]:
    return [
        {"name": name, "hosts": secrets.hosts(secret), "place": secret.place}
        for name, secret in sorted(secrets.all().items())
    ]
