"""One api_call, from the request to the result."""

import json
import re
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import parse_qsl

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.permit import ApprovalNeeded
from toolcrib.store.text_cache import TextCache
from toolcrib.text.tokens import count_tokens, shorten
from toolcrib.text.wording import counted
from toolcrib.tools.api.asking import Asker
from toolcrib.tools.api.client import Client
from toolcrib.tools.api.discovery import load_api
from toolcrib.tools.api.keys import Keys
from toolcrib.tools.api.listing import listing
from toolcrib.tools.api.operations import METHODS, PLACEHOLDER, Api, Operation, path_values
from toolcrib.tools.api.planning import Planner
from toolcrib.tools.api.replies import Reply, records_in
from toolcrib.tools.api.trimming import as_text, trimmed

MAX_REQUEST_CHARACTERS = 4000
_ALL_PAGES = 10
_PLAN_SECONDS = 3600
_SPELT_OUT = re.compile(
    rf"(?:(?P<method>{'|'.join(METHODS)})\s+)?(?P<origin>https?://[^\s/?]+)?"
    r"(?P<path>/[^\s?]*)(?:\?(?P<query>\S*))?",
    re.IGNORECASE,
)
_WANTS_ALL = re.compile(r"\b(?:all|every|how many|count|number of)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Wish:
    docs: str
    request: str
    endpoint: str
    arguments: dict[str, Any]
    pages: int | None = None
    whole: bool = False


def call_api(context: Context, wish: Wish, key: str = "", offered_key: str = "") -> Result:
    if len(wish.request) > MAX_REQUEST_CHARACTERS:
        raise ToolError(
            f"A request is at most {MAX_REQUEST_CHARACTERS:,} characters. "
            "Put long values in arguments."
        )
    api = load_api(context, wish.docs, wish.request)
    client = client_for(context, api, wish, key, offered_key)
    if spelt := _SPELT_OUT.fullmatch(wish.request):
        path = client.path_of(spelt["origin"], spelt["path"]) if spelt["origin"] else spelt["path"]
        operation, values = _named(client, (spelt["method"] or "GET").upper(), path)
        pairs = parse_qsl(spelt["query"] or "", keep_blank_values=True)
        for name, value in pairs:
            if name in operation.named and operation.named[name].required:
                values.setdefault(name, value)
        query = tuple(pair for pair in pairs if values.get(pair[0]) != pair[1])
        reply = client.call(operation, values | wish.arguments, wish.pages or 1, query)
    else:
        reply = _from_words(context, client, wish)
    return result_of(context, client, reply, wish)


def client_for(context: Context, api: Api, wish: Wish, key: str, offered_key: str = "") -> Client:
    allows_http = (wish.endpoint or wish.docs).strip().lower().startswith("http:")
    return Client(context, api, wish.endpoint, Keys(key.strip(), offered_key, allows_http))


def _named(client: Client, method: str, path: str) -> tuple[Operation, dict[str, Any]]:
    """The documented operation that a path is, or else the path as it stands."""
    operations = [each for each in client.api.operations if each.method == method]
    operations.sort(key=lambda each: len(each.in_path))
    prefix = re.sub(r"^\w+://[^/]*", "", client.api.base)
    for spelling in (path, path.removeprefix(prefix)):
        for operation in sorted(operations, key=lambda each: each.path != spelling):
            if (values := path_values(operation, spelling)) is not None:
                given = {n: v for n, v in values.items() if not PLACEHOLDER.fullmatch(v)}
                return operation, given
    if PLACEHOLDER.search(path) or ".." in path.split("/"):
        nearest = listing(client.api, path, 5).text
        raise ToolError(f"The API has no {method} {path}. The nearest are:\n{nearest}")
    return Operation(
        method, path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path
    ), {}


def _from_words(context: Context, client: Client, wish: Wish) -> Reply:
    pages = wish.pages or (_ALL_PAGES if _WANTS_ALL.search(wish.request) else 1)
    waiting = _WaitingPlan(context, wish)

    def send(operation: Operation, values: dict[str, Any]) -> Reply:
        try:
            return client.call(operation, values, pages)
        except ApprovalNeeded:
            waiting.keep(operation, values)
            raise

    if plan := waiting.take(client.api):
        operation, values = plan
    else:
        planner = _planner(context, client, wish)
        operation = planner.operation()
        values = planner.arguments(operation, wish.arguments)
    reply = send(operation, values)
    # After any other failure a write may have happened, and a read would fail again.
    if reply.status not in (400, 404, 422):
        return reply
    second = values
    with suppress(ToolError):
        second = _corrected(_planner(context, client, wish), operation, values, reply, wish)
    try:
        return reply if second == values else send(operation, second)
    except Refused:
        arguments = json.dumps(second, ensure_ascii=False)
        reply.note = f"A correction needs a call of its own: {operation} with {arguments}"
        return reply


def _planner(context: Context, client: Client, wish: Wish) -> Planner:
    if not context.has_model:
        raise ToolError(
            "Nothing was sent. Call again with one of these as request, and its parameters in "
            f"arguments:\n{listing(client.api, wish.request, 8).text}"
        )
    return Planner(client, Asker(context.model, wish.request))


def _corrected(
    planner: Planner, operation: Operation, values: dict[str, Any], reply: Reply, wish: Wish
) -> dict[str, Any]:
    if reply.status == 404:
        return planner.corrected_names(operation, values)
    error = shorten(as_text(reply.value), 80)
    complaint = f"{json.dumps(values, ensure_ascii=False)} failed: {error}"
    return planner.arguments(operation, wish.arguments, complaint)


class _WaitingPlan:
    """An approved call starts anew. Asked again, the model might not give what the owner saw."""

    def __init__(self, context: Context, wish: Wish) -> None:
        self._cache = TextCache(context.settings.home)
        self._key = f"api plan {context.settings.roots} {json.dumps(asdict(wish), sort_keys=True)}"

    def keep(self, operation: Operation, values: dict[str, Any]) -> None:
        self._cache.keep(self._key, [json.dumps([time.time(), str(operation), values]).encode()])

    def take(self, api: Api) -> tuple[Operation, dict[str, Any]] | None:
        if (stream := self._cache.open(self._key)) is None:
            return None
        with stream:
            made, name, values = json.loads(stream.read() or "[0, null, null]")
        self._cache.keep(self._key, [])
        is_fresh = time.time() - made < _PLAN_SECONDS
        return next(
            ((each, values) for each in api.operations if is_fresh and str(each) == name), None
        )


def result_of(context: Context, client: Client, reply: Reply, wish: Wish) -> Result:
    request, records = reply.request, records_in(reply.value)
    is_list = records or reply.value == []
    amount = f", {counted(len(records), 'item')}" if reply.ok and is_list else ""
    lines = [f"{request.method} {request.url}", f"HTTP {reply.status}{amount}"]
    if location := reply.headers.get("location"):
        lines.append(f"location: {location}")
    notes = [reply.note]
    if reply.status == 401 and reply.key_place is None:
        notes.append("No key was sent. Give key, or save one: toolcrib secret set NAME --host HOST")
    room = context.budget - count_tokens("\n".join(lines + notes)) - 30
    shown = reply.value if wish.whole else trimmed(reply.value, wish.request, room)
    if shown is not reply.value:
        notes.append("Trimmed to what was asked; whole=true gives all.")
    text = "\n".join([*lines, *(f"[{note}]" for note in notes if note), as_text(shown)]).rstrip()
    context.web.note_links(text)
    data = {
        "method": request.method,
        "url": request.url,
        "status": reply.status,
        "curl": request.curl(reply.key_place),
        "requests": client.sent,
        "body": reply.value,
    }
    return Result(text, data, ok=reply.ok)
