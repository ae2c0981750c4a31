"""Split a request into steps, and carry out each with the tool that fits it."""

import json
from functools import reduce

from toolcrib.agent.guided.answering import answer_from_results, converse
from toolcrib.agent.guided.clauses import split
from toolcrib.agent.guided.client_tools import hand_to_client
from toolcrib.agent.guided.grammar import (
    is_hedged,
    is_question,
    only_says_it_stays,
    only_spares,
    parts,
    plain,
)
from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.intent import CHAT
from toolcrib.agent.guided.pasted import apart
from toolcrib.agent.guided.possible import LOOKS
from toolcrib.agent.guided.routing import route
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.guided.ways import carry_out
from toolcrib.agent.mentions import mentioned_paths, typed_part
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
    instruction, pasted = apart(typed)
    clauses = [plain(instruction)] if pasted else split(instruction, workspace)
    clauses = clauses[:1] + [each for each in clauses[1:] if not only_says_it_stays(each)]
    sparing = [each for each in clauses if only_spares(each)]
    spared = [each.name for clause in sparing for each in Grounding(clause, workspace).certain]
    # The "if" of "tell me if it worked" is no condition.
    questions = [each for each in clauses[1:] if is_question(each) and len(parts(each)) == 1]
    orders = reduce(lambda text, question: text.replace(question, ""), questions, instruction)
    before = _recalled(request, workspace)
    for number, clause in enumerate(clauses, 1):
        grounding = Grounding(clause, workspace, _originals(turn, clause) or before.about)
        if clause in sparing:
            before = Finding("", about=[each.name for each in grounding.certain])
            continue
        earlier_words = clauses[number - 2] if number > 1 else ""
        step = Step(turn, request, grounding, before, pasted, spared, earlier_words)
        use = route(step)
        is_about_a_text = (pasted or typed != request.question) and not grounding.certain
        if len(clauses) == 1 and (use == CHAT or (is_about_a_text and use != "memory_save")):
            break
        before = _attempt(step, use, orders)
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


def _originals(turn: Turn, clause: str) -> list[str]:
    """After a copy, "it" is the copy, and "the original" is what was copied."""
    copies = [each for each in turn.steps if each.ok and each.tool == "file_copy"]
    return [each.arguments["path"] for each in copies[-1:] if "the original" in clause.lower()]


def _attempt(step: Step, use: str, instruction: str) -> Finding:
    tool = step.turn.session.runtime.catalogue.lookup(use.partition("/")[0])
    if tool and tool.effect not in LOOKS and use != "memory_save":
        if is_hedged(instruction):
            said = "Nothing was changed: I can't act on a condition, or on an order taken back."
            return Finding(said, ok=False)
        if step.pasted and tool.name != "file_write":
            return Finding("Nothing was changed: put the whole request on one line.", ok=False)
    try:
        return carry_out(step, use)
    except GiveUp as reason:
        return Finding(str(reason), ok=False)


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
