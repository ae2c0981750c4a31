"""Decides which tool a step needs. Only the user's words count, never a file's or a page's."""

import re
from functools import cache, partial
from math import log

from toolcrib.agent.guided.grammar import (
    ATTRIBUTES,
    DICTATION,
    REMEMBERING,
    main_verb,
    only_asks,
    topic,
    word_set,
)
from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.intent import (
    CANNOT,
    CHAT,
    CLOSE_LIKENESS,
    QUESTION,
    SURE_LIKENESS,
    is_asked_for,
    typicality,
    wants_a_change,
)
from toolcrib.agent.guided.numbers import numbers_in
from toolcrib.agent.guided.possible import LOOKS, is_possible
from toolcrib.agent.guided.sentences import without_remarks
from toolcrib.agent.guided.step import Step
from toolcrib.agent.guided.surveying import files_speak_of, is_table
from toolcrib.core.finding import Fit
from toolcrib.core.tool import Tool
from toolcrib.core.wordings import QUOTED, generalised, wordings
from toolcrib.text.ranking import stem, words

QUESTION_OR_CHAT = "file_search/question-or-chat"
"""To be answered from the user's files if they have it, and from the model's knowledge if not."""
_CLOSE_CALL = 0.35
# People ask most for the uses that have most known requests.
_WEIGHT_OF_USUALNESS = 0.08
_PERSONAL = re.compile(r"\b(?:my|our|we|mine|ours|i|her|his|their|still)\b", re.IGNORECASE)
_SCALING = re.compile(
    r"\b(?:comes? to|(?:a|per|whole) (?:year|month|week)|double|half|work out|calculate)\b", re.I
)
_OF_FILES = re.compile(
    r"\b(?:files?|documents?|(?:spread)?sheets?|folder|path|mention\w*|where|search|saved)\b", re.I
)
_WEIGHT_OF_VERB = 0.5
_COST_OF_STRAY_IN_A_LOOK, _COST_OF_STRAY_IN_A_CHANGE = 0.2, 0.12
_MOST_STRAY_WORDS = 3
_COST_OF_ONLY_LOOKING = 0.3
# A tool with only these has no way to use the other words of a request.
_NAMING_PARAMETERS = word_set("path paths to source url ref hash depth action by keep trash what")


def route(step: Step, *, looking_only: bool = False) -> str:
    """A tool's name, or that and a way to use it."""
    catalogue = step.turn.session.runtime.catalogue
    called = re.match(
        r"(?:use|call|run) (?:the )?(?:tool )?(\w+[_-][\w-]+)\b(?!\.\w)", step.text, re.I
    )
    if called and (tool := catalogue.lookup(called[1])):
        return tool.name
    if REMEMBERING.match(step.text) and not looking_only:
        return "memory_save"
    fits = _fits(step, looking_only)
    scores = _scores(step, fits, looking_only)
    if "math_calculate" in scores and (_goes_on_from_a_number(step) or _is_all_figures(step)):
        scores["math_calculate"] += _CLOSE_CALL
    best = max(scores, key=lambda use: scores[use], default=CHAT)
    is_close = abs(scores.get(CHAT, -1) - scores.get(QUESTION, -1)) < _CLOSE_CALL
    if best in (CHAT, QUESTION) and is_close and only_asks(step.text):
        is_general = best == CHAT and not _PERSONAL.search(step.text)
        return QUESTION_OR_CHAT if is_general else QUESTION
    is_in_doubt = QUESTION in fits and best in fits and _is_in_doubt(step, fits[best])
    return QUESTION if is_in_doubt and files_speak_of(step) else best


def _fits(step: Step, looking_only: bool) -> dict[str, Fit]:
    """Remarks may be what tells the use, or may only blur it, so they count for half."""
    finder, text = step.turn.session.runtime.finder, _with_kinds(step.grounding)
    may_act = not (looking_only or only_asks(step.text))
    possible = cache(partial(is_possible, step, may_act))
    fits = {fit.use: fit for fit in finder.fits(text, possible)}
    asked = without_remarks(text)
    for fit in finder.fits(asked.request, possible) if asked.remarks else ():
        whole = fits.get(fit.use, fit._replace(score=0))
        likeness = max(fit.likeness, whole.likeness)
        fits[fit.use] = fit._replace(score=(fit.score + whole.score) / 2, likeness=likeness)
    return fits


def _scores(step: Step, fits: dict[str, Fit], looking_only: bool) -> dict[str, float]:
    catalogue = step.turn.session.runtime.catalogue
    verb = "" if looking_only else main_verb(step.text)
    said = QUOTED.sub("", step.grounding.without_names(""))
    wants_change = not (looking_only or only_asks(step.text)) and wants_a_change(step, verb)
    scores = {}
    for fit in fits.values():
        tool = catalogue.lookup(fit.use.partition("/")[0])
        if is_asked_for(step, tool, fit, verb, said):
            strays = _cost_of_stray_words(tool, fit.use, said) if tool else 0
            usualness = _WEIGHT_OF_USUALNESS * log(len(wordings().get(fit.use, ())) + 3)
            for_verb = _WEIGHT_OF_VERB * typicality(verb).get(fit.use, 0)
            scores[fit.use] = fit.score + usualness + for_verb - strays
            if wants_change and (tool is None or tool.effect in LOOKS):
                scores[fit.use] -= _COST_OF_ONLY_LOOKING
    return scores


def _is_in_doubt(step: Step, fit: Fit) -> bool:
    """Wording alone can't tell "the upload speed" in a contract from that of a torrent."""
    tool = step.turn.session.runtime.catalogue.lookup(fit.use.partition("/")[0])
    is_a_remark = re.match(r"(?:i|we|my)\b", step.text, re.IGNORECASE) and not only_asks(step.text)
    if step.pasted or (tool is None and is_a_remark):
        return False
    if fit.use == "math_calculate":
        return len(numbers_in(step.text)) < 2 and not _goes_on_from_a_number(step)
    if fit.use == CANNOT and CANNOT in typicality(main_verb(step.text)):
        return re.match(rf"\w+ (?:{ATTRIBUTES})\b", step.text) is not None  # As "phone number".
    if fit.use in ("file_find", "file_search"):
        has_a_table = any(is_table(each.name) for each in step.grounding.files)
        seeks_a_fact = re.match(
            r"find (?:the \w+(?: \w+)? (?:of|for)|wh\w+|how) ", step.asked.request, re.I
        )
        return bool(has_a_table or seeks_a_fact) and not _OF_FILES.search(step.asked.request)
    if tool and tool.name.startswith(("file_", "data_", "git_", "memory_")):
        return False
    is_a_look = tool.effect in LOOKS if tool else not main_verb(step.text) or only_asks(step.text)
    return fit.likeness < (SURE_LIKENESS if is_a_look else CLOSE_LIKENESS)


def _is_all_figures(step: Step) -> bool:
    figures = re.findall(r"(?<![\w.:/-])\d[\d.,]*(?![\w:/-])", step.text)
    is_plain = not (step.grounding.certain or step.grounding.urls or main_verb(step.text))
    return is_plain and len(figures) > 1 and len(topic(step.text)) < 5 * len(figures)


def _goes_on_from_a_number(step: Step) -> bool:
    has_number = re.search(r"\d", step.before.value) and not step.before.is_whole
    is_named = any(each.typed for each in step.grounding.certain)
    is_a_sum = [each for each in numbers_in(step.text) if each != 1] or _SCALING.search(step.text)
    return bool(has_number and is_a_sum and not is_named)


def _with_kinds(ground: Grounding) -> str:
    """Every subject written as a plain path, which the finder then takes as its kind."""
    text = ground.text
    marker = DICTATION.search(text)
    if marker and not any(each.typed in text[marker.end() :] for each in ground.certain):
        text = (
            f'{text[: marker.end()]}"x"'
            if "." in text[: marker.end()]
            and not only_asks(text[marker.end() :])
            and ":" not in marker[0]
            else text
        )
    for subject in ground.certain:
        ending = subject.name.rpartition(".")[2] if "." in subject.name[1:] else "txt"
        stand_in = "name/" if subject.is_folder else f"name.{ending}"
        if subject.typed:
            noun = r"(?: (?:file|folder|directory)\b)?"
            typed = rf"(?<![\w./-]){re.escape(subject.typed)}(?![\w/]|\.\w){noun}"
            text = re.sub(typed, stand_in, text)
    return text


def _cost_of_stray_words(tool: Tool, use: str, said: str) -> float:
    """In "how big is the deposit in lease.pdf", a tool that only tells sizes leaves one over."""
    listed = {name for name, parameter in tool.parameters.items() if parameter.listed}
    if not listed <= _NAMING_PARAMETERS:
        return 0
    known = " ".join([tool.name, tool.summary, tool.keywords, *wordings().get(use, ())])
    stems = {word[:4] for word in words(generalised(known))}
    strays = [word for word in topic(said) if stem(word)[:4] not in stems and word.isalpha()]
    cost = _COST_OF_STRAY_IN_A_LOOK if tool.effect in LOOKS else _COST_OF_STRAY_IN_A_CHANGE
    return cost * min(len(strays), _MOST_STRAY_WORDS)
