"""Finding files by name, size, age and attributes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.globs import glob_matcher
from toolcrib.text.patterns import SECONDS_TO_MATCH, compile_pattern
from toolcrib.text.wording import counted
from toolcrib.tools.files.facts import Attribute, Facts, Test, range_test
from toolcrib.tools.files.sweep import Sweep
from toolcrib.tools.files.times import parse_time

MAX_FOUND = 10_000
_LEAST_LIKENESS = 70


@tool(
    Effect.READS,
    keywords="locate where named called filename extension type glob",
    examples=[
        ("What Excel files are there?", {"pattern": "*.xlsx"}),
        ("Where is the budget file?", {"pattern": "*budget*"}),
    ],
    verbatim=True,
)
def file_find(
    context: Context,
    pattern: str,
    path: str = ".",
    *,
    match: Literal["glob", "regex", "fuzzy"] = "glob",
    kind: Literal["any", "file", "folder", "link"] = "any",
    extensions: list[str] | None = None,
    min_bytes: int | None = None,
    max_bytes: int | None = None,
    modified_after: str = "",
    modified_before: str = "",
    created_after: str = "",
    created_before: str = "",
    attributes: list[Attribute] | None = None,
    join: Literal["and", "or"] = "and",
    recursive: bool = True,
    hidden: bool = True,
    ignored: bool = False,
    limit: Annotated[int, Meta(ge=1, le=MAX_FOUND)] = MAX_FOUND,
    selected: Sequence[str] = (),
) -> Result:
    """Find files by name, such as *.py.

    Looks in every subfolder, in any letter case. Can also pick by size, age and attributes.

    Args:
        pattern: A glob with `*`, `?`, `**` or `{a,b}`, or a part of the name.
        path: The folder to look in. By default, every root.
        match: How to take pattern. fuzzy forgives misspelling, and lists the closest first.
        kind: What to list.
        extensions: Endings such as pdf.
        min_bytes: The smallest size.
        max_bytes: The largest size.
        modified_after: A date such as 2026-03-04, or an age such as 7d.
        modified_before: Likewise.
        created_after: Likewise.
        created_before: Likewise.
        attributes: Any of hidden, readonly, executable and empty.
        join: Whether all of the conditions from extensions to attributes must hold, or one.
        recursive: Enter subfolders; true by default.
        hidden: Include names that start with a dot; true by default.
        ignored: Include what git ignores. That happens anyway when nothing else matches.
        limit: Stop at this many.
    """
    likeness = _NAME_TESTS[match](pattern)
    tests = [
        *_extension_test(extensions or []),
        *range_test("size", min_bytes, max_bytes),
        *range_test("modified", _moment(modified_after), _moment(modified_before)),
        *range_test("created", _moment(created_after), _moment(created_before)),
        *map(_attribute_test, attributes or []),
    ]
    sweep = Sweep(context, path, MAX_FOUND if match == "fuzzy" else limit, selected)

    def walk(folder: Entry, ignored: bool) -> Iterator[Entry]:
        depth = None if recursive else 1
        below = context.files.walk(
            folder, ignored=ignored, depth=depth, named=likeness, deadline=sweep.deadline
        )
        return (entry for entry in below if hidden or not entry.is_hidden_below(folder))

    def look(entry: Entry) -> list[str]:
        facts = Facts.of(entry.path) if likeness(entry.name) else None
        if facts is None or kind not in ("any", facts.kind):
            return []
        holds = not tests or (all if join == "and" else any)(test(facts) for test in tests)
        return [entry.name + "/" * (facts.kind == "folder")] if holds else []

    names = sorted(sweep.collect(walk, look, ignored=ignored))
    if match == "fuzzy":
        names = sorted(names, key=lambda name: -likeness(name.rstrip("/")))[:limit]
    if not names:
        conditions = " with those conditions" * bool(tests)
        return Result(f"No name matches {pattern}{conditions}.{sweep.note}", {"paths": []})
    heading = f"{counted(len(names), 'match', 'matches')}:{sweep.note}"
    return Result("\n".join([heading, *names]), {"paths": names})


def by_glob(pattern: str) -> Callable[[str], float]:
    try:
        return glob_matcher(pattern)
    except ValueError as error:
        raise ToolError(f"The pattern can't be used: {error}.") from None


def _by_regex(expression: str) -> Callable[[str], float]:
    pattern = compile_pattern(expression, "pattern", case_sensitive=False)
    return lambda name: any(
        pattern.search(each, timeout=SECONDS_TO_MATCH) for each in (name.rpartition("/")[2], name)
    )


def _by_likeness(pattern: str) -> Callable[[str], float]:
    from rapidfuzz import fuzz, utils

    wanted = utils.default_process(pattern)

    def likeness(path: str) -> float:
        name = utils.default_process(path if "/" in pattern else path.rpartition("/")[2])
        # A short name is a part of almost any pattern, which says nothing.
        score = fuzz.WRatio if len(name) >= len(wanted) else fuzz.token_sort_ratio
        return score(wanted, name, score_cutoff=_LEAST_LIKENESS)

    return likeness


_NAME_TESTS = {"glob": by_glob, "regex": _by_regex, "fuzzy": _by_likeness}


def _moment(text: str) -> float | None:
    return parse_time(text) if text else None


def _extension_test(extensions: list[str]) -> list[Test]:
    names = (name.strip().lstrip("*.") for each in extensions for name in each.lower().split(","))
    endings = tuple(f".{name}" for name in names)
    return [lambda facts: facts.name.lower().endswith(endings)] if endings else []


def _attribute_test(attribute: Attribute) -> Test:
    return lambda facts: attribute in facts.attributes
