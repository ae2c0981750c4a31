"""Unpacking an archive, as one change."""

from __future__ import annotations

import fnmatch
import re
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.display import one_line
from toolcrib.text.wording import byte_size, counted, listed
from toolcrib.tools.archives.read import opened, tidy_name

if TYPE_CHECKING:
    from toolcrib.formats.archives import Archive, Member

MAX_FILES = 20_000


@tool(
    Effect.CHANGES,
    keywords="unzip untar unpack decompress uncompress gunzip zip tar gz",
    examples=[("Unzip photos.zip into pics", {"path": "photos.zip", "to": "pics"})],
    verbatim=True,
)
def archive_extract(
    context: Context,
    path: str,
    to: str = "",
    *,
    members: list[str] | None = None,
    overwrite: bool = False,
) -> Result:
    """Unpack a zip, tar or gz archive into a folder.

    Args:
        path: The archive.
        to: The folder. By default a new one beside the archive, unless all is in one already.
        members: Only these files, folders or patterns such as *.csv.
        overwrite: Replace files that exist.
    """
    file = context.files.locate(path)
    if context.files.is_credential(file):
        raise Refused(f"Refused: {file.name} holds credentials that other names would unmask.")
    with opened(context, file) as archive:
        staged, links = _stage(context, archive, members or ["*"])
    if not staged:
        raise ToolError(f"{file.name} has no such files. archive_list shows what it has.")
    folder = context.changes.target(to or str(_default_folder(file, list(staged))))
    targets = {name: _target(context, folder, name) for name in staged}
    files = {name: copy for name, copy in staged.items() if copy}
    _check_clashes([targets[name] for name in files], list(targets.values()), overwrite)
    for name, target in targets.items():
        if copy := files.get(name):
            context.changes.place(target, copy[0], 0o755 if copy[1] else None)
        else:
            context.changes.make_folder(target)
    text = f"Extracted {counted(len(files), 'file')} to {folder.name}: {listed(list(files), 5)}."
    if links:
        text += f" Links and devices were left out: {listed(links, 5)}."
    return Result(text, {"path": folder.name, "files": list(files), "left_out": links})


def _stage(
    context: Context, archive: Archive, wanted: list[str]
) -> tuple[dict[str, tuple[Path, bool] | None], list[str]]:
    """Each file's copy and whether it is executable, or None for a folder; and the links."""
    staged: dict[str, tuple[Path, bool] | None] = {}
    links, total = [], 0
    room = context.settings.journal_megabytes * 1_000_000
    for number, member in enumerate(archive.members()):
        name = _safe_name(member)
        if name == "." or not any(_is_selected(name, tidy_name(each)) for each in wanted):
            continue
        if len(staged) >= MAX_FILES:
            raise ToolError(f"One call extracts {MAX_FILES:,} files at most. Choose members.")
        if member.kind == "link":
            links.append(name)
        elif member.kind == "folder":
            staged[name] = None
        else:
            archive.check_size(total + (member.size or 0))
            copy = context.scratch / str(number)
            with copy.open("wb") as stream:
                for block in member.blocks():
                    if (total := total + stream.write(block)) > room:
                        raise Refused(
                            f"Refused: it unpacks to over {byte_size(room)}, more than can be "
                            "undone. Choose members, or have the owner raise journal_megabytes."
                        )
            staged[name] = copy, member.is_executable
    return staged, links


def _is_selected(name: str, wanted: str) -> bool:
    return name == wanted or name.startswith(wanted + "/") or fnmatch.fnmatchcase(name, wanted)


def _safe_name(member: Member) -> str:
    parts = re.split(r"[/\\]", member.name)
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:", member.name):
        raise _escape(member.name)
    return tidy_name(member.name)


def _escape(name: str) -> Refused:
    return Refused(
        f"Refused: the entry {one_line(name, 100)} would land outside the folder, so nothing was "
        "extracted."
    )


def _default_folder(archive: Entry, names: list[str]) -> Path:
    if len({PurePosixPath(name).parts[0] for name in names}) == 1:
        return archive.path.parent
    return archive.path.with_name(re.sub(r"(?i)\.tar$", "", archive.path.stem))


def _target(context: Context, folder: Entry, name: str) -> Entry:
    target = context.changes.target(str(folder.path / name))
    if not target.path.is_relative_to(folder.path):  # By way of a link that is there already.
        raise _escape(name)
    return target


def _check_clashes(files: list[Entry], everything: list[Entry], overwrite: bool) -> None:
    if not overwrite and (taken := [file.name for file in files if file.path.exists()]):
        raise ToolError(
            f"These exist already: {listed(taken, 5)}. Choose another folder, or set overwrite."
        )
    folders = {parent for entry in everything for parent in entry.path.parents}
    if both := [file.name for file in files if file.path in folders]:
        raise ToolError(f"The archive has {both[0]} as both a file and a folder.")
