"""A web page, parsed: its main content, links and pictures."""

import re
import warnings
from contextlib import suppress
from copy import deepcopy
from typing import Any
from urllib.parse import urljoin

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring, tostring

from toolcrib.errors import ToolError
from toolcrib.formats.html import as_markdown, decoded_html

MAX_HTML_BYTES = 20_000_000
# Below this, picking out the article saves little and often drops the very fact that was wanted.
_SHORT_PAGE_BYTES = 8000
_FURNITURE = (
    ".//nav | .//*[@role='navigation' or @role='search' or @role='banner' or @role='contentinfo']"
    " | .//footer | .//button | .//a[starts-with(@href, '#') and string-length(.) < 2]"
)
_DATA_TABLES = "//table[not(.//table) and .//th and count(.//tr) > 2]"
_IN_MAIN_TEXT = "[not(ancestor::nav or ancestor::aside or ancestor::footer)]"
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)")
_REFRESH = "//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh'][not(ancestor::noscript)]"
_REFRESH_TARGET = re.compile(r"""[\s\d.]*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_LONGEST_SHELL = 300
_APP_MOUNTS = "//*[@id='root' or @id='app' or @id='__next' or @id='__nuxt' or name()='app-root']"


class WebPage:
    """A parsed page whose links are absolute."""

    def __init__(self, body: bytes, charset: str | None, url: str) -> None:
        if len(body) > MAX_HTML_BYTES:
            raise ToolError(
                f"The page is over {MAX_HTML_BYTES // 1_000_000} MB of HTML. web_download saves it."
            )
        self._size = len(body)
        self.source = decoded_html(body, charset)
        self.tree: Any = _parsed(self.source)
        self._base = url
        self._base = self.absolute(self.tree.xpath("string(//base/@href)")) or url
        self.title = _one_line(self.tree.xpath("string(//title[not(ancestor::svg)])"))
        for link in self.tree.iterfind(".//a[@href]"):
            link.set("href", self._link_target(link.get("href")))

    def absolute(self, address: str) -> str:
        with suppress(ValueError):
            return urljoin(self._base, address.strip()).replace(" ", "%20")
        return ""

    def main_markdown(self) -> str:
        text = self._main_content()
        if len(text) <= _LONGEST_SHELL and (target := self._forwards_to()):
            return f"{text}\n\nThis page forwards to {target}".lstrip()
        return text

    def _forwards_to(self) -> str:
        found = _REFRESH_TARGET.match(self.tree.xpath(f"string({_REFRESH}/@content)"))
        target = self.absolute(found[1]) if found else ""
        return target if _is_web(target) else ""

    def _main_content(self) -> str:
        if self._size <= _SHORT_PAGE_BYTES:
            return self.whole_markdown()
        article = self._article()
        if not article:
            return self.whole_markdown()
        # The article extractor reflows code and drops tables, which are a reference's substance.
        if kept := self._code() or self._tables_missing_from(article):
            return self._markdown(_region_around(kept, article), without=_FURNITURE)
        heading = _one_line(self.tree.xpath("string(//h1)"))
        is_title = heading and _letters(heading) in _letters(self.title)
        first_lines = map(_letters, _LINK_TARGET.sub("", article[:2000]).splitlines())
        if is_title and _letters(heading) not in first_lines:
            return f"# {heading}\n\n{article}"
        return article

    def whole_markdown(self) -> str:
        return self._markdown(self.tree)

    def links(self) -> dict[str, str]:
        """Each web address that is linked, with its label."""
        found: dict[str, str] = {}
        for link in self.tree.iterfind(".//a[@href]"):
            address = link.get("href").partition("#")[0]
            if _is_web(address) and not found.get(address):
                found[address] = _one_line(link.text_content())
        return found

    def images(self) -> dict[str, str]:
        """Each picture's address, with its description."""
        shared = self.tree.xpath("//meta[@property='og:image']/@content")
        found = {self.absolute(address): "" for address in shared if address.strip()}
        for image in self.tree.iter("img"):
            if "1" not in (image.get("width"), image.get("height")):
                found[self.image_address(image)] = _one_line(image.get("alt", ""))
        return {address: label for address, label in found.items() if _is_web(address)}

    def image_address(self, image: HtmlElement) -> str:
        """Pages that load pictures late keep a placeholder in `src`."""
        last_of_set = re.split(r",\s+", image.get("srcset", "").strip())[-1].split(" ")[0]
        choices = (image.get("data-src"), image.get("src"), last_of_set)
        address = next((each for each in choices if each and not each.startswith("data:")), "")
        return self.absolute(address) if address else ""

    def needs_scripts(self, text: str) -> bool:
        """Whether `text`, its Markdown, is only the shell that its scripts would fill."""
        if len(text) > _LONGEST_SHELL or self.tree.find(".//script") is None:
            return False
        is_unfilled = any(not each.text_content().strip() for each in self.tree.xpath(_APP_MOUNTS))
        says_so = re.search(r"(?i)\b(loading|javascript)\b", text)
        return text in ("", self.title) or is_unfilled or bool(says_so)

    def _link_target(self, address: str) -> str:
        return address if address.startswith("#") else self.absolute(address)

    def _article(self) -> str | None:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "SOCKS support")  # For fetching, which it never does.
            import trafilatura

        return trafilatura.extract(
            self.tree,
            url=self._base,
            output_format="markdown",
            include_links=True,
            include_comments=False,
        )

    def _code(self) -> list[Any]:
        blocks = self.tree.xpath(f"//pre{_IN_MAIN_TEXT}")
        return [block for block in blocks if block.text_content().strip()]

    def _tables_missing_from(self, article: str) -> list[Any]:
        """Those outside the page's own main part are more likely scores or prices in a margin."""
        tables = self.tree.xpath(_DATA_TABLES + _IN_MAIN_TEXT)
        if not tables:
            return []
        held = _letters(_LINK_TARGET.sub("", article))

        def is_held(table: Any) -> bool:
            rows = table.xpath("(.//tr)[position() < 20 or position() = last()]")
            return all(_letters(row.text_content()) in held for row in rows)

        def matters(table: Any) -> bool:
            is_large = len(_letters(table.text_content())) > len(held) / 2
            return is_large or bool(table.xpath("ancestor::*[self::main or @role='main']"))

        return [table for table in tables if matters(table) and not is_held(table)]

    def _markdown(self, element: Any, without: str = "") -> str:
        element = deepcopy(element)
        for each in element.xpath(without) if without else ():
            each.drop_tree()
        for link in element.iterfind(".//a[@href]"):
            if link.get("href").startswith("#"):
                link.set("href", self.absolute(link.get("href")))
            if link.get("href").lower().startswith(("javascript:", "data:")):
                del link.attrib["href"]
            link.attrib.pop("title", None)
        return as_markdown(tostring(element, encoding="unicode", with_tail=False))


def plain_text(fragment: str) -> str:
    """A snippet of HTML as one line."""
    return _one_line(_parsed(f"<p>{fragment}").text_content())


def _parsed(html: str) -> Any:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    try:
        return document_fromstring(html.encode(errors="replace"), parser)
    except etree.ParserError:
        return document_fromstring("<p></p>")


def _region_around(kept: list[Any], article: str) -> Any:
    """The smallest part of the page that holds all of `kept`, and as much text as the article."""
    around_last = set(kept[-1].iterancestors())
    wanted = 0.98 * len(_letters(_LINK_TARGET.sub("", article)))
    for region in kept[0].iterancestors():
        if region in around_last:
            prose = "".join(region.xpath(".//text()[not(parent::script or parent::style)]"))
            if region.tag in ("main", "body") or len(_letters(prose)) >= wanted:
                break
    return region


def _is_web(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()
