"""A web page as Markdown."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from bs4 import BeautifulSoup, UnicodeDammit
from markdownify import MarkdownConverter

# Below this, picking out the article saves little and often drops the very fact that was wanted.
_SHORT_PAGE_BYTES = 8000
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_NOT_CONTENT = ["script", "style", "noscript", "template", "svg", "iframe", "img"]


def html_markdown(body: bytes, charset: str | None, url: str) -> str:
    html = _decoded(body, charset)
    article = _article(html, url) if len(body) > _SHORT_PAGE_BYTES else None
    return article or _whole_page(html, url)


def whole_markdown(body: bytes, charset: str | None = None) -> str:
    """All of a page's text, for a document in which nothing is mere navigation."""
    return _whole_page(_decoded(body, charset), "")


def _decoded(body: bytes, charset: str | None) -> str:
    return UnicodeDammit(body, [charset] if charset else [], is_html=True).unicode_markup or ""


def _article(html: str, url: str) -> str | None:
    import trafilatura

    return trafilatura.extract(
        html, url=url, output_format="markdown", include_links=True, favor_recall=True
    )


def _whole_page(html: str, url: str) -> str:
    page = BeautifulSoup(_XML_DECLARATION.sub("", html), "html.parser")
    for element in page(_NOT_CONTENT):
        element.decompose()
    for link in page("a", href=True):
        with suppress(ValueError):
            link["href"] = urljoin(url, str(link["href"]))
    converter = MarkdownConverter(heading_style="ATX", escape_underscores=False)
    return str(converter.convert_soup(page)).strip()
