"""Splits a request into its steps, since a small model stops after the first of two."""

import re

from toolcrib.agent.guided import grammar
from toolcrib.agent.guided.grammar import DICTATION, OPENING, POINTING_BACK, is_order, is_question
from toolcrib.agent.guided.hints import KIND
from toolcrib.agent.guided.numbers import numbers_in
from toolcrib.agent.mentions import mentioned_paths
from toolcrib.core.wordings import QUOTED
from toolcrib.guard.workspace import Workspace
from toolcrib.text.urls import find_urls

_JOINT = re.compile(
    r"(?:[.?!;,]\s+|\s+-\s+|\n+)(?:(?:and|but) )?(?:then,? )?(?:\d[.)] )?"
    r"|\s+(?:and then|and|then|but),?\s+",
    re.IGNORECASE,
)
_COPY_WITH_A_CHANGE = re.compile(
    r"(\b(?:copy|duplicate)\b.*?\.\w+),? (?:but )?with (.+?) (?:in place|instead) of (.+?)\.?$",
    re.I,
)
_A_NOTE_TO_SELF = re.compile(r"^remember\b|\ba (?:reminder|note|task)\b.*\.\w+ to [a-z]", re.I)
_STRONG_JOINT = re.compile(r"[.?!;\n]|then", re.IGNORECASE)
_LOOKING = re.compile(r"(?:get|find|look up|pick out|count|add up|total)\b(?! rid)", re.IGNORECASE)
_RESULT_WORDS = ("result", "answer", "the", "it")
_LONGEST_SPLIT = 1000
_LONGEST_FRAGMENT_WORDS, _LONGEST_AFTERTHOUGHT_WORDS = 4, 2


def split(request: str, workspace: Workspace) -> list[str]:
    if len(request) > _LONGEST_SPLIT:
        return [grammar.plain(request)]
    request = re.sub(r"^\s*1[.)] ", "", request)
    request = grammar.plain(request) if " mind " in request else request
    request = re.sub(r"^(\S+\.[a-z]\w{0,4})(?::| -) ", r"In \1, ", request)
    request = _COPY_WITH_A_CHANGE.sub(r"\1, then replace \3 with \2 in it", request)
    unquoted = QUOTED.sub(lambda quote: "_" * len(quote[0]), request)
    joints = list(_JOINT.finditer(unquoted))
    ends = [*(joint.start() for joint in joints[1:]), len(request)]
    clauses, start, verb = [], 0, ""
    for joint, end in zip(joints, ends, strict=False):
        before, after = verb + request[start : joint.start()], request[joint.end() : end]
        is_new = _is_new_step(before, joint[0], after, workspace)
        if is_new or _repeats_the_verb(before, after, workspace):
            clauses.append(before + "?" * ("?" in joint[0]))
            start, verb = joint.end(), "" if is_new else f"{grammar.main_verb(before)} "
    return [grammar.plain(clause) for clause in (*clauses, verb + request[start:])]


def _repeats_the_verb(before: str, after: str, workspace: Workspace) -> bool:
    """As in "add milk to a.txt and soap to b.txt"."""

    def ends_in_a_place(text: str) -> bool:
        names = _names(text, workspace)
        return (
            bool(names)
            and re.search(rf"\S (?:to|in|into|from) {re.escape(names[-1])}\W*$", text) is not None
        )

    is_order_so_far = is_order(before) and not DICTATION.search(before) and not _asks(after)
    return (
        is_order_so_far
        and ends_in_a_place(before)
        and ends_in_a_place(after)
        and grammar.first_word(after) not in _RESULT_WORDS
    )


def _is_new_step(before: str, joint: str, after: str, workspace: Workspace) -> bool:
    if all(" should be " in each and _names(each, workspace) for each in (before, after)):
        return True
    has_asked = any(map(_asks, grammar.parts(before))) or grammar.RECKONING.match(before)
    if not (has_asked and _asks(after)):
        return False
    named_before, named_after = _names(before, workspace), _names(after, workspace)
    points_back = POINTING_BACK.search(after) is not None
    if _A_NOTE_TO_SELF.search(before) and "then" not in joint:
        return False
    if DICTATION.search(QUOTED.sub("", before)):
        has_then = "then" in joint and (points_back or bool(named_after))
        return has_then or bool(named_before and named_after)
    if _only_says_where(after, named_after) and not (named_before and named_after):
        return False
    is_a_look = is_question(after) or _LOOKING.match(grammar.plain(after))
    if is_a_look and not named_after and _is_an_opening(before, named_before):
        return False
    shares_its_source = joint == " and " and named_after and not named_before and points_back
    if is_question(before) and is_question(after) and shares_its_source:
        return False  # As in "when is it and what does it cost on example.org".
    if is_question(before) and not named_before and _is_an_opening(after, named_after):
        return False
    if is_question(after) and not named_after and _leads_up_to(before, joint, after, named_before):
        return False
    if re.fullmatch(
        r"(?:track|hunt|dig|find|look) it(?: down| out| up)?\W*", grammar.plain(after), re.I
    ):
        return False
    # In "add buy milk and send cards to todo.txt", the first part is no order by itself.
    is_whole = named_before or points_back or len(before.split()) > _LONGEST_FRAGMENT_WORDS
    is_a_look = is_question(before) or _LOOKING.match(grammar.plain(before))
    return bool(_STRONG_JOINT.search(joint) or is_whole or is_a_look)


def _is_an_opening(before: str, names: list[str]) -> bool:
    """As "go through the log" is."""
    last = grammar.plain(grammar.parts(before)[-1])
    is_a_place = re.search(rf"\b(?:{KIND}|history)$", last)
    return bool(
        OPENING.match(last) and (is_a_place or _only_says_where(OPENING.sub("", last), names))
    )


def _leads_up_to(before: str, joint: str, question: str, names: list[str]) -> bool:
    """Whether `before` and the question are one step."""
    if is_question(before) and len(question.split()) <= _LONGEST_AFTERTHOUGHT_WORDS:
        return True  # Such as "and how much?"
    if re.search(r"\b(?:that|those|them)\b", question) or numbers_in(question):
        return False
    if (
        len(grammar.topic(question)) < 2
        and grammar.RECKONING.search(before)
        and "then" not in joint
    ):
        return True  # It only asks for the sum again.
    if names or "then" in joint:
        return False
    return len(grammar.topic(question)) < 2 or (joint == ", " and not is_question(before))


def _asks(text: str) -> bool:
    text = grammar.parts(text)[0]
    return is_order(text) or is_question(text) or grammar.is_negated(text)


def _names(text: str, workspace: Workspace) -> list[str]:
    return [*find_urls(text), *(mention.name for mention in mentioned_paths(text, workspace))]


def _only_says_where(text: str, names: list[str]) -> bool:
    """As "see log.txt" and "tell me" do, after a question."""
    for name in names:
        text = text.replace(name, "")
    return not set(grammar.topic(text)) - {"use", "api"} and not POINTING_BACK.search(text)
