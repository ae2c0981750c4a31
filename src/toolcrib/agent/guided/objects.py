"""Which files a move, copy or delete means. Where that is in doubt, nothing is done."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from toolcrib.agent.guided.file_types import is_kind, type_pattern
from toolcrib.agent.guided.grammar import main_verb, topic, word_set
from toolcrib.agent.guided.grounding import Subject
from toolcrib.agent.guided.hints import telling_words
from toolcrib.agent.guided.searching import find, list_folder, search
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.core.results import Outcome
from toolcrib.core.wordings import QUOTED
from toolcrib.text.wording import listed

BY_CONTENT = re.compile(
    r"\b(?:mention|contain|say|talk|refer|about|with the (?:word|text|phrase))", re.I
)
_SEVERAL = re.compile(
    r"\b(?:all|every|each|both|any|them|those|these|files|documents|ones|everything)\b", re.I
)
SPARING = re.compile(
    r"\b(?:except|but|apart from|other than|besides|excluding|instead of"
    r"|keep(?:ing)?(?! its| the (?:same )?name)|leave|not)\b",
    re.I,
)
_CONDITION = re.compile(
    r"\b(?:if|unless|when|older|newer|larger|smaller|bigger|empty|over|under|before|after|since"
    r"|oldest|newest|largest|smallest|biggest|first|last|latest)\b",
    re.IGNORECASE,
)
_IDLE_WORDS = word_set(
    "delete remove rid bin trash erase clear clean throw away purge wipe move copy put shove into "
    "every each both folder folders subfolders subfolder directory too also wherever everywhere "
    "here anymore good altogether completely entirely then ones those lying around done finished "
    "ending end letter note recipe report document spreadsheet photo picture scan backup draft"
)


def objects_meant(step: Step, target: Subject | None) -> list[str]:
    """With a condition that code can't check, acting on all that fits would do too much."""
    wanted, spared = step, []
    sparing = SPARING.search(step.text)
    if sparing and main_verb(step.text[: sparing.start()]):
        wanted = step.reworded(step.text[: sparing.start()])
        spared = [
            each.name
            for each in step.grounding.certain
            if each.typed and each.typed in step.text[sparing.end() :] and each != target
        ]
    names = _meant(wanted, target)
    condition = _CONDITION.search(QUOTED.sub("", step.grounding.without_names("")))
    is_unchecked = condition and (len(names) > 1 or condition[0].lower() in ("if", "unless"))
    if is_unchecked or (wanted is not step and not spared and len(names) > 1):
        raise GiveUp(f"Nothing was changed: say which of {listed(names)} you mean.")
    kept = [
        name for name in names if not any(_overlap(name, each) for each in [*spared, *step.spared])
    ]
    if not kept:
        raise GiveUp("Nothing was changed: say which file or folder you mean, by its name.")
    return kept


def leftovers(text: str) -> list[str]:
    """Words that may narrow what is meant, in a way that code can't check."""
    return [word for word in topic(text) if word not in _IDLE_WORDS]


def for_each(names: list[str], act: Callable[[str], Outcome]) -> Finding:
    outcomes = []
    for name in names:
        outcomes.append(act(name))
        if not outcomes[-1].ok:
            break
    return Finding.joined(list(map(Finding.of, outcomes)))


def _overlap(name: str, other: str) -> bool:
    first, second = PurePosixPath(name), PurePosixPath(other)
    return first.is_relative_to(second) or second.is_relative_to(first)


def _meant(step: Step, target: Subject | None) -> list[str]:
    ground = step.grounding
    others = [each for each in ground.certain if each != target and each.role != "destination"]
    typed = [each for each in others if each.typed and (each.role == "object" or each.is_file)]
    is_described = BY_CONTENT.search(ground.without_names("")) and not typed
    if doubtful := [each.name for each in typed if not _is_fully_described(each, step.text)]:
        raise GiveUp(f"Nothing was changed: if you mean {listed(doubtful)}, say so by name.")
    if typed:
        return [each.name for each in typed]
    if (supplied := [each.name for each in others if not each.typed]) and not (
        is_described or type_pattern(ground)
    ):
        return _one_unless_several(step, supplied)
    folders = [each.name for each in others if each.is_folder and each.exists]
    if folders and re.search(r"\b(?:copy|backup|name) of\b", step.text):
        return folders
    found = _looked_up(
        step.reworded(" ".join(ground.without_phrase_of(*filter(None, [target])))), folders
    )
    if not found.ok or not found.about:
        raise GiveUp(f"Nothing was changed. {found.said}")
    is_there = target is not None and target.is_folder
    names = [
        name for name in found.about if not (target and is_there and _overlap(name, target.name))
    ]
    return _one_unless_several(step, names)


def _is_fully_described(subject: Subject, text: str) -> bool:
    """ "The meeting" is not meeting-notes.txt, and "the copy of the report" is not report.txt."""
    if subject.is_spelled_out or subject.is_folder:
        return True
    path = PurePosixPath(subject.name)
    said, in_path = set(telling_words(text)), set(telling_words(subject.name))
    named = [word for word in telling_words(path.stem) if word.isalpha()]
    unsaid = [word for word in named if not any(each.startswith(word) for each in said)]
    variants = set(telling_words(subject.typed)) & {"copy", "draft", "version"}
    is_another = variants - in_path and not said & in_path & {"old", "backup", "bak"}
    is_of_another_type = said & {"pdf", "csv"} - in_path
    return not (is_another or is_of_another_type or (unsaid and len(said & in_path) < 2))


def _looked_up(step: Step, folders: list[str]) -> Finding:
    said = step.grounding.without_names("")
    if BY_CONTENT.search(said):
        return search(step)
    if re.search(r"\b(?:names?|named|called)\b", said):
        return find(step)
    if kind := type_pattern(step.grounding):
        found = find(step)
        others = [
            word for word in leftovers(said) if word.rstrip("s") not in kind and not is_kind(word)
        ]
        if others and found.about:
            raise GiveUp(f"Nothing was changed: say which of {listed(found.about)} you mean.")
        return found
    if folders and re.search(
        r"\b(?:everything|(?:all|every|the) (?:the )?files?) (?:in|from|inside)\b", step.text
    ):
        return list_folder(step)
    raise GiveUp("Nothing was changed: say which file or folder you mean, by its name.")


def _one_unless_several(step: Step, names: list[str]) -> list[str]:
    is_plural = _SEVERAL.search(step.text) or (
        type_pattern(step.grounding) and not re.search(r"\bfile\b", step.text)
    )
    if len(names) > 1 and not is_plural:
        raise GiveUp(f"Nothing was changed: that could mean {listed(names)}. Say which.")
    return names
