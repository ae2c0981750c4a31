"""An answer from the model alone, with no tools."""

from typing import Any

from toolcrib.agent.request import system, text_of
from toolcrib.agent.speech import Speech
from toolcrib.agent.turn import Turn
from toolcrib.models.messages import Message


def answer_plainly(turn: Turn, messages: list[Message], **options: Any) -> None:
    speech = Speech(turn.say)
    reply = turn.complete(messages, speech.hear, **options)
    speech.finish()
    turn.cut_off = reply.cut_off


def with_instruction(instruction: str, messages: list[Message]) -> list[Message]:
    """One system message, first, as many chat templates demand: ours and then the client's."""
    theirs = [text_of(message) for message in messages if message["role"] == "system"]
    text = "\n\n".join(filter(None, [instruction, *theirs]))
    others = [message for message in messages if message["role"] != "system"]
    return [system(text), *others] if text else others
