"""Keeps a secret that a request carries out of its redirects and its reply."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

import httpx2

from toolcrib.errors import Refused, SetupError, ToolError
from toolcrib.guard.owner_secrets import Secret
from toolcrib.guard.secrets import MASK, Redactor, can_be_masked
from toolcrib.guard.transport import Page


def value_of(secret: Secret) -> str:
    try:
        value = secret.saved.reveal()
    except SetupError as error:
        raise ToolError(f"The secret {secret.name} can't be read. {error}") from None
    if not can_be_masked(value):
        raise ToolError(
            f"{secret.name} is too short or common to mask in a reply, so it isn't sent."
        )
    return value


def without_secrets(url: httpx2.URL, values: Iterable[str]) -> httpx2.URL:
    """A redirect often repeats the query, key and all. `url` has been masked already."""
    pairs = [pair for pair in url.query.decode().split("&") if MASK not in unquote(pair)]
    url = url.copy_with(query="&".join(pairs).encode() or None)
    rest = unquote(str(url)).lower()
    if MASK in rest or any(value.lower() in rest for value in values):
        raise Refused("Refused: the redirect would have carried a secret to another site.")
    return url


def redacted(page: Page, redactor: Redactor) -> Page:
    """Before anything converts or cuts the reply, which could leave an echo unrecognisable."""
    content_type = redactor.text(page.headers.get("content-type", ""))
    return replace(
        page,
        url=redactor.text(page.url),
        media_type=content_type.partition(";")[0].strip().lower(),
        body=redactor.raw(page.body),
        redirect=redactor.data(page.redirect),
        headers=redactor.data(page.headers),
    )
