"""A web page as Markdown."""

from contextlib import suppress
from urllib.parse import urljoin

from bs4 import BeautifulSoup, UnicodeDammit
from markdownify import MarkdownConverter

# Below this, picking out the article saves little and often drops the very fact that was wanted.
_SHORT_PAGE_BYTES = 8000
_NOT_CONTENT = ["script", "style", "noscript", "template", "svg", "iframe", "img"]


def html_markdown(body: bytes, charset: str | None, url: str) -> str:
    html = UnicodeDammit(body, [charset] if charset else [], is_html=True).unicode_markup or ""
    article = _article(html, url) if len(body) > _SHORT_PAGE_BYTES else None
    return article or _whole_page(html, url)


def _article(html: str, url: str) -> str | None:
    import trafilatura

    return trafilatura.extract(
        html, url=url, output_format="markdown", include_links=True, favor_recall=True
    )


def _whole_page(html: str, url: str) -> str:
    page = BeautifulSoup(html, "html.parser")
    for element in page(_NOT_CONTENT):
        element.decompose()
    for link in page("a", href=True):
        with suppress(ValueError):
            link["href"] = urljoin(url, str(link["href"]))
    converter = MarkdownConverter(heading_style="ATX", escape_underscores=False)
    return str(converter.convert_soup(page)).strip()
