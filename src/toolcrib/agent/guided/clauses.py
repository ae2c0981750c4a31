"""Splits a request into its steps, since a small model stops after the first of two."""

import re

from toolcrib.agent.guided.grammar import (
    DICTATION,
    POINTING_BACK,
    is_negated,
    is_order,
    is_question,
    plain,
)
from toolcrib.agent.mentions import mentioned_paths
from toolcrib.core.wordings import QUOTED
from toolcrib.guard.workspace import Workspace
from toolcrib.text.urls import find_urls

_JOINT = re.compile(
    r"((?:[.?!;]\s+|,\s+|\s+-\s+|\n+)(?:(?:and|but) )?(?:then,? )?(?:\d\. )?|\s+(?:and then|and|then|but),?\s+)",
    re.IGNORECASE,
)
_STRONG_JOINT = re.compile(r"[.?!;\n]|then", re.IGNORECASE)
_LONGEST_SPLIT = 1000


def split(request: str, workspace: Workspace) -> list[str]:
    if len(request) > _LONGEST_SPLIT:
        return [plain(request)]
    request = re.sub(r"^\s*1[.)] ", "", request)
    quoted = [range(*quote.span()) for quote in QUOTED.finditer(request)]
    joints = [
        each for each in _JOINT.finditer(request) if not any(each.start() in q for q in quoted)
    ]
    ends = [*(joint.start() for joint in joints[1:]), len(request)]
    clauses, start = [], 0
    for joint, end in zip(joints, ends, strict=False):
        before, after = request[start : joint.start()], request[joint.end() : end]
        if _is_new_step(before, joint[0], after, workspace):
            clauses.append(before + "?" * ("?" in joint[0]))
            start = joint.end()
    return [plain(clause) for clause in (*clauses, request[start:])]


def _is_new_step(before: str, joint: str, after: str, workspace: Workspace) -> bool:
    def names_something(text: str) -> bool:
        return bool(find_urls(text) or mentioned_paths(text, workspace))

    asks = is_order(after) or is_question(after) or is_negated(after)
    has_asked = any(is_order(part) or is_question(part) for part in _JOINT.split(before))
    if not (asks and (has_asked or is_negated(before))):
        return False
    follows_on = names_something(after) or POINTING_BACK.search(after) is not None
    is_strong = _STRONG_JOINT.search(joint) is not None
    if DICTATION.search(QUOTED.sub("", before)):
        return (
            "then" in joint and follows_on or (names_something(after) and names_something(before))
        )
    # In "add buy milk and send cards to todo.txt", the first part is no order by itself.
    is_whole = names_something(before) or POINTING_BACK.search(after) or is_question(before)
    return is_strong or bool(is_whole) or len(before.split()) > 4
