"""Looking into archives without unpacking them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.documents import stream_text
from toolcrib.guard.reading import Entry
from toolcrib.text.display import one_line
from toolcrib.text.excerpts import excerpt
from toolcrib.text.passages import best_passages
from toolcrib.text.wording import byte_size, counted, did_you_mean

if TYPE_CHECKING:
    from toolcrib.formats.archives import Archive, Member

_NOTE_TOKENS = 60


@contextmanager
def opened(context: Context, file: Entry) -> Iterator[Archive]:
    from toolcrib.formats.archives import Archive

    with context.files.open(file) as stream:
        yield Archive(stream, file.name)


def tidy_name(name: str) -> str:
    return str(PurePosixPath(name))


@tool(
    Effect.READS,
    keywords="zip tar gz tgz bz2 xz compressed contents inside show files",
    examples=[("What is in backup.zip?", {"path": "backup.zip"})],
    verbatim=True,
)
def archive_list(context: Context, path: str) -> Result:
    """List the files in a zip or tar archive.

    Args:
        path: A zip, tar, tar.gz, tar.bz2 or tar.xz archive, or one gz, bz2 or xz file.
    """
    file = context.files.locate(path)
    with opened(context, file) as archive:
        members = [member for member in archive.members() if member.kind != "folder"]
    lines = [f"{file.name} has {counted(len(members), 'file')}:", *map(_line, members)]
    entries = [{"name": tidy_name(each.name), "size": each.size} for each in members]
    return Result("\n".join(lines), {"path": file.name, "members": entries})


def _line(member: Member) -> str:
    name = one_line(tidy_name(member.name), 500)
    if member.kind == "link":
        return f"{name} (link)"
    return name if member.size is None else f"{name} ({byte_size(member.size)})"


@tool(
    Effect.READS,
    keywords="zip tar gz compressed open show file inside without extracting zcat",
    examples=[("Show notes.txt in backup.zip", {"path": "backup.zip", "member": "notes.txt"})],
)
def archive_read(
    context: Context,
    path: str,
    member: str = "",
    about: str = "",
    offset: int = 1,
    *,
    column: int = 1,
) -> Result:
    """Read one file in an archive, without extracting it.

    Args:
        path: The archive.
        member: The file in it. Not needed if there is only one.
        about: A question. A file too long to show gives the passages that answer it.
        offset: The first line, from 1.
        column: The first character of that line, for lines too long to show whole.
    """
    file = context.files.locate(path)
    name = _unpack(context, file, member)
    inner = Entry(file.path / name.lstrip("/"), f"{name} in {file.name}", file.linked_from)
    blocks = partial(_text, context, file, inner)
    budget = context.budget - _NOTE_TOKENS
    part = excerpt(blocks(), max(offset, 1), max(column, 1), 0, budget)
    data = {"path": file.name, "member": name, "complete": offset <= 1 and not part.more_follows}
    if not part.more_follows:
        return Result(part.text or f"{inner.name} has nothing at line {offset}.", data)
    passages = about and best_passages(blocks(), about, budget)
    return Result(passages or f"{part.text.rstrip()}\n[More: {part.continuation}]", data)


def _unpack(context: Context, file: Entry, wanted: str) -> str:
    """Copy the member to the scratch folder. Returns its full name."""
    names: list[str] = []
    matches: list[str] = []
    with opened(context, file) as archive:
        for member in archive.members():
            if member.kind != "file":
                continue
            names.append(name := tidy_name(member.name))
            is_exact = name == tidy_name(wanted)
            if not (is_exact or not wanted or name.endswith(f"/{wanted}")):
                continue
            if is_exact or not matches:
                with (context.scratch / "member").open("wb") as copy:
                    copy.writelines(member.blocks())
            if is_exact:
                return name
            matches.append(name)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ToolError(f"Name one member, such as {' or '.join(matches[:3])}.")
    hint = did_you_mean(wanted, names[:5000]) or " archive_list shows what it has."
    raise ToolError(f"{file.name} has no file {wanted}.{hint}")


def _text(context: Context, archive: Entry, inner: Entry) -> Iterator[str]:
    with (context.scratch / "member").open("rb") as stream:
        try:
            for block in stream_text(stream, None):
                yield context.files.masked(archive, context.files.masked(inner, block))
        except ToolError as error:
            raise ToolError(f"{inner.name}: {error}") from None
