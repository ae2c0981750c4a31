"""The notation of the tables, and the one function that follows them.

A signature lists Agentic Studio's parameters: `name` is text, `name#` a whole number, `name?` true
or false, `name[]` a list and `name*` anything. `name=5` has a default, and `name=a|b` is a choice
whose first is the default. `name~5` has one too, but leaves it to our tool when it isn't given.
BATCH stands for the selection of many files.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from toolcrib.core.batch import SELECTORS, selection_parameters
from toolcrib.core.context import Context
from toolcrib.core.results import Forward
from toolcrib.core.tool import Effect, Parameter, Tool
from toolcrib.errors import ToolError
from toolcrib.values import ValueType, parse_json

Arguments = dict[str, Any]

_BATCH = (
    "file_list[] folder_list[] file_pattern file_pattern_flags folder_recursive=true "
    "include_hidden=false file_limit=5000"
)
_MARKS = {"#": int, "?": bool, "[]": list[str], "*": Any}
_EMPTY: tuple[Any, ...] = (None, "", [], {})


@dataclass(frozen=True)
class Made:
    """One of our values, made from theirs. It is left out if all of theirs are."""

    sources: str
    convert: Callable[..., Any]

    def value(self, given: Arguments) -> Any:
        values = [given.get(name) for name in self.sources.split()]
        try:
            return self.convert(*values) if any(each is not None for each in values) else None
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            unfit = "something is missing, or doesn't have the documented form"
            cause = error if type(error) is ValueError else unfit
            raise ToolError(f"Check {', '.join(self.sources.split())}: {cause}.") from None


def first(*values: Any) -> Any:
    return next((value for value in values if value is not None), None)


class To:
    """A call of our tool. `copied` has `name`, or `ours=theirs|or_theirs`; then come the rest.

    A constant among the rest is also the fallback for a copied value that was left out.
    """

    def __init__(self, tool: str, copied: str = "", /, **rest: Any) -> None:
        self.tool = tool
        self.constants = {name: each for name, each in rest.items() if not isinstance(each, Made)}
        self.made = {name: each for name, each in rest.items() if isinstance(each, Made)}
        for entry in copied.split():
            ours, _, theirs = entry.partition("=")
            self.made[ours] = Made((theirs or ours).replace("|", " "), first)

    @property
    def sources(self) -> list[str]:
        names = (name for made in self.made.values() for name in made.sources.split())
        return list(dict.fromkeys(names))

    def arguments(self, given: Arguments) -> Arguments:
        values = {name: made.value(given) for name, made in self.made.items()}
        return self.constants | {name: each for name, each in values.items() if each is not None}


class By:
    """A choice of route by one parameter's value. The first is the default."""

    def __init__(self, parameter: str, /, **routes: "Route") -> None:
        self.parameter, self.routes = parameter, routes

    def chosen(self, given: Arguments) -> "Route":
        return self.routes[given.get(self.parameter) or next(iter(self.routes))]


class If:
    """A choice of route by whether a parameter is set."""

    def __init__(self, parameter: str, then: "Route", otherwise: "Route") -> None:
        self.parameter, self.routes = parameter, {"given": then, "left out": otherwise}

    def chosen(self, given: Arguments) -> "Route":
        return self.routes["given" if given.get(self.parameter) else "left out"]


Route = To | By | If


@dataclass(frozen=True)
class Entry:
    signature: str
    route: Route
    hints: str = ""
    """Parameters that only tune speed, layout or a default. They are accepted and not used."""
    prepare: Callable[[Arguments], Arguments] = dict
    """Spreads out parameters that come packed in one."""


@dataclass(frozen=True, kw_only=True)
class StudioTool(Tool):
    title: str
    entry: Entry = field(compare=False)

    @property
    def name(self) -> str:
        return self.title

    @cached_property
    def summary(self) -> str:
        targets = dict.fromkeys(route.tool for _, route in routes_of(self.entry.route))
        return f"Agentic Studio's name for {', '.join(targets)}."

    @cached_property
    def details(self) -> str:
        lines = (
            f"- {' '.join(way) or 'It'} runs {route.tool}, from: {' '.join(route.sources) or '-'}"
            for way, route in routes_of(self.entry.route)
        )
        return "\n".join(["tool_help explains each of those.", *lines])

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        shown = self.entry.signature.replace("BATCH", "").split()
        unlisted = [f"{hint}*" for hint in (*self.entry.hints.split(), "detail")]
        unlisted += _BATCH.split() if "BATCH" in self.entry.signature else []
        parameters = [
            *_choices(self.entry.route, is_top=True),
            *(_parameter(word, listed=False) for word in unlisted),
            *(_parameter(word, listed=True) for word in shown),
        ]
        return {parameter.name: parameter for parameter in parameters}

    @property
    def takes_selection(self) -> bool:
        return False


def routes_of(route: Route, way: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], To]]:
    if isinstance(route, To):
        yield way, route
        return
    for value, branch in route.routes.items():
        step = f"{route.parameter}{'=' if isinstance(route, By) else ' '}{value}"
        yield from routes_of(branch, (*way, step))


def _choices(route: Route, *, is_top: bool = False) -> Iterator[Parameter]:
    if isinstance(route, By):
        values = dict.fromkeys([*route.routes, *["help"] * _is_controller(route, is_top)])
        choice = ValueType(Literal[tuple(values)])
        yield Parameter(route.parameter, choice, "", False, next(iter(values)), True)
    for branch in () if isinstance(route, To) else route.routes.values():
        yield from _choices(branch)


def _is_controller(route: Route, is_top: bool = True) -> bool:
    return is_top and isinstance(route, By) and route.parameter == "action"


def _parameter(word: str, *, listed: bool) -> Parameter:
    marked, _, written = word.replace("~", "=").partition("=")
    name = marked.rstrip("#?[]*")
    annotation: Any = _MARKS.get(marked.removeprefix(name), str)
    default: Any = written or None
    if "|" in written:
        choices = written.split("|")
        annotation, default = Literal[tuple(choices)], choices[0]
    elif written in ("true", "false") or written.isdigit():
        default = parse_json(written)
        annotation = type(default)
    return Parameter(name, ValueType(annotation), "", False, default, listed)


def studio_tool_of(name: str, entry: Entry) -> StudioTool:
    def follow(context: Context, /, **given: Any) -> Forward:
        return _follow(tool, context, given)

    tool = StudioTool(follow, Effect.FORWARDS, title=name, entry=entry)
    return tool


def _follow(tool: StudioTool, context: Context, given: Arguments) -> Forward:
    route = tool.entry.route
    if given.get("action") == "help" and isinstance(route, By) and "help" not in route.routes:
        return Forward("tool_help", {"name": tool.name})
    defaults = {name: each.default for name, each in tool.parameters.items()}
    given = tool.entry.prepare(_filled_in(given))
    ours_to_choose = re.findall(r"(\w+)~", tool.entry.signature)
    values = _filled_in({**defaults, **dict.fromkeys(ours_to_choose)}) | given
    used = {"detail", *tool.entry.hints.split()}
    while not isinstance(route, To):
        used.add(route.parameter)
        route = route.chosen(values)
    target, arguments = context.catalogue.get(route.tool), route.arguments(values)
    used.update(route.sources)
    selection = (
        selection_parameters(target).keys() - used if "BATCH" in tool.entry.signature else ()
    )
    used.update(selection)
    if any(name in SELECTORS for name in (*given, *arguments)):
        arguments |= {name: given[name] for name in selection if name in given}
    for name, value in given.items():
        # Passing over what was asked for could do what the caller meant to avoid.
        if name not in used and value != "." and (value or None) != (defaults.get(name) or None):
            raise ToolError(
                f"{tool.name} runs {target.name} here, which has nothing for {name}. "
                f"Leave that out, or use {target.usage}."
            )
    detail = {"detail": given["detail"]} if "detail" in given else {}
    return Forward(target.name, detail | arguments)


def _filled_in(arguments: Mapping[str, Any]) -> Arguments:
    """Without what is empty, and with JSON text parsed."""
    values = {name: _parsed(name, value) for name, value in arguments.items()}
    return {name: value for name, value in values.items() if value not in _EMPTY}


def _parsed(name: str, value: Any) -> Any:
    if not (name.endswith("_json") and isinstance(value, str)):
        return value
    try:
        return parse_json(value)
    except ValueError as error:
        raise ToolError(f"{name} is not valid JSON: {error}.") from None
