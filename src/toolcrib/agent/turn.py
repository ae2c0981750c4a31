"""One request's work: the model's replies, the calls that ran, and what was said."""

import json
import secrets
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from toolcrib.agent import window
from toolcrib.agent.listener import Listener
from toolcrib.agent.request import assistant, system, user, without_media
from toolcrib.agent.speech import without_thinking
from toolcrib.core.arguments import as_object
from toolcrib.core.call import call
from toolcrib.core.results import Outcome
from toolcrib.core.runtime import Session
from toolcrib.core.tool import Effect
from toolcrib.errors import ModelError, ToolcribError, ToolError
from toolcrib.models.client import ContextOverflow, ModelClient
from toolcrib.models.info import ASSUMED_CONTEXT_TOKENS
from toolcrib.models.messages import Message, Reply, ToolCall, Usage
from toolcrib.text.tokens import count_tokens, shorten
from toolcrib.values import parse_json

LONGEST_REPLY = 8192
_LARGEST_BUDGET_FACTOR = 8
_THINKING_NEEDS_CONTEXT = 16_384
# What a chat template adds to explain tools.
_TOOL_TEMPLATE_TOKENS = 200
# These change the store, where the journal does not see them.
_KEPT_STATE = ("memory_", "todo_", "task_")
_SAME_RESULT_LIMIT = 3


class GiveUp(ToolcribError):
    """Ends a request that is getting nowhere. Its message is the answer."""


class Turn:
    def __init__(self, session: Session, model: ModelClient, listener: Listener) -> None:
        settings = session.runtime.settings
        factor = min(model.context_tokens / ASSUMED_CONTEXT_TOKENS, _LARGEST_BUDGET_FACTOR)
        budget = max(int(settings.result_tokens * factor), 200)
        self.session = replace(session, run=secrets.token_hex(8), model=self, result_tokens=budget)
        self.model = model
        self.listener = listener
        self.answer = ""
        self.cut_off = False
        self.steps: list[Outcome] = []
        self.client_calls: list[ToolCall] = []
        self.transcript: list[Message] = []
        """Our calls and their results, as a model with native tool calling saw them."""
        self.usage = Usage()
        self._repeats: Counter[str] = Counter()
        self._standing_changes: dict[str, Outcome] = {}

    @property
    def context_tokens(self) -> int:
        return self.model.context_tokens

    @property
    def change(self) -> int | None:
        """The journal's number for all that this request changed."""
        return next((step.change for step in reversed(self.steps) if step.change), None)

    @property
    def has_acted(self) -> bool:
        """Whether running this request again could do something twice."""
        return bool(self.actions)

    @property
    def actions(self) -> list[Outcome]:
        """The steps that changed a file, or may have changed something else."""
        catalogue = self.session.runtime.catalogue

        def has_acted(step: Outcome) -> bool:
            effect = tool.effect if (tool := catalogue.lookup(step.tool)) else None
            is_kept = step.ok and effect is Effect.CHANGES and step.tool.startswith(_KEPT_STATE)
            return bool(step.change) or is_kept or effect in (Effect.RUNS, Effect.ACTS)

        return [step for step in self.steps if not step.refused and has_acted(step)]

    def say(self, piece: str) -> None:
        self.answer += piece
        self.listener.text(piece)

    def say_paragraph(self, text: str) -> None:
        self.say(f"\n\n{text}" if self.answer else text)

    def run_tool(self, name: str, arguments: Any) -> Outcome:
        """Raises GiveUp past the step limit, or when a call keeps giving the same result."""
        self._check_step_limit()
        shown: dict[str, Any] = {}
        with suppress(ToolError):
            shown = as_object(arguments)
        key = json.dumps([name, shown or arguments], sort_keys=True)
        if done := self._standing_changes.get(key):
            # A model that repeats itself would otherwise append the same line again and again.
            outcome = replace(done, text="That is already done. Don't repeat it.")
        else:
            self.listener.tool_started(name, shown)
            outcome = call(self.session, name, arguments)
            self._record(outcome)
            if outcome.change:
                self._note_change(key, outcome)
        self._count_repeat(key + outcome.text)
        return outcome

    def decline(self, name: str, reason: str) -> Outcome:
        """Count a call that must not be run as a failed step."""
        self._check_step_limit()
        self.listener.tool_started(name, {})
        self._record(Outcome(name, {}, False, reason))
        self._count_repeat(name + reason)
        return self.steps[-1]

    def _note_change(self, key: str, outcome: Outcome) -> None:
        """An earlier change still stands if all that followed were additions to other files."""
        path, is_addition = outcome.arguments.get("path"), outcome.arguments.get("append")
        self._standing_changes = {
            earlier_key: earlier
            for earlier_key, earlier in self._standing_changes.items()
            if is_addition and earlier.arguments.get("path") not in (path, None)
        }
        self._standing_changes[key] = outcome

    def _check_step_limit(self) -> None:
        if len(self.steps) >= (limit := self.session.runtime.settings.max_steps):
            raise GiveUp(f"Stopped after {limit} tool calls (the setting max_steps).")

    def _count_repeat(self, call_and_result: str) -> None:
        self._repeats[call_and_result] += 1
        if self._repeats[call_and_result] >= _SAME_RESULT_LIMIT:
            last = self.steps[-1]
            result = shorten(last.text, 100)
            raise GiveUp(f"Stopped: the model kept repeating {last.tool}, which gave: {result}")

    def _record(self, outcome: Outcome) -> None:
        self.steps.append(outcome)
        self.listener.tool_finished(outcome)

    def complete(
        self, messages: list[Message], on_text: Callable[[str], None] | None = None, **options: Any
    ) -> Reply:
        """Ask the model, with as much of `messages` as fits. `options` go into the request."""
        space = self.context_tokens
        messages = self.session.runtime.redactor.data(messages)
        if self.model.info.vision is False:
            messages = [without_media(message) for message in messages]
        try:
            return self._complete(messages, on_text, options, space)
        except ContextOverflow:
            # The server's tokenizer or template is less thrifty than our estimate.
            return self._complete(messages, on_text, options, space * 2 // 3)

    def _complete(
        self,
        messages: list[Message],
        on_text: Callable[[str], None] | None,
        options: dict[str, Any],
        space: int,
    ) -> Reply:
        if "tools" in options:
            space -= count_tokens(json.dumps(options["tools"], separators=(",", ":")))
            space -= _TOOL_TEMPLATE_TOKENS
        longest = options.get("max_tokens") or LONGEST_REPLY
        fitted = window.fit(messages, space - min(longest, space // 6))
        request = {"temperature": 0, **options, "messages": fitted}
        request["max_tokens"] = min(longest, space - window.size_of(fitted))
        is_cramped = self.context_tokens < _THINKING_NEEDS_CONTEXT or longest < LONGEST_REPLY
        if self.model.info.can_skip_thinking and is_cramped:
            request["reasoning_effort"] = "none"
        reply = self.model.complete(request, on_text or (lambda _: self.listener.text("")))
        self.usage.add(reply.usage)
        return replace(reply, text=without_thinking(reply.text))

    def write(self, instruction: str, request: str, *, max_tokens: int, temperature: float) -> str:
        messages = [system(instruction), user(request)]
        reply = self.complete(messages, max_tokens=max_tokens, temperature=temperature)
        return reply.text + " [cut]" * reply.cut_off

    def choose(
        self,
        instruction: str,
        examples: Iterable[tuple[str, dict[str, Any]]],
        question: str,
        schema: dict[str, Any],
        max_tokens: int,
    ) -> dict[str, Any]:
        messages = [system(instruction)]
        for request, value in examples:
            messages += [user(request), assistant(json.dumps(value, ensure_ascii=False))]
        schema = {"type": "object", "additionalProperties": False, **schema}
        reply = self.complete(
            [*messages, user(question)],
            max_tokens=max_tokens,
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": schema},
            },
        )
        if reply.cut_off:
            raise GiveUp("Stopped: the token limit cut off the model's call, so it was not run.")
        try:
            chosen = parse_json(reply.text)
        except ValueError:
            chosen = None
        if not isinstance(chosen, dict):
            raise ModelError(
                f"The model server ignored the JSON schema that it was given, and said: "
                f"{reply.text[:100]!r}. Use one with structured output or tool calling."
            )
        return chosen

    def report(self, progress: str) -> None:
        self.listener.notice(progress)
