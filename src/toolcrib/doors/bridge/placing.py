"""Puts an upload's content at its path, as a change that can be undone."""

import os
from pathlib import Path

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, Tool, tool
from toolcrib.doors.bridge.reading import MAX_READ_BYTES
from toolcrib.doors.bridge.replies import Failure
from toolcrib.doors.bridge.repositories import Visit
from toolcrib.doors.bridge.rules import obey_rules_for
from toolcrib.doors.bridge.uploads import Upload
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.previews import LARGEST_DIFFED_BYTES
from toolcrib.guard.reading import Entry
from toolcrib.guard.secrets import MASK
from toolcrib.guard.tool_rules import refuse_if_denied
from toolcrib.store.blobs import digest_of
from toolcrib.text.wording import byte_size


@tool(Effect.READS)
def bridge_upload_check(context: Context, path: str, size: int) -> Result:
    """Refuses now what would be refused once every chunk had been sent."""
    refuse_if_denied("file_write", context.settings)
    if context.settings.mode == "read-only":
        context.require(Need(Kind.CHANGE, path, "Upload"))
    file = context.changes.target(path)
    if os.path.lexists(file.path) and not file.is_regular:
        raise ToolError(f"{file.name} is not a regular file. Name a file to write.")
    if file.is_regular and size + file.path.stat().st_size > context.changes.journal.capacity:
        raise Refused(
            f"Refused: replacing {file.name} could not be undone, as the journal keeps less. "
            "Use a new name, or the owner can raise the setting journal_megabytes."
        )
    return Result(f"{file.name} may be uploaded.")


def place(visit: Visit, upload: Upload) -> str:
    """Returns the content's SHA-256."""
    digest = digest_of(upload.content)
    if upload.about.sha256 not in ("", digest):
        raise Failure(f"The SHA-256 is {digest}, not {upload.about.sha256}. Nothing was written.")

    # The hash is an argument so that an approval covers this content and no other.
    def bridge_upload(context: Context, path: str, sha256: str) -> Result:
        obey_rules_for("file_write", context, path)
        file, size = context.changes.target(path), upload.about.total_size
        _refuse_masks(context, file, upload.content)
        if size <= LARGEST_DIFFED_BYTES:
            context.changes.write(file, upload.content.read_bytes())
        elif os.path.lexists(file.path):
            context.changes.place(file, upload.content)
        else:
            context.changes.take(file, upload.content, sha256)
        return Result(f"Wrote {byte_size(size)} to {file.name}.")

    visit.use(Tool(bridge_upload, Effect.CHANGES), path=upload.about.target, sha256=digest)
    return digest


def _refuse_masks(context: Context, file: Entry, source: Path) -> None:
    """A file that was read, edited and sent back would lose the secrets that were masked in it."""
    if not file.is_regular or source.stat().st_size > 2 * MAX_READ_BYTES:
        return
    if masks := _count_masks(source.read_bytes()):
        with context.files.open(file) as stream:
            if masks > _count_masks(stream.read(2 * MAX_READ_BYTES)):
                raise Refused(
                    f"Refused: the upload has {MASK} where {file.name} has a real value, which "
                    "would be lost. Change only the other lines, with /tools/file_edit."
                )


def _count_masks(content: bytes) -> int:
    return content.replace(b"\0", b"").count(MASK.encode())
