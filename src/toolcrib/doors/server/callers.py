"""The session of a caller whose requests carry no history."""

import time

from toolcrib.core.runtime import Runtime, Session

IDLE_SECONDS = 30 * 60


class TokenSession:
    """All calls with one token are one conversation, until the token idles."""

    def __init__(self, runtime: Runtime, door: str) -> None:
        self._session = Session(runtime, door)
        self._last_used = time.monotonic()

    def current(self) -> Session:
        if time.monotonic() - self._last_used > IDLE_SECONDS:
            self._session = Session(self._session.runtime, self._session.door)
        self._last_used = time.monotonic()
        return self._session
