"""How long one call may go on."""

import time

from toolcrib.core.context import Context

# Some hosts give up on a call at 30 s.
CALL_SECONDS = 25


def deadline_of(context: Context, seconds: float) -> float:
    """On the monotonic clock: `seconds` from now, or sooner if the caller would not wait."""
    return time.monotonic() + (seconds if context.to_the_end else min(seconds, CALL_SECONDS))
