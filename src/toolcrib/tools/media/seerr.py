"""Seerr (also Overseerr and Jellyseerr), which takes requests for films and series."""

import json
import re
from contextlib import suppress
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.secrets import MASK, reference_to
from toolcrib.text.wording import counted

Filter = Literal["all", "pending", "approved", "processing", "available", "failed"]

_KEY = "seerr_api_key"
_REQUEST_STATES = dict(enumerate(("pending", "approved", "declined", "failed", "completed"), 1))
_MEDIA_STATES = {2: "requested", 3: "on its way", 4: "partly available", 5: "available"}
_MEDIA_STATES[6] = "blocklisted or deleted"  # The first in Seerr, the second in Overseerr.
_SECRET_FIELD = re.compile(r"(?i)key$|token|secret|pass|webhook|authheader")


@tool(
    Effect.FETCHES,
    keywords="overseerr jellyseerr requests pending movies films series plex jellyfin",
    examples=[("Which requests are pending in Seerr?", {"state": "pending"})],
    verbatim=True,
)
def seerr_status(
    context: Context, state: Filter = "all", *, limit: Annotated[int, Meta(ge=1, le=50)] = 10
) -> Result:
    """Show Seerr's version and its latest requests.

    Args:
        state: Only requests in this state.
        limit: The most to show.
    """
    version = _ask(context, "GET", "status")["version"]
    found = _ask(context, "GET", f"request?take={limit}&filter={state}&sort=added")
    lines = [f"Seerr {version}, {counted(found['pageInfo']['results'], 'request')}."]
    for request in found["results"]:
        kind, number = request["media"]["mediaType"], request["media"]["tmdbId"]
        title = "title unknown"
        with suppress(ToolError):  # Seerr answers 500 for one that TMDB has dropped.
            title = _title(_ask(context, "GET", f"{kind}/{number}"))
        lines.append(f"request {request['id']}: {title}, {kind} {number}, {_state(request)}")
    return Result("\n".join(lines), {"version": version, "count": found["pageInfo"]["results"]})


@tool(
    Effect.FETCHES,
    keywords="overseerr jellyseerr find movie film series show available plex jellyfin",
    examples=[("Is Metropolis in Seerr?", {"query": "Metropolis"})],
)
def seerr_search(context: Context, query: str) -> Result:
    """Look for a film or series in Seerr, and tell whether it is available.

    Args:
        query: Its title.
    """
    # Seerr refuses a + for a space.
    found = _ask(context, "GET", f"search?query={quote(query, safe='')}")["results"]
    titles = [
        {
            "kind": each["mediaType"],
            "id": each["id"],
            "title": _title(each),
            "state": _MEDIA_STATES.get((each.get("mediaInfo") or {}).get("status", 0), "not here"),
        }
        for each in found
        if each["mediaType"] in ("movie", "tv")
    ]
    lines = ["{kind} {id}: {title}, {state}".format(**each) for each in titles]
    return Result("\n".join(lines) or f"Seerr found nothing for {query!r}.", {"results": titles})


@tool(
    Effect.ACTS,
    keywords="overseerr jellyseerr ask for order movie film series show season",
    examples=[("Request movie 19 in Seerr", {"kind": "movie", "id": 19})],
    verbatim=True,
)
def seerr_request(
    context: Context, kind: Literal["movie", "tv"], id: int, seasons: list[int] | None = None
) -> Result:
    """Request a film or series in Seerr.

    Args:
        kind: As seerr_search shows it.
        id: As seerr_search shows it.
        seasons: A series' seasons. By default, all.
    """
    body: dict[str, Any] = {"mediaType": kind, "mediaId": id}
    body |= {"seasons": seasons or "all"} if kind == "tv" else {}
    made = _ask(context, "POST", "request", body)
    if "id" not in made:
        raise ToolError(f"Seerr made no request: {made.get('message')}")
    return Result(f"Request {made['id']} is {_state(made)}.", {"request": made["id"]})


@tool(
    Effect.ACTS,
    keywords="overseerr jellyseerr raw endpoint approve decline",
    examples=[("Approve Seerr request 7", {"endpoint": "request/7/approve", "method": "post"})],
)
def seerr_call(
    context: Context,
    endpoint: str,
    method: Literal["get", "post", "put", "delete"] = "get",
    body: dict[str, Any] | None = None,
) -> Result:
    """Call any endpoint of Seerr's API.

    Args:
        endpoint: What follows /api/v1/, such as request/count.
        method: All but get are asked first.
        body: The JSON to send.
    """
    endpoint = endpoint.strip().lstrip("/").removeprefix("api/v1/")
    route = unquote(endpoint.partition("?")[0]).lower()
    if not re.fullmatch(r"[\w-]+(/[\w-]+)*/?", route):
        raise ToolError("endpoint is a path below /api/v1/, such as request/count.")
    # They hold the keys of Plex, Sonarr and the rest, and some act on a mere GET.
    if route.startswith("settings"):
        raise Refused("Refused: Seerr's settings hold other services' keys.")
    reply = _masked(_ask(context, method.upper(), endpoint, body))
    return Result(json.dumps(reply, ensure_ascii=False), {"reply": reply})


def _ask(context: Context, method: str, endpoint: str, body: dict[str, Any] | None = None) -> Any:
    address = context.web.service_address("seerr")
    if not address or not context.web.has_secret(_KEY):
        raise ToolError(
            "Seerr is not set up. The owner adds seerr=http://HOST:PORT to the setting services, "
            f"and runs `toolcrib secret set {_KEY} --host HOST:PORT`."
        )
    headers = {"X-Api-Key": reference_to(_KEY), "Content-Type": "application/json"}
    content = json.dumps(body).encode() if body else b""
    url = f"{address.removesuffix('/api/v1')}/api/v1/{endpoint}"
    page = context.web.for_service("seerr").request(method, url, headers, content)
    if page.status >= 300:
        raise ToolError(f"Seerr answered {page.status}: {page.body[:200].decode(errors='replace')}")
    try:
        return json.loads(page.body or "{}")
    except ValueError:
        raise ToolError("The address for seerr in the setting services is not Seerr's.") from None


def _title(media: dict[str, Any]) -> str:
    year = (media.get("releaseDate") or media.get("firstAirDate") or "")[:4]
    return f"{media.get('title') or media.get('name')}" + f" ({year})" * bool(year)


def _state(request: dict[str, Any]) -> str:
    return _REQUEST_STATES.get(request["status"], "in an unknown state")


def _masked(value: Any) -> Any:
    if isinstance(value, list):
        return [_masked(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: MASK if item and _SECRET_FIELD.search(name) else _masked(item)
        for name, item in value.items()
    }
