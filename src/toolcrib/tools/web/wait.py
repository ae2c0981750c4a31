"""Waiting for a server to come up."""

import time
from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.formats.pages import charset_of
from toolcrib.tools.web.patience import deadline_of

_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 2


@tool(
    Effect.FETCHES,
    keywords="url until ready up healthy poll server responds online",
    examples=[
        ("Wait until http://localhost:3000/health is up", {"url": "http://localhost:3000/health"})
    ],
    verbatim=True,
)
def web_wait(
    context: Context,
    url: str,
    timeout: Annotated[int, Meta(ge=1, le=3600)] = 20,
    *,
    status: int | None = None,
    text: str = "",
) -> Result:
    """Wait until a URL answers.

    Args:
        url: An http or https address.
        timeout: Seconds to wait.
        status: The HTTP status to wait for; by default any from 200 to 299.
        text: Words that the reply must hold.
    """
    from toolcrib.guard.web_urls import parse_url

    parse_url(url)  # Waiting would not mend the address.
    started, deadline = time.monotonic(), deadline_of(context, timeout)
    pause = _FIRST_PAUSE_SECONDS
    while obstacle := _obstacle(context, url, status, text, deadline):
        if time.monotonic() + pause >= deadline:
            seconds = round(deadline - started)
            raise ToolError(f"Not ready after {seconds} s. {obstacle} Call again to wait longer.")
        time.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE_SECONDS)
    waited = round(time.monotonic() - started, 1)
    return Result(f"{url} is ready, after {waited} s.", {"seconds": waited})


def _obstacle(context: Context, url: str, status: int | None, text: str, deadline: float) -> str:
    try:
        page = context.web.until(deadline).get(url)
    except Refused:
        raise
    except ToolError as error:
        return f"{str(error).rstrip('.')}."
    if page.status != status if status else page.status >= 300:
        return f"It answers with HTTP status {page.status}."
    if text not in page.body.decode(charset_of(page) or "utf-8", errors="replace"):
        return f"Its reply does not hold {text[:100]!r}."
    return ""
