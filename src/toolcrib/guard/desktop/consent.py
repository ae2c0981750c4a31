"""What the owner is asked about the desktop. One yes covers one window for some minutes.

A waiting call's summary goes back to the model, so a window's title is only in the detail.
"""

import time
from dataclasses import dataclass

from toolcrib.guard.desktop.windows import Window
from toolcrib.guard.policy import Kind, Need, Verdict, verdict_on
from toolcrib.guard.reading import Reader
from toolcrib.guard.records import Records
from toolcrib.text.wording import counted


@dataclass(frozen=True)
class Consent:
    reader: Reader
    minutes: int

    def once(self, scope: str, summary: str, detail: str = "") -> None:
        self.reader.permit.require(Need(Kind.OUTSIDE, scope, summary, detail))
        self.reader.conversation.read_private_data = True

    def to_list_windows(self) -> None:
        self._for_a_while("titles", "window titles", "See the titles of your open windows")

    def to_see(self, window: Window) -> None:
        if not self._covers(_lease("control", window), f"control {window.program}"):
            summary = f"See what is in this one window of {window.program}"
            self._for_a_while(_lease("see", window), f"see {window.program}", summary, str(window))

    def to_control(self, window: Window, action: str) -> None:
        """`action` is the whole of what this call would do, in words."""
        from toolcrib.guard.desktop.prompts import may_be_terminal, refuse_our_own

        refuse_our_own(window)
        if may_be_terminal(window):
            summary = (
                f"Send this to {window.program}, where it may run commands outside the sandbox"
            )
            self.once(f"{window.program}: {action}", summary, f"{window}\n{action}")
        else:
            summary = f"See, type and click in this one window of {window.program}"
            scope, detail = f"control {window.program}", f"{window}\nFirst: {action}"
            self._for_a_while(_lease("control", window), scope, summary, detail)

    def _for_a_while(self, lease: str, scope: str, summary: str, detail: str = "") -> None:
        if self._covers(lease, scope):
            return
        self.once(scope, f"{summary} for {counted(self.minutes, 'minute')}", detail)
        self._leases.put(lease, time.time() + self.minutes * 60)

    def _covers(self, lease: str, scope: str) -> bool:
        permit, ends = self.reader.permit, self._leases.get(lease) or 0
        if verdict_on(Kind.OUTSIDE, permit.mode) is Verdict.DENY:
            return False
        return permit.allows(Kind.OUTSIDE, scope) or time.time() < ends

    @property
    def _leases(self) -> Records:
        return Records(self.reader, "window approval")


def _lease(right: str, window: Window) -> str:
    """Window ids are used again, but hardly by a process with the same number."""
    return f"{right} {window.id} {window.pid}"
