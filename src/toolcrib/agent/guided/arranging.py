"""Steps that move, copy, delete or make files and folders. They act only on what is meant."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from toolcrib.agent.guided.copying import copied
from toolcrib.agent.guided.file_types import is_kind, type_pattern
from toolcrib.agent.guided.grammar import is_order, main_verb, parts, topic, word_set
from toolcrib.agent.guided.grounding import Subject
from toolcrib.agent.guided.searching import find, list_folder, search
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.core.results import Outcome
from toolcrib.core.wordings import QUOTED
from toolcrib.text.ranking import FILLER, words
from toolcrib.text.wording import listed

_BY_CONTENT = re.compile(
    r"\b(?:mention|contain|say|talk|refer|about|with the (?:word|text|phrase))", re.I
)
_SEVERAL = re.compile(
    r"\b(?:all|every|each|both|any|them|those|these|files|documents|ones|everything)\b", re.I
)
_SPARING = re.compile(
    r"\b(?:except|but|apart from|other than|besides|excluding|instead of|keep|keeping|leave|not)\b",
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
    "here anymore good altogether completely entirely then ones those lying around done finished"
)
_NEW_NAME = "Give the new name."
_NEW_NAME_EXAMPLES = (
    ("Rename it to spring plan", "spring plan"),
    ("Make a photos directory", "photos"),
    ("Put it in old", "old"),
)
_NOT_NAMES = FILLER | {
    "make",
    "copy",
    "backup",
    "back",
    "up",
    "duplicate",
    "file",
    "create",
    "just",
    "case",
}


def delete(step: Step) -> Finding:
    ground = step.grounding
    order = next((part for part in parts(step.text) if is_order(part)), step.text)
    typed = [each for each in ground.certain if each.typed and each.is_file]
    ordered = [each for each in typed if each.typed in order]
    is_listed = not _leftovers(" ".join(ground.without_phrase_of(*ground.certain)))
    is_part = ordered and any(each.role == "place" for each in typed)
    name_words = words(" ".join(each.name for each in ground.certain))
    after = _leftovers(order.rpartition(ordered[-1].typed)[2]) if ordered else []
    is_part = is_part or any(word not in name_words for word in after)
    if is_part or (ordered and ordered != typed and not (is_listed or _SPARING.search(step.text))):
        raise GiveUp("Nothing was deleted: to delete whole files, name only those.")
    names = _objects(step, None)
    inside = rf"\b(?:in|from) (?:\S*/)?{re.escape(PurePosixPath(names[0]).name)}"
    if not typed and re.search(inside, step.request.question):
        raise GiveUp(f"Nothing was deleted: say whether you mean all of {names[0]}, or a line.")
    written = [each.data.get("path") for each in step.turn.steps if each.tool == "file_write"]
    if any(name in written and name not in step.text for name in names):
        raise GiveUp("Nothing was deleted: say which file you mean, by its name.")
    return _for_each(names, lambda name: step.run("file_delete", path=name))


def _leftovers(text: str) -> list[str]:
    """Words that may narrow what is meant, in a way that code can't check."""
    return [word for word in topic(text) if word not in _IDLE_WORDS]


def make_folder(step: Step) -> Finding:
    ground = step.grounding
    parents = [each for each in ground.folders if each.role == "place"]
    names = [
        each.name
        for each in ground.certain
        if each.is_folder and each.typed and each not in parents
    ]
    names = names or [_new_name(step, parents)]
    parent = PurePosixPath(parents[0].name if parents else "")
    return _for_each(names, lambda name: step.run("file_mkdir", path=str(parent / name)))


def move_or_copy(step: Step, use: str) -> Finding:
    ground, tool = step.grounding, use.partition("/")[0]
    typed = [each for each in ground.subjects if each.typed and (each.is_certain or each.is_folder)]
    pairs = _pairs(typed)
    if len(pairs) > 1:
        outcomes = (step.run(tool, path=old, to=_beside(old, new, use)) for old, new in pairs)
        return Finding.joined(list(map(Finding.of, outcomes)))
    target = _target(step, typed)
    names = _objects(step, target)
    to = _destination(step, target, names, use)
    return _for_each(names, lambda name: step.run(tool, path=name, to=_beside(name, to, use)))


def _pairs(typed: list[Subject]) -> list[tuple[str, str]]:
    """As in "rename a to b and c to d"."""
    if [each.role for each in typed] != ["object", "destination"] * (len(typed) // 2):
        return []
    return [(old.name, _as_target(new)) for old, new in zip(typed[::2], typed[1::2], strict=True)]


def _target(step: Step, typed: list[Subject]) -> Subject | None:
    if destinations := [each for each in typed if each.role == "destination"]:
        return destinations[-1]
    earlier = [each for each in step.grounding.folders if not each.typed]
    if not typed or (earlier and all(each.is_file for each in typed)):
        return next(iter(earlier), None) if typed else None
    last = next((each for each in reversed(typed) if not each.exists), typed[-1])
    has_other = (
        len(step.grounding.subjects) > 1
        or type_pattern(step.grounding)
        or _BY_CONTENT.search(step.text)
    )
    is_origin = re.search(rf"\b(?:from|of)\s+(?:the\s+)?{re.escape(last.typed)}", step.text)
    is_target = not last.exists or (last.is_folder and last.role == "place") or len(typed) == 2
    return last if has_other and is_target and not is_origin else None


def _destination(step: Step, target: Subject | None, names: list[str], use: str) -> str:
    if target:
        return _as_target(target)
    source = PurePosixPath(names[0])
    stretches = step.grounding.without_phrase_of(*step.grounding.certain)
    if use == "file_copy" and not set(words(" ".join(stretches))) - _NOT_NAMES:
        return str(source.with_stem(f"{source.stem} copy"))
    name = _new_name(step, step.grounding.certain)
    if use != "file_move/rename" and not re.search(r"\b(?:as|called|named)\b", step.text):
        return f"{name}/"
    return name if "." in name else name + source.suffix


def _as_target(subject: Subject) -> str:
    if subject.is_folder:
        return subject.name.rstrip("/") + "/"
    return subject.typed if "." in subject.typed else subject.name


def _beside(source: str, to: str, use: str) -> str:
    """A new name keeps a file in its folder."""
    if use == "file_move/rename" and "/" not in to:
        return str(PurePosixPath(source).with_name(to))
    return to


def _new_name(step: Step, known: list[Subject]) -> str:
    ground = step.grounding
    stretches = ground.without_phrase_of(*known)
    return next(iter(ground.quotes), "") or copied(
        step.turn, _NEW_NAME, _NEW_NAME_EXAMPLES, ground.without_names(), stretches
    ).rstrip(".")


def _objects(step: Step, target: Subject | None) -> list[str]:
    """With a condition that code can't check, acting on all that fits would do too much."""
    wanted, spared = step, []
    sparing = _SPARING.search(step.text)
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


def _overlap(name: str, other: str) -> bool:
    first, second = PurePosixPath(name), PurePosixPath(other)
    return first.is_relative_to(second) or second.is_relative_to(first)


def _meant(step: Step, target: Subject | None) -> list[str]:
    ground = step.grounding
    others = [each for each in ground.certain if each != target and each.role != "destination"]
    typed = [each for each in others if each.typed and (each.role == "object" or each.is_file)]
    is_described = _BY_CONTENT.search(ground.without_names("")) and not typed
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


def _looked_up(step: Step, folders: list[str]) -> Finding:
    said = step.grounding.without_names("")
    if _BY_CONTENT.search(said):
        return search(step)
    if re.search(r"\b(?:names?|named|called)\b", said):
        return find(step)
    if kind := type_pattern(step.grounding):
        found = find(step)
        others = [
            word for word in _leftovers(said) if word.rstrip("s") not in kind and not is_kind(word)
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


def _for_each(names: list[str], act: Callable[[str], Outcome]) -> Finding:
    outcomes = []
    for name in names:
        outcomes.append(act(name))
        if not outcomes[-1].ok:
            break
    return Finding.joined(list(map(Finding.of, outcomes)))
