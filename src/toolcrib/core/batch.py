"""Runs a tool's function."""

from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Tool


def run_function(tool: Tool, context: Context, arguments: dict[str, Any]) -> Result:
    result = tool.function(context, **arguments)
    return result if isinstance(result, Result) else Result(str(result))
