"""Gets a page as a reader would see it, with a browser where it takes one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.errors import SetupError
from toolcrib.formats.pages import as_web_page, fetch_page, readable_text

if TYPE_CHECKING:
    from toolcrib.formats.web_page import WebPage


@dataclass(frozen=True)
class Loaded:
    url: str
    text: str
    """The main content."""
    html: WebPage | None
    note: str = ""


def load(context: Context, url: str, *, in_browser: bool = False) -> Loaded:
    if in_browser:
        return _rendered(context, url)
    page = fetch_page(context, url)
    context.web.note_links(page.url)
    html = as_web_page(page)
    if html is None:
        return Loaded(page.url, readable_text(page), None)
    text = html.main_markdown()
    if not html.needs_scripts(text):
        return Loaded(page.url, text, html)
    try:
        return _rendered(context, url)
    except SetupError as error:
        return Loaded(page.url, text, html, f"[This page needs JavaScript. {error}]")


def _rendered(context: Context, url: str) -> Loaded:
    from toolcrib.formats.web_page import WebPage
    from toolcrib.tools.browser.window import rendered_html

    source, final_url = rendered_html(context, url)
    context.web.note_links(final_url)
    html = WebPage(source.encode(errors="replace"), "utf-8", final_url)
    return Loaded(final_url, html.main_markdown(), html)
