"""Picks who answers a search, and words the answer."""

from dataclasses import asdict, replace

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import Refused, SetupError, ToolError
from toolcrib.text.tokens import shorten
from toolcrib.tools.web.search import engines, sites
from toolcrib.tools.web.search.hits import Hit, Query, Source
from toolcrib.tools.web.service import Service

_MAX_SITES = 5
_MAX_QUERY_CHARACTERS = 400
_TITLE_TOKENS = 40
_SNIPPET_TOKENS = 70


def search(context: Context, query: Query, site: str) -> Result:
    if not 0 < len(query.text) <= _MAX_QUERY_CHARACTERS:
        raise ToolError(f"Give a query of 1 to {_MAX_QUERY_CHARACTERS} characters.")
    domains = [sites.domain_of(each) for each in site.split(",") if each.strip()]
    if len(domains) > _MAX_SITES:
        raise ToolError(f"Search at most {_MAX_SITES} sites at once.")
    hits: list[Hit] = []
    failures = []
    for domain in dict.fromkeys(domains) or [""]:
        try:
            hits += _hits_at(context, query, domain)
        except (ToolError, SetupError) as error:
            if len(domains) < 2 or isinstance(error, Refused):
                raise
            failures.append(f"[{domain}: {error}]")
    text = "\n\n".join([*map(_shown, hits), *failures]) or "Nothing was found. Try other words."
    return Result(text, {"results": list(map(asdict, hits))}, ok=bool(hits or not failures))


def _hits_at(context: Context, query: Query, domain: str) -> list[Hit]:
    if not query.images and (source := sites.source_for(domain)):
        hits = _ask(context, source, query)
        if hits or source.api.name != "pypi":  # PyPI knows only exact names.
            return hits
    if domain:
        query = replace(query, text=f"{query.text} site:{domain}")
    return _ask(context, _engine(context, query), query)


def _engine(context: Context, query: Query) -> Source:
    """One that fails is not replaced by another, which the owner may not want to see the query."""
    chosen = context.settings.search_provider
    for name, source in engines.CONFIGURABLE.items():
        service = Service(context, source.api)
        if chosen == name or (chosen == "auto" and service.is_set_up):
            service.require_set_up()
            return source
    return engines.KEYLESS_IMAGES if query.images else engines.KEYLESS


def _ask(context: Context, source: Source, query: Query) -> list[Hit]:
    service = Service(context, source.api)
    with service.reading():
        hits = [_tidied(hit) for hit in source.search(service, query)[: query.count]]
    service.web.note_links(" ".join(f"{hit.url} {hit.image}" for hit in hits))
    return hits


def _tidied(hit: Hit) -> Hit:
    return Hit(
        title=shorten(" ".join((hit.title or "").split()), _TITLE_TOKENS),
        url=hit.url.replace(" ", "%20"),
        snippet=shorten(" ".join((hit.snippet or "").split()), _SNIPPET_TOKENS),
        image=(hit.image or "").replace(" ", "%20"),
    )


def _shown(hit: Hit) -> str:
    lines = [hit.image, f"on {hit.url}"] if hit.image else [hit.url, hit.snippet]
    return "\n".join(filter(None, [hit.title, *lines]))
