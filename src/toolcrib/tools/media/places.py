"""The file that a media tool reads, and the one that it makes."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePath

from toolcrib.core.context import Context
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.reading import Entry


def source_file(context: Context, path: str) -> Entry:
    file = context.files.locate(path)
    if not file.is_regular:
        raise ToolError(f"{file.name} is not a file. A folder's files are given as folder_list.")
    if context.files.hides(file):
        raise Refused(f"Refused: {file.name} holds credentials, not media.")
    return file


def output_file(context: Context, source: Entry, to: str) -> Entry:
    """`to` is a file, where * stands for the source's name; a folder; or only a format."""
    to, name = to.strip(), PurePath(source.name)
    if to.endswith(("/", os.sep)) or context.files.workspace.named(to).is_dir():
        return context.changes.target(os.path.join(to, name.name))
    if re.fullmatch(r"\.?[A-Za-z0-9]{2,4}", to):
        return context.changes.target(str(source.path.with_suffix(f".{to.lstrip('.').lower()}")))
    return context.changes.target(to.replace("*", name.stem))


def is_taken(file: Entry) -> bool:
    """A program that fails at its start leaves an empty file, which is worth nothing."""
    return file.path.exists() and file.path.stat().st_size > 0


def taken_error(file: Entry) -> ToolError:
    return ToolError(f"{file.name} already exists. Choose another name, or set overwrite.")


def require_distinct(sources: Sequence[Entry], targets: Sequence[Entry]) -> None:
    seen = {source.path for source in sources}
    for target in targets:
        if target.path in seen:
            raise ToolError(
                f"{target.name} is also an input or another output. Give `to` another name or "
                "folder; * stands for each file's own name, as in out/*.mp3."
            )
        seen.add(target.path)
