"""Rules out the tools that a step gives nothing to work on. What is left out can't be mistaken."""

import re
from collections.abc import Callable
from pathlib import Path

from toolcrib.agent.guided.carrying import has_a_finding
from toolcrib.agent.guided.file_types import type_pattern
from toolcrib.agent.guided.grammar import (
    LOOKING_WORDS,
    RECKONING,
    is_question,
    main_verb,
    only_asks,
    states_a_wish,
    word_set,
)
from toolcrib.agent.guided.grounding import Grounding, Subject
from toolcrib.agent.guided.hints import KIND
from toolcrib.agent.guided.numbers import asks_how_many, numbers_in
from toolcrib.agent.guided.step import Step
from toolcrib.agent.guided.surveying import is_table
from toolcrib.core.tool import Effect, Tool
from toolcrib.core.wordings import kind_of_file
from toolcrib.text.ranking import words

LOOKS = (Effect.READS, Effect.FETCHES)
_PATH_PARAMETERS = {"path", "paths", "source", "docs", "to"}
_URL_PARAMETERS = {"url", "source", "docs"}
# These take any words, names included.
_FREE = ("shell_run", "memory_save", "none/cannot")
# The guided loop has a surer way to do what these do.
_REPLACED = word_set(
    "data_get data_set data_patch api_find tool_call tool_help tool_profile tool_request style_set"
)
_REMOVING = re.compile(
    r"\b(?:remov|delet|drop|eras|strik|cross|scratch|scrub|cut|wipe|rid\b|ditch|lose|bin\b|off\b"
    r"|out\b)",
    re.IGNORECASE,
)
_SUBTRACTING = re.compile(
    r"\boff (?:the|that|my|his|her) (?:\w+ )?(?:price|quote|total|bill|cost|estimate|discount)\b"
    r"(?! list| file|\.\w)",
    re.IGNORECASE,
)
_OF_THE_USER = re.compile(
    r"\b(?:my|our) (?:files|notes|documents)\b|\bwhich file\b"
    r"|\b(?:wh\w+|how \w+)\b[^.?]*\b(?:did|have) (?:i|we)\b",
    re.IGNORECASE,
)
_OF_A_FILE = re.compile(rf"\b(?:{KIND}|call(?:ed)?|name[ds]?|path)\b", re.IGNORECASE)
_SEARCHING = r"lines?|entries|entry|search|grep|occurrences?|mentions of"
_PLACES_IN_A_FILE = re.compile(rf"\b(?:{_SEARCHING})\b", re.IGNORECASE)
_PLACES = re.compile(
    rf"\b(?:{_SEARCHING}|files?|documents?|docs?|notes?|one|where|mention\w*|look for)\b",
    re.IGNORECASE,
)
_KINDS_BY_FAMILY = {
    "archive": {"zip archive"},
    "image": {"image"},
    "media": {"video", "audio", "image"},
    "mkv": {"video"},
    "vision": {"image"},
}


def is_possible(step: Step, may_act: bool, use: str) -> bool:
    ground = step.grounding
    name = use.partition("/")[0]
    if name == "none":
        has_subject = (
            ground.urls or step.before.is_whole or any(each.typed for each in ground.certain)
        )
        is_for_us = re.search(r"\b(?:tell|show|give) me\b", step.text, re.IGNORECASE)
        if use in _FREE:
            return may_act and not is_for_us
        follows_a_file = step.earlier_words and step.before.about
        return not (
            has_subject
            or follows_a_file
            or _OF_THE_USER.search(step.text)
            or _is_about_history(ground)
        )
    tool = step.turn.session.runtime.catalogue.lookup(name)
    if tool is None or name in _REPLACED or tool.effect is Effect.FORWARDS:
        return False
    # A question changes nothing, whatever verbs it holds. "Do the tests pass?" only runs them.
    answers_questions = tool.effect is not Effect.CHANGES and any(map(is_question, tool.examples))
    answers_questions |= name == "api_call"  # It asks the owner before anything but a GET.
    if not (may_act or tool.effect in LOOKS or answers_questions):
        return False
    if step.before.is_whole and not may_act and not any(s.typed for s in ground.certain):
        return use == "file_read"  # After "open it", the question is about what was opened.
    if _is_about_history(ground) and (tool.effect in LOOKS or not may_act):
        is_of_changes = re.search(r"\b(?:not|yet|diff|change[sd])\b|n't", step.text)
        return name == "git_log" or bool(
            is_of_changes and name.startswith("git_") and tool.effect in LOOKS
        )
    if may_act and tool.effect in LOOKS and has_a_new_target(step):
        return False
    if use == "memory_save" and any(each.is_folder for each in ground.missing):
        return False
    if use in _FREE:
        return True
    takes_a_url = name == "api_call" or "url" in tool.parameters
    if takes_a_url and _speaks_of_api(ground) != (name == "api_call"):
        return False
    if name.startswith("todo_") and any("todo" in words(each.name) for each in ground.files):
        return False  # Where a to-do list is kept as a file, that is the one that is meant.
    test = _TESTS.get(use) or _TESTS.get(name)
    return _takes_what_is_named(tool, ground) and (test(step) if test else _has_subject(tool, step))


def tables(ground: Grounding) -> list[Subject]:
    return [each for each in ground.certain if is_table(each.name) and each.role != "destination"]


def has_a_new_target(step: Step) -> bool:
    roles = ("destination", "place") if has_a_finding(step) else ("destination",)
    return any(each.role in roles and "." in each.typed for each in step.grounding.missing)


def _takes_what_is_named(tool: Tool, ground: Grounding) -> bool:
    if any(url in ground.text for url in ground.urls):
        return bool(_URL_PARAMETERS & tool.parameters.keys()) or tool.name == "file_write"
    is_path_named = any(each.is_spelled_out for each in ground.certain)
    return not is_path_named or bool(_PATH_PARAMETERS & tool.parameters.keys())


def _has_subject(tool: Tool, step: Step) -> bool:
    ground = step.grounding
    required = {name for name, parameter in tool.parameters.items() if parameter.required}
    family = tool.name.partition("_")[0]
    if family == "git" and not (_in_repository(ground) or "git" in words(ground.text)):
        return False
    if "url" in required:
        return bool(ground.urls)
    if not required & _PATH_PARAMETERS:
        return True
    if (kinds := _KINDS_BY_FAMILY.get(family)) and "paths" not in required:
        return any(kind_of_file(each.name) in kinds for each in ground.subjects)
    subjects = ground.subjects if tool.effect in LOOKS else ground.certain
    return bool(subjects or (ground.urls and required & _URL_PARAMETERS))


def _speaks_of_api(ground: Grounding) -> bool:
    is_spec = any(re.search("openapi|swagger", each, re.I) for each in words(ground.text))
    uses_it = re.search(
        r"\b(?:the|an|our|their|this|its)(?: \w+)? API\b(?! (?:key|docs|guide|limit|page))",
        ground.text,
        re.I,
    )
    return bool((ground.urls or ground.files) and (is_spec or uses_it))


def _is_about_history(ground: Grounding) -> bool:
    said = re.search(
        r"\b(?:git (?:history|log)|committed|commit history|(?:his|her|my) git commits?)\b",
        ground.text,
        re.I,
    )
    return bool(said) and _in_repository(ground)


def _in_repository(ground: Grounding) -> bool:
    root = ground.workspace.roots[0]
    return any(Path(folder, ".git").exists() for folder in (root, *root.parents))


def _has_a_file(step: Step) -> bool:
    return any(not each.is_folder for each in step.grounding.subjects)


def _can_be_read(step: Step) -> bool:
    """A file that isn't there is more likely to be made than read, unless the words say so."""
    verb = main_verb(step.text).partition(" ")[0]
    is_look = only_asks(step.text) or verb in LOOKING_WORDS
    return _has_a_file(step) and bool(step.grounding.files or is_look)


def _takes_text_out(step: Step) -> bool:
    is_of_a_file = any(each.role == "object" for each in step.grounding.certain if each.typed)
    is_all_of_it = is_of_a_file and re.fullmatch(r"\w+ it\W*", step.asked.request)
    is_removing = _REMOVING.search(step.text) and not _SUBTRACTING.search(step.text)
    return bool(is_removing and _can_be_edited(step) and not is_all_of_it)


def _can_be_edited(step: Step) -> bool:
    ground = step.grounding
    is_making = main_verb(step.text) in ("make", "put", "create", "copy", "duplicate", "")
    names_a_new_file = any(each.typed not in " ".join(ground.quotes) for each in ground.missing)
    is_somewhere = _has_a_file(step) or bool(main_verb(step.text) or states_a_wish(step.text))
    return not (is_making and names_a_new_file) and is_somewhere and not _names_only_folders(step)


def _names_only_folders(step: Step) -> bool:
    folders = [each for each in step.grounding.certain if each.is_folder]
    return not _has_a_file(step) and any(
        each.role != "object" or not each.exists for each in folders
    )


def _can_be_written(step: Step) -> bool:
    ground = step.grounding
    has_target = any(not (each.is_folder or each.is_origin) for each in ground.subjects)
    has_a_folder = any(not each.typed for each in ground.folders)
    if has_a_folder and any(each.typed and each.role == "object" for each in ground.files):
        return False  # As in "put a.txt in there".
    if main_verb(step.text) == "add up" and not ground.having("destination"):
        return False
    return has_target or (not ground.files and "file" in words(step.text))


def _can_be_asked(step: Step) -> bool:
    ground = step.grounding
    if re.search(r"\bhow (?:often|many times) (?:did|was|were|has|have)\b", step.text, re.I):
        return False  # A few passages can't tell a count.
    if re.search(r"\bthe [A-Z]{3,} lines?\b", step.text):
        return False  # It is wanted as it stands.
    texts = [each for each in ground.subjects if not (each.is_folder or is_table(each.name))]
    return bool(texts) and _can_be_read(step)


def _names_no_file(step: Step) -> bool:
    return not any(each.typed and not each.is_folder for each in step.grounding.certain)


def _can_be_anywhere(step: Step) -> bool:
    is_about_git = re.search(r"\b(?:git|commit(?:s|ted)?)\b", step.text, re.IGNORECASE)
    return _names_no_file(step) and not step.before.is_whole and not is_about_git


def _has_numbers(step: Step) -> bool:
    is_earlier = not step.before.is_whole and re.search(r"\d", step.before.value)
    return bool(is_earlier or numbers_in(step.text) or re.search(r"\d|\bpi\b", step.text))


def _seeks_files(step: Step) -> bool:
    named = sum("." in each.typed for each in step.grounding.certain)
    if not named and re.match(r"(?:what|when|who|why)\b", step.asked.request, re.IGNORECASE):
        return bool(_OF_A_FILE.search(step.text) or type_pattern(step.grounding))
    asks_where = re.search(
        r"\b(?:where|wheres|folder|directory|exist|path|there|have)", step.text, re.I
    )
    is_of_its_text = RECKONING.search(step.text) or (is_question(step.text) and not asks_where)
    return named == 0 or (named == 1 and not is_of_its_text)


def _counts_lines(step: Step) -> bool:
    """ "How often does it save?" asks for a setting."""
    is_a_habit = re.search(
        r"how often (?!.*(?:appear|occur|mention|\b(?:did|was|were|has)\b))", step.text, re.I
    )
    is_of_text = step.grounding.quotes or not is_a_habit
    return bool(asks_how_many(step.text) and is_of_text and not type_pattern(step.grounding))


def _seeks_places(step: Step) -> bool:
    """Whether it is asked where something stands, and not what it is."""
    text = step.grounding.without_names("")
    places = _PLACES_IN_A_FILE if not _names_no_file(step) else _PLACES
    return bool(step.grounding.quotes or places.search(text))


def _can_be_deleted(step: Step) -> bool:
    """In "remove the milk from list.txt", the file is only where it is."""
    ground = step.grounding
    has_object = any(each.role == "object" for each in ground.certain)
    return has_object or not any(each.is_file for each in ground.having("place"))


def _can_be_moved(step: Step) -> bool:
    ground = step.grounding
    # In "put milk in a.txt" and "copy the total from a.txt to b.txt", no file is what moves.
    files = [each for each in ground.certain if each.is_file and each.typed]
    is_only_a_place = all(each.role != "object" for each in files) and "copy of" not in step.text
    return not (
        files and is_only_a_place and not type_pattern(ground) and "name of" not in step.text
    )


_TESTS: dict[str, Callable[[Step], bool]] = {
    "file_read": _can_be_asked,
    "file_read/show": _can_be_read,
    "file_list": lambda step: _names_no_file(step) and not re.search(r"est\b", step.grounding.wish),
    "file_tree": _names_no_file,
    "file_search": _seeks_places,
    "file_search/count": _counts_lines,
    "file_search/question": _can_be_anywhere,
    "file_find": _seeks_files,
    "file_write": _can_be_written,
    "file_edit": _can_be_edited,
    "file_edit/remove": _takes_text_out,
    "file_delete": _can_be_deleted,
    "file_move": _can_be_moved,
    "file_copy": _can_be_moved,
    "file_mkdir": _names_no_file,
    "file_compare": lambda step: len(step.grounding.subjects) > 1,
    "math_calculate": _has_numbers,
    "data_query": lambda step: bool(tables(step.grounding)),
    "data_export": lambda step: bool(tables(step.grounding)),
}
