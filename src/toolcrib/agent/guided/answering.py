"""The answer, from a short prompt of its own that shows no tools."""

from toolcrib.agent.plain import answer_plainly, with_instruction
from toolcrib.agent.request import Request, user
from toolcrib.agent.turn import Turn
from toolcrib.text.tokens import count_tokens, shorten

_LONGEST_ANSWER = 700
_FROM_RESULTS = "Answer the question briefly, using only the text that is given."
_WITHOUT_TOOLS = (
    "You are a helpful assistant. Answer briefly. You have not opened or changed any file or "
    "page for this message, so never say that you did."
)


def answer_from(turn: Turn, request: Request, results: list[str]) -> None:
    room = turn.context_tokens * 2 // 3 - count_tokens(request.question)
    shown = [shorten(result, max(room // len(results), 40)) for result in results]
    systems = [message for message in request.messages if message["role"] == "system"]
    prompt = user("\n\n".join([*shown, f"Question: {request.question}"]))
    options = {"max_tokens": _LONGEST_ANSWER, **request.options}
    answer_plainly(turn, with_instruction(_FROM_RESULTS, [*systems, prompt]), **options)


def converse(turn: Turn, request: Request) -> None:
    # A template without tools has no place for calls and their results.
    spoken = [
        message
        for message in request.messages
        if message["role"] != "tool" and not message.get("tool_calls")
    ]
    options = {"max_tokens": _LONGEST_ANSWER, **request.options}
    answer_plainly(turn, with_instruction(_WITHOUT_TOOLS, spoken), **options)
