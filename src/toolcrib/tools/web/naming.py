"""Where something from the web is saved."""

import os
import re
from urllib.parse import unquote, urlsplit

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry

_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def named_file(context: Context, path: str, overwrite: bool) -> Entry | None:
    """The file that `path` names, or None if that is a folder."""
    target = context.changes.target(path or ".")
    if target.path.is_dir() or path.endswith(("/", "\\")):
        return None
    if os.path.lexists(target.path) and not overwrite:
        raise ToolError(f"{target.name} already exists. Choose another path, or overwrite=true.")
    return target


def file_for(context: Context, path: str, name: str, overwrite: bool) -> Entry:
    """The file that `path` names, or the one called `name` in that folder."""
    return named_file(context, path, overwrite) or file_in(context, path, name, overwrite)


def file_in(context: Context, folder: str, name: str, overwrite: bool) -> Entry:
    """`name` is a server's choice, so it can't pick a folder or make a hidden file."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"|?*\u202a-\u202e]', "_", re.split(r"[/\\]", name)[-1])
    name = name.encode(errors="replace")[-200:].decode(errors="ignore").strip(". ~") or "download"
    name = f"_{name}" if _WINDOWS_DEVICE.match(name) else name
    file = named_file(context, os.path.join(folder or ".", name), overwrite)
    if file is None:
        raise ToolError(f"{name} is a folder there. Give the file's name in path.")
    return file


def name_in(url: str) -> str:
    parts = urlsplit(url)
    return unquote(parts.path.rstrip("/").rpartition("/")[2]) or parts.hostname or ""
