"""Searches of the whole web."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from toolcrib.errors import ToolError
from toolcrib.formats.web_page import WebPage, plain_text
from toolcrib.tools.web.search.hits import Hit, Query, Source, from_own_pages
from toolcrib.tools.web.service import FIRECRAWL, Api, Service

_TURNED_AWAY = (
    "DuckDuckGo turned this search away as automated. Try later, or search one site "
    "(site=wikipedia). The owner can set up SearXNG or Brave, which are steadier."
)


def _duckduckgo(service: Service, query: Query) -> list[Hit]:
    # Asking for a later page without the ticket in its "Next" form gets the address blocked.
    next_form: dict[str, str] = {}

    def next_page(number: int, seen: int) -> list[Hit]:
        nonlocal next_form
        if number == 1:
            reply = service.get("/html/", q=_without_bangs(query))
        elif next_form:
            reply = service.post_form("/html/", next_form)
        else:
            return []
        tree = WebPage(reply.body, "utf-8", reply.url).tree
        fields = tree.xpath("//form[.//input[@value='Next']][1]//input[@name]")
        next_form = {field.get("name"): field.get("value", "") for field in fields}
        if reply.status == 202 or tree.xpath("//*[@id='challenge-form']"):
            if seen > query.start:
                return []
            raise ToolError(_TURNED_AWAY)
        hits = [
            Hit(
                title=result.xpath("string(.//h2)"),
                url=_unwrapped(result.xpath("string(.//h2//a/@href)")),
                snippet=result.xpath("string(.//*[contains(@class, 'result__snippet')])"),
            )
            for result in tree.find_class("result__body")
        ]
        return [hit for hit in hits if hit.url and "duckduckgo.com/y.js" not in hit.url]

    return from_own_pages(query, next_page)


def _without_bangs(query: Query) -> str:
    """To DuckDuckGo and SearXNG, a word such as !g means: hand the query to another site."""
    return re.sub(r'(?<!\S)![^\s"]*(?!\S)', r'"\g<0>"', query.text)


def _unwrapped(link: str) -> str:
    return parse_qs(urlsplit(link).query).get("uddg", [link])[0]


def _duckduckgo_images(service: Service, query: Query) -> list[Hit]:
    text = _without_bangs(query)
    ticket = re.search(rb"""vqd=["']?([\w-]+)""", service.get("/", q=text).body)
    if ticket is None:
        raise ToolError(_TURNED_AWAY)
    asked = {"q": text, "o": "json", "p": 1, "vqd": ticket[1].decode()}

    def next_page(number: int, _seen: int) -> list[Hit]:
        referer = {"Referer": f"{service.address}/"}
        reply = json.loads(service.get("/i.js", referer, **asked, s=100 * (number - 1)).body)
        return [Hit(each["title"], each["url"], image=each["image"]) for each in reply["results"]]

    return from_own_pages(query, next_page)


def _searxng(service: Service, query: Query) -> list[Hit]:
    def next_page(number: int, seen: int) -> list[Hit]:
        category = "images" if query.images else "general"
        reply = service.get_json(
            "/search", q=_without_bangs(query), format="json", categories=category, pageno=number
        )
        if not (seen or reply["results"]) and (failed := reply.get("unresponsive_engines")):
            causes = ", ".join(": ".join(each[:2]) for each in failed)
            raise ToolError(f"searxng found nothing, and some of its engines failed ({causes}).")
        return [
            Hit(
                each["title"],
                each["url"],
                each.get("content") or "",
                each.get("img_src") or "" if query.images else "",
            )
            for each in reply["results"]
        ]

    return from_own_pages(query, next_page)


def _brave(service: Service, query: Query) -> list[Hit]:
    if query.images:  # Its image search has no pages.
        reply = service.get_json(
            "/res/v1/images/search", q=query.text, count=query.start + query.count
        )
        return [
            Hit(each["title"], each["url"], image=each["properties"]["url"])
            for each in reply["results"][query.start :]
        ]
    reply = service.get_json(
        "/res/v1/web/search", q=query.text, count=query.count, offset=query.page - 1
    )
    return [
        Hit(plain_text(each["title"]), each["url"], plain_text(each.get("description", "")))
        for each in reply.get("web", {}).get("results", [])
    ]


def _firecrawl(service: Service, query: Query) -> list[Hit]:
    kind = "images" if query.images else "web"
    limit = min(query.start + query.count, 100)
    body = {"query": query.text, "limit": limit, "sources": [{"type": kind}]}
    results = service.post_json("/v2/search", body)["data"].get(kind, [])
    return [
        Hit(
            each.get("title", ""),
            each["url"],
            each.get("description", ""),
            each.get("imageUrl", ""),
        )
        for each in results[query.start :]
        if each.get("url")
    ]


_BRAVE = Api(
    "brave", "https://api.search.brave.com", "brave_api_key", ("X-Subscription-Token", "{}")
)
CONFIGURABLE = {
    "searxng": Source(Api("searxng"), _searxng),
    "brave": Source(_BRAVE, _brave),
    "firecrawl": Source(FIRECRAWL, _firecrawl),
}
KEYLESS = Source(Api("duckduckgo", "https://html.duckduckgo.com"), _duckduckgo)
KEYLESS_IMAGES = Source(Api("duckduckgo", "https://duckduckgo.com"), _duckduckgo_images)
