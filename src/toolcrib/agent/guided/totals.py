"""Answers that are worked out from figures in a text."""

import re
from pathlib import PurePosixPath

from toolcrib.agent.guided.calculating import calculated, set_up
from toolcrib.agent.guided.evidence import Evidence
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.text.urls import find_urls

_ADDING = re.compile(r"\b(?:add(?:ed)? up|altogether|in total|total|combined|sum|plus)\b", re.I)
_COMPARING = re.compile(r"\b(?:how (?:many|much) (?:more|less|fewer)|difference)\b", re.IGNORECASE)
_OF_ALL = re.compile(r"\b(?:all|across|every|each|add up)\b", re.IGNORECASE)
_STATED = re.compile(r"\b(?:total|altogether|sum|in all)\b", re.IGNORECASE)
_FIGURE = re.compile(r"\s*([^\d]{3,60}?[:=])\s*\W?(\d[\d,]*(?:\.\d+)?)\D*")


def needs_working_out(question: str, evidence: list[Evidence]) -> bool:
    is_stated = any(_STATED.search(each.text) for each in evidence)
    return bool(_COMPARING.search(question) or (_ADDING.search(question) and not is_stated))


def worked_out(step: Step, question: str, evidence: list[Evidence]) -> Finding | None:
    expression = _sum_of_like_lines(step, question, evidence[0])
    if not expression:
        facts = "\n".join(each.text for each in evidence)
        expression = set_up(step, f"{facts}\n{question}")
    is_a_calculation = re.search(r"[\d)]\s*[-+*/]", expression)
    return calculated(step, expression) if is_a_calculation else None


def _sum_of_like_lines(step: Step, question: str, evidence: Evidence) -> str:
    """Such as every "Deposit: 600", in the file or else in those beside it."""
    figure = _FIGURE.fullmatch(evidence.best_line)
    if not (figure and _OF_ALL.search(question)) or find_urls(evidence.source):
        return ""
    is_named = any(each.name == evidence.source for each in step.grounding.certain)
    is_repeated = evidence.text.count(figure[1]) > 1
    place = evidence.source if is_named or is_repeated else PurePosixPath(evidence.source).parent
    found = step.run("file_search", text=figure[1], path=str(place)).data.get("matches", [])
    figures = (_FIGURE.fullmatch(match["text"]) for match in found)
    alike = [each[2].replace(",", "") for each in figures if each and each[1] == figure[1]]
    return " + ".join(alike) if len(alike) > 1 else ""
