"""Steps that write a file: which file it is, and whether it is added to or replaced."""

import re
from dataclasses import replace
from pathlib import PurePath

from toolcrib.agent.guided.carrying import has_a_finding
from toolcrib.agent.guided.contents import Contents, LookUp
from toolcrib.agent.guided.grammar import DICTATION, THAT_FILE, THEIR_FILE
from toolcrib.agent.guided.grounding import Grounding, Subject
from toolcrib.agent.guided.rows import Sheet
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.core.wordings import QUOTED

_ALL_OF_IT = re.compile(r"\b(?:contents?|everything|whole|entire|all (?:the )?text)\b", re.I)
_MAKING = re.compile(
    r"(?:draft|compose|make|create|generate|prepare)\b(?! a note)|write an? (?:reply|response)",
    re.I,
)
_ABOUT_IT = re.compile(r"write (?:me )?an? .*\b(?:about|that|which)\b", re.IGNORECASE)
_IN_PLACE_OF = re.compile(r"\bin (?:his|her|its|their) place\b|\bin place of\b", re.IGNORECASE)
_REPLACING = re.compile(r"\b(?:overwrite|replace|instead|only|wipe|clear|empty|whole)\b", re.I)


def write(step: Step, use: str, look_up: LookUp) -> Finding:
    ground = step.grounding
    target = _target(ground)
    if not target.typed and not _may_mean_the_last_file(step):
        raise GiveUp("Nothing was written: say which file you mean, by its name.")
    folders = _folder_for(target, ground)
    name = target.name
    if folders:
        name = f"{folders[0].name.rstrip('/')}/{PurePath(target.typed).name}"
    elif "." in target.typed and re.match(
        r"(?:create|make|start|new(?! row| line| entry))\b", step.text, re.I
    ):
        name = target.typed  # Not its namesake in some other folder.
    stretches = ground.without_phrase_of(target, *folders)
    exists = ground.workspace.named(name).is_file()
    # What a file holds is replaced only where the request says so.
    replaces = use == "file_write/replace" and _REPLACING.search(step.text)
    if exists and replaces and target.role == "place" and not _ALL_OF_IT.search(step.text):
        raise GiveUp(f"Nothing was changed: say which text of {name} is to become what.")
    if exists and not replaces and _IN_PLACE_OF.search(QUOTED.sub("", step.text)):
        raise GiveUp(f"Nothing was changed: say which text of {name} is to become what.")
    is_its_subject = target.role != "destination" and _ABOUT_IT.match(
        step.text.partition(target.typed or "\0")[0]
    )
    if exists and not replaces and (_MAKING.match(step.text) or is_its_subject):
        raise GiveUp(f"Nothing was written: {name} exists. Name a new file, or say add or replace.")
    content = Contents(step, use, target, stretches, look_up).found()
    if not content.ok:
        return replace(content, said=f"{content.said}\nNothing was written to {name}.")
    if content.is_cut:
        raise GiveUp(f"Nothing was written to {name}: that is too long to read whole. Copy it.")
    append = exists and not replaces
    if append and not content.value:
        raise GiveUp(f"Nothing was written: say what is to be added to {name}.")
    if append and "\n" not in content.value and (sheet := Sheet.of(step, name)):
        content = replace(content, value=sheet.new_row(step, content.value))
    text = content.value.rstrip("\n") + "\n" if content.value else ""
    written = Finding.of(step.run("file_write", path=name, content=text, append=append))
    return replace(written, said="\n\n".join(filter(None, [content.said, written.said])))


def _may_mean_the_last_file(step: Step) -> bool:
    """That something was looked up in a file is no reason to write to it."""
    text = QUOTED.sub("", step.text)
    if re.search(rf"\b(?:to|into|onto|of|in(?! it)) {THAT_FILE}\b|\bthere\b", text, re.I):
        return True
    if THEIR_FILE.search(text):
        return True
    is_elsewhere = re.search(r"\b(?:to|onto|into) (?:my|our|the(?! end| bottom| top)) \w", text)
    return not (has_a_finding(step) or is_elsewhere)


def _target(ground: Grounding) -> Subject:
    quoted = " ".join(ground.quotes)
    files = [each for each in ground.subjects if not (each.is_folder or each.is_origin)]
    files = [each for each in files if not (each.typed and each.typed in quoted)]
    if marker := DICTATION.search(ground.text):
        files = [each for each in files if each.typed in ground.text[: marker.end()]] or files
    if not files:
        raise GiveUp("Nothing was written: say what the file is to be called.")

    def fitness(file: Subject) -> tuple[bool, ...]:
        is_named = file.is_certain and bool(file.typed)
        return (is_named, file.role == "destination", not file.exists, file.role == "place")

    # Of named files the last is the target. Guesses come best first.
    target = max(reversed(files) if files[0].is_certain else files, key=fitness)
    is_theirs = len(files) == 1 and THEIR_FILE.search(ground.text) and target.typed.istitle()
    if not (target.is_certain or is_theirs) and target.typed:
        raise GiveUp(f"Nothing was written: if you mean {target.name}, say so by name.")
    return target


def _folder_for(target: Subject, ground: Grounding) -> list[Subject]:
    """As in "create a.txt in docs", or "in it" after a folder was made."""
    if "/" in target.typed or "." not in target.typed:
        return []
    after = ground.text.partition(target.typed)[2]
    lead = r"\W*(?:file )?(?:in|inside|under)(?: the| my)? (?:folder |directory )?\W?"
    folders = [each for each in ground.certain if each.is_folder]
    named = [each for each in folders if re.match(lead + re.escape(each.typed or "it"), after)]
    before = [
        each
        for each in folders
        if each.typed
        and ground.text.lower().startswith(("in ", "inside "))
        and each.typed not in after
    ]
    return (named or before)[:1]
