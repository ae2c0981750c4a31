"""Whether something exists, what it is, and its hash."""

import hashlib
import os
import stat
from typing import Any, Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.guard.reading import Entry
from toolcrib.guard.secrets import MASK
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.files.facts import Facts
from toolcrib.tools.files.sweep import Sweep
from toolcrib.tools.files.times import shown_time

_MOST_FILES_COUNTED = 200_000


@tool(
    Effect.READS,
    keywords="metadata stat exists size big permissions modified checksum sha256 md5",
    examples=[
        ("How big is film.mp4?", {"path": "film.mp4"}),
        ("What is the SHA-256 of setup.iso?", {"path": "setup.iso", "hash": "sha256"}),
    ],
    verbatim=True,
)
def file_info(
    context: Context,
    path: str,
    hash: Literal["none", "sha256", "sha512", "sha1", "md5"] = "none",
    *,
    full: bool = False,
) -> Result:
    """Tell whether a path exists, and its size, date or hash.

    Args:
        path: The file, folder or link.
        hash: The checksum to work out.
        full: Add the other times, the permissions and the attributes.
    """
    entry = context.files.inspect(path)
    if (facts := Facts.of(entry.path)) is None:
        return Result(f"{entry.name} does not exist.", {"path": entry.name, "exists": False})
    data: dict[str, Any] = {"path": entry.name, "exists": True, "kind": facts.kind}
    data |= {"size": facts.size, "modified": facts.modified, "created": facts.created}
    data |= {"accessed": facts.status.st_atime, "attributes": facts.attributes}
    data["permissions"] = stat.filemode(facts.status.st_mode)
    parts = [_described(context, entry, facts, data), f"modified {shown_time(facts.modified)}"]
    if full:
        parts += [f"{name} {shown_time(data[name])}" for name in ("created", "accessed")]
        parts += [data["permissions"], *facts.attributes]
    if hash != "none":
        data[hash] = digest(context, context.files.locate(path), hash) or MASK
        parts.append(f"{hash} {data[hash]}")
    return Result(f"{entry.name}: {', '.join(parts)}", data)


def _described(context: Context, entry: Entry, facts: Facts, data: dict[str, Any]) -> str:
    """Adds what it learns to `data`."""
    if facts.kind == "link":
        data["target"] = os.readlink(entry.path)
        return f"link to {data['target']}"
    if facts.size is not None:
        exactly = f" ({facts.size:,} bytes)" * (facts.size >= 1000)
        return f"file, {byte_size(facts.size)}{exactly}"
    if facts.kind != "folder":
        return facts.kind
    sweep = Sweep(context, str(entry.path), _MOST_FILES_COUNTED)
    sizes = sweep.collect(
        lambda folder, _: context.files.files_in(folder, hidden=True, ignored=True),
        lambda file: [file.path.lstat().st_size],
        ignored=True,
    )
    data |= {"files": len(sizes), "size": sum(sizes)}
    return f"folder, {counted(len(sizes), 'file')}, {byte_size(sum(sizes))}{sweep.note}"


def digest(context: Context, file: Entry, algorithm: str = "sha256") -> str | None:
    """None for a masked credential file, whose hash would confirm a guess at its values."""
    if context.files.hides(file):
        return None
    summed = hashlib.new(algorithm, usedforsecurity=False)
    with context.files.open(file) as stream:
        while block := stream.read(1 << 20):
            summed.update(block)
    return summed.hexdigest()
