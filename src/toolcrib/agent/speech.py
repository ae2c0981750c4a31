"""Separates what a model says to the user from its thinking and its calls, as it streams."""

import re
from collections.abc import Callable

_THINKING = re.compile(r"\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_CALL_MARKS = ("<tool_call>", "<function=", "[TOOL_CALLS]")
# A reply that opens like this may be a bare call, which only its end can show.
_DOUBTFUL_OPENINGS = ("{", "[{", '["', "[\n", "```json", "```tool", "```\n{", "<think>")


def without_thinking(text: str) -> str:
    thinking = _THINKING.match(text)
    return text[thinking.end() if thinking else 0 :].strip()


class Speech:
    """Passes text on as it comes, but holds back whatever may turn out to be a call."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._received = ""
        self._said = 0

    def hear(self, piece: str) -> None:
        self._received += piece
        self._say_up_to(_certain_part(without_thinking(self._received)))

    def finish(self) -> None:
        """The reply held no call after all, so all of it is speech."""
        self._say_up_to(without_thinking(self._received))

    def _say_up_to(self, text: str) -> None:
        self._say(text[self._said :])
        self._said = max(self._said, len(text))


def _certain_part(text: str) -> str:
    if any(text.startswith(start) or start.startswith(text) for start in _DOUBTFUL_OPENINGS):
        return ""
    for mark in _CALL_MARKS:
        text = text.partition(mark)[0]
        opened = text.rfind(mark[0])
        if opened >= 0 and mark.startswith(text[opened:]):
            text = text[:opened]
    return text.rstrip()
