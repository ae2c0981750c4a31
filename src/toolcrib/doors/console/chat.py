"""A chat that runs in the server, so that it goes on while the owner looks at another page."""

import logging
import queue
import threading
from contextlib import suppress
from typing import Any

from toolcrib.agent.listener import Listener, Stopped
from toolcrib.agent.loop import answer
from toolcrib.agent.mentions import note_mentions
from toolcrib.agent.request import Request, assistant, user
from toolcrib.agent.turn import Turn
from toolcrib.core.results import Outcome
from toolcrib.core.runtime import Runtime, Session
from toolcrib.doors.console.views import arguments_view, need_view, outcome_view
from toolcrib.errors import ToolcribError, ToolError
from toolcrib.guard.approvals import Answer
from toolcrib.guard.conversation import Conversation
from toolcrib.guard.policy import Need
from toolcrib.models.connect import connect
from toolcrib.models.messages import Message
from toolcrib.text.display import one_line

logger = logging.getLogger(__name__)

DOOR = "console-chat"


class Chat(Listener):
    def __init__(self, runtime: Runtime, first_question: str) -> None:
        self.conversation = Conversation()
        self.title = one_line(runtime.redactor.for_log(first_question), 80)
        self.events: list[dict[str, Any]] = []
        self.is_busy = False
        self.asking: int | None = None
        """The number of the event whose question waits for the owner."""
        self._runtime = runtime
        self._history: list[Message] = []
        self._answers: queue.SimpleQueue[Answer] = queue.SimpleQueue()
        self._is_stopped = False
        self._lock = threading.Lock()

    def send(self, runtime: Runtime, question: str) -> None:
        with self._lock:
            if self.is_busy:
                raise ToolError("This chat is still working. Wait for it, or stop it.")
            self.is_busy, self._is_stopped, self._runtime = True, False, runtime
            self._tell("question", text=question)
            self._thread = threading.Thread(target=self._work, args=(question,), daemon=True)
            self._thread.start()

    def reply(self, event: int | None, given: Answer) -> None:
        with self._lock:
            if event is None or event != self.asking:
                raise ToolError("That question is no longer waiting.")
            self.asking = None
            self._tell("answered", answer=given)
            self._answers.put(given)

    def stop(self) -> None:
        """The work ends at its next word or call."""
        self._is_stopped = True
        with suppress(ToolError):
            self.reply(self.asking, Answer.NO)

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def text(self, piece: str) -> None:
        if self._is_stopped:
            raise Stopped("Stopped.")
        if piece:
            self._tell("text", text=piece)

    def tool_started(self, name: str, arguments: dict[str, Any]) -> None:
        self.text("")
        masked = self._runtime.redactor.data_for_log(arguments)
        self._tell("call", tool=name, arguments=arguments_view(masked))

    def tool_finished(self, outcome: Outcome) -> None:
        self._tell("result", **outcome_view(outcome))

    def notice(self, text: str) -> None:
        self._tell("notice", text=text)

    def _ask_owner(self, need: Need) -> Answer:
        with self._lock:
            if self._is_stopped:
                return Answer.NO
            self.asking = len(self.events)
            self._tell("need", event=self.asking, **need_view(need, self._runtime.redactor))
        return self._answers.get()

    def _work(self, question: str) -> None:
        session = Session(self._runtime, DOOR, self.conversation, self._ask_owner)
        turn, ending = None, {}
        try:
            with connect(self._runtime.settings, self.notice) as model:
                turn = Turn(session, model, self)
                note_mentions(session, question, by_owner=True)
                answer(turn, Request([*self._history, user(question)]))
        except Stopped:
            ending = {"remark": "Stopped."}
        except Exception as error:
            if not isinstance(error, ToolcribError):
                logger.exception("A chat in the console failed")
            ending = {"error": self._runtime.redactor.text(str(error))}
        if turn and (turn.answer or turn.has_acted):
            # A request that was cut short may end in a call with no result, which servers refuse.
            steps = [] if ending else turn.transcript
            self._history += [user(question), *steps, assistant(turn.answer or "(Stopped.)")]
        with self._lock:
            self._tell("end", **ending, **(_report(turn) if turn else {}))
            self.is_busy = False

    def _tell(self, kind: str, /, **facts: Any) -> None:
        self.events.append({"type": kind, **facts})


def _report(turn: Turn) -> dict[str, Any]:
    change = turn.session.runtime.journal.of_run(turn.session.run)
    return {
        "model": turn.model.info.name,
        "tokens": turn.usage.prompt_tokens + turn.usage.completion_tokens,
        "cut_off": turn.cut_off,
        "change": change and change.id,
    }
