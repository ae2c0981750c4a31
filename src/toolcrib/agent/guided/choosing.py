"""Asks the model for one value under a schema, after a few worked examples."""

import json
from collections.abc import Iterable
from typing import Any

from toolcrib.agent.request import assistant, system, user
from toolcrib.agent.turn import GiveUp, Turn
from toolcrib.errors import ModelError
from toolcrib.values import parse_json


def choose(
    turn: Turn,
    instruction: str,
    examples: Iterable[tuple[str, dict[str, Any]]],
    question: str,
    schema: dict[str, Any],
    max_tokens: int,
) -> dict[str, Any]:
    messages = [system(instruction)]
    for request, value in examples:
        messages += [user(request), assistant(json.dumps(value, ensure_ascii=False))]
    schema = {"type": "object", "additionalProperties": False, **schema}
    reply = turn.complete(
        [*messages, user(question)],
        max_tokens=max_tokens,
        response_format={"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
    )
    if reply.cut_off:
        raise GiveUp("Stopped: the model's call was cut off by the token limit, so it was not run.")
    try:
        chosen = parse_json(reply.text)
    except ValueError:
        chosen = None
    if not isinstance(chosen, dict):
        raise ModelError(
            f"The model server ignored the JSON schema that it was given, and said: "
            f"{reply.text[:100]!r}. Use one with structured output, or a model that calls tools."
        )
    return chosen
