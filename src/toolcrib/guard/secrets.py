"""Keeps secrets out of results and logs."""

import json
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from toolcrib.guard.spellings import Spellings

MASK = "[masked secret]"
MAX_LOGGED_CHARACTERS = 4000
SHORTEST_SECRET = 8
_SHORTEST_WITH_DIGITS = 6
_SECRET_NAME = re.compile(r"(api_?|offered_)?key|token|secret|password", re.IGNORECASE)
# What people type where a server wants any key at all. Masking these would garble ordinary text.
_PLACEHOLDERS = frozenset(
    {"lm-studio", "lmstudio", "not-needed", "anything", "placeholder"}
    | {"password", "postgres", "postgresql", "changeme", "database", "readonly"}
)
_URL_PASSWORD = re.compile(
    r"://[^/\s:@]*:(?P<before_host>\S+)@|[?&;](?:password|passwd|pwd)=(?P<in_query>[^&;\s]+)",
    re.IGNORECASE,
)
SECRET_REFERENCE = re.compile(r"\{\{ ?secret: ?([^{}]{1,100}?) ?\}\}")
"""How a request names a secret."""

_LABELLED_SECRET = re.compile(
    r"""(?:(?:key|token|(?<!\{\{)secret|passw(?:or)?d|signature)["']?\s{0,3}[:=]\s{0,3}["']?|\bBearer\s)"""
    r"""(?P<labelled>[^\s"'&,]{4,})"""
    r"|://[^/\s:@]{0,200}:(?P<password>[^/\s@]{1,200})@"
    r"|\b(?P<prefixed>(?:sk|gh[pousr]|github_pat|xox[abp]|hf)[-_][\w-]{16,})",
    re.IGNORECASE,
)


def reference_to(name: str) -> str:
    return "{{secret:" + name + "}}"


def can_be_masked(secret: str) -> bool:
    """Whether this is unlikely to occur in ordinary text."""
    is_mixed = bool(re.search(r"\d", secret) and re.search(r"[^\W\d]", secret))
    shortest = _SHORTEST_WITH_DIGITS if is_mixed else SHORTEST_SECRET
    return len(secret) >= shortest and secret.lower() not in _PLACEHOLDERS


def looks_secret(text: str) -> bool:
    """Whether a log would mask part of this even if toolcrib held no secret."""
    return _LABELLED_SECRET.sub(_mask_group, text) != text


def passwords_in(url: str) -> list[str]:
    """One that is an ordinary word comes with its surroundings, so it is masked only in a URL."""
    passwords: list[str] = []
    for found in _URL_PASSWORD.finditer(url):
        written = found["before_host"] or found["in_query"]
        passwords += [unquote(written), written] if can_be_masked(unquote(written)) else [found[0]]
    return passwords


@lru_cache(maxsize=8)
def _spellings(secrets: tuple[str, ...]) -> Spellings:
    # The longest goes first, since one secret may hold another.
    return Spellings(sorted(filter(can_be_masked, set(secrets)), key=len, reverse=True))


class Redactor:
    def __init__(
        self, secrets: Iterable[str], current: Callable[[], tuple[str, ...]] = tuple
    ) -> None:
        """`current` gives the secrets that can change while the process runs."""
        self._secrets = tuple(secrets)
        self._current = current

    def add(self, secret: str) -> None:
        if secret not in self._secrets:
            self._secrets += (secret,)

    def text(self, text: str) -> str:
        """Mask the secrets that toolcrib holds: plain, escaped, in base64 or in hexadecimal."""
        return self._known().replace(text, MASK) if len(text) >= _SHORTEST_WITH_DIGITS else text

    def raw(self, content: bytes) -> bytes:
        """Bytes that hold no secret come back unchanged, text or not."""
        return self.text(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def data(self, value: Any) -> Any:
        return _masked_data(value, self._known())

    def for_log(self, text: str) -> str:
        """Also mask whatever looks like a secret. Too eager for results, right for logs."""
        return _LABELLED_SECRET.sub(_mask_group, self.text(text))

    def data_for_log(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A call's arguments, each cut to a length that a log can hold."""
        loggable = {}
        for name, value in arguments.items():
            if isinstance(value, str | list | dict):
                text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
                value = self.for_log(self.text(text)[:MAX_LOGGED_CHARACTERS])
            loggable[name] = MASK if _SECRET_NAME.fullmatch(name) else value
        return loggable

    def _known(self) -> Spellings:
        return _spellings(self._secrets + self._current())


def _masked_data(value: Any, known: Spellings) -> Any:
    if isinstance(value, str):
        return known.replace(value, MASK) if len(value) >= _SHORTEST_WITH_DIGITS else value
    if isinstance(value, dict):
        return {_masked_data(key, known): _masked_data(item, known) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_masked_data(item, known) for item in value]
    return value


def _mask_group(match: re.Match[str]) -> str:
    start, end = match.span(match.lastgroup or 0)
    if match.string.startswith(MASK, start) or SECRET_REFERENCE.match(match.string, start):
        return match[0]
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
