"""Reading, showing and setting the times of files."""

import re
import time
from datetime import datetime

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError

_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_AGE = re.compile(r"(\d{1,5}) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?")


def parse_time(text: str) -> float:
    """Seconds since 1970. A time without a zone is local."""
    text = text.strip()
    if text.lower() == "now":
        return time.time()
    if age := _AGE.fullmatch(text.lower()):
        return time.time() - int(age[1]) * _SECONDS[age[2][0]]
    try:
        # In local time it must still lie within the years that can be shown.
        return datetime.fromisoformat(text).astimezone().timestamp()
    except (ValueError, OverflowError, OSError):
        raise ToolError(
            f"{text[:60]!r} is not a time. Write 2026-03-04, 2026-03-04T15:30, now, "
            "or an age such as 7d."
        ) from None


def shown_time(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


@tool(
    Effect.CHANGES,
    keywords="timestamp mtime atime backdate",
    examples=[("Backdate a.txt to 1 May 2020", {"path": "a.txt", "modified": "2020-05-01"})],
)
def file_touch(context: Context, path: str, modified: str = "", *, accessed: str = "") -> Result:
    """Give a file another modification time.

    With neither time given, both become now.

    Args:
        path: The file or folder, which must exist.
        modified: A time such as 2026-03-04T15:30, now, or an age such as 7d.
        accessed: Likewise, for when it was last read.
    """
    entry = context.changes.existing(path, follow_link=True)
    given = {"accessed": accessed, "modified": modified}
    given = {name: text for name, text in given.items() if text} or dict.fromkeys(given, "now")
    times = {name: parse_time(text) for name, text in given.items()}
    nanoseconds = {name: round(seconds * 1e6) * 1000 for name, seconds in times.items()}
    context.changes.set_times(entry, nanoseconds.get("accessed"), nanoseconds.get("modified"))
    told = ", ".join(f"{name} {shown_time(seconds)}" for name, seconds in times.items())
    return Result(f"{entry.name} is now {told}.", {"path": entry.name, **times})
