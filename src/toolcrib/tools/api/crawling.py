"""Reads the few pages of a documentation site that are likeliest to describe its API."""

import re
from contextlib import suppress

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.guard.web_urls import is_same_origin, parse_url
from toolcrib.store.text_cache import TextCache
from toolcrib.text.decoding import NotText, decode
from toolcrib.tools.api.terms import terms

MAX_PAGES = 10
_PAGE_BYTES = 2_000_000
_MAX_LINKS = 2000
_LINK = re.compile(r"\[([^\[\]]{0,200})\]\(([^\s()]{1,500})|<([\w:-]*[./][^\s<>]{1,500})>")
_NOT_A_PAGE = re.compile(r"\.(?!html?$|md$|txt$|php$|aspx?$)[a-z]\w{1,4}$|log-?out|sign-?out", re.I)
_TELLING = terms("api reference endpoint rest http json resource method authentication")
_IDLE = terms("blog changelog release pricing login signup privacy terms contributing install")


def crawl(context: Context, url: str, goal: str, version: str) -> list[str]:
    """Each page as Markdown. `version` changes when the cached pages are stale."""
    wanted, pages = terms(goal), []
    waiting: dict[str, float] = {url: 0}
    tried: set[str] = set()
    while waiting and len(tried) < MAX_PAGES:
        address = max(waiting, key=waiting.__getitem__)
        del waiting[address]
        tried.add(address)
        final, _, page = _page(context, address, version).partition("\n")
        url = final if len(tried) == 1 and final else url
        pages.append(page)
        for label, link in _links(page, final, url):
            said = terms(f"{label} {parse_url(link).path}")
            score = 2 * len(said & wanted) + len(said & _TELLING) - 2 * len(said & _IDLE)
            is_below = link.startswith(url.rpartition("/")[0])
            if link not in tried and link != url and score + is_below > 0:
                waiting[link] = max(score + is_below, waiting.get(link, 0))
                context.web.note_links(link)
    return pages


def markdown_of(content: bytes, media_type: str) -> str:
    content = content[:_PAGE_BYTES]
    if "html" in media_type or re.match(rb"\s*<(?:!doctype|html|\?xml)", content, re.IGNORECASE):
        from toolcrib.formats.html import whole_markdown

        return whole_markdown(content)
    with suppress(NotText):
        return decode(content)
    return ""


def _page(context: Context, url: str, version: str) -> str:
    """The URL that redirects ended at, on a line of its own, then the text."""
    cache, key = TextCache(context.settings.home), f"api page {version} {url}"
    if stream := cache.open(key):
        with stream:
            return stream.read().decode()
    with suppress(ToolError):
        page = context.web.get(url)
        if page.status == 200:
            text = f"{page.url}\n{markdown_of(page.body, page.media_type)}"
            cache.keep(key, [text.encode(errors="replace")])
            return text
    return ""


def _links(page: str, url: str, start: str) -> list[tuple[str, str]]:
    links = []
    for label, target, bare in _LINK.findall(page)[:_MAX_LINKS]:
        with suppress(ToolError):
            link = parse_url(target or bare, parse_url(url))
            # A link that is labelled with a path is a live example, and may do something.
            is_page = not (
                _NOT_A_PAGE.search(link.path) or link.query or (label or bare).strip("`")[:1] == "/"
            )
            if is_page and is_same_origin(link, parse_url(start)):
                links.append((label, str(link)))
    return links
