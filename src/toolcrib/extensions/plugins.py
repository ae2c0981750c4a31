"""What a Python plugin imports from `toolcrib`."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, overload

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, Tool
from toolcrib.errors import ToolError
from toolcrib.extensions.kinds.replies import result_of

__all__ = ["Context", "Result", "ToolError", "tool"]

Function = TypeVar("Function", bound=Callable[..., Any])
MARK = "__toolcrib_tool__"


@overload
def tool(function: Function, /) -> Function: ...
@overload
def tool(
    *,
    effect: str = ...,
    keywords: str = ...,
    examples: Sequence[tuple[str, dict[str, Any]]] = ...,
    verbatim: bool = ...,
) -> Callable[[Function], Function]: ...
def tool(
    function: Any = None,
    /,
    *,
    effect: str = "runs",
    keywords: str = "",
    examples: Sequence[tuple[str, dict[str, Any]]] = (),
    verbatim: bool = False,
) -> Any:
    """Offer a typed function as a tool. It stays an ordinary function.

    `effect` is reads, fetches, changes, runs or acts. A first parameter named `context` is given
    the `Context`, through which changes can be undone.
    """
    if effect not in set(Effect) - {Effect.FORWARDS}:
        raise ValueError(f"effect is reads, fetches, changes, runs or acts, not {effect!r}")

    def mark(function: Function) -> Function:
        made = Tool(_with_context(function), Effect(effect), keywords, dict(examples), verbatim)
        setattr(function, MARK, made)
        return function

    return mark(function) if function else mark


def _with_context(function: Callable[..., Any]) -> Callable[..., Result]:
    signature = inspect.signature(function)
    takes_context = next(iter(signature.parameters), None) == "context"

    @wraps(function)
    def run(context: Context, /, **arguments: Any) -> Result:
        value = function(context, **arguments) if takes_context else function(**arguments)
        if inspect.iscoroutine(value):
            import asyncio

            value = asyncio.run(value)
        return result_of(value)

    if not takes_context:
        first = inspect.Parameter("_context", inspect.Parameter.POSITIONAL_ONLY)
        run.__signature__ = signature.replace(parameters=[first, *signature.parameters.values()])  # type: ignore[attr-defined]
    return run
