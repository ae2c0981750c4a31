"""Split a request into steps, and carry out each with the tool that fits it."""

import json

from toolcrib.agent.guided.answering import answer_from_results, converse
from toolcrib.agent.guided.clauses import split
from toolcrib.agent.guided.client_tools import hand_to_client
from toolcrib.agent.guided.grammar import only_spares
from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.routing import CHAT, route
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.guided.ways import carry_out
from toolcrib.agent.mentions import instruction_part, mentioned_paths, typed_part
from toolcrib.agent.request import Request, text_of
from toolcrib.agent.turn import GiveUp, Turn
from toolcrib.guard.workspace import Workspace
from toolcrib.text.urls import find_urls
from toolcrib.text.wording import listed

_MESSAGES_RECALLED = 2


def run_guided(turn: Turn, request: Request) -> None:
    since = request.messages[request.question_at :]
    if client_results := [text_of(message) for message in since if message["role"] == "tool"]:
        answer_from_results(turn, request, client_results)
    elif not (request.client_tools and hand_to_client(turn, request)):
        _run_steps(turn, request)


def _run_steps(turn: Turn, request: Request) -> None:
    workspace = turn.session.runtime.workspace
    typed = typed_part(request.question)
    clauses = split(instruction_part(typed), workspace)
    before = _recalled(request, workspace)
    for number, clause in enumerate(clauses, 1):
        step = Step(turn, request, Grounding(clause, workspace, before.about), before)
        if only_spares(clause):
            before = Finding("", about=[each.name for each in step.grounding.certain])
            continue
        use = route(step)
        is_about_attachment = typed != request.question and not step.grounding.certain
        if len(clauses) == 1 and (use == CHAT or (is_about_attachment and use != "memory_save")):
            break
        try:
            before = carry_out(step, use)
        except GiveUp as reason:
            before = Finding(str(reason), ok=False)
        # "Open it and…" only says where to look.
        if number == len(clauses) or not before.is_whole:
            turn.say_paragraph(before.said)
        if not before.ok:
            if number < len(clauses):
                turn.say_paragraph(f"Not done: {'; '.join(clauses[number:])}")
            return
    if not turn.answer:
        converse(turn, request)
    elif turn.has_acted and (passed_over := _passed_over(turn, clauses, workspace)):
        turn.say_paragraph(f"Nothing was done with {listed(passed_over)}.")


def _passed_over(turn: Turn, clauses: list[str], workspace: Workspace) -> list[str]:
    """Files that were named and that no step used, which may be a step that was missed."""
    used = json.dumps([step.arguments for step in turn.steps], ensure_ascii=False).lower()
    asked = (each for clause in clauses for each in mentioned_paths(clause, workspace))
    names = [each.path.name for each in asked if "." in each.path.name[1:]]
    return [name for name in dict.fromkeys(names) if name.lower() not in used]


def _recalled(request: Request, workspace: Workspace) -> Finding:
    """In a follow-up, "it" is what the last exchange was about, or what was just answered."""
    earlier = request.messages[: request.question_at][-_MESSAGES_RECALLED:]
    texts = [typed_part(text_of(each)) for each in reversed(earlier) if each["role"] != "system"]
    for text in texts:
        paths = [each.name for each in mentioned_paths(text, workspace) if each.path.is_file()]
        if about := paths or find_urls(text)[:1]:
            return Finding("", value=texts[0], about=about)
    return Finding("", value=texts[0] if texts else "")
