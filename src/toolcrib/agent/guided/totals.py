"""Answers that are worked out from figures in a text."""

import re
from pathlib import PurePosixPath

from toolcrib.agent.guided.calculating import calculated, set_up
from toolcrib.agent.guided.evidence import Evidence
from toolcrib.agent.guided.grammar import topic
from toolcrib.agent.guided.numbers import FIGURE, NUMBER, numbers_in, plain_figures
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.text.closest import stems_in
from toolcrib.text.ranking import stem
from toolcrib.text.urls import find_urls

_ADDING = re.compile(
    r"\b(?:add(?:ed)? up|(?:al)?together|in total|total|combined|sum|plus)\b", re.I
)
COMPARING = re.compile(r"\b(?:how (?:many|much) (?:more|less|fewer)|difference)\b", re.IGNORECASE)
_OWING = re.compile(r"\b(?:still owes?|left to pay|balance)\b", re.IGNORECASE)
_OWED = re.compile(r"\b(?:owe\w*|left|balance|remain\w*|outstanding|due)\b", re.IGNORECASE)
_FOR_SEVERAL = re.compile(rf"\b(?:cost|much|price)\b.*\bfor (?:{NUMBER}) [a-z]", re.IGNORECASE)
_EACH = re.compile(r"\b(?:per|each)\b", re.IGNORECASE)
_OF_ALL = re.compile(r"\b(?:all|across|every|each|add up)\b", re.IGNORECASE)
_STATED = re.compile(r"\b(?:total|altogether|sum|in all)\b", re.IGNORECASE)


def needs_working_out(question: str, evidence: list[Evidence]) -> bool:
    """Unless the text gives the result itself."""
    text = "\n".join(each.text for each in evidence)
    return bool(
        COMPARING.search(question)
        or (_ADDING.search(question) and not _STATED.search(text))
        or (_OWING.search(question) and not _OWED.search(text))
        or (_FOR_SEVERAL.search(question) and _EACH.search(text))
    )


def worked_out(step: Step, question: str, evidence: list[Evidence]) -> Finding | None:
    if COMPARING.search(question):
        expression = _gap_between_like_lines(evidence)
    else:
        expression = _sum_of_like_lines(step, question, evidence[0])
    units = {figure[3] for each in evidence if (figure := FIGURE.fullmatch(each.best_line))}
    is_of_many_files = len(evidence) > 1 and _OF_ALL.search(question)
    if not expression and len(units) < 2 and not is_of_many_files:
        lines = [line for each in evidence for line in each.text.split("\n")]
        stems = [stem(word) for word in topic(question)]
        asked_of = [line for line in lines if stems_in(line, stems) and re.search(r"\d", line)]
        facts = "\n".join(asked_of if len(asked_of) > 1 else lines)
        if len(asked_of) > 1 or not COMPARING.search(question):
            expression = _if_plain(set_up(step, f"{facts}\n{question}"), question)
    return calculated(step, expression) if expression else None


def _if_plain(expression: str, question: str) -> str:
    """Given a page of figures, a small model finds some use for any of them."""
    sign = "-" if COMPARING.search(question) or _OWING.search(question) else "+"
    is_plain = re.fullmatch(rf"[\d.]+(?: ?[{sign}] ?[\d.]+)+", expression)
    # "3 chairs and 2 desks" needs products, with those very counts.
    if counts := set(numbers_in(question)) - {1}:
        is_plain = re.fullmatch(r"[\d.()+* ]+", expression)
        return expression if is_plain and counts <= set(numbers_in(expression)) else ""
    return expression if is_plain else ""


def _gap_between_like_lines(evidence: list[Evidence]) -> str:
    figures = [each for found in evidence if (each := FIGURE.fullmatch(found.best_line))]
    if len(figures) != 2 or figures[0].group(1, 3) != figures[1].group(1, 3):
        return ""
    return " - ".join(
        sorted((each[2].replace(",", "") for each in figures), key=float, reverse=True)
    )


def _sum_of_like_lines(step: Step, question: str, evidence: Evidence) -> str:
    """Such as every "Deposit: 600", in the file or else in those beside it."""
    figure = FIGURE.fullmatch(evidence.best_line)
    names_someone = re.search(r"(?<=\w )[A-Z][a-z]", question)
    if not (figure and _OF_ALL.search(question)) or names_someone or find_urls(evidence.source):
        return ""
    is_named = any(each.name == evidence.source for each in step.grounding.certain)
    is_repeated = evidence.text.count(figure[1]) > 1
    place = evidence.source if is_named or is_repeated else PurePosixPath(evidence.source).parent
    found = step.run("file_search", text=figure[1], path=str(place)).data.get("matches", [])
    folder = PurePosixPath(evidence.source).parent
    beside = (match["text"] for match in found if PurePosixPath(match["path"]).parent == folder)
    alike = [each for text in beside if (each := FIGURE.fullmatch(text)) and each[1] == figure[1]]
    is_one_unit = len({each[3] for each in alike}) == 1
    return " + ".join(plain_figures(each[2]) for each in alike) if alike[1:] and is_one_unit else ""
