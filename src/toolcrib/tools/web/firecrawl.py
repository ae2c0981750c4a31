"""Firecrawl, a service that fetches and works pages on its own machines."""

import json
import re
import time
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.tools.web.patience import deadline_of
from toolcrib.tools.web.service import FIRECRAWL, Service

_POLL_SECONDS = 1
_LONGEST_SECONDS = 600
_MAX_RESULT_PAGES = 50
_NEEDS = {
    "scrape": "url",
    "map": "url",
    "search": "prompt",
    "crawl": "url or job",
    "agent": "prompt or job",
    "interact": "job",
}


@tool(
    Effect.ACTS,
    keywords="scraping service",
    examples=[
        ("Map https://example.org with Firecrawl", {"action": "map", "url": "https://example.org"})
    ],
)
def firecrawl_run(
    context: Context,
    action: Literal["scrape", "map", "search", "crawl", "agent", "interact"],
    url: str = "",
    prompt: str = "",
    *,
    job: str = "",
    limit: Annotated[int, Meta(ge=1, le=5000)] = 20,
    code: str = "",
    max_credits: Annotated[int, Meta(ge=1)] = 100,
) -> Result:
    """Use the Firecrawl service, which needs a key.

    Starting a crawl or an agent, and interacting, wait for the owner's approval.

    Args:
        action: interact works the page of an earlier scrape.
        url: The page or site.
        prompt: The words to search or map for, or the task of an agent or an interaction.
        job: A crawl or agent to go on waiting for, or the scrape to interact with.
        limit: The most pages, links or results.
        code: For interact, Playwright code for Node in place of a prompt.
        max_credits: The most that an agent may spend.
    """
    given = {"url": url, "prompt": prompt, "job": job}
    if not any(given[name] for name in _NEEDS[action].split(" or ")):
        raise ToolError(f"{action} needs {_NEEDS[action]}.")
    if not re.fullmatch(r"[\w-]*", job):
        raise ToolError("job is the id that an earlier call gave.")
    service = Service(context, FIRECRAWL)
    service.require_set_up()
    # Firecrawl would fetch a made-up address as surely as we would.
    url = context.web.admit_for_service(url) if url else ""
    with service.reading():
        if action == "scrape":
            result = _scrape(service, url)
        elif action == "map":
            found = service.post_json("/v2/map", {"url": url, "search": prompt, "limit": limit})
            result = _links(found["links"])
        elif action == "search":
            found = service.post_json("/v2/search", {"query": prompt, "limit": min(limit, 100)})
            result = _links(found["data"].get("web", []))
        elif action == "interact":
            result = _interact(service, job, prompt, code)
        else:
            task: dict[str, Any] = {"url": url, "limit": limit}
            if action == "agent":
                task = {"prompt": prompt, "urls": url and [url], "maxCredits": max_credits}
            job = job or service.post_json(f"/v2/{action}", task, acts=True)["id"]
            result = _outcome(service, action, job, deadline_of(context, _LONGEST_SECONDS))
    service.web.note_links(result.text)
    return result


def _scrape(service: Service, url: str) -> Result:
    page = service.post_json("/v2/scrape", {"url": url, "formats": ["markdown"]})["data"]
    facts = page.get("metadata", {})
    if facts.get("statusCode", 200) >= 400:
        raise ToolError(f"{url} answered Firecrawl with HTTP status {facts['statusCode']}.")
    job = facts.get("scrapeId")
    heading = f"[To interact: job={job}]\n" if job else ""
    return Result(heading + page["markdown"], {"job": job})


def _links(links: list[dict[str, Any]]) -> Result:
    lines = (f"{each['url']} {each.get('title') or ''}".rstrip() for each in links)
    return Result("\n".join(lines) or "Nothing was found.", {"links": links})


def _interact(service: Service, job: str, prompt: str, code: str) -> Result:
    if not (prompt or code):
        raise ToolError("interact needs prompt or code.")
    body = {"language": "node", "prompt": prompt, "code": code}
    reply = service.post_json(f"/v2/scrape/{job}/interact", body, acts=True)
    parts = (reply.get(name) for name in ("output", "stdout", "result", "stderr", "error"))
    text = "\n".join(str(part) for part in parts if part)
    return Result(text or "Done.", {"job": job}, ok=reply["success"] and not reply.get("exitCode"))


def _outcome(service: Service, action: str, job: str, deadline: float) -> Result:
    path, again = f"/v2/{action}/{job}", f"Call again with action={action} job={job}."
    try:
        while (reply := service.get_json(path))["status"] in ("scraping", "processing"):
            if time.monotonic() + _POLL_SECONDS >= deadline:
                return Result(f"Firecrawl is still working. {again}", {"job": job})
            time.sleep(_POLL_SECONDS)
        text = _crawled(service, path, reply) if action == "crawl" else ""
    except ToolError as error:
        # The job is running and paid for, so its id must not be lost.
        raise type(error)(f"{error} {again}") from None
    if reply["status"] != "completed":
        raise ToolError(f"The {action} ended as {reply['status']}. {reply.get('error') or ''}")
    if action == "agent":
        text = json.dumps(reply["data"], ensure_ascii=False)
    return Result(text or "No page was read.", {"job": job})


def _crawled(service: Service, path: str, reply: dict[str, Any]) -> str:
    pages = list(reply.get("data", []))
    for _ in range(_MAX_RESULT_PAGES):
        if not reply.get("next") or not reply["data"]:
            break
        # Only the query is taken from the reply, which can't then send the key elsewhere.
        reply = service.get_json(f"{path}?{urlsplit(reply['next']).query}")
        pages += reply["data"]
    texts = [f"[{each['metadata']['sourceURL']}]\n{each.get('markdown', '')}" for each in pages]
    if reply.get("next") and reply["data"]:
        texts.append(f"[Stopped after {len(pages)} pages. Firecrawl holds more.]")
    return "\n\n".join(texts)
