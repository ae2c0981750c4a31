"""Keeps secrets out of results and logs."""

import json
import re
from collections.abc import Iterable
from typing import Any

MASK = "[masked secret]"
MAX_LOGGED_CHARACTERS = 4000
_SHORTEST_SECRET = 8
_SECRET_NAME = re.compile(r"(api_?)?key|token|secret|password", re.IGNORECASE)
# What people type where a server wants any key at all. Masking these would garble ordinary text.
_PLACEHOLDERS = frozenset({"lm-studio", "lmstudio", "not-needed", "anything", "placeholder"})

_LABELLED_SECRET = re.compile(
    r"""(?:(?:key|token|secret|passw(?:or)?d|signature)["']?\s{0,3}[:=]\s{0,3}["']?|\bBearer\s)"""
    r"""(?P<labelled>[^\s"'&,]{4,})"""
    r"|://[^/\s:@]{0,200}:(?P<password>[^/\s@]{1,200})@"
    r"|\b(?P<prefixed>(?:sk|gh[pousr]|github_pat|xox[abp]|hf)[-_][\w-]{16,})",
    re.IGNORECASE,
)


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets: list[str] = []
        for secret in secrets:
            self.add(secret)

    def add(self, secret: str) -> None:
        is_real = len(secret) >= _SHORTEST_SECRET and secret.lower() not in _PLACEHOLDERS
        if is_real and secret not in self._secrets:
            self._secrets.append(secret)

    def text(self, text: str) -> str:
        """Mask the secrets that toolcrib holds."""
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        return text

    def data(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.data(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item) for item in value]
        return self.text(value) if isinstance(value, str) else value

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


def _mask_group(match: re.Match[str]) -> str:
    start, end = match.span(match.lastgroup or 0)
    if match.string.startswith(MASK, start):
        return match[0]
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
