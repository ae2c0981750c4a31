"""Fetches a URL as text, whatever it serves."""

from __future__ import annotations

import io
import re
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.documents import PDF_START, stream_text
from toolcrib.text.decoding import NotText, known_encoding
from toolcrib.text.wording import byte_size

if TYPE_CHECKING:
    from toolcrib.formats.web_page import WebPage
    from toolcrib.guard.transport import Page

_HTML_START = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html[\s>])")
_FEED_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*+<(rss|feed|rdf:RDF)[\s>]")
_NEXT_STEPS = {
    401: " It wants a key, which http_request can send.",
    403: " The site may turn programs away; browser_open may get in.",
    404: " Check the address, or look for the page with web_search.",
    429: " Wait before you try again.",
}


def page_text(context: Context, url: str) -> tuple[str, str]:
    """Returns the text, and the URL that redirects ended at."""
    page = fetch_page(context, url)
    text = readable_text(page)
    context.web.note_links(f"{page.url} {text}")
    return text, page.url


def fetch_page(context: Context, url: str) -> Page:
    page = context.web.get(url)
    require_success(page)
    return page


def require_success(page: Page) -> None:
    if page.status >= 300:
        next_step = _NEXT_STEPS.get(page.status, "")
        raise ToolError(
            f"{page.url} answered with HTTP status {page.status}, not a page.{next_step}"
        )


def readable_text(page: Page) -> str:
    try:
        return body_text(page)
    except NotText:
        raise ToolError(
            f"{page.url} is not text ({body_kind(page)}). web_download saves it."
        ) from None


def body_text(page: Page) -> str:
    """HTML and feeds come as Markdown. Raises NotText."""
    if html := as_web_page(page):
        return html.main_markdown()
    if _FEED_START.match(page.body, endpos=4096):
        from toolcrib.formats.feeds import read_feed

        if feed := read_feed(page.body, page.url):
            return str(feed)
    return "".join(stream_text(io.BytesIO(page.body), charset_of(page)))


def as_web_page(page: Page) -> WebPage | None:
    """None unless it is HTML. Servers often label a document or a feed as that."""
    is_labelled = "html" in page.media_type and not page.body.startswith((PDF_START, b"PK\x03\x04"))
    if _FEED_START.match(page.body, endpos=4096) or not (
        is_labelled or _HTML_START.match(page.body)
    ):
        return None
    from toolcrib.formats.web_page import WebPage

    return WebPage(page.body, charset_of(page), page.url)


def charset_of(page: Page) -> str | None:
    return page.charset if page.charset and known_encoding(page.charset) else None


def body_kind(page: Page) -> str:
    return f"{page.media_type or 'binary'}, {byte_size(len(page.body))}"
