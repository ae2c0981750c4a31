"""Tells a request's instruction from text that comes with it, which is never an order."""

import re

from toolcrib.agent.guided.grammar import is_question, plain

_LONGEST_INSTRUCTION = 1000
_FIRST_LINE = re.compile(r"([^\n]*[:?])[ \t]*\r?\n+|([^\n]+)\r?\n(?:\s*\n|(?=```))")
_AFTER_A_FILE = re.compile(
    r"((?:save|write|put|add|append|create|make|new|paste"
    r"|store)\b[^:\n]*\w\.[a-z]\w{0,4}\b[^:\n]*): ",
    re.IGNORECASE,
)
_ABOUT_A_TEXT = re.compile(r"translate|explain|rewrite|proofread|summari[sz]e|say|repeat", re.I)
_LEADS_STEPS = re.compile(r"(?:do|run|follow) (?:these|this|the following)\b", re.IGNORECASE)
_FURTHER_STEP = re.compile(r"\bthen\b.*\w\.[a-z]\w{0,4}\b")


def apart(request: str) -> tuple[str, str]:
    """The instruction, with its spaces tidied, and the text as it was given."""
    request = request.strip()
    instruction, text = _cut(request)
    if _LEADS_STEPS.match(plain(instruction[:200])) and text:
        instruction, text = text, ""
    if len(instruction) > _LONGEST_INSTRUCTION:
        instruction, text = "", request
    fenced = re.fullmatch(r"```\w*\r?\n(.*?)\s*```", text, re.DOTALL)
    return re.sub(r"[ \t]{2,}", " ", instruction), fenced[1] if fenced else text


def _cut(request: str) -> tuple[str, str]:
    if (line := _FIRST_LINE.match(request)) and line.end() < len(request):
        return (line[1] or line[2]).rstrip(": "), request[line.end() :]
    head, _, tail = request.partition(": ")
    if not tail or len(head) > _LONGEST_INSTRUCTION or re.search(r"""["{\[(]| '|saying \w""", head):
        return request, ""
    head = plain(re.sub(r"\s+", " ", head))
    is_dictated = _AFTER_A_FILE.match(f"{head}: ") and not _FURTHER_STEP.search(tail[:500])
    is_shown = (is_question(head) and "this" in head) or _ABOUT_A_TEXT.match(head)
    return (head, tail) if is_dictated or is_shown else (request, "")
