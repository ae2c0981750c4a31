"""The file that a media tool reads, and the one that it makes."""

import os
import re
from pathlib import PurePath

from toolcrib.core.context import Context
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import byte_size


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


def require_vacant(file: Entry, overwrite: bool) -> None:
    # A program that fails at its start leaves an empty file, which is worth nothing.
    if not overwrite and file.path.exists() and file.path.stat().st_size > 0:
        raise ToolError(f"{file.name} already exists. Choose another name, or set overwrite.")


def with_size(file: Entry) -> str:
    return f"{file.name} ({byte_size(file.path.stat().st_size)})"
