"""RSS and Atom feeds."""

import html
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from toolcrib.formats.web_page import plain_text
from toolcrib.text.tokens import shorten

_SUMMARY_TOKENS = 120
_AMPERSAND = re.compile(rb"<!\[CDATA\[.*?(?:]]>|\Z)|&(?!#)(\w+;)?", re.DOTALL)


@dataclass(frozen=True)
class Item:
    title: str
    url: str
    date: str
    summary: str


@dataclass(frozen=True)
class Feed:
    title: str
    items: list[Item]

    def __str__(self) -> str:
        entries = (
            "\n".join(filter(None, [f"## {item.title}", item.url, item.date, item.summary]))
            for item in self.items
        )
        return "\n\n".join([f"# {self.title}", *entries])


def read_feed(body: bytes, url: str) -> Feed | None:
    """None if `body` is some other XML."""
    # Feeds are often not well-formed. Entities stay unexpanded, so that none can read a file.
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        root: Any = etree.fromstring(_AMPERSAND.sub(_mended, body.lstrip()), parser)
    except etree.XMLSyntaxError:
        return None
    if root is None or not re.search(r"(^|[}:])(rss|feed|RDF)$", root.tag):
        return None
    channel = root if root.tag.endswith("feed") else root.find("{*}channel")
    if channel is None:
        return None
    items = [_item(entry, url) for entry in root.iter("{*}item", "{*}entry")]
    return Feed(_text(channel, "title"), items)


def _mended(match: re.Match[bytes]) -> bytes:
    """A bare & or one of HTML's entities would make the parser drop every entity after it."""
    if match[0].startswith(b"<"):
        return match[0]
    return "".join(f"&#{ord(each)};" for each in html.unescape(match[0].decode())).encode()


def _item(entry: Any, url: str) -> Item:
    links = (link for link in entry.iterfind("{*}link") if link.get("rel") in (None, "alternate"))
    address = next((link.get("href") or link.text or "" for link in links), "").strip()
    return Item(
        title=_text(entry, "title"),
        url=urljoin(url, address) if address else "",
        date=_text(entry, "published", "pubDate", "updated", "date"),
        summary=shorten(_text(entry, "summary", "description", "content"), _SUMMARY_TOKENS),
    )


def _text(parent: Any, *names: str) -> str:
    for name in names:
        for element in parent.iterfind(f"{{*}}{name}"):
            if text := "".join(element.itertext()).strip():
                may_be_html = name == "description" or element.get("type") == "html"
                return plain_text(text) if may_be_html else " ".join(text.split())
    return ""
