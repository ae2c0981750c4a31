"""Commands that still run. Each must end, and journal its changes, before toolcrib does."""

import os
import signal
import threading
from typing import Protocol


class Stoppable(Protocol):
    def stop(self) -> None: ...


RUNNING: dict[Stoppable, object] = {}
"""Each with the journal that it records in."""


def stop_running(journal: object = None) -> None:
    """Those that record in `journal`, or else all."""
    for command, own in RUNNING.copy().items():
        if journal in (None, own):
            command.stop()


def stop_running_on_signals() -> None:
    """Being told to end, or losing the terminal, would otherwise skip all cleaning up."""

    def end(number: int) -> None:
        stop_running()
        os.kill(os.getpid(), number)

    def begin(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        # On a thread, since the interrupted code may hold the journal's lock.
        threading.Thread(target=end, args=(number,)).start()

    for number in (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, begin)
