"""Separates what a model says to the user from its thinking and its calls, as it streams."""

import re
from collections.abc import Callable

_THINK, _END_THINK = "<think>", "</think>"
_THINKING = re.compile(rf"\s*{_THINK}.*?(?:{_END_THINK}|\Z)", re.DOTALL)
_CALL_MARKS = ("<tool_call>", "<function=", "[TOOL_CALLS]")
# A reply that opens like this may be a bare call, which only its end can show.
_DOUBTFUL_OPENINGS = ("{", "[{", '["', "[\n", "```json", "```tool", "```\n{")


def without_thinking(text: str) -> str:
    thinking = _THINKING.match(text)
    return text[thinking.end() if thinking else 0 :].strip()


class Speech:
    """Passes text on as it comes, but holds back whatever may turn out to be a call."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._unsaid = ""
        self._advance: Callable[[], str] = self._at_start

    def hear(self, piece: str) -> None:
        self._unsaid += piece
        self._say(self._advance())

    def finish(self) -> None:
        """The reply held no call after all, so the rest of it is speech."""
        if self._advance != self._in_thinking:
            self._say(self._unsaid.rstrip())

    # The states. Each returns what can be said now.

    def _at_start(self) -> str:
        self._unsaid = self._unsaid.lstrip()
        if self._unsaid.startswith(_THINK):
            return self._enter(self._in_thinking)
        return "" if _THINK.startswith(self._unsaid) else self._enter(self._at_opening)

    def _in_thinking(self) -> str:
        thought, ended, rest = self._unsaid.partition(_END_THINK)
        self._unsaid = rest if ended else thought[-len(_END_THINK) :]
        return self._enter(self._at_opening) if ended else ""

    def _at_opening(self) -> str:
        text = self._unsaid = self._unsaid.lstrip()
        if text.startswith(_DOUBTFUL_OPENINGS):
            return self._enter(self._in_doubt)
        is_too_early = any(opening.startswith(text) for opening in _DOUBTFUL_OPENINGS)
        return "" if is_too_early else self._enter(self._in_speech)

    def _in_speech(self) -> str:
        certain = self._unsaid
        for mark in _CALL_MARKS:
            certain, found, _ = certain.partition(mark)
            if found:
                self._advance = self._in_doubt
            opened = certain.rfind(mark[0])
            if opened >= 0 and mark.startswith(certain[opened:]):
                certain = certain[:opened]
        certain = certain.rstrip()
        self._unsaid = self._unsaid[len(certain) :]
        return certain

    def _in_doubt(self) -> str:
        return ""

    def _enter(self, state: Callable[[], str]) -> str:
        self._advance = state
        return state()
