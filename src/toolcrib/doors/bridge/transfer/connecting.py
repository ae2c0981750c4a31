"""The connection that the flags of push and pull describe."""

from contextlib import closing
from urllib.parse import urlsplit

import click
import httpx2

from toolcrib.doors.bridge.transfer.remote import Remote
from toolcrib.doors.server.address import as_origin
from toolcrib.guard.server_token import saved_token
from toolcrib.settings import load_settings

_SILENCE_SECONDS = 120
_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")


def connect(place: str, url: str | None, token: str | None, parallel: int) -> Remote:
    """The connection is closed when the command ends."""
    repository, colon, path = place.partition(":")
    if not (repository and colon):
        raise click.UsageError(f"Name the file on the server as REPOSITORY:PATH, not {place}.")
    settings = load_settings()
    url = as_origin(url, "--url") if url else f"http://127.0.0.1:{settings.port}"
    is_local = urlsplit(url).hostname in _THIS_MACHINE
    # This machine's own key is never sent to another.
    token = (token or (settings.token or saved_token(settings) if is_local else "")).strip()
    if not (token and token.isascii() and token.isprintable()):
        raise click.UsageError("Set TOOLCRIB_TOKEN to a token of that server.")
    headers = {"Authorization": f"Bearer {token}"}
    http = httpx2.Client(
        base_url=url, headers=headers, timeout=_SILENCE_SECONDS, trust_env=not is_local
    )
    click.get_current_context().with_resource(closing(http))
    return Remote(http, repository, path, parallel)
