"""Requests to an API whose docs are named."""

import json
import re

from toolcrib.agent.guided.answering import answer_from
from toolcrib.agent.guided.evidence import Evidence
from toolcrib.agent.guided.reading import as_question
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.text.tokens import shorten

_NAMING_THE_API = re.compile(
    r"^[^,.?]*\b(?:api|spec|swagger|openapi)\b(?: (?:described|documented))?(?: to\b| and\b)?", re.I
)


def call_api(step: Step) -> Finding:
    ground = step.grounding
    docs = next(iter([*ground.urls, *(each.name for each in ground.subjects)]))
    wish = _NAMING_THE_API.sub("", ground.wish).strip(" ,.:") or ground.wish
    outcome = step.run("api_call", docs=docs, request=wish)
    if not outcome.ok or "body" not in outcome.data:
        return Finding.of(outcome)
    if re.search(r"\b(?:list|all|every|names)\b", wish, re.IGNORECASE):
        return Finding.of(outcome)  # A small model would drop some.
    body = shorten(json.dumps(outcome.data["body"], ensure_ascii=False), 400)
    answer = answer_from(step, as_question(wish), [Evidence(docs, body, body, 1)])
    return answer if answer.ok else Finding(outcome.text, value=body)
