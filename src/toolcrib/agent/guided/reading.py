"""Steps that read a file or page, or that look through the files for an answer."""

import re
from dataclasses import replace
from typing import Any

from toolcrib.agent.guided.answering import answer_from
from toolcrib.agent.guided.evidence import Evidence, lines_of, narrowed
from toolcrib.agent.guided.grammar import is_question, topic
from toolcrib.agent.guided.numbers import NUMBER, number_in
from toolcrib.agent.guided.possible import tables
from toolcrib.agent.guided.querying import query_table
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.core.wordings import kind_of_file
from toolcrib.text.ranking import words

_FILES_READ = 3
_ENOUGH_EVIDENCE = 0.75
_NEARLY_AS_GOOD = 0.05
_END_LINES = re.compile(
    rf"\b(first|top|last|final|bottom) (?:({NUMBER}) )?(?:lines?|entr|rows?)", re.I
)
_NUMBERED_LINES = re.compile(r"\blines? (\d{1,9})(?:\s*(?:to|-|through|and)\s*(\d{1,9}))?\b", re.I)
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def lines_meant(text: str) -> dict[str, Any]:
    """file_read's offset and length, where a request names lines."""
    if ends := _END_LINES.search(text):
        count = number_in(ends[2] or "1")
        return {"length": count} if ends[1].lower() in ("first", "top") else {"offset": -count}
    if numbered := _NUMBERED_LINES.search(text):
        first = int(numbered[1])
        return {"offset": first, "length": max(int(numbered[2] or first) - first + 1, 1)}
    if ordinal := re.search(rf"\b({'|'.join(_ORDINALS)}) line\b", text.lower()):
        return {"offset": _ORDINALS.index(ordinal[1]) + 2, "length": 1}
    return {}


def read(step: Step) -> Finding:
    """Shows a file or page if nothing in particular is asked of it, and otherwise answers."""
    ground = step.grounding
    subjects = [each for each in ground.subjects if not each.is_folder]
    certain = [each.name for each in subjects if each.is_certain]
    if not (certain or ground.urls):
        return look_everywhere(step)
    question = ground.wish
    lines = lines_meant(question)
    is_whole = bool(lines) or not set(topic(question)) - set(words(" ".join(certain)))
    if tables(ground) and not is_whole:
        return query_table(step)
    part = lines if is_whole else {"about": question}
    outcomes = [step.run("web_fetch", url=url, **({} if lines else part)) for url in ground.urls]
    outcomes += [step.run("file_read", path=name, **part) for name in certain]
    sources = [*ground.urls, *certain]
    if failed := next((outcome for outcome in outcomes if not outcome.ok), None):
        return Finding(f"I could not read that. {failed.text}", ok=False)
    if is_whole:
        text = "\n\n".join(outcome.text for outcome in outcomes)
        value = "\n".join(lines_of(text)) if lines else text
        return Finding(text, value=value, about=sources, is_whole=not lines)
    pairs = zip(sources, outcomes, strict=True)
    evidence = [narrowed(step.turn, question, source, outcome.text) for source, outcome in pairs]
    return answer_from(step, as_question(question), evidence)


def look_everywhere(step: Step, enough: float = _ENOUGH_EVIDENCE) -> Finding:
    """Answers from memories, from files with a fitting name, and from those with the words."""
    ground = step.grounding
    question = ground.wish
    sought = " ".join(topic(question)) or question
    folder = next((each.name for each in ground.folders if each.is_certain), ".")
    matches = step.run("file_search", text=sought, path=folder).data.get("matches", [])
    names = [*(each.name for each in ground.files), *(match["path"] for match in matches)]
    evidence = _remembered(step, question)
    for name in list(dict.fromkeys(names))[: _FILES_READ + len(ground.files)]:
        if (outcome := step.run("file_read", path=name, about=question)).ok:
            evidence.append(narrowed(step.turn, question, name, outcome.text))
    evidence.sort(key=lambda each: -each.score)
    if not evidence or evidence[0].score < enough:
        near = [each.source for each in evidence if each.score >= _ENOUGH_EVIDENCE / 2]
        said = "I could not find anything about that in your files or memories."
        return Finding(said, ok=False, about=near)
    if kind_of_file(evidence[0].source) == "spreadsheet":
        return query_table(step, evidence[0].source)
    best = [each for each in evidence[:2] if evidence[0].score - each.score < _NEARLY_AS_GOOD]
    return answer_from(step, as_question(question), best)


def _remembered(step: Step, question: str) -> list[Evidence]:
    if not step.turn.session.runtime.catalogue.lookup("memory_search"):
        return []
    memories = step.run("memory_search", query=question).data.get("memories", [])
    text = "\n".join(memory["text"] for memory in memories)
    return [replace(narrowed(step.turn, question, "", text), source="memory")] if text else []


def as_question(text: str) -> str:
    """A small model takes "find the date" as something to promise, not to answer."""
    text = text.strip(" ,.:;")
    order = re.match(
        r"(?:find(?: out)?|look up|get|grab|take|pull|fetch|give|tell|show|check|remind|see)"
        r"(?: me)? ",
        text,
        re.I,
    )
    if not order and not text.lower().startswith("the "):
        return text
    rest = text[order.end() if order else 0 :].rstrip("?")
    return f"{rest}?" if is_question(rest) else f"What is {rest}?"
