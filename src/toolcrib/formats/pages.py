"""Fetches a URL as text, whatever it serves."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.documents import PDF_START, stream_text
from toolcrib.text.decoding import NotText, known_encoding
from toolcrib.text.wording import byte_size

if TYPE_CHECKING:
    from toolcrib.guard.transport import Page


def page_text(context: Context, url: str) -> tuple[str, str]:
    """Returns the text, and the URL that redirects ended at."""
    page = context.web.get(url)
    if page.status >= 300:
        raise ToolError(f"{page.url} answered with HTTP status {page.status}, not a page.")
    try:
        text = body_text(page)
    except NotText:
        raise ToolError(f"{page.url} is not text ({body_kind(page)}).") from None
    context.web.note_links(f"{page.url} {text}")
    return text, page.url


def body_text(page: Page) -> str:
    """HTML comes as Markdown. Raises NotText."""
    charset = page.charset if page.charset and known_encoding(page.charset) else None
    if "html" in page.media_type and not page.body.startswith(PDF_START):
        from toolcrib.formats.html import html_markdown

        return html_markdown(page.body, charset, page.url)
    return "".join(stream_text(io.BytesIO(page.body), charset))


def body_kind(page: Page) -> str:
    return f"{page.media_type or 'binary'}, {byte_size(len(page.body))}"
