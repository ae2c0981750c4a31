"""Makes a conversation fit the model's context, keeping the question and the tools."""

import json
import re

from toolcrib.agent.request import last_question_at, text_of
from toolcrib.errors import RequestTooLong
from toolcrib.models.messages import Message
from toolcrib.text.tokens import count_tokens, shorten

_MESSAGE_TOKENS = 8
_IMAGE_TOKENS = 800
_STUB_TOKENS = 40
_LONGEST_COUNTED = 2_000_000
_CONTROL_TOKEN = re.compile(r"<(?=[|\uff5c]\w|/?(?:start|end)_of_turn>)|\[(?=/?INST\])")


def size_of(messages: list[Message]) -> int:
    return sum(map(_message_size, messages))


def fit(messages: list[Message], room: int) -> list[Message]:
    """Gives up, in this order: old results, old exchanges, earlier steps, the latest results."""
    messages = [_without_control_tokens(message) for message in messages]
    excess = size_of(messages) - room
    excess = _shrink_results(messages, range(last_question_at(messages)), excess)
    excess = _drop_old_exchanges(messages, excess)
    steps = range(last_question_at(messages) + 1, len(messages))
    excess = _shrink_results(messages, steps, excess)
    excess = _drop_early_steps(messages, excess)
    if excess > 0:
        raise RequestTooLong(
            f"The request is about {excess:,} tokens too long for this model's context. "
            "Shorten it, or put the long part in a file and name that file."
        )
    return messages


def _message_size(message: Message) -> int:
    content = message.get("content")
    pictures = sum(part["type"] != "text" for part in content) if isinstance(content, list) else 0
    calls = "".join(json.dumps(call["function"]) for call in message.get("tool_calls") or [])
    text = text_of(message) + calls
    # On a huge text, a rough count saves seconds.
    tokens = count_tokens(text) if len(text) < _LONGEST_COUNTED else len(text) // 3
    return tokens + pictures * _IMAGE_TOKENS + _MESSAGE_TOKENS


def _without_control_tokens(message: Message) -> Message:
    """Servers read a chat template's markers in any text, so a file could pose as the user."""
    if not isinstance(message.get("content"), str):
        return message
    return {**message, "content": _CONTROL_TOKEN.sub("\\g<0>\u200b", message["content"])}


def _shrink_results(messages: list[Message], positions: range, excess: int) -> int:
    for at in positions:
        if excess > 0 and messages[at]["role"] == "tool":
            text = text_of(messages[at])
            size = count_tokens(text)
            shorter = shorten(text, max(size - excess - 2, _STUB_TOKENS))
            messages[at] = {**messages[at], "content": shorter}
            excess -= size - count_tokens(shorter)
    return excess


def _drop_old_exchanges(messages: list[Message], excess: int) -> int:
    start = end = int(messages[0]["role"] == "system")
    question = last_question_at(messages)
    # Many chat templates insist that the user speaks first.
    while end < question and (excess > 0 or messages[end]["role"] != "user"):
        excess -= _message_size(messages[end])
        end += 1
    del messages[start:end]
    return excess


def _drop_early_steps(messages: list[Message], excess: int) -> int:
    """Calls too long to repeat, such as the writing of a file, live on as their results."""
    question = last_question_at(messages)
    for at in range(question + 1, len(messages)):
        if excess > 0 and (calls := messages[at].get("tool_calls")):
            excess -= _message_size(messages[at])
            bare = [{**call, "function": {**call["function"], "arguments": "{}"}} for call in calls]
            messages[at] = {**messages[at], "content": "", "tool_calls": bare}
            excess += _message_size(messages[at])
    starts = [at for at in range(question + 1, len(messages)) if messages[at]["role"] != "tool"]
    end = question + 1
    for start in starts[1:]:
        if excess > 0:
            excess -= size_of(messages[end:start])
            end = start
    del messages[question + 1 : end]
    return excess
