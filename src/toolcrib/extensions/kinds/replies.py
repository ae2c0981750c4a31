"""Values on their way to and from other people's code."""

import json
from typing import Any

from toolcrib.core.results import Result


def result_of(value: Any) -> Result:
    if isinstance(value, Result):
        return value
    if value is None or isinstance(value, str):
        return Result(value or "Done, with no output.")
    text = json.dumps(value, ensure_ascii=False, default=str)
    return Result(text, {"value": json.loads(text, parse_constant=str)})  # JSON has no NaN.


def with_whole_numbers(arguments: dict[str, Any]) -> dict[str, Any]:
    """JSON's "number" makes 4 into 4.0, which is not the same in a URL or to a strict server."""
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in arguments.items()
    }
