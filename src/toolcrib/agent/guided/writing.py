"""Steps that write a file: what was dictated, what a look-up gave, or what the model composes."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from toolcrib.agent.guided.copying import copied
from toolcrib.agent.guided.grammar import DICTATION
from toolcrib.agent.guided.grounding import Grounding, Subject
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.text.ranking import FILLER, words

LookUp = Callable[[Step], Finding]

_LONGEST_COMPOSITION = 800
_TAKE_DOWN = "Give the exact text that is to go into the file."
_TAKE_DOWN_EXAMPLES = (
    ("Add call Sam about the van to todo.md", "call Sam about the van"),
    ("Make a file hi.txt with Good morning in it", "Good morning"),
    ("We are out of rice, put that on list.txt", "rice"),
    ("Append the line backup done at 6 to log.txt", "backup done at 6"),
)
_COMPOSE = "Write what is asked for. Give only the text itself, with no introduction."
_REFERENCE = re.compile(
    r"(?:\w+ )(?:down |just |only )?(?:(?:it|them|that|this|those|these)(?: down| all)?$|(?:its|their|his|her|the|that|those|what|who|which|how|when|where)\b)",
    re.IGNORECASE,
)
_ALL_OF_IT = frozenset(
    {"contents", "content", "text", "page", "everything", "whole", "result", "down"}
)
_NOTHING_TO_SAY = frozenset({"empty", "blank", "new", "file", "called", "named", "contents", "out"})


def write(step: Step, use: str, look_up: LookUp) -> Finding:
    ground = step.grounding
    target, folder = _target(ground)
    stretches = ground.without_phrase_of(target, *folder)
    name = target.name
    if folder or (
        use != "file_write/append"
        and target.typed
        and "." in target.typed
        and target.role == "object"
    ):
        name = (
            f"{folder[0].name.rstrip('/')}/{PurePath(target.typed).name}"
            if folder
            else target.typed
        )
    exists = ground.workspace.named(name).is_file()
    content = _content(step, use, target, stretches, look_up)
    if not content.ok:
        return replace(content, said=f"{content.said}\nNothing was written to {name}.")
    # What a file holds is replaced only where the request says so.
    append = exists and use != "file_write/replace"
    text = content.value.rstrip("\n") + "\n" if content.value else ""
    written = Finding.of(step.run("file_write", path=name, content=text, append=append))
    return replace(written, said="\n\n".join(filter(None, [content.said, written.said])))


def _target(ground: Grounding) -> tuple[Subject, list[Subject]]:
    """The file, and the folder that it is to be in, if one is named."""
    dictated = " ".join(ground.quotes)
    files = [
        each
        for each in ground.subjects
        if not each.is_folder and not (each.typed and each.typed in dictated)
    ]
    if marker := DICTATION.search(ground.text):
        files = [each for each in files if each.typed in ground.text[: marker.start()]] or files

    def fitness(file: Subject) -> tuple[bool, ...]:
        is_new = not file.exists
        return (
            file.is_certain and bool(file.typed),
            file.role == "destination",
            is_new,
            file.role == "place",
        )

    if not files:
        raise GiveUp("Nothing was written: say what the file is to be called.")
    target = max(reversed(files) if files[0].is_certain else files, key=fitness)
    if not target.is_certain and target.typed and target.role == "object":
        raise GiveUp("Nothing was written: say which file you mean, by its name.")
    after = ground.text.partition(target.typed)[2] if target.typed else ""
    folders = [
        each
        for each in ground.certain
        if each.is_folder
        and each.role != "object"
        and each.typed
        and each.typed in after.partition(" with ")[0]
    ]
    if not target.exists and "/" not in target.name and not folders:
        folders = [
            each
            for each in ground.certain
            if each.is_folder
            and not each.typed
            and re.search(r"\b(?:in(?:side)? (?:it|there)|there)\b", ground.text)
        ]
    return target, folders[:1] if not target.exists else []


def _content(
    step: Step, use: str, target: Subject, stretches: list[str], look_up: LookUp
) -> Finding:
    ground = step.grounding
    rest = " ".join(filter(None, stretches)).strip(" ,")
    sources = [
        each
        for each in ground.certain
        if each != target
        and each.exists
        and each.typed
        and each.typed in rest
        and not each.is_folder
    ]
    wanted = rest.partition(" ")[2]
    is_derived = (
        use == "file_write/derived"
        or bool(sources)
        or any(url in rest for url in ground.urls)
        and wanted.strip(". ") not in ground.urls
    )
    if (
        ground.quotes
        and use != "file_write/derived"
        and not (is_derived and not DICTATION.search(rest) and not wanted.startswith(tuple("\"'`")))
    ):
        return Finding("", value="\n".join(ground.quotes))
    refers_back = step.before.value and (
        _REFERENCE.match(rest.rstrip(".")) or not wanted.strip(" .")
    )
    if refers_back and not sources:
        is_part = step.before.is_whole and set(words(wanted)) - FILLER - _ALL_OF_IT
        return (
            look_up(step.reworded(f"{wanted.rstrip('.')} in it"))
            if is_part
            else Finding("", value=step.before.value)
        )
    if is_derived:
        if marker := DICTATION.search(rest):
            wanted = rest[marker.end() :] if len(rest[: marker.start()].split()) < 3 else wanted
        return look_up(step.reworded(re.sub(r"^(?:with|down|containing) ", "", wanted)))
    if use == "file_write/compose":
        return Finding("", value=_composed(step, rest))
    for stretch in reversed(stretches):
        if (marker := DICTATION.search(f"{stretch} ")) and stretch[marker.end() :].strip(" ."):
            return Finding("", value=_without_full_stop(stretch[marker.end() :].lstrip(": ")))
    if not set(words(wanted)) - FILLER - _NOTHING_TO_SAY:
        if use == "file_write/append":
            raise GiveUp("Nothing was written: say what is to be added.")
        return Finding("")
    return Finding(
        "", value=copied(step.turn, _TAKE_DOWN, _TAKE_DOWN_EXAMPLES, step.text, stretches)
    )


def _composed(step: Step, wish: str) -> str:
    if re.search(r"\b(?:that|which) \w+s\b", wish) or not wish.partition(" ")[2]:
        wish = step.text  # The file's name tells the language.
    wish = re.sub(
        r"^(?:put|save|add|append)\b|^(?=\w+ with )\w+ with", "Write", wish, flags=re.IGNORECASE
    )
    wish = re.sub(r",? and (?:save|put|store|write) (?:it|them)\W*$", "", wish)
    text = step.turn.write(_COMPOSE, wish, max_tokens=_LONGEST_COMPOSITION, temperature=0)
    code = re.search(r"```\w*\n(.*?)```", text, re.DOTALL)
    return code[1] if code else text


def _without_full_stop(text: str) -> str:
    """A full stop after one phrase ends the request. After several sentences it ends the last."""
    return text if ". " in text else text.removesuffix(".")
