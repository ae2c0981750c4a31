"""Keeps secrets out of results and logs."""

import re
from collections.abc import Iterable
from typing import Any

MASK = "[masked secret]"
_SHORTEST_SECRET = 8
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
        self._secrets = [
            secret
            for secret in secrets
            if len(secret) >= _SHORTEST_SECRET and secret.lower() not in _PLACEHOLDERS
        ]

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


def _mask_group(match: re.Match[str]) -> str:
    start, end = match.span(match.lastgroup or 0)
    if match.string.startswith(MASK, start):
        return match[0]
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
