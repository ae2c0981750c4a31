"""One request being worked on in a thread, which any number of connections can follow."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from toolcrib.agent.listener import Listener, Stopped
from toolcrib.agent.turn import Turn
from toolcrib.core.results import Outcome
from toolcrib.guard.secrets import Redactor
from toolcrib.text.display import call_line, one_line

logger = logging.getLogger(__name__)

RETRY_GRACE_SECONDS = 10


class Exchange(Listener):
    def __init__(self, redactor: Redactor) -> None:
        self.deltas: list[dict[str, str]] = []
        self.turn: Turn | None = None
        self.error: Exception | None = None
        self.ended_at: float | None = None
        self.delivered = False
        """A client has had the reply, so the same request again is meant as a new one."""
        self._redactor = redactor
        self._loop = asyncio.get_running_loop()
        self._news = asyncio.Event()
        self._followers = 0
        self._is_stopped = False
        self._abandoned_at: float | None = None

    @property
    def has_acted(self) -> bool:
        return bool(self.turn and self.turn.has_acted)

    def start(self, work: Callable[["Exchange"], None]) -> None:
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Followers are told at once. The work ends at its next word or call."""
        self._is_stopped = True
        self._end(Stopped("The request was stopped, because the server is shutting down."))

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    @contextmanager
    def followed(self, grace: float) -> Iterator[None]:
        """Once the last follower has been gone for `grace` seconds, the work is stopped."""
        self._followers += 1
        self._abandoned_at = None
        try:
            yield
        finally:
            self._followers -= 1
            if not self._followers:
                self._abandoned_at = time.monotonic() + grace

    async def wait_for_news(self, seen: int, seconds: float) -> None:
        if len(self.deltas) == seen and self.ended_at is None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), seconds)

    def text(self, piece: str) -> None:
        is_abandoned = self._abandoned_at is not None and time.monotonic() >= self._abandoned_at
        if is_abandoned or self._is_stopped:
            raise Stopped("The request was stopped, because its client had gone.")
        if piece:
            self._publish({"content": piece})

    def tool_started(self, name: str, arguments: dict[str, Any]) -> None:
        # Nothing is done for a client that has gone, unless it comes back.
        while self._abandoned_at is not None or self._is_stopped:
            self.text("")
            time.sleep(0.05)
        self.notice(f"→ {call_line(name, self._redactor.data_for_log(arguments))}")

    def tool_finished(self, outcome: Outcome) -> None:
        if not outcome.ok:
            self.notice(f"✗ {one_line(self._redactor.for_log(outcome.text), 300)}")

    def notice(self, text: str) -> None:
        logger.info("  %s", text)
        self._publish({"reasoning_content": text + "\n"})

    def _run(self, work: Callable[["Exchange"], None]) -> None:
        try:
            work(self)
        except Exception as error:
            self._end(error)
        else:
            self._end(None)

    def _end(self, error: Exception | None) -> None:
        if self.ended_at is None:
            if error:
                logger.info("  failed: %s", one_line(self._redactor.for_log(str(error)), 300))
            self.error, self.ended_at = error, time.monotonic()
            self._publish()

    def _publish(self, *deltas: dict[str, str]) -> None:
        self.deltas.extend(deltas)
        with suppress(RuntimeError):  # The server is shutting down.
            self._loop.call_soon_threadsafe(self._wake_followers)

    def _wake_followers(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
