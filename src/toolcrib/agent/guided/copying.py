"""Has the model point at words of the request, since it would alter words that it had to retype."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from toolcrib.agent.turn import Turn

_LONGEST_STRETCH_WORDS = 40
_LONGEST_COPY_TOKENS = 1500


def spans(stretches: Iterable[str]) -> list[str]:
    """Every run of whole words. Empty if the text is too long for that."""
    found: dict[str, None] = {}
    for stretch in stretches:
        parts = list(re.finditer(r"\S+", stretch))
        if len(parts) > _LONGEST_STRETCH_WORDS:
            return []
        for at, first in enumerate(parts):
            for last in parts[at:]:
                span = stretch[first.start() : last.end()].rstrip(",;:?")
                found |= dict.fromkeys([span, span.rstrip("."), span.strip("\"'`.")])
    return [span for span in found if span]


def span_schema(stretches: Iterable[str]) -> dict[str, Any]:
    choices = spans(stretches)
    return {"enum": choices} if choices else {"type": "string"}


def copied(
    turn: Turn,
    instruction: str,
    examples: Sequence[tuple[str, str]],
    text: str,
    stretches: list[str],
) -> str:
    """The words of `stretches` that `instruction` asks for."""
    shown = [(request, {"text": answer}) for request, answer in examples]
    schema = {"properties": {"text": span_schema(stretches)}, "required": ["text"]}
    return str(turn.choose(instruction, shown, text, schema, _LONGEST_COPY_TOKENS).get("text", ""))
