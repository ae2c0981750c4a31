"""Requests to an API whose docs are named."""

import json
import re

from toolcrib.agent.guided.answering import answer_from
from toolcrib.agent.guided.evidence import narrowed
from toolcrib.agent.guided.grammar import leans_on_context
from toolcrib.agent.guided.sentences import without_remarks
from toolcrib.agent.guided.step import Finding, Step

_NAMING_THE_API = re.compile(
    r"(?:^|\b(?:us(?:e|ing)|via|through|with|on|from|ask|query|call) )(?:[\w']+ ){0,2}?"
    r"(?:api|spec|swagger|openapi)\b(?: (?:spec|docs|described|documented|is)\b)*(?: to\b| and\b)?",
    re.IGNORECASE,
)


def call_api(step: Step) -> Finding:
    ground = step.grounding
    docs = next(iter([*ground.urls, *(each.name for each in ground.subjects)]))
    asked = without_remarks(_NAMING_THE_API.sub("", ground.wish).strip(" ,.:-") or ground.wish)
    remarks = asked.remarks if leans_on_context(asked.request) else ""
    outcome = step.run("api_call", docs=docs, request=f"{remarks} {asked.request}".strip())
    if not outcome.ok or "body" not in outcome.data:
        return Finding.of(outcome)
    wants_several = r"\b(?:list|all|every|names|(?:which|what) (?!is\b|was\b|does\b)\w+s)\b"
    if re.search(wants_several, asked.request, re.IGNORECASE):
        return Finding.of(outcome)  # A small model would drop some.
    evidence = narrowed(
        step.turn, asked, docs, json.dumps(outcome.data["body"], ensure_ascii=False)
    )
    answer = answer_from(step, asked, [evidence])
    return answer if answer.ok else Finding(outcome.text, value=evidence.best_line)
