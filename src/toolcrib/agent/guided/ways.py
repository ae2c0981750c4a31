"""How each use of a tool is carried out. A use that is not named here has its arguments filled."""

import json
import re
from collections.abc import Callable
from dataclasses import replace

from toolcrib.agent.guided import arranging, reading, searching
from toolcrib.agent.guided.answering import answer_from
from toolcrib.agent.guided.calculating import calculate
from toolcrib.agent.guided.editing import edit, remove_text
from toolcrib.agent.guided.evidence import Evidence, narrowed
from toolcrib.agent.guided.filling import use_tool
from toolcrib.agent.guided.grammar import REMEMBERING
from toolcrib.agent.guided.numbers import asks_how_many, numbers_in
from toolcrib.agent.guided.querying import query_table
from toolcrib.agent.guided.routing import CANNOT, CHAT, QUESTION_OR_CHAT, route
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.guided.writing import write
from toolcrib.core.tool import Effect
from toolcrib.text.ranking import words
from toolcrib.text.tokens import shorten

_LONGEST_REMARK = 300
_STRONG_EVIDENCE = 1.0
_COMMIT_FIELDS = {"message": "subject", "who": "author", "author": "author", "hash": "id"}
_NAMING_THE_API = re.compile(
    r"^[^,.?]*\b(?:api|spec|swagger|openapi)\b(?: (?:described|documented))?(?: to\b| and\b)?", re.I
)
_AROUND_THE_FACT = re.compile(
    rf"^{REMEMBERING.pattern}[\s,:]*(?:that |this: )?|[\s,.]*{REMEMBERING.pattern}(?: that| this| it)?\W*$",
    re.I,
)


def carry_out(step: Step, use: str) -> Finding:
    name = use.partition("/")[0]
    if name == "file_write":
        return write(step, use, _look_up)
    if name in ("file_move", "file_copy"):
        return arranging.move_or_copy(step, use)
    if use in _WAYS:
        return _WAYS[use](step)
    tool = step.turn.session.runtime.catalogue.get(name)
    finding = use_tool(step, tool)
    if tool.verbatim or not finding.ok or tool.effect not in (Effect.READS, Effect.FETCHES):
        return finding
    evidence = narrowed(step.turn, step.text, name, finding.said)
    answer = answer_from(step, step.text, [evidence])
    return replace(answer, said=answer.value, about=finding.about) if answer.ok else finding


def _look_up(step: Step) -> Finding:
    return carry_out(step, route(step, looking_only=True))


def _remember(step: Step) -> Finding:
    fact = _AROUND_THE_FACT.sub("", step.text).strip()
    if len(fact.split()) < 3:
        fact = step.before.value or step.text
    return Finding.of(step.run("memory_save", text=fact))


def _list_folder(step: Step) -> Finding:
    folder = next((each.name for each in step.grounding.certain), ".")
    outcome = step.run("file_list", path=folder)
    names = outcome.data.get("entries", [])
    value = str(len(names)) if asks_how_many(step.text) else "\n".join(names)
    return Finding(outcome.text, outcome.ok, value, [f"{folder}/{name}" for name in names])


def _list_commits(step: Step) -> Finding:
    paths = [each.name for each in step.grounding.certain if each.typed]
    is_latest = re.search(r"\b(?:last|latest|newest|recent)\b(?!.*commits)", step.text, re.I)
    limit = next(iter(numbers_in(step.grounding.wish)), 1 if is_latest else 10)
    outcome = step.run("git_log", path=next(iter(paths), "."), limit=limit)
    commits = outcome.data.get("commits", [])
    if limit > 1 or not commits:
        return Finding.of(outcome)
    line = outcome.text.partition("\n")[0]
    fields = [field for word, field in _COMMIT_FIELDS.items() if word in words(step.text)]
    return Finding(line, value=commits[0][fields[0]] if fields else line)


def _call_api(step: Step) -> Finding:
    ground = step.grounding
    docs = next(iter([*ground.urls, *(each.name for each in ground.subjects)]))
    wish = _NAMING_THE_API.sub("", ground.wish).strip(" ,.:") or ground.wish
    outcome = step.run("api_call", docs=docs, request=wish)
    if not outcome.ok or "body" not in outcome.data:
        return Finding.of(outcome)
    body = shorten(json.dumps(outcome.data["body"], ensure_ascii=False), 400)
    answer = answer_from(step, reading.as_question(wish), [Evidence(docs, body, body, 1)])
    return answer if answer.ok else Finding(outcome.text, value=body)


def _remark(step: Step) -> Finding:
    text = step.turn.write("Answer briefly.", step.text, max_tokens=_LONGEST_REMARK, temperature=0)
    return Finding(text, value=text)


def _answer_from_anywhere(step: Step) -> Finding:
    found = reading.look_everywhere(step, enough=_STRONG_EVIDENCE)
    return found if found.ok else _remark(step)


def _decline(_step: Step) -> Finding:
    return Finding("I can't do that: I have no tool for it, so nothing was done.", ok=False)


_WAYS: dict[str, Callable[[Step], Finding]] = {
    "file_read": reading.read,
    "file_read/show": reading.read,
    "web_fetch": reading.read,
    "file_search/question": reading.look_everywhere,
    "memory_search": reading.look_everywhere,
    "file_search": searching.search,
    "file_search/count": searching.count,
    "file_find": searching.find,
    "data_query": query_table,
    "file_edit": edit,
    "file_edit/remove": remove_text,
    "file_delete": arranging.delete,
    "file_mkdir": arranging.make_folder,
    "file_list": _list_folder,
    "git_log": _list_commits,
    "api_call": _call_api,
    "math_calculate": calculate,
    "memory_save": _remember,
    CHAT: _remark,
    QUESTION_OR_CHAT: _answer_from_anywhere,
    CANNOT: _decline,
}
