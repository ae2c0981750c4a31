"""Searches of single sites, through their own APIs."""

import re
from urllib.parse import quote, urlencode

from toolcrib.errors import ToolError
from toolcrib.formats.feeds import read_feed
from toolcrib.formats.web_page import plain_text
from toolcrib.text.ranking import FILLER, keywords
from toolcrib.tools.web.search.hits import Hit, Query, Source, from_own_pages
from toolcrib.tools.web.search.youtube import search_youtube
from toolcrib.tools.web.service import Api, Service

_NPM_CHARACTERS = 64
_ARXIV_ID = re.compile(r"(?i)(?:arxiv: ?)?((?:\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(?:v\d+)?)")


def _github(service: Service, query: Query) -> list[Hit]:
    # GitHub may refuse a search of issues that lacks one of these two spellings.
    text = re.sub(r"\btype:(?=issue\b)", "is:", query.text)
    text = re.sub(r"\b(is|type):(pr|pull-request)\b", "is:pull-request", text)
    paging = {"q": text, "per_page": query.count, "page": query.page}
    if re.search(r"\bis:(issue|pull-request)\b", text):
        issues = service.get_json("/search/issues", **paging)["items"]
        return [
            Hit(f"{each['title']} ({each['state']})", each["html_url"], each.get("body") or "")
            for each in issues
        ]
    return [
        Hit(
            f"{each['full_name']} ({each['stargazers_count']:,} stars)",
            each["html_url"],
            each.get("description") or "",
        )
        for each in service.get_json("/search/repositories", **paging)["items"]
    ]


def _npm(service: Service, query: Query) -> list[Hit]:
    text = query.text
    if len(text) > _NPM_CHARACTERS:
        text = " ".join(word for word in text.split() if word.lower() not in FILLER)
    if not 2 <= len(text) <= _NPM_CHARACTERS:
        raise ToolError(f"npm takes a query of 2 to {_NPM_CHARACTERS} characters. Give keywords.")
    asked = {"text": text, "size": query.count, "from": query.start}
    packages = (each["package"] for each in service.get_json("/-/v1/search", **asked)["objects"])
    return [
        Hit(
            f"{each['name']} {each['version']}",
            f"https://www.npmjs.com/package/{each['name']}",
            each.get("description") or "",
        )
        for each in packages
    ]


def _pypi(service: Service, query: Query) -> list[Hit]:
    """Its API can only look up an exact name."""
    if query.page > 1 or not re.fullmatch(r"\w[\w.-]*", query.text):
        return []
    page = service.web.get(f"{service.address}/pypi/{query.text}/json")
    if page.status == 404:
        return []
    info = service.json_in(page)["info"]
    return [Hit(f"{info['name']} {info['version']}", info["package_url"], info["summary"] or "")]


def _arxiv(service: Service, query: Query) -> list[Hit]:
    asked = {**_arxiv_terms(query.text), "start": query.start, "max_results": query.count}
    page = service.web.get(f"{service.address}/api/query?{urlencode(asked)}")
    feed = read_feed(page.body, page.url)
    # An error is a feed too, whatever its status.
    if feed and [each.title for each in feed.items] == ["Error"]:
        raise ToolError(f"arxiv refused the query: {feed.items[0].summary}")
    service.checked(page)
    if feed is None:
        raise ValueError("not a feed")
    return [Hit(f"{each.title} ({each.date[:10]})", each.url, each.summary) for each in feed.items]


def _arxiv_terms(text: str) -> dict[str, str]:
    if paper := _ARXIV_ID.fullmatch(text):
        return {"id_list": paper[1]}
    if re.search(r"\b(ti|au|abs|co|jr|cat|rn|id|all|submittedDate):\S", text):
        return {"search_query": text}
    # Bare words would be joined with OR.
    phrase = r'"[^"]+"'
    terms = [*re.findall(phrase, text), *keywords(re.sub(phrase, " ", text))] or text.split()
    return {"search_query": " AND ".join(f"all:{term}" for term in terms)}


def _mdn(service: Service, query: Query) -> list[Hit]:
    def next_page(number: int, _seen: int) -> list[Hit]:  # Always ten to a page.
        reply = service.get_json("/api/v1/search", q=query.text, locale="en-US", page=number)
        return [
            Hit(each["title"], f"https://developer.mozilla.org{each['mdn_url']}", each["summary"])
            for each in reply["documents"]
        ]

    return from_own_pages(query, next_page)


def _microsoft_learn(service: Service, query: Query) -> list[Hit]:
    paging = {"$top": query.count, "$skip": query.start}
    reply = service.get_json("/api/search", search=query.text, locale="en-us", **paging)
    return [
        Hit(each["title"], each["url"], each.get("description") or "") for each in reply["results"]
    ]


def _wikipedia(service: Service, query: Query) -> list[Hit]:
    paging = {"srlimit": query.count, "sroffset": query.start}
    reply = service.get_json(
        "/w/api.php", action="query", list="search", format="json", srsearch=query.text, **paging
    )
    if "error" in reply:
        raise ToolError(f"wikipedia refused the query: {reply['error']['info']}")
    return [
        Hit(
            each["title"],
            f"{service.address}/wiki/{quote(each['title'].replace(' ', '_'))}",
            plain_text(each["snippet"]),
        )
        for each in reply["query"]["search"]
    ]


_GITHUB = Api("github", "https://api.github.com", "github_token", key_is_optional=True)
SITES = {
    "github.com": Source(_GITHUB, _github),
    "npmjs.com": Source(Api("npm", "https://registry.npmjs.org"), _npm),
    "pypi.org": Source(Api("pypi", "https://pypi.org"), _pypi),
    "arxiv.org": Source(Api("arxiv", "https://export.arxiv.org"), _arxiv),
    "developer.mozilla.org": Source(Api("mdn", "https://developer.mozilla.org"), _mdn),
    "learn.microsoft.com": Source(Api("mslearn", "https://learn.microsoft.com"), _microsoft_learn),
    "wikipedia.org": Source(Api("wikipedia", "https://en.wikipedia.org"), _wikipedia),
    "youtube.com": Source(Api("youtube", "https://www.youtube.com"), search_youtube),
}
_NAMES = {source.api.name: domain for domain, source in SITES.items()} | {
    "microsoft": "learn.microsoft.com",
    "microsoftlearn": "learn.microsoft.com",
    "stackoverflow": "stackoverflow.com",
    "reddit": "reddit.com",
}


def domain_of(site: str) -> str:
    """From a site's name, domain or address. A path is kept."""
    plain = re.sub(r"^(site:)?(https?://)?(www\.)?", "", site.strip().lower()).rstrip("/")
    domain = _NAMES.get(re.sub(r"[\s_-]", "", plain), plain)
    if "." not in domain or re.search(r"\s", domain):
        raise ToolError(f"site is a domain such as example.org, or one of: {', '.join(_NAMES)}.")
    return domain


def source_for(domain: str) -> Source | None:
    if re.fullmatch(r"[a-z-]+\.wikipedia\.org", domain):
        return Source(Api("wikipedia", f"https://{domain}"), _wikipedia)
    return SITES.get(domain)
