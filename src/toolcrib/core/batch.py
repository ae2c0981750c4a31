"""Runs a tool's function: on one path, or on every file that the selection arguments pick."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Annotated, Any

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import SELECTED, Effect, Parameter, Tool
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.patterns import SECONDS_TO_MATCH, compile_pattern, slow_pattern_refused
from toolcrib.text.wording import counted

SELECTORS = ("file_list", "folder_list", "file_pattern")
_FEWEST_TOKENS_A_FILE = 250


class Inapplicable(ToolError):
    """There is nothing to do in this file. A batch passes over it, unless it was named."""


def select(
    context: Context,
    *,
    file_list: list[str] | None = None,
    folder_list: list[str] | None = None,
    file_pattern: str = "",
    file_pattern_flags: str = "",
    folder_recursive: bool = True,
    include_hidden: bool = False,
    include_ignored: bool = False,
    file_limit: Annotated[int, Meta(ge=1, le=100_000)] = 5000,
) -> list[str]:
    """The names that a selection stands for.

    Args:
        file_list: Paths.
        folder_list: Folders whose files are taken.
        file_pattern: A regular expression that such a file's name or path must match.
        file_pattern_flags: i ignores letter case.
        folder_recursive: Enter subfolders; true by default.
        include_hidden: Take names that start with a dot.
        include_ignored: Take what git ignores.
        file_limit: Refuse more files than this; 5000 by default.
    """
    matches = _name_test(file_pattern, file_pattern_flags)
    names = dict.fromkeys(file_list or [])
    for folder in map(context.files.locate, folder_list or []):
        if not folder.path.is_dir():
            raise ToolError(f"{folder.name} is not a folder. Name files in file_list.")
        found = context.files.files_in(
            folder, recursive=folder_recursive, hidden=include_hidden, ignored=include_ignored
        )
        picked = islice(filter(matches, found), file_limit + 1)
        names |= dict.fromkeys(sorted(map(_name_of, picked)))
    if len(names) > file_limit:
        raise ToolError(
            f"More than {counted(file_limit, 'file')} are selected, so nothing was done. "
            "Narrow the selection, or raise file_limit."
        )
    if not names:
        raise ToolError(
            "No file is selected. Hidden files need include_hidden, and what git ignores needs "
            "include_ignored."
        )
    return list(names)


def _name_of(file: Entry) -> str:
    """A name that can't be taken for the home folder or a `file:` address."""
    return f"./{file.name}" if file.name.startswith(("~", "file:")) else file.name


def _name_test(expression: str, flags: str) -> Callable[[Entry], bool]:
    if not expression:
        return lambda file: True
    if set(flags) - set("dgimsuvy"):
        raise ToolError("file_pattern_flags takes a regular expression's flags, such as i.")
    pattern = compile_pattern(expression, "file_pattern", case_sensitive="i" not in flags)

    def matches(file: Entry) -> bool:
        with slow_pattern_refused():
            names = (file.path.name, file.name)
            return any(pattern.search(name, timeout=SECONDS_TO_MATCH) for name in names)

    return matches


@cache
def _selection() -> dict[str, Parameter]:
    return Tool(select, Effect.READS).parameters  # type: ignore[arg-type]


def selection_parameters(tool: Tool) -> dict[str, Parameter]:
    """What a tool takes besides its own parameters."""
    if not tool.takes_selection:
        return {}
    # What acts at once can't be all or nothing, and would act again after each approval.
    is_all_or_nothing = tool.effect in (Effect.READS, Effect.CHANGES) or tool.takes_whole_selection
    return _selection_besides(tuple(tool.parameters)) if is_all_or_nothing else {}


@lru_cache(maxsize=256)
def _selection_besides(taken: tuple[str, ...]) -> dict[str, Parameter]:
    return {name: each for name, each in _selection().items() if name not in taken}


def is_batch(tool: Tool, arguments: dict[str, Any]) -> bool:
    return any(arguments.get(name) and name in selection_parameters(tool) for name in SELECTORS)


def run_function(tool: Tool, context: Context, arguments: dict[str, Any]) -> Result:
    selectors = selection_parameters(tool)
    selection = {name: value for name, value in arguments.items() if name in selectors}
    own = {name: value for name, value in arguments.items() if name not in selectors}
    if not is_batch(tool, arguments):
        return _run_one(tool, context, own)
    selection = _with_path(context, selection, own.pop("path", ""))
    names = select(context, **selection)
    if tool.takes_whole_selection:
        stand_in = {"path": ""} if tool.parameters["path"].required else {}
        return _run_one(tool, context, {**own, **stand_in, SELECTED: names})
    return _run_each(tool, context, own, names, selection.get("file_list", []))


def _with_path(context: Context, selection: dict[str, Any], path: str) -> dict[str, Any]:
    """A path beside a selection joins it. A pattern alone applies to the first root."""
    if selection.get("file_list") or selection.get("folder_list"):
        if path in ("", "."):
            return _checked(selection)
    elif not path:
        path = "."
    kind = "folder_list" if context.files.workspace.named(path).is_dir() else "file_list"
    return _checked({**selection, kind: [path, *selection.get(kind, [])]})


def _checked(selection: dict[str, Any]) -> dict[str, Any]:
    if selection.get("file_pattern") and not selection.get("folder_list"):
        raise ToolError("file_pattern picks among a folder's files. Give folder_list too.")
    return selection


def _run_one(tool: Tool, context: Context, arguments: dict[str, Any]) -> Result:
    result = tool.function(context, **arguments)
    return result if isinstance(result, Result) else Result(str(result))


def _run_each(
    tool: Tool, context: Context, arguments: dict[str, Any], names: list[str], named: Sequence[str]
) -> Result:
    is_change = tool.effect is Effect.CHANGES
    context.budget = max(context.budget // len(names), min(_FEWEST_TOKENS_A_FILE, context.budget))
    texts, results, failures = [], [], []
    for name in names:
        # A file made for one path must not be overwritten by the next, before it is placed.
        vars(context).pop("scratch", None)
        try:
            result = _run_one(tool, context, {**arguments, "path": name})
        except Refused:
            raise
        except (ToolError, OSError) as error:
            if is_change and (name in named or not isinstance(error, Inapplicable)):
                raise ToolError(f"No file was changed, because of {name}: {error}") from None
            failures.append(f"{name}: {error}")
            result = Result(str(error), {"error": str(error)})
            if is_change:
                continue
        is_labelled = is_change or result.text.startswith(name)
        texts.append(result.text if is_labelled else f"== {name}\n{result.text.rstrip()}")
        results.append({"path": name, **result.data})
    if len(failures) == len(names):
        raise ToolError(f"It worked on none of the {counted(len(names), 'file')}. {failures[0]}")
    passed_over = f" ({len(failures):,} more had nothing to change)" * bool(is_change and failures)
    heading = f"{counted(len(results), 'file')}{passed_over}:"
    return Result("\n".join([heading, *texts]), {"count": len(results), "results": results})
