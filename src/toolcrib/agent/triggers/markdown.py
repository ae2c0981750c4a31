"""The Markdown formatter."""

import re

from toolcrib.agent.request import Request
from toolcrib.agent.triggers.base import Action, Agent
from toolcrib.agent.turn import Turn
from toolcrib.errors import ToolError
from toolcrib.text.tokens import split_to_fit

_TRIGGER = re.compile(
    r"(?:(?:format_)?markdown:|(?:please )?(?:\w+ )?(?:(?:it|this|that|the \w+)(?: text)? )?"
    r"(?:to|as|in|into) markdown(?:[.!]?$|\s*[:\n]))\s*(?P<text>.*)",
    re.IGNORECASE | re.DOTALL,
)
_INSTRUCTION = (
    "You format text as Markdown, with headings, lists and tables where they help. "
    "Keep every fact and add none. Reply with the Markdown alone."
)


def _match(turn: Turn, _request: Request, text: str) -> Action | None:
    if (wish := _TRIGGER.fullmatch(text)) is None:
        return None

    def reformat(previous: str) -> str:
        if not (source := wish["text"] or previous):
            raise ToolError("There is no text to format. Put it after `markdown:`.")
        part_tokens = min(turn.context_tokens // 3, 4000)
        return "\n\n".join(
            turn.write(_INSTRUCTION, part, max_tokens=part_tokens * 3 // 2, temperature=0)
            for part in split_to_fit(source, part_tokens)
        )

    return reformat


MARKDOWN_FORMATTER = Agent(
    "markdown_formatter",
    "Reformats text, or the result of the step before, as Markdown.",
    "markdown: shopping list eggs, milk, bread",
    ("markdown:", "format_markdown:", "to markdown", "as markdown"),
    _match,
)
