"""What the server remembers of a chat, whose client sends only the visible messages."""

import re
import threading
from collections.abc import Iterator

from toolcrib.agent.mentions import note_mentions, typed_part
from toolcrib.agent.request import text_of
from toolcrib.agent.turn import Turn
from toolcrib.core.runtime import Runtime, Session
from toolcrib.models.messages import Message

MAX_KEPT = 200
_MESSAGES_SEARCHED = 20


def chat_session(runtime: Runtime, messages: list[Message]) -> Session:
    session = Session(runtime, "chat")
    asked = [text_of(message) for message in messages if message["role"] == "user"]
    for text in asked[-_MESSAGES_SEARCHED:]:
        note_mentions(session, text, by_owner=False)
    # Earlier answers, the client's tools and attached documents may all hold private data.
    has_history = any(message["role"] in ("assistant", "tool") for message in messages)
    has_documents = any(typed_part(text) != text for text in asked)
    session.conversation.read_private_data = has_history or has_documents
    return session


def is_housekeeping(question: str, task_header: str) -> bool:
    """Open WebUI's requests for a title, tags or follow-ups quote the chat, commands and all."""
    if re.fullmatch(r"\w+_generation", task_header):
        return True
    # Its template for a real question about documents opens the same way.
    is_about_documents = "</context>" in question and "<chat_history>" not in question
    return question.lstrip().startswith("### Task:") and not is_about_documents


class HiddenSteps:
    """Our own calls before a client's call, which the model must see again so as not to repeat."""

    def __init__(self) -> None:
        self._by_call: dict[str, list[Message]] = {}
        self._lock = threading.Lock()

    def keep(self, turn: Turn) -> None:
        if turn.client_calls and turn.transcript:
            with self._lock:
                self._by_call[turn.client_calls[0].id] = turn.transcript
                if len(self._by_call) > MAX_KEPT:
                    del self._by_call[next(iter(self._by_call))]

    def restored(self, messages: list[Message]) -> Iterator[Message]:
        for message in messages:
            if calls := message.get("tool_calls"):
                yield from self._by_call.get(calls[0]["id"], [])
            yield message
