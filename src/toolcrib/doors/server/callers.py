"""Who is calling, and so which roots, mode and profile apply."""

import hmac
import threading
import time
from dataclasses import replace

from starlette.requests import HTTPConnection

from toolcrib.core.runtime import Runtime, Session
from toolcrib.guard.conversation import Conversation
from toolcrib.guard.tokens import Limits, Token, Tokens, common_roots
from toolcrib.settings import Settings

IDLE_SECONDS = 30 * 60
SCOPE_KEY = "toolcrib.caller"
_OWNER = Token(0, "owner", Limits(), None)


class Caller:
    """One token. All of its calls are one conversation, until it idles."""

    def __init__(self, token: Token, callers: "Callers") -> None:
        self.token = token
        self._callers = callers
        self._follow(callers.settings)
        self._conversation = Conversation()
        self._last_used = time.monotonic()

    def keep_up(self) -> None:
        """With settings that the owner has changed in the console."""
        if self._followed is not self._callers.settings:
            self._follow(self._callers.settings)

    def _follow(self, settings: Settings) -> None:
        self.runtime = self._callers.runtime_for(self.token.limits.narrow(settings))
        self._followed = settings

    def session(self, door: str, roots: tuple[str, ...] | None = None) -> Session:
        """`roots` narrows it further. Raises Refused if the token has none of them."""
        if time.monotonic() - self._last_used > IDLE_SECONDS:
            self._conversation = Conversation()
        self._last_used = time.monotonic()
        runtime, settings = self.runtime, self.runtime.settings
        if roots:
            narrowed = replace(settings, roots=common_roots(roots, settings.roots))
            runtime = self._callers.runtime_for(narrowed)
        return Session(runtime, door, self._conversation)


class Callers:
    def __init__(self, runtime: Runtime, owner_secret: str) -> None:
        self.settings = runtime.settings
        self._first = runtime
        self._owner_secret = owner_secret.encode()
        self._tokens = Tokens(runtime.database)
        self._by_token: dict[int, Caller] = {}
        self._runtimes = {runtime.settings: runtime}
        self._secrets: set[str] = set()
        self._lock = threading.Lock()
        self.keep_secret(owner_secret)

    def identify(self, secret: str) -> Caller | None:
        """Looks the token up each time, so that revoking it takes effect at once."""
        is_owner = hmac.compare_digest(secret.encode(errors="replace"), self._owner_secret)
        token = _OWNER if is_owner else self._tokens.find(secret)
        if token is None:
            return None
        if secret not in self._secrets:
            self.keep_secret(secret)
        if token.id not in self._by_token:
            self._by_token[token.id] = Caller(token, self)
        self._by_token[token.id].keep_up()
        return self._by_token[token.id]

    def runtime_for(self, settings: Settings) -> Runtime:
        with self._lock:
            if settings not in self._runtimes:
                runtime = self._runtimes[settings] = Runtime(settings, self._first.catalogue)
                for secret in self._secrets:
                    runtime.redactor.add(secret)
            return self._runtimes[settings]

    def close(self) -> None:
        for runtime in self._runtimes.values():
            if runtime is not self._first:
                runtime.close()

    def keep_secret(self, secret: str) -> None:
        """Mask it in every result."""
        with self._lock:
            self._secrets.add(secret)
            for runtime in self._runtimes.values():
                runtime.redactor.add(secret)


def caller_of(request: HTTPConnection) -> Caller:
    caller: Caller = request.scope[SCOPE_KEY]
    return caller
