"""Follows links within one site, politely and within bounds."""

import re
import time
from dataclasses import dataclass
from urllib.parse import unquote
from urllib.robotparser import RobotFileParser

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.pages import as_web_page, fetch_page, readable_text
from toolcrib.guard.transport import Page
from toolcrib.guard.web_urls import is_same_origin, parse_or_none, parse_url
from toolcrib.text.ranking import keywords, stem
from toolcrib.tools.web.patience import deadline_of

_LONGEST_SECONDS = 600
_MAX_WAITING = 10_000
_AGENT = "toolcrib"
_NOT_READABLE = re.compile(
    r"(?i)\.(png|jpe?g|gif|webp|svg|ico|css|js|zip|gz|tgz|xz|bz2|7z|exe|msi|dmg|iso|whl|mp[34]|webm)$"
)


@dataclass(frozen=True)
class Link:
    depth: int
    urgency: tuple[int, bool, int]
    """The lowest goes first."""


class Crawler:
    def __init__(self, context: Context, about: str, max_depth: int) -> None:
        self._context = context
        self._wanted = _stems(about)
        self._max_depth = max_depth
        self._deadline = deadline_of(context, _LONGEST_SECONDS)
        self._known: set[str] = set()
        self._texts: dict[str, str] = {}
        self.waiting: dict[str, Link] = {}
        self.skipped = 0

    def read(self, url: str, max_pages: int) -> dict[str, str]:
        """Each page's address and text."""
        first = fetch_page(self._context, url)
        self._start = parse_url(first.url)
        self._take(first, 0)
        robots = self._robots()
        pause = float(robots.crawl_delay(_AGENT) or 0)
        tries = 2 * max_pages
        while self.waiting and len(self._texts) < max_pages and tries:
            if time.monotonic() + pause >= self._deadline:
                break
            address = min(self.waiting, key=lambda each: self.waiting[each].urgency)
            depth = self.waiting.pop(address).depth
            if not robots.can_fetch(_AGENT, address):
                self.skipped += 1
                continue
            time.sleep(pause)
            tries -= 1
            if self._visit(address, depth) == 429:
                break
        return self._texts

    def _visit(self, address: str, depth: int) -> int | None:
        page = self._context.web.get_linked(address, self._deadline)
        if page and page.status < 300 and is_same_origin(parse_url(page.url), self._start):
            try:
                self._take(page, depth)
            except ToolError:
                self.skipped += 1
        else:
            self.skipped += 1
        return page.status if page else None

    def _take(self, page: Page, depth: int) -> None:
        self._known.add(page.url)
        self.waiting.pop(page.url, None)
        html = as_web_page(page)
        text = html.main_markdown() if html else readable_text(page)
        if text not in self._texts.values():
            self._texts[page.url] = text
        if html and depth < self._max_depth:
            for address, label in html.links().items():
                self._note(address, label, depth + 1)

    def _note(self, address: str, label: str, depth: int) -> None:
        url = parse_or_none(address)
        if url is None or not is_same_origin(url, self._start) or _NOT_READABLE.search(url.path):
            return
        if str(url) in self._known or len(self.waiting) >= _MAX_WAITING:
            return
        self._known.add(str(url))
        shared = len(self._wanted & _stems(f"{label} {unquote(url.path)}"))
        is_elsewhere = not url.path.startswith(self._start.path.rpartition("/")[0] + "/")
        self.waiting[str(url)] = Link(depth, (-shared, is_elsewhere, depth))

    def _robots(self) -> RobotFileParser:
        address = str(self._start.join("/robots.txt"))
        page = self._context.web.get_linked(address, self._deadline)
        rules = page.body.decode("utf-8-sig", "replace") if page and page.status == 200 else ""
        robots = RobotFileParser()
        robots.parse(rules.splitlines())
        return robots


def _stems(text: str) -> set[str]:
    return set(map(stem, keywords(text)))
