"""Answers, each from a short prompt of its own that shows no tools."""

from dataclasses import replace

from toolcrib.agent.guided.checking import is_no_answer, is_off_topic, takes_nothing_from, unfounded
from toolcrib.agent.guided.evidence import Evidence
from toolcrib.agent.guided.grammar import as_question, leans_on_context
from toolcrib.agent.guided.numbers import numbers_in
from toolcrib.agent.guided.sentences import Asked
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.guided.totals import needs_working_out, worked_out
from toolcrib.agent.plain import answer_plainly, with_instruction
from toolcrib.agent.request import Request, assistant, user
from toolcrib.agent.turn import Turn
from toolcrib.text.tokens import count_tokens, shorten
from toolcrib.text.wording import listed

_LONGEST_ANSWER = 700
_TELLING_LINE = 1.1
_LONGEST_FACT = 200
_FROM_TEXT = "Answer the question briefly, using only the text that is given."
_EXAMPLES = (("Pool: 9 to 5\nGym: 7 to 10\n\nQuestion: When does the gym open?", "At 7."),)
_WITHOUT_TOOLS = (
    "You are a helpful assistant. Answer briefly. You have not opened or changed any file or "
    "page for this message, so never say that you did."
)


def answer_from(step: Step, asked: Asked, evidence: list[Evidence]) -> Finding:
    """An answer is told only if its numbers and names stand in what was read."""
    question, sources = as_question(asked.request), [each.source for each in evidence]
    is_there = not is_off_topic(step.turn, question, evidence)
    if leans_on_context(question):
        question = f"{asked.remarks} {question}".strip()
    is_a_sum = is_there and needs_working_out(question, evidence)
    if is_a_sum and (result := worked_out(step, question, evidence)) and result.ok:
        return replace(result, said=f"{result.said} (From {listed(sources)}.)", about=sources[:1])
    if is_a_sum and (len(evidence) > 1 or numbers_in(question)):
        return Finding(f"I could not work that out from {listed(sources)}.", False, about=sources)
    text = "\n\n".join(each.surest or each.text for each in evidence)
    answer = _ask(step, text, question) if is_there else ""
    is_made_up = unfounded(answer, f"{text} {step.text} {question}")
    if is_made_up or is_no_answer(answer, question) or takes_nothing_from(text, answer, question):
        answer = shorten(evidence[0].best_line, 120)
        if is_there and evidence[0].score > _TELLING_LINE and not is_no_answer(answer, question):
            return Finding(f"{sources[0]} says: {answer}", value=answer, about=sources[:1])
        said = f"I could not find that in {listed(sources)}. The closest line is: {answer}"
        return Finding(said, ok=False, about=sources)
    unnamed = [source for source in sources if source not in f"{step.text} {answer}"]
    said = f"{answer} (From {listed(unnamed)}.)" if unnamed else answer
    return Finding(said, value=answer, about=sources[:1])


def _ask(step: Step, text: str, question: str) -> str:
    messages = [each for each in step.request.messages if each["role"] == "system"]
    for asked, answered in _EXAMPLES:
        messages += [user(asked), assistant(answered)]
    messages.append(user(f"{text}\n\nQuestion: {question}"))
    options = {"max_tokens": _LONGEST_FACT, **step.request.options}
    return step.turn.complete(with_instruction(_FROM_TEXT, messages), **options).text


def answer_from_results(turn: Turn, request: Request, results: list[str]) -> None:
    room = turn.context_tokens * 2 // 3 - count_tokens(request.question)
    shown = [shorten(result, max(room // len(results), 40)) for result in results]
    systems = [message for message in request.messages if message["role"] == "system"]
    prompt = user("\n\n".join([*shown, f"Question: {request.question}"]))
    options = {"max_tokens": _LONGEST_ANSWER, **request.options}
    answer_plainly(turn, with_instruction(_FROM_TEXT, [*systems, prompt]), **options)


def converse(turn: Turn, request: Request) -> None:
    # A template without tools has no place for calls and their results.
    spoken = [
        message
        for message in request.messages
        if message["role"] != "tool" and not message.get("tool_calls")
    ]
    options = {"max_tokens": _LONGEST_ANSWER, **request.options}
    answer_plainly(turn, with_instruction(_WITHOUT_TOOLS, spoken), **options)
