"""Recognises a client's retry, so that it gets the first attempt's reply and repeats no action."""

import hashlib
import time

from starlette.datastructures import Headers

from toolcrib.doors.chat.exchange import Exchange

KEEP_SECONDS = 30 * 60
MAX_KEPT = 1000
MAX_RUNNING = 64
# A client that does not mark its retries is believed to retry within this time.
_UNMARKED_RETRY_SECONDS = 120


class Attempts:
    def __init__(self) -> None:
        self._by_key: dict[str, Exchange] = {}
        self._all_running: list[Exchange] = []

    @property
    def running(self) -> list[Exchange]:
        self._all_running = [each for each in self._all_running if each.ended_at is None]
        return self._all_running

    def earlier(self, body: bytes, headers: Headers) -> Exchange | None:
        """The attempt that this request repeats, if it is a retry."""
        exchange = self._by_key.get(_key(body, headers))
        retry_count = headers.get("x-stainless-retry-count")
        is_marked = "idempotency-key" in headers or retry_count not in (None, "0")
        if exchange is None or (retry_count == "0" and not is_marked):
            return None
        if exchange.ended_at is None:
            return exchange
        age = time.monotonic() - exchange.ended_at
        if exchange.error and not exchange.has_acted:
            return None
        if is_marked:
            return exchange if age < KEEP_SECONDS else None
        went_wrong = exchange.error or not exchange.delivered
        return exchange if went_wrong and age < _UNMARKED_RETRY_SECONDS else None

    def add(self, body: bytes, headers: Headers, exchange: Exchange) -> None:
        key = _key(body, headers)
        self._by_key.pop(key, None)
        self._by_key[key] = exchange
        self._all_running.append(exchange)
        if len(self._by_key) > MAX_KEPT:
            del self._by_key[next(iter(self._by_key))]


def _key(body: bytes, headers: Headers) -> str:
    caller = (headers.get("authorization"), headers.get("idempotency-key"))
    return hashlib.sha256(repr(caller).encode() + body).hexdigest()
