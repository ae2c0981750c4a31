"""Answers one request, in the way that suits the model."""

import re

from toolcrib.agent.guided.run import run_guided
from toolcrib.agent.native import run_native
from toolcrib.agent.plain import answer_plainly, with_instruction
from toolcrib.agent.request import Request
from toolcrib.agent.turn import GiveUp, Turn
from toolcrib.core.tool import Effect
from toolcrib.errors import ModelError
from toolcrib.models.client import ToolsRejected

_CLAIM = re.compile(
    r"\b(?:I|I've|I have|ha(?:s|ve) (?:now )?been) (?:successfully |now |just )?"
    r"(?:deleted|removed|created|saved|written|edited|updated|renamed|moved|appended)\b"
)


def answer(turn: Turn, request: Request) -> None:
    try:
        if request.tool_choice == "none":
            answer_plainly(turn, with_instruction("", request.messages), **request.options)
        elif turn.model.native_tools:
            _run_native_if_possible(turn, request)
        else:
            run_guided(turn, request)
    except GiveUp as reason:
        turn.say_paragraph(str(reason))
    if not turn.answer and not turn.client_calls:
        if turn.cut_off:
            raise ModelError("The model reached the token limit before it began its answer.")
        if not turn.steps:
            raise ModelError("The model gave an empty reply.")
        turn.say(turn.steps[-1].text)


def _run_native_if_possible(turn: Turn, request: Request) -> None:
    try:
        run_native(turn, request)
    except ToolsRejected:
        if turn.steps or turn.session.runtime.settings.tool_calling == "native":
            raise
        turn.model.native_tools = False
        run_guided(turn, request)
    else:
        # What the client's own tools did, only the client knows.
        if not request.client_tools:
            _correct_the_record(turn)


def _correct_the_record(turn: Turn) -> None:
    """A model may say "done" whatever happened, so the journal has the last word."""
    catalogue = turn.session.runtime.catalogue
    waiting = {step.approval: step.text for step in turn.steps if step.approval}
    for number, text in waiting.items():
        if f"approve {number}" not in turn.answer:
            turn.say_paragraph(text)
    tools = filter(None, (catalogue.lookup(step.tool) for step in turn.steps if not step.ok))
    tried = any(tool.effect is Effect.CHANGES for tool in tools)
    if (tried or _CLAIM.search(turn.answer)) and not (waiting or turn.has_acted):
        turn.say_paragraph("(No file was changed.)")
