"""Sends requests to one API: with its key, at its pace, and page after page."""

import time
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.guard.permit import ApprovalNeeded
from toolcrib.guard.policy import Need
from toolcrib.guard.secrets import MASK, Redactor
from toolcrib.guard.web_urls import is_same_origin, parse_url
from toolcrib.tools.api.keys import Keys, places_for
from toolcrib.tools.api.operations import Api, KeyPlace, Operation
from toolcrib.tools.api.paging import next_page
from toolcrib.tools.api.replies import Reply, records_in
from toolcrib.tools.api.requests import Request, build

LONGEST_WAIT_SECONDS = 20
_MAX_WAITS = 2
_SHOWN_OF_A_KEY = 4


class Client:
    def __init__(self, context: Context, api: Api, endpoint: str, keys: Keys) -> None:
        self.api = api
        self.sent: list[str] = []
        self._context = context
        self._endpoint = endpoint.strip()
        self._keys = keys
        self._redactor = Redactor(keys.typed)
        self._seconds_left: float = LONGEST_WAIT_SECONDS

    def base_for(self, operation: Operation) -> str:
        base = operation.base or self.api.base
        if self._endpoint:
            given = parse_url(self._endpoint).copy_with(query=None)
            path = given.path.rstrip("/")
            if not path:  # A host alone keeps the docs' own prefix, such as /api/v1.
                path = parse_url(base).path if "://" in base else base
            elif f"{operation.path}/".startswith(f"{path}/"):
                path = ""
            else:
                path = path.removesuffix(operation.path)
            base = str(given.copy_with(path="/" + path.lstrip("/")))
        if "://" not in base or "{" in base:
            raise ToolError("The docs don't say where the API is. Give its base URL as endpoint.")
        return base.rstrip("/")

    def path_of(self, origin: str, path: str) -> str:
        """A whole address, such as a reply's first line, as a path of this API."""
        base = self.base_for(Operation("GET", "/"))
        if not is_same_origin(parse_url(origin), parse_url(base)):
            raise ToolError(f"The API is at {base}. To call {origin}, give that as endpoint.")
        prefix = parse_url(base).path.rstrip("/")
        return path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path

    def call(
        self,
        operation: Operation,
        arguments: dict[str, Any],
        pages: int = 1,
        query: tuple[tuple[str, str], ...] = (),
    ) -> Reply:
        base = self.base_for(operation)
        request = build(base, operation, arguments)
        request = replace(request, query=[*request.query, *query])
        is_keyless = operation.is_open and not self._keys.given
        key = "" if is_keyless else self._keys.for_host(self._context, base)
        places: list[KeyPlace | None] = [*places_for(self.api, key)] if key else [None]
        for place in places:
            reply = self._send(request, key, place)
            if reply.status != 401 or not operation.only_reads:
                break
        if reply.ok and operation.only_reads:
            self._add_pages(reply, operation, key, pages)
        return reply

    def _add_pages(self, reply: Reply, operation: Operation, key: str, pages: int) -> None:
        last, seen, read, was_told = reply, {reply.request.url}, 1, False
        while (page := next_page(last, operation)) and page.request.url not in seen:
            if was_told and page.is_guess:
                return  # An API that has pointed to each next page has ended by pointing to none.
            was_told = not page.is_guess
            if read == pages:
                remain = "may remain" if page.is_guess else "remain"
                reply.note = f"More pages {remain}: raise pages to get them."
                return
            seen.add(page.request.url)
            earlier, last = records_in(last.value), self._send(page.request, key, reply.key_place)
            if page.is_guess and last.status in (404, 416):
                return
            if not last.ok:
                verb = "may be" if page.is_guess else "is"
                reply.note = f"The list {verb} incomplete: page {read + 1} gave HTTP {last.status}."
                return
            more = records_in(last.value)
            if more == earlier and page.may_repeat:
                continue
            if not more or more == earlier:
                return
            is_short = len(more) < len(earlier)
            records_in(reply.value).extend(more)
            read += 1
            if page.is_guess and is_short:
                return

    def _send(self, request: Request, key: str, place: KeyPlace | None) -> Reply:
        keyed = request.with_key(key, place) if place else request
        for waits in range(_MAX_WAITS + 1):
            try:
                page = self._context.web.request(
                    keyed.method, keyed.url, keyed.headers, keyed.body.encode()
                )
            except ApprovalNeeded as stop:
                raise ApprovalNeeded(self._without_key(stop.need, key)) from None
            except ToolError as error:
                raise type(error)(self._redactor.text(str(error))) from None
            self.sent.append(f"{request.method} {request.url}")
            if self._keys.typed:
                headers = self._redactor.data(dict(page.headers))
                page = replace(page, body=self._redactor.raw(page.body), headers=headers)
            reply = Reply.of(request, place, page)
            if (seconds := _wait_asked(reply)) is None:
                break
            # A write is never sent twice: a proxy may give these answers after it has happened.
            if request.method != "GET" or seconds > self._seconds_left or waits == _MAX_WAITS:
                reply.note = f"The API asks for a wait of {seconds:.0f} s before another try."
                break
            self._seconds_left -= seconds
            time.sleep(seconds)
        return reply

    def _without_key(self, need: Need, key: str) -> Need:
        """A need may wait on disk. The owner still sees enough to tell a key from other data."""
        summary, detail = map(self._redactor.text, (need.summary, need.detail))
        if (summary, detail) == (need.summary, need.detail):
            return need
        start = key[: min(len(key) // 4, _SHOWN_OF_A_KEY)]
        hint = f"{MASK} is the call's own key: {len(key):,} characters, starting {start!r}."
        return need.reworded(summary, f"{detail}\n{hint}")


def _wait_asked(reply: Reply) -> float | None:
    if reply.status not in (403, 429, 503):
        return None
    asked = reply.headers.get("retry-after", "").strip()
    if asked.isdecimal():
        return float(asked)
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0)
    return 1 if reply.status == 429 else None
