"""Packing files into an archive."""

import os
import re
import shutil
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import byte_size, counted, listed

_ENDING = re.compile(r"\.(zip|tar|tgz|(?:tar\.)?(?:gz|bz2|xz))$", re.IGNORECASE)
_COMPRESSORS = {"gz": "gzip", "bz2": "bz2", "xz": "lzma"}
_BYTES_SEARCHED_FOR_SECRETS = 1 << 20


@tool(
    Effect.CHANGES,
    keywords="zip up compress pack tar gzip bundle backup",
    examples=[("Zip the reports folder", {"paths": ["reports"], "to": "reports.zip"})],
    verbatim=True,
)
def archive_create(
    context: Context, paths: list[str], to: str, *, overwrite: bool = False
) -> Result:
    """Pack files and folders into a zip or tar archive.

    Files that hold credentials are left out, and so are links and .git folders.

    Args:
        paths: The files and folders.
        to: The archive: .zip, .tar, .tar.gz, .tar.bz2 or .tar.xz; for one file, .gz, .bz2 or .xz.
        overwrite: Replace the archive if it exists.
    """
    target = context.changes.target(to)
    if not (ending := _ENDING.search(target.name)):
        raise ToolError("to must end in .zip, .tar, .tar.gz, .tar.bz2, .tar.xz, .gz, .bz2 or .xz.")
    if target.path.exists() and not overwrite:
        raise ToolError(f"{target.name} already exists. Choose another name, or set overwrite.")
    if not (sources := [context.files.locate(path) for path in paths]):
        raise ToolError("paths is empty. Name the files or folders to pack.")
    base = Path(os.path.commonpath([source.path.parent for source in sources]))
    members, left_out = {}, []
    for entry in _entries(context, sources):
        if reason := _reason_to_leave_out(context, entry):
            left_out.append(f"{entry.name} ({reason})")
        elif entry.path != target.path:
            members[entry.path.relative_to(base).as_posix()] = entry.path
    note = f" Left out: {listed(left_out)}." if left_out else ""
    if not members:
        raise ToolError(f"There is nothing to pack.{note}")
    packed = context.scratch / target.path.name
    _pack(members, packed, ending[1].lower().replace("tgz", "tar.gz"))
    context.changes.place(target, packed)
    count = sum(path.is_file() for path in members.values())
    text = (
        f"Packed {counted(count, 'file')} into {target.name} ({byte_size(packed.stat().st_size)})."
    )
    return Result(text + note, {"path": target.name, "files": count, "left_out": left_out})


def _entries(context: Context, sources: list[Entry]) -> Iterator[Entry]:
    for source in sources:
        yield source
        if source.path.is_dir():
            yield from sorted(context.files.walk(source, ignored=True), key=lambda it: it.path)


def _reason_to_leave_out(context: Context, entry: Entry) -> str:
    if entry.path.is_symlink() or not (entry.path.is_file() or entry.path.is_dir()):
        return "link or device"
    if entry.path.is_dir():
        return ""
    # Once packed, a secret is out of every mask's sight.
    with context.files.open(entry) as stream:
        start = stream.read(_BYTES_SEARCHED_FOR_SECRETS).decode(errors="replace")
    return "credentials" if context.files.masked(entry, start) != start else ""


def _pack(members: dict[str, Path], packed: Path, kind: str) -> None:
    import tarfile
    import zipfile

    if kind == "zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, path in members.items():
                archive.write(path, name)
    elif kind.startswith("tar"):
        mode: Any = "w:" + kind.partition(".")[2]
        with tarfile.open(packed, mode, dereference=True) as tar:
            for name, path in members.items():
                tar.add(path, name, recursive=False)
    else:
        first, *others = members.values()
        if others or first.is_dir():
            raise ToolError(f"A .{kind} file holds one file. Use .tar.{kind} or .zip.")
        compressor = import_module(_COMPRESSORS[kind])
        with first.open("rb") as source, compressor.open(packed, "wb") as compressed:
            shutil.copyfileobj(source, compressed)
