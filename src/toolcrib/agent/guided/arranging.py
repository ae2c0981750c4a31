"""Steps that move or copy files, or make folders."""

import re
from pathlib import PurePosixPath

from toolcrib.agent.guided.copying import copied
from toolcrib.agent.guided.file_types import type_pattern
from toolcrib.agent.guided.grammar import is_order, main_verb, parts
from toolcrib.agent.guided.grounding import INTO_THAT, Subject
from toolcrib.agent.guided.objects import BY_CONTENT, for_each, objects_meant
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.text.ranking import FILLER, words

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
    return for_each(names, lambda name: step.run("file_mkdir", path=str(parent / name)))


def move_or_copy(step: Step, use: str) -> Finding:
    ground, tool = step.grounding, use.partition("/")[0]
    typed = [each for each in ground.subjects if each.typed and (each.is_certain or each.is_folder)]
    pairs = _pairs(typed)
    if len(pairs) > 1:
        outcomes = (step.run(tool, path=old, to=_beside(old, new, use)) for old, new in pairs)
        return Finding.joined(list(map(Finding.of, outcomes)))
    remarks = " ".join(part for part in parts(step.text)[1:] if not is_order(part))
    is_mixed = (
        any(each.is_file and each.role == "place" for each in typed)
        and sum(each.is_file for each in typed) > 1
    )
    if is_mixed or (
        is_order(step.text)
        and any(each.is_file and each.typed in remarks for each in typed)
        and re.search(r"[a-z] \S+\.\w", remarks)
    ):
        raise GiveUp("Nothing was changed: name only what is to move, and where to.")
    target = _target(step, typed)
    names = objects_meant(step, target)
    to = _destination(step, target, names, use)
    # Whoever names neither file's folder thinks of both as in one place.
    if not any("/" in each.typed for each in typed):
        use = "file_move/rename"
    return for_each(names, lambda name: step.run(tool, path=name, to=_beside(name, to, use)))


def _pairs(typed: list[Subject]) -> list[tuple[str, str]]:
    """As in "rename a to b and c to d"."""
    if [each.role for each in typed] != ["object", "destination"] * (len(typed) // 2):
        return []
    return [(old.name, _as_target(new)) for old, new in zip(typed[::2], typed[1::2], strict=True)]


def _target(step: Step, typed: list[Subject]) -> Subject | None:
    if destinations := [each for each in typed if each.role == "destination"]:
        return destinations[-1]
    earlier = [each for each in step.grounding.folders if not each.typed]
    if earlier and INTO_THAT.search(step.text):
        return earlier[0]
    if not typed or (earlier and all(each.is_file for each in typed)):
        return next(iter(earlier), None) if typed else None
    last = next((each for each in reversed(typed) if not each.exists), typed[-1])
    has_other = (
        len(step.grounding.subjects) > 1
        or type_pattern(step.grounding)
        or BY_CONTENT.search(step.text)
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
    name = next(iter(ground.quotes), "") or copied(
        step.turn, _NEW_NAME, _NEW_NAME_EXAMPLES, ground.without_names(), stretches
    ).rstrip(".")
    if not ground.quotes and set(words(name)) <= {*FILLER, *main_verb(step.text).split()}:
        raise GiveUp("Nothing was changed: give the new name, or the folder's.")
    return name
