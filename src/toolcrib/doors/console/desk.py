"""What the console's actions work with."""

import threading
import time
from collections.abc import Callable

from toolcrib.core.runtime import Runtime, Session
from toolcrib.doors.console.chat import Chat
from toolcrib.doors.server.address import Address
from toolcrib.doors.server.callers import Callers
from toolcrib.guard.conversation import Conversation
from toolcrib.settings import Settings

DOOR = "console"
_LONGEST_WAIT_SECONDS = 20


class Desk:
    def __init__(self, callers: Callers, address: Address) -> None:
        self.callers = callers
        self.address = address
        self.runtime: Runtime = callers.runtime_for(callers.settings)
        self.chats: dict[str, Chat] = {}
        self._conversation = Conversation()
        self._stopping = threading.Event()

    @property
    def session(self) -> Session:
        """For what the owner does by hand."""
        return Session(self.runtime, DOOR, self._conversation)

    def use(self, settings: Settings) -> None:
        """From now on, for every door of this server."""
        old = self.runtime.settings
        self.runtime = self.callers.runtime_for(settings)
        self.callers.settings = settings
        if settings.mode != old.mode or not set(old.roots) <= set(settings.roots):
            self._stop_chats()  # One that is at work would go on with its old rights.

    def wait_for(self, has_news: Callable[[], bool], interval: float) -> None:
        """Other processes write to the store too, so there is nothing to do but look."""
        deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
        while not has_news() and time.monotonic() < deadline:
            if self._stopping.wait(interval):
                return

    def stop(self) -> None:
        self._stopping.set()
        self._stop_chats()

    def _stop_chats(self) -> None:
        for chat in list(self.chats.values()):
            chat.stop()

    def close(self) -> None:
        for chat in list(self.chats.values()):
            chat.join(seconds=3)
