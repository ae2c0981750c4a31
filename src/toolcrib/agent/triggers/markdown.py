"""The Markdown formatter."""

import re

from toolcrib.agent.request import Request, system, user
from toolcrib.agent.triggers.base import Action, Agent
from toolcrib.agent.turn import Turn
from toolcrib.errors import ToolError
from toolcrib.text.tokens import split_to_fit

MAX_CHARACTERS = 500_000
_TRIGGER = re.compile(
    r"(?:(?:format_)?markdown:|(?:please )?(?:(?:(?:re)?format|convert|turn) )?"
    r"(?:(?:it|this|that|the \w+)(?: text)? )?"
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
        if len(source) > MAX_CHARACTERS:
            raise ToolError(f"The text has more than {MAX_CHARACTERS:,} characters.")
        return "\n\n".join(_formatted(turn, part) for part in split_to_fit(source, part_tokens))

    return reformat


def _formatted(turn: Turn, text: str) -> str:
    reply = turn.complete([system(_INSTRUCTION), user(text)])
    if reply.cut_off:
        raise ToolError("The model's reply was cut off by the token limit, so text would be lost.")
    return reply.text


MARKDOWN_FORMATTER = Agent(
    "markdown_formatter",
    "Reformats text, or the result of the step before, as Markdown.",
    "markdown: shopping list eggs, milk, bread",
    ("markdown:", "format_markdown:", "to markdown", "as markdown"),
    _match,
)
