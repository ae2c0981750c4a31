"""Finds the file, and the line, that an edit is about."""

import re

from toolcrib.agent.guided.evidence import MOST_LINES_WEIGHED, scores_of
from toolcrib.agent.guided.grammar import THEIR_FILE, topic
from toolcrib.agent.guided.grounding import Subject
from toolcrib.agent.guided.reading import lines_meant
from toolcrib.agent.guided.step import Step
from toolcrib.agent.guided.surveying import mentions
from toolcrib.agent.turn import GiveUp
from toolcrib.text.closest import stems_in
from toolcrib.text.ranking import FILLER, stem, words

_FITTING_LINE = 0.45
_VERBS = """
    replace change swap rename substitute edit update set make bump raise lower fix correct switch
    turn every each everywhere throughout occurrence occurrences instance instances word name text
    file instead remove delete drop take off out cross strike erase rid get line lines entry item
    list mention mentions says containing contains cut longer need needed anymore t don
"""
EDIT_WORDS = frozenset(_VERBS.split()) | FILLER


def open_for_edit(step: Step, *, may_search: bool = False) -> tuple[str, str, str]:
    """The file, the request without its name, and the part of its text that is meant."""
    ground = step.grounding
    files = [each for each in ground.subjects if not each.is_folder]
    files.sort(key=lambda each: (not each.exists, not each.is_certain, each.role != "place"))
    is_theirs = len(files) == 1 and THEIR_FILE.search(step.text)
    if not files or not (
        is_theirs or files[0].is_certain or files[0].role == "place" or not files[0].typed
    ):
        files = _holding_the_line(step) if may_search else []
    if not files:
        raise GiveUp("Nothing was changed: say which file you mean, by its name.")
    wish = (
        ground.wish
        if "." in files[0].typed or not files[0].typed
        else " ".join(ground.without_phrase_of(files[0]))
    )
    shown = step.run("file_read", path=files[0].name, **(lines_meant(wish) or {"about": wish}))
    if not shown.ok:
        raise GiveUp(shown.text)
    return files[0].name, wish, shown.text


def _holding_the_line(step: Step) -> list[Subject]:
    """As in "the pipeline timeout": one word is of the file's path, and another of its line."""
    said = [word for word in topic(re.sub(r"\bto \S+", "", step.text)) if word not in EDIT_WORDS]
    stems, held = [stem(word) for word in said], {}
    for path, text in mentions(step).items():
        in_path, in_all = stems_in(path, stems), stems_in(text, stems)
        if in_path and in_all - in_path:
            held[path] = len(in_all)
    best = [path for path, count in held.items() if count == max(held.values())]
    is_clear = len(best) == 1 and held[best[0]] * 2 > len(stems)
    return [step.grounding.subject(best[0], "")] if is_clear else []


def best_line(step: Step, wish: str, lines: list[str]) -> str:
    lines = lines[:MOST_LINES_WEIGHED]
    before_the_value = re.sub(r" (?:to|as) \S+$", "", wish)
    subject = (
        " ".join(word for word in words(before_the_value) if word not in EDIT_WORDS - {"name"})
        or wish
    )
    heading, labelled = "", []
    for line in lines:
        is_heading = re.fullmatch(r"\[.*\]|[\w\"]+:( \{)?", line.strip())
        labelled.append("" if is_heading else f"{heading} {line}".replace("_", " "))
        heading = line if is_heading else heading
    scores = scores_of(step.turn, subject, labelled) if lines else []
    if len(lines) != 1 and max(scores, default=0) < _FITTING_LINE:
        raise GiveUp("Nothing was changed: I could not find the line that you mean.")
    return lines[scores.index(max(scores))]
