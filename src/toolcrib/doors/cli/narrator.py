"""Shows a request's progress: the answer on standard output, all else on standard error."""

from typing import Any

from toolcrib.agent.listener import Listener
from toolcrib.core.results import Outcome
from toolcrib.doors.cli.terminal import remark, show
from toolcrib.guard.secrets import Redactor
from toolcrib.text.display import call_line, one_line


class Narrator(Listener):
    def __init__(self, redactor: Redactor, *, speaks: bool) -> None:
        self._redactor = redactor
        self._speaks = speaks
        self._line_is_open = False

    def text(self, piece: str) -> None:
        if piece and self._speaks:
            show(piece, end="")
            self._line_is_open = not piece.endswith("\n")

    def tool_started(self, name: str, arguments: dict[str, Any]) -> None:
        self.notice(f"→ {call_line(name, self._redactor.data_for_log(arguments))}")

    def tool_finished(self, outcome: Outcome) -> None:
        if not outcome.ok:
            self.notice(f"  ✗ {one_line(outcome.text, 300)}")

    def notice(self, text: str) -> None:
        self.end_line()
        remark(text)

    def end_line(self) -> None:
        if self._line_is_open:
            self.text("\n")
