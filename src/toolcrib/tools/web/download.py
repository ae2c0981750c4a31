"""Saving a file from the web."""

from __future__ import annotations

import hashlib
import shutil
import time
from pathlib import Path
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.policy import Kind, Need
from toolcrib.text.wording import byte_size
from toolcrib.tools.web.naming import file_for, name_in, named_file
from toolcrib.tools.web.patience import deadline_of

if TYPE_CHECKING:
    from toolcrib.tools.web.partial import Partial

_LONGEST_SECONDS = 24 * 3600
_MAX_ATTEMPTS = 5


@tool(
    Effect.CHANGES,
    keywords="url internet get grab file wget curl resume",
    examples=[
        (
            "Download https://example.org/rates.csv into data",
            {"url": "https://example.org/rates.csv", "path": "data/"},
        )
    ],
    verbatim=True,
)
def web_download(
    context: Context, url: str, path: str = "", *, sha256: str = "", overwrite: bool = False
) -> Result:
    """Download a file from a URL.

    A download that was cut off goes on from where it stopped when it is called again.

    Args:
        url: An http or https address.
        path: The file, or a folder ending in /. By default, the server's name for it.
        sha256: The checksum that it must have.
        overwrite: Replace a file that is there.
    """
    from toolcrib.tools.web.partial import Partial

    settings = context.settings
    if settings.mode == "read-only":  # Refused now, not after gigabytes have come.
        context.require(Need(Kind.CHANGE, path, "Download"))
    named_file(context, path, overwrite)
    max_bytes = min(settings.download_megabytes, settings.journal_megabytes) * 1_000_000
    partial = Partial(settings.home, url.strip(), max_bytes)
    with context.changes.letting_others_go_on(), partial.claimed():
        final_url = _complete(context, url, partial)
        name = partial.offered_name or name_in(final_url)
        file_for(context, path, name, overwrite)  # If this fails, the download is kept.
        if settings.mode == "ask":  # The call runs again once approved, and finds it complete.
            finished = Path(shutil.copy(partial.path, context.scratch))
        else:
            finished = Path(shutil.move(partial.path, context.scratch))
            partial.discard()
        with finished.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if sha256 and sha256.strip().lower().removeprefix("sha256:") != digest:
            partial.discard()
            raise ToolError(
                f"The download's SHA-256 is {digest}, not the one given. It was not saved."
            )
    target = file_for(context, path, name, overwrite)
    context.changes.place(target, finished)
    size = finished.stat().st_size
    data = {"path": target.name, "bytes": size, "sha256": digest, "url": final_url}
    return Result(f"Saved {target.name} ({byte_size(size)}).", data)


def _complete(context: Context, url: str, partial: Partial) -> str:
    """Asks for the rest for as long as each try gets further. Returns where redirects led."""
    from toolcrib.tools.web.partial import TooLarge

    deadline = deadline_of(context, _LONGEST_SECONDS)
    for _ in range(_MAX_ATTEMPTS):
        before, cause = partial.size, "The server sent only a part."
        try:
            head = context.web.stream(url, partial.receive, partial.headers, deadline)
        except (Refused, TooLarge):
            partial.discard()
            raise
        except ToolError as error:
            if not partial.size:
                raise
            cause = f"{str(error).rstrip('.')}."
        else:
            if partial.is_complete:
                return head.url
        if not partial.version or partial.size <= before or time.monotonic() >= deadline:
            break
    if not partial.version:
        partial.discard()
        raise ToolError(
            f"{cause} Nothing was saved, and this server can't resume. "
            "`toolcrib call web_download` has no time limit."
        )
    total = f" of {byte_size(partial.total)}" if partial.total else ""
    raise ToolError(
        f"Not finished: {byte_size(partial.size)}{total} so far. {cause} "
        "Repeat this call to go on from there."
    )
