"""Questions that name no file: which files and memories speak of the matter."""

import re
from collections import defaultdict
from dataclasses import replace

from toolcrib.agent.guided.evidence import Evidence, narrowed
from toolcrib.agent.guided.grammar import RECKONING, topic
from toolcrib.agent.guided.numbers import FIGURE
from toolcrib.agent.guided.step import Step
from toolcrib.core.wordings import kind_of_file
from toolcrib.text.closest import stems_in
from toolcrib.text.ranking import stem

_FILES_READ = 3
_WORTH_OF_FIGURES, _WORTH_OF_FIRST_FOUND = 0.3, 0.15


def files_speak_of(step: Step) -> bool:
    """Whether one file holds most of a step's words."""
    stems = [stem(word) for word in _sought(step.asked.request)]
    if not stems:
        return False
    if _reckons(step) and any(is_table(each.name) for each in step.grounding.files):
        return True
    remarked = [stem(word) for word in _sought(step.asked.remarks)]
    for text in mentions(step).values():
        held = len(stems_in(text, stems))
        if held * 2 >= len(stems) and held + bool(stems_in(text, remarked)) > 1:
            return True
    return False


def survey(step: Step) -> list[Evidence]:
    """Best first."""
    hinted, mentioning = [each.name for each in step.grounding.files], list(mentions(step))
    names = dict.fromkeys([*mentioning[:_FILES_READ], *hinted])
    evidence = _remembered(step)
    for name in names:
        if (outcome := step.run("file_read", path=name, about=" ".join(step.asked).strip())).ok:
            evidence.append(narrowed(step.turn, step.asked, name, outcome.text))

    def worth(each: Evidence) -> float:
        has_figures = is_table(each.source) or FIGURE.fullmatch(each.best_line)
        # The search knows which words are rare, and one file's lines don't.
        for_rarity = _WORTH_OF_FIRST_FOUND * (each.source in mentioning[:1])
        return each.score + for_rarity + _WORTH_OF_FIGURES * bool(has_figures and _reckons(step))

    return sorted((replace(each, score=worth(each)) for each in evidence), key=lambda e: -e.score)


def is_table(name: str) -> bool:
    return kind_of_file(name) == "spreadsheet"


def _reckons(step: Step) -> bool:
    return RECKONING.search(step.asked.request) is not None


def _sought(text: str) -> list[str]:
    return list(dict.fromkeys(topic(RECKONING.sub("", text))))


def mentions(step: Step) -> dict[str, str]:
    """The files with most of the words, best first, each with its name and those lines."""
    sought = _sought(" ".join(step.asked)) or [step.asked.request or step.text]
    text = " ".join(sought) if len(sought) > 1 else stem(sought[0])
    places = (each for each in step.grounding.folders if each.is_certain)
    folder = next((each.name for each in places if _is_named_as_a_folder(step, each.typed)), ".")
    outcome = step.look("file_search", text=text, path=folder)
    said: dict[str, str] = defaultdict(str)
    for match in outcome.data.get("matches", []):
        said[match["path"]] += f" {match['text']}"
    return {path: f"{path} {lines}" for path, lines in said.items()}


def _is_named_as_a_folder(step: Step, typed: str) -> bool:
    """In "the boss in my game", game/ may not be where it is written."""
    return "/" in typed or re.search(r"\b(?:folder|directory)\b", step.text) is not None


def _remembered(step: Step) -> list[Evidence]:
    if not step.turn.session.runtime.catalogue.lookup("memory_search"):
        return []
    memories = step.run("memory_search", query=step.asked.request).data.get("memories", [])
    text = "\n".join(memory["text"] for memory in memories)
    return [replace(narrowed(step.turn, step.asked, "", text), source="memory")] if text else []
