"""From whatever a user calls the docs to the API that they describe."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import parse_qs, urljoin, urlsplit

import msgspec

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.guard.transport import Page
from toolcrib.guard.web_urls import is_same_origin, parse_url
from toolcrib.store.text_cache import TextCache
from toolcrib.text.decoding import NotText, decode
from toolcrib.tools.api.crawling import crawl, markdown_of
from toolcrib.tools.api.openapi import from_spec
from toolcrib.tools.api.operations import Api
from toolcrib.tools.api.prose import from_prose
from toolcrib.tools.api.spec_text import parse_spec

MAX_FILE_BYTES = 100_000_000
_FRESH_SECONDS = 3600
_MAX_LINKED = 5
_USUAL_NAMES = ("openapi.json", "swagger.json", "openapi.yaml")
_USUAL_PATHS = ("v3/api-docs", "v2/api-docs", "swagger/v1/swagger.json", "api/openapi.json")
_ADDRESS = r"""[^\s"'`<>()]{1,300}"""
# How Swagger UI, Redoc, RapiDoc, Scalar and Stoplight are told their spec; then any likely link.
_SPEC_LINKS = (
    re.compile(
        r"""(?:spec-?url|data-url|data-source|apiDescriptionUrl|Redoc\.init|\burl)["']?\s*[=:(]\s*"""
        rf"""["'`]({_ADDRESS})["'`]""",
        re.IGNORECASE,
    ),
    re.compile(rf"""["'(]((?=[^\s"']{{0,300}}(?:openapi|swagger|spec|api-docs)){_ADDRESS})["')]"""),
)
_NOT_A_SPEC = re.compile(r"\.(?:css|js|png|svg|ico|html?|jpe?g|woff2?)(?:[?#]|$)|^#|^data:")
_VIEWER = re.compile(r"swagger|openapi|redoc|rapi-?doc|api-reference|elements-api", re.IGNORECASE)
_SPEC_ENDING = re.compile(r"\.(?:json|ya?ml)(?:\?|$)")
_INITIALIZER = re.compile(rf"""src=["']((?:{_ADDRESS})?swagger-(?:initializer|ui-init)\.js)""")
_EMBEDDED = re.compile(
    r"""["']?\b(?:swaggerDoc|spec|data)["']?\s*[:=]\s*(?=\{\s*"(?:openapi|swagger|info)")"""
)


def load_api(context: Context, docs: str, goal: str = "") -> Api:
    """`goal` steers the choice of pages, where the docs are prose."""
    docs = re.sub(r"^(?=(?:localhost|[\d.]{7,15}):\d)", "http://", docs.strip())
    api = _from_web(context, docs, goal) if _is_url(context, docs) else _from_file(context, docs)
    if not api.operations:
        raise ToolError(
            f"No operations were found in {docs}. Give the URL of the API's OpenAPI spec or "
            "reference page, or send the request with http_request."
        )
    return api


def _is_url(context: Context, docs: str) -> bool:
    if re.match(r"(?i)https?://", docs):
        return True
    is_file = _SPEC_ENDING.search(docs) and "/" not in docs
    if is_file or not re.match(r"(?:[\w-]+\.)+(?!md$|txt$|html?$)[a-z]{2,}(?:/|$)", docs):
        return False
    with suppress(ToolError):
        context.files.locate(docs)
        return False
    return True


def _from_file(context: Context, name: str) -> Api:
    file = context.files.locate(name)
    with context.files.open(file) as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise ToolError(f"{name} is larger than {MAX_FILE_BYTES // 1_000_000} MB.")
    if context.files.hides(file) or not (text := _text(content)):
        raise ToolError(f"{name} is not a spec or a page of documentation.")

    def read() -> Api:
        if spec := parse_spec(text) or _embedded_spec(text):
            return from_spec(spec, "")
        return from_prose([markdown_of(content, "")], "")

    return _cached(context, hashlib.sha256(content).hexdigest(), read)


def _from_web(context: Context, url: str, goal: str) -> Api:
    # The guard has to pass this host for each conversation, even when the cache has the answer.
    head = context.web.request("HEAD", url)
    marks = [head.headers.get(name) for name in ("etag", "last-modified", "content-length")]
    key = f"{url} {marks} {time.time() // _FRESH_SECONDS}"

    def find_spec() -> Api:
        page = context.web.get(url)
        spec = _spec_for(context, page)
        if spec is None and page.status >= 300:
            raise ToolError(f"{page.url} answered with HTTP status {page.status}, not with docs.")
        return spec or Api("", "", [], [])

    api = _cached(context, key, find_spec)
    return api if api.operations else from_prose(crawl(context, url, goal, key), head.url)


def _cached(context: Context, key: str, read: Callable[[], Api]) -> Api:
    cache = TextCache(context.settings.home)
    if stream := cache.open(f"api {key}"):
        with stream, suppress(msgspec.DecodeError):
            return msgspec.json.decode(stream.read(), type=Api)
    api = read()
    cache.keep(f"api {key}", [msgspec.json.encode(api)])
    return api


def _spec_for(context: Context, page: Page) -> Api | None:
    text = _text(page.body)
    if spec := parse_spec(text) or _embedded_spec(text):
        return from_spec(spec, page.url)
    for script in _INITIALIZER.findall(text)[:1]:
        if found := _fetch(context, urljoin(page.url, script)):
            text = _text(found.body) + text
    if spec := _embedded_spec(text):
        return from_spec(spec, page.url)
    for url in dict.fromkeys([*_linked(text, page.url), *_usual(page.url)]):
        if (found := _fetch(context, url)) and (spec := parse_spec(_text(found.body))):
            return from_spec(spec, found.url)
    return None


def _embedded_spec(text: str) -> dict[str, object] | None:
    if match := _EMBEDDED.search(text):
        with suppress(ValueError, RecursionError):
            spec = json.JSONDecoder().raw_decode(text, match.end())[0]
            return spec if "paths" in spec else None
    return None


def _linked(text: str, url: str) -> list[str]:
    given = parse_qs(urlsplit(url).query).get("url", [])
    links = [link for pattern in _SPEC_LINKS for link in pattern.findall(text)]
    own, is_viewer, found = parse_url(url), _VIEWER.search(text), []
    for link in dict.fromkeys(given + links):
        with suppress(ToolError):
            target = parse_url(link.replace("\\/", "/"), own)
            is_file = _SPEC_ENDING.search(link)
            if is_same_origin(target, own):
                is_likely = is_file or (is_viewer and "/" in link)
            else:
                is_likely = is_file and (is_viewer or _VIEWER.search(link))
            # Swagger UI ships pointing at its own demonstration.
            if is_likely and not _NOT_A_SPEC.search(link) and "petstore.swagger" not in link:
                found.append(str(target))
    return found[:_MAX_LINKED]


def _usual(url: str) -> Iterator[str]:
    for name in _USUAL_NAMES:
        yield urljoin(url, name)
        yield urljoin(url.partition("?")[0].rstrip("/") + "/", name)
    for path in (*_USUAL_NAMES, *_USUAL_PATHS):
        yield urljoin(url, f"/{path}")


def _fetch(context: Context, url: str) -> Page | None:
    """The page supplied this address, or it is a fixed one on the page's host."""
    context.web.note_links(url)
    with suppress(ToolError):
        page = context.web.get(url)
        return page if page.status == 200 else None
    return None


def _text(content: bytes) -> str:
    with suppress(NotText):
        return decode(content)
    return ""
