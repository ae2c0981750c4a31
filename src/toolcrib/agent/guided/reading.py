"""Steps that read a file or page, or that look through the files for an answer."""

import re
from collections.abc import Sequence
from typing import Any

from toolcrib.agent.guided.answering import answer_from
from toolcrib.agent.guided.checking import is_off_topic
from toolcrib.agent.guided.evidence import Evidence, lines_of, narrowed
from toolcrib.agent.guided.grammar import RECKONING, topic
from toolcrib.agent.guided.numbers import NUMBER, number_in
from toolcrib.agent.guided.pages import best_of_site
from toolcrib.agent.guided.possible import tables
from toolcrib.agent.guided.querying import query_table
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.guided.surveying import is_table, survey
from toolcrib.agent.guided.totals import COMPARING
from toolcrib.text.ranking import words

_ENOUGH_EVIDENCE, STRONG_EVIDENCE = 0.75, 1.0
_CLOSE = 0.3
_FILES_TRIED = 3
_OF_A_SITE = ("site", "website", "web")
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
    files = [each for each in ground.certain if not each.is_folder]
    if not (files or ground.urls):
        return look_everywhere(step)
    names, question = [each.name for each in files], step.asked.request
    lines = lines_meant(question)
    naming = words(" ".join(f"{each.name} {each.typed}" for each in files))
    if re.search(r"\b(?:that|them|those|these|why|when|who|what is it)\b", question, re.IGNORECASE):
        question = ground.wish
    is_whole = bool(lines) or not set(topic(question)) - {*naming, *_OF_A_SITE}
    if tables(ground) and not is_whole:
        return ask_table(step)
    part = lines if is_whole else {"about": " ".join(step.asked).strip()}
    pages = {url: step.run("web_fetch", url=url, **({} if lines else part)) for url in ground.urls}
    texts = {name: step.run("file_read", path=name, **part) for name in names}
    outcomes = pages | texts
    if failed := next((outcome for outcome in outcomes.values() if not outcome.ok), None):
        return Finding(f"I could not read that. {failed.text}", ok=False)
    if is_whole:
        text = "\n\n".join(outcome.text for outcome in outcomes.values())
        value = "\n".join(lines_of(text)) if lines else text
        is_cut = not lines and any(each.data.get("complete") is False for each in outcomes.values())
        return Finding(text, value=value, about=list(outcomes), is_whole=not lines, is_cut=is_cut)
    evidence = [best_of_site(step, url, page.text) for url, page in pages.items()]
    evidence += [narrowed(step.turn, step.asked, name, text.text) for name, text in texts.items()]
    return _or_elsewhere(step, answer_from(step, step.asked, evidence))


def ask_table(step: Step) -> Finding:
    table = tables(step.grounding)[0]
    is_in_passing = table.role == "object" and table.typed.isalpha()  # As in "our repairs".
    if is_in_passing and not RECKONING.search(step.text):
        return look_everywhere(step)
    return _or_elsewhere(step, query_table(step))


def look_everywhere(
    step: Step, enough: float = _ENOUGH_EVIDENCE, tried: Sequence[str] = ()
) -> Finding:
    """Answers from memories, from files with a fitting name, and from those with the words."""
    evidence = [each for each in survey(step) if each.source not in tried]
    if not evidence or evidence[0].score < enough:
        near = [each.source for each in evidence if each.score >= _ENOUGH_EVIDENCE / 2]
        said = "I could not find anything about that in your files or memories."
        return Finding(said, ok=False, about=near)
    first, least = _answer_with(step, evidence), max(enough, evidence[0].score - _CLOSE)
    rivals = (at for at, each in enumerate(evidence[:_FILES_TRIED]) if at and each.score >= least)
    others = () if first.ok else (_answer_with(step, evidence[at:]) for at in rivals)
    return next((finding for finding in others if finding.ok), first)


def _answer_with(step: Step, evidence: list[Evidence]) -> Finding:
    if is_table(source := evidence[0].source):
        if is_off_topic(step.turn, step.asked.request, evidence[:1]) and not RECKONING.search(
            step.text
        ):
            return Finding(f"I could not find that in {source}.", ok=False, about=[source])
        return query_table(step, source)
    texts = [each for each in evidence[:2] if not is_table(each.source)]
    # Given two like files, a small model mixes them up.
    needs_both = COMPARING.search(step.text) or re.search(
        r"\b(?:and|all|both)\b", step.asked.request
    )
    best = (
        [each for each in texts if texts[0].score - each.score < _CLOSE]
        if needs_both
        else texts[:1]
    )
    return answer_from(step, step.asked, best)


def _or_elsewhere(step: Step, finding: Finding) -> Finding:
    """A file that was not spelled out was only our guess at where to look."""
    ground = step.grounding
    is_given = ground.urls or step.before.is_whole
    if finding.ok or is_given or any(re.search(r"[./\d]", each.typed) for each in ground.certain):
        return finding
    enough = STRONG_EVIDENCE if any(each.typed for each in ground.certain) else _ENOUGH_EVIDENCE
    elsewhere = look_everywhere(step, enough, [each.name for each in ground.certain])
    return elsewhere if elsewhere.ok else finding
