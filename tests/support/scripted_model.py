"""An OpenAI-compatible server that gives the replies a test lines up."""

import json
import time
from dataclasses import dataclass, field
from itertools import count

from support.site import Site

_call_numbers = count(1)
PROMPT_TOKENS, COMPLETION_TOKENS = 100, 7


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a tool's name and its arguments, as a dictionary or as raw text."""
    finish_reason: str = ""
    delay: float = 0


def calls(name, /, **arguments):
    return Reply(calls=[(name, arguments)])


class ScriptedModel(Site):
    def __init__(self):
        super().__init__()
        self.api = f"{self.url}/v1"
        self.requests = []
        self._replies = ["No script."]
        self.page("/v1/models", {"data": [{"id": "scripted"}]})
        self.routes["/v1/chat/completions"] = self._complete

    def script(self, *replies):
        """Each is text, a Reply, or a function of the request. The last one repeats."""
        self._replies = list(replies)

    def tool_results(self):
        messages = self.requests[-1]["messages"]
        return [message["content"] for message in messages if message["role"] == "tool"]

    def _complete(self, handler):
        request = handler.visit.json()
        self.requests.append(request)
        if complaint := _complaint(request):
            handler.reply({"error": complaint}, status=400)
            return
        reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, tuple):
            status, message = reply
            handler.reply({"error": {"message": message}}, status=status)
            return
        reply = Reply(reply) if isinstance(reply, str) else reply
        time.sleep(reply.delay)
        handler.begin("text/event-stream")
        for chunk in _chunks(reply):
            handler.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        handler.wfile.write(b"data: [DONE]\n\n")


def _complaint(request):
    """What LM Studio, the strictest of the local servers, turns down."""
    if isinstance(request.get("tool_choice"), dict):
        return "Invalid tool_choice type: 'object'."
    schemas = (tool["function"].get("parameters", {}) for tool in request.get("tools", []))
    return any(each.get("type") != "object" for each in schemas) and "Expected 'object'"


def _chunks(reply):
    deltas = [{"content": reply.text[at : at + 4]} for at in range(0, len(reply.text), 4)]
    for index, (name, arguments) in enumerate(reply.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        first = {"index": index, "id": f"call_{next(_call_numbers)}"}
        deltas.append(
            {"tool_calls": [{**first, "function": {"name": name, "arguments": text[:5]}}]}
        )
        deltas.append({"tool_calls": [{"index": index, "function": {"arguments": text[5:]}}]})
    for delta in deltas:
        yield {"choices": [{"index": 0, "delta": delta}]}
    reason = reply.finish_reason or ("tool_calls" if reply.calls else "stop")
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}
    usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    yield {"choices": [], "usage": usage}
