"""Other people's JSON schemas, made fit for any model server."""

from typing import Any


def portable(schema: Any) -> Any:
    """Without `pattern`: llama.cpp rejects a whole request over one that is not anchored."""
    if isinstance(schema, list):
        return [portable(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: portable(value)
        for key, value in schema.items()
        if not (key == "pattern" and isinstance(value, str))
    }
