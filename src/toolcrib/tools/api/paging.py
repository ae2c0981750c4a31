"""Works out the request for a list's next page."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.guard.web_urls import is_same_origin, parse_url
from toolcrib.tools.api.operations import Operation, Parameter
from toolcrib.tools.api.replies import Reply, records_in
from toolcrib.tools.api.requests import Request
from toolcrib.tools.api.schemas import as_dict

_NEXT_LINK = re.compile(r"""<([^<>]*)>[^<]*?rel=["']?next\b""")
_PAGING_LINK = re.compile(r"""rel=["']?(?:first|prev|last)""")
_HOLDERS = ("links", "meta", "paging", "pagination", "pageinfo", "responsemetadata")
_LINKS = ("next", "nexturl", "nextlink", "nextpageurl", "nextpage", "odatanextlink")
_CURSORS = ("nextcursor", "nextpagetoken", "nexttoken", "endcursor", "next", "offset", "after")
_CURSOR_PARAMETERS = ("cursor", "startcursor", "pagetoken", "nexttoken", "after", "next", "offset")
_TOTALS = ("total", "totalcount", "totalresults", "totalelements", "count")
_ENDINGS = {"hasmore", "hasnextpage", "totalpages", "lastpage", *_LINKS}
_SIZES = {"perpage", "pagesize", "limit", "size"}


@dataclass(frozen=True)
class NextPage:
    request: Request
    is_guess: bool = False
    """The reply does not say whether there is more."""
    may_repeat: bool = False
    """It is page 1, of a list that may count from 0 or from 1."""


def next_page(reply: Reply, operation: Operation) -> NextPage | None:
    if not (records := records_in(reply.value)):
        return None
    facts = _facts(reply.value)
    header = _NEXT_LINK.search(reply.headers.get("link", ""))
    links = [header and header[1], *(facts.get(name) for name in _LINKS)]
    for link in (as_dict(each).get("href", each) for each in links):
        if isinstance(link, str) and link.startswith(("http://", "https://", "/", "?")):
            following = _following(reply.request, link)
            return NextPage(following) if following else None
    if facts.get("hasmore") is False or facts.get("hasnextpage") is False:
        return None
    if total := reply.headers.get("x-total-count", "")[:18]:
        facts.setdefault("total", int(total) if total.isdecimal() else None)
    if facts.get("count") == len(records):
        del facts["count"]  # As likely the page's size as the list's.
    named = {_plain(each.name): each for each in operation.parameters if each.place == "query"}
    sent = {_plain(name): value for name, value in reply.request.query}
    first_page = 0 if "page" in named and _counts_from_zero(named["page"], facts, sent) else 1
    if step := _step(facts, records, sent, set(named), first_page):
        return NextPage(_turned(reply.request, named[step[0]], step[1]))
    has_total = any(isinstance(facts.get(name), int) for name in _TOTALS)
    if has_total or _ENDINGS & facts.keys() or _PAGING_LINK.search(reply.headers.get("link", "")):
        return None
    return _guess(reply.request, len(records), named, sent)


def _guess(
    request: Request, count: int, named: dict[str, Parameter], sent: dict[str, str]
) -> NextPage | None:
    # Only the default size tells a short page: a server may give fewer than it was asked for.
    sizes = (named[name].schema.get("default") for name in named.keys() & (_SIZES - sent.keys()))
    if any(isinstance(size, int) and count < size for size in sizes):
        return None
    name = next((name for name in ("offset", "skip", "page") if name in named), None)
    name = "page" if "page" in named and "page" in sent else name
    if name is None or not sent.get(name, "0").isdecimal():
        return None
    if name != "page":
        return NextPage(_turned(request, named[name], _number(sent.get(name), 0) + count), True)
    current = sent.get(name, str(named[name].schema.get("default", "")))
    following = _turned(request, named[name], _number(current, 0) + 1)
    return NextPage(following, is_guess=True, may_repeat=not current.isdecimal())


def _turned(request: Request, parameter: Parameter, value: object) -> Request:
    others = [pair for pair in request.query if pair[0] != parameter.name]
    return replace(request, query=[*others, (parameter.name, str(value))])


def _counts_from_zero(page: Parameter, facts: dict[str, Any], sent: dict[str, str]) -> bool:
    own_numbers = (facts.get(name) for name in ("page", "number", "currentpage"))
    signs = (page.schema.get("default"), sent.get("page"), *own_numbers)
    return "0" in map(str, signs)


def _step(
    facts: dict[str, Any],
    records: list[Any],
    sent: dict[str, str],
    accepted: set[str],
    first_page: int,
) -> tuple[str, object] | None:
    """The parameter that turns the page, and its next value."""
    cursors = [facts[name] for name in _CURSORS if facts.get(name) and isinstance(facts[name], str)]
    takers = [name for name in _CURSOR_PARAMETERS if name in accepted]
    if cursors and takers:
        return takers[0], cursors[0]
    if facts.get("hasmore") and "startingafter" in accepted:
        return "startingafter", as_dict(records[-1]).get("id")
    total = next((facts[name] for name in _TOTALS if isinstance(facts.get(name), int)), 0)
    for name in accepted & {"offset", "skip"}:
        reached = _number(sent.get(name), 0) + len(records)
        return (name, reached) if reached < total or facts.get("hasmore") else None
    page = _number(sent.get("page"), first_page)
    last = facts.get("totalpages", facts.get("lastpage"))
    pages_read = page + 1 - first_page
    has_more = pages_read < last if isinstance(last, int) else pages_read * len(records) < total
    return ("page", page + 1) if "page" in accepted and (has_more or facts.get("hasmore")) else None


def _following(request: Request, link: str) -> Request | None:
    """Only on the request's own origin, since the key goes along."""
    with suppress(ToolError):
        own = parse_url(request.url)
        url = parse_url(link, own)
        # Behind a proxy a server often names itself wrongly, but the query is still right.
        if is_same_origin(url, own) or url.path == own.path:
            address = own.copy_with(raw_path=url.raw_path.partition(b"?")[0])
            return replace(request, address=str(address), query=url.params.multi_items())
    return None


def _facts(value: Any) -> dict[str, Any]:
    facts = {_plain(name): each for name, each in as_dict(value).items()}
    only = list(facts.values()) if len(facts) == 1 else []
    for holder in (*only, *(facts.get(name) for name in _HOLDERS)):
        facts = {_plain(name): each for name, each in as_dict(holder).items()} | facts
    return facts


def _plain(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def _number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 18 else default
