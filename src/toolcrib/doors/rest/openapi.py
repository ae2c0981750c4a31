"""The OpenAPI description of a profile's tools, as Open WebUI and GPT Actions take it."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from toolcrib.core.tool import Effect, Tool

_LONGEST_DESCRIPTION = 300
_OUTCOME = {
    "type": "object",
    "required": ["ok", "text"],
    "properties": {
        "ok": {"type": "boolean"},
        "text": {"type": "string", "description": "The result, or what went wrong."},
        "change": {"type": "integer", "description": "The number that `toolcrib undo` takes."},
        "approval": {"type": "integer", "description": "The call waits for the owner."},
    },
}
_MEANINGS = {
    "200": "Done.",
    "400": "The call failed. The text says what to do.",
    "403": "Refused, or waiting for the owner's approval.",
}


def openapi(tools: Sequence[Tool], url: str) -> dict[str, Any]:
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "toolcrib",
            "description": "Tools on the user's computer. Changes to files can be undone.",
            "version": version("toolcrib"),
        },
        "servers": [{"url": url}],
        "security": [{"token": []}],
        "paths": {f"/tools/{tool.name}": {"post": _operation(tool)} for tool in tools},
        "components": {
            "schemas": {"Outcome": _OUTCOME},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(tool: Tool) -> dict[str, Any]:
    # GPT Actions refuses an object without `properties`, and free-form ones are taken as text too.
    properties = {
        name: {"type": "string", "description": "JSON"} if schema["type"] == "object" else schema
        for name, schema in tool.schema["properties"].items()
    }
    body = {"application/json": {"schema": {**tool.schema, "properties": properties}}}
    outcome = {"application/json": {"schema": {"$ref": "#/components/schemas/Outcome"}}}
    responses = {
        code: {"description": text, "content": outcome} for code, text in _MEANINGS.items()
    }
    return {
        "operationId": tool.name,
        "description": tool.summary[:_LONGEST_DESCRIPTION],
        "x-openai-isConsequential": tool.effect not in (Effect.READS, Effect.FETCHES),
        "requestBody": {"required": True, "content": body},
        "responses": {**responses, "401": {"description": "The token is missing or wrong."}},
    }
