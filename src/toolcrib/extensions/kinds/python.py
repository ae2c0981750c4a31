"""Python plugins and BaseAgent agents, from a file or a package. They run in this process."""

import importlib.metadata
import importlib.util
import inspect
import sys
import threading
from collections.abc import Iterator
from contextlib import redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any

from toolcrib.core.arguments import coerce
from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, Tool
from toolcrib.errors import Refused, SetupError, ToolError
from toolcrib.extensions.kinds import base_agent
from toolcrib.extensions.kinds.base_agent import BaseAgent
from toolcrib.extensions.kinds.exposure import refuse_if_changed
from toolcrib.extensions.kinds.leave import require_leave
from toolcrib.extensions.kinds.replies import result_of
from toolcrib.extensions.plugins import MARK
from toolcrib.extensions.records import Extension, Offer, plain_name
from toolcrib.settings import Settings

ENTRY_POINTS = "toolcrib.tools"
FILE = "plugin.py"

chat: ContextVar[dict[str, Any]] = ContextVar("chat")
"""The `context` for an agent that a message was routed to. As an argument it would be logged."""

_REPLACEMENTS = {
    "config": "Read the toolkit's variables from os.environ.",
    "llm_client": "Write a @tool whose first parameter is context, and call context.model.write.",
    "credential_manager": (
        "Write a @tool whose first parameter is context, and name the key in a header of "
        "context.web.request as {{secret:NAME}}."
    ),
}
_MESSAGE = {"properties": {"message": {"type": "string"}}, "required": ["message"]}

_Members = dict[str, Tool | BaseAgent]
_loaded: dict[str, _Members] = {}
_loading = threading.RLock()


def entry_points_of(package: str) -> list[importlib.metadata.EntryPoint]:
    try:
        return list(
            importlib.metadata.distribution(package).entry_points.select(group=ENTRY_POINTS)
        )
    except (importlib.metadata.PackageNotFoundError, ValueError):
        return []


def describe(extension: Extension, settings: Settings) -> list[Offer]:
    found = members(extension, settings)
    if not found:
        raise SetupError(f"{extension.source} has no function marked @tool, and no BaseAgent.")
    return [
        _tool_offer(each) if isinstance(each, Tool) else _agent_offer(target, each)
        for target, each in found.items()
    ]


def run(context: Context, extension: Extension, offer: Offer, arguments: dict[str, Any]) -> Result:
    require_leave(context, extension, offer, arguments)
    member = members(extension, context.settings).get(offer.target)
    if member is None:
        raise ToolError(f"{extension.source} no longer has {offer.target}. Add it again.")
    try:
        with redirect_stdout(sys.stderr):  # Or else what it prints would be part of the answer.
            if isinstance(member, Tool):
                return result_of(member.function(context, **coerce(member, arguments)))
            alone = {"messages": [{"role": "user", "content": arguments["message"]}]}
            reply = result_of(member.process(arguments["message"], chat.get(alone))).text
    except SystemExit as error:
        raise ToolError(f"{offer.name} tried to exit ({error.code}).") from None
    return Result(reply, {"reply": reply})


def members(extension: Extension, settings: Settings) -> _Members:
    with _loading:
        if extension.edition not in _loaded:
            sys.modules.setdefault("base_agent", base_agent)
            try:
                with redirect_stdout(sys.stderr):
                    _loaded[extension.edition] = dict(_load(extension, settings))
            except Refused:
                raise
            except (Exception, SystemExit) as error:
                raise SetupError(f"{extension.source} can't be loaded. {_told(error)}") from None
        return _loaded[extension.edition]


def _load(extension: Extension, settings: Settings) -> Iterator[tuple[str, Tool | BaseAgent]]:
    if extension.setup.get("is_package"):
        points = entry_points_of(extension.source)
        refuse_if_changed(
            extension, (each for point in points for each in _places(point)), settings
        )
        sources = [point.load() for point in points]
    else:
        file = extension.files(settings.home) / FILE
        sources = [_module_from(file, f"toolcrib_plugin_{extension.edition}")]
    for source in sources:
        is_module = isinstance(source, ModuleType)
        for value in list(vars(source).values()) if is_module else [source]:
            if callable(value) and isinstance(
                marked := inspect.getattr_static(value, MARK, 0), Tool
            ):
                yield marked.name, marked
            elif _is_agent(value):
                yield value.__name__, value()


def _places(point: importlib.metadata.EntryPoint) -> list[Path]:
    """Where its code is, found without importing it. An editable install may be in a root."""
    spec = importlib.util.find_spec(point.module.partition(".")[0])
    if spec is None:
        return []
    return [
        Path(place) for place in spec.submodule_search_locations or [spec.origin or ""] if place
    ]


def _is_agent(value: Any) -> bool:
    """A class that others build on is left out. An unfinished one is not, so that it is told."""
    if not (isinstance(value, type) and issubclass(value, BaseAgent)) or value is BaseAgent:
        return False
    return not (inspect.isabstract(value) and value.__subclasses__())


def _module_from(file: Path, name: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _told(error: BaseException) -> str:
    told = f"{type(error).__name__}: {error}."
    if not isinstance(error, ModuleNotFoundError):
        return told
    lacking = (error.name or "").partition(".")[0]
    return f"{told} {_REPLACEMENTS.get(lacking, f'Install it beside toolcrib, in {sys.prefix}.')}"


def _tool_offer(tool: Tool) -> Offer:
    try:
        properties = {
            name: each.type.schema | {"description": each.description}
            for name, each in tool.parameters.items()
        }
    except KeyError as error:
        raise SetupError(f"The parameter {error} of {tool.name} needs a type, as str.") from None
    except (NameError, TypeError, ValueError) as error:
        raise SetupError(
            f"The parameters of {tool.name} must each be a str, int, float, bool, Literal, list "
            f"or dict ({error})."
        ) from None
    required = [name for name, each in tool.parameters.items() if each.required]
    return Offer(
        plain_name(tool.name),
        tool.name,
        f"{tool.summary or tool.name.replace('_', ' ')}\n\n{tool.details}",
        {"properties": properties, "required": required},
        tool.effect,
        tool.keywords,
        dict(tool.examples),
        tool.verbatim,
    )


def _agent_offer(target: str, agent: BaseAgent) -> Offer:
    try:
        name, description = str(agent.get_name()), str(agent.get_description())
        example, triggers = str(agent.get_usage_example()), agent.get_trigger_patterns()
        shown = tuple(map(str, triggers))
    except Exception as error:
        raise SetupError(f"{target} can't describe itself. {_told(error)}") from None
    examples = {example: {"message": example}}
    return Offer(
        plain_name(name), target, description, _MESSAGE, Effect.RUNS, "", examples, True, shown
    )
