"""Comparing two files or two folders."""

import os

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.documents import file_text
from toolcrib.guard.reading import Entry
from toolcrib.text.decoding import NotText
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.files.diffs import unified_diff
from toolcrib.tools.files.facts import Facts
from toolcrib.tools.files.info import digest
from toolcrib.tools.files.sweep import Sweep

MAX_DIFFED_BYTES = 20_000_000
MAX_ENTRIES = 100_000


@tool(
    Effect.READS,
    keywords="diff difference differ same identical versus",
    examples=[("How does a.txt differ from b.txt?", {"path": "a.txt", "to": "b.txt"})],
    verbatim=True,
)
def file_compare(context: Context, path: str, to: str, *, ignored: bool = False) -> Result:
    """Compare two files or two folders.

    Documents are compared by their text. The values in credential files are not compared.

    Args:
        path: The first.
        to: The second. If only this is a folder, the file of the same name in it.
        ignored: In folders, include what git ignores.
    """
    first, second = context.files.locate(path), context.files.locate(to)
    if first.path.is_dir() and second.path.is_dir():
        return _folders(context, first, second, ignored)
    if first.path.is_dir():
        raise ToolError(f"{first.name} is a folder and {second.name} is not. Name two of a kind.")
    if second.path.is_dir():
        second = context.files.locate(str(second.path / first.path.name))
    same = _are_same(context, first, second)
    both = f"{first.name} and {second.name}"
    if same:
        return Result(f"{both} are identical.", {"same": True, "diff": ""})
    sizes = [file.path.stat().st_size for file in (first, second)]
    diff = _diff(context, first, second) if max(sizes) <= MAX_DIFFED_BYTES else None
    if same is None:
        text = f"{both}: masked values were not compared.\n{diff or 'The rest is the same.'}"
    elif diff is None:
        text = f"{both} differ ({' and '.join(map(byte_size, sizes))}); no diff can be shown."
    else:
        text = diff or f"{both} read the same, but their encoding, line ends or format differ."
    return Result(text, {"same": same, "diff": diff or ""})


def _diff(context: Context, first: Entry, second: Entry) -> str | None:
    try:
        before, after = ("".join(file_text(context.files, file)) for file in (first, second))
    except NotText:
        return None
    return unified_diff(before, after, (first.name, second.name))


def _are_same(context: Context, first: Entry, second: Entry) -> bool | None:
    """None where the answer would confirm a guess at a masked value."""
    if context.files.hides(first) or context.files.hides(second):
        return None
    if first.path.stat().st_size != second.path.stat().st_size:
        return False
    return digest(context, first) == digest(context, second)


def _folders(context: Context, first: Entry, second: Entry, ignored: bool) -> Result:
    left, right = (_contents(context, folder, ignored) for folder in (first, second))
    verdicts = {name: _match(context, left[name], right[name]) for name in left if name in right}
    groups = {
        "different": sorted(name for name, same in verdicts.items() if same is False),
        "only_in_first": sorted(left.keys() - right.keys()),
        "only_in_second": sorted(right.keys() - left.keys()),
        "masked": sorted(name for name, same in verdicts.items() if same is None),
    }
    labels = ["differs", f"only in {first.name}", f"only in {second.name}", "masked, not compared"]
    lines = [
        f"{label}: {name}"
        for label, names in zip(labels, groups.values(), strict=True)
        for name in names
    ]
    alike = counted(sum(map(bool, verdicts.values())), "entry", "entries")
    heading = f"{alike} the same" + ("" if ignored else ", apart from anything that git ignores")
    same = None if len(lines) == len(groups["masked"]) > 0 else not lines
    ending = ":" if lines else ", and no differences."
    return Result("\n".join([heading + ending, *lines]), {"same": same, **groups})


def _contents(context: Context, top: Entry, ignored: bool) -> dict[str, Entry]:
    sweep = Sweep(context, str(top.path), MAX_ENTRIES)
    entries = sweep.collect(
        lambda folder, ignored: context.files.walk(folder, ignored=ignored),
        lambda entry: [entry],
        ignored=ignored,
    )
    if sweep.note:
        raise ToolError(f"{top.name} is too large to compare.{sweep.note}")
    return {entry.path.relative_to(top.path).as_posix(): entry for entry in entries}


def _match(context: Context, first: Entry, second: Entry) -> bool | None:
    kinds = {facts and facts.kind for facts in (Facts.of(first.path), Facts.of(second.path))}
    if kinds == {"file"}:
        return _are_same(context, first, second)
    if kinds == {"link"}:
        return os.readlink(first.path) == os.readlink(second.path)
    return len(kinds) == 1
