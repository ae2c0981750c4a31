"""Waiting for a time, and the patience that all waits share."""

import time
from collections.abc import Callable

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.tools.shell.report import PATIENCE_SECONDS

_LONGEST_SECONDS = 3600
_POLL_SECONDS = 0.05


def patience(context: Context, seconds: float) -> float:
    if not seconds >= 0:
        raise ToolError("The time to wait is in seconds, from 0.")
    return min(seconds, _LONGEST_SECONDS if context.to_the_end else PATIENCE_SECONDS)


def comes_true(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


@tool(
    Effect.READS,
    keywords="sleep pause delay seconds until",
    examples=[("Wait five seconds", {"seconds": 5})],
    verbatim=True,
)
def time_wait(context: Context, seconds: float = 1, *, until: str = "") -> Result:
    """Wait some seconds, at most 25 a call.

    Args:
        seconds: How long.
        until: A time such as 14:30, in place of seconds.
    """
    if until:
        from toolcrib.tools.maths.moments import Moment

        moment = Moment.parse(until, None)
        if (seconds := moment.at.timestamp() - time.time()) <= 0:
            return Result(f"{moment} has passed.", {"waited": 0, "remaining": 0})
    time.sleep(waited := patience(context, seconds))
    data = {"waited": waited, "remaining": seconds - waited}
    if waited < seconds:
        text = f"Waited {waited:g} s, the most for one call. {seconds - waited:,.0f} s remain."
        return Result(text, data, ok=False)
    return Result(f"Waited {waited:.4g} s.", data)
