"""Decides which tool a step needs. Only the user's words count, never a file's or a page's."""

import re
from functools import partial

from toolcrib.agent.guided.grammar import first_word, is_question
from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.possible import LOOKS, is_possible
from toolcrib.agent.guided.step import Step
from toolcrib.core.finding import Fit
from toolcrib.core.wordings import generalised, wordings
from toolcrib.text.ranking import words

CHAT, CANNOT = "none/chat", "none/cannot"
_WEIGHT_OF_VERB = 0.35
_CLOSE_CALL = 0.0
_OFFERED = 3
_INSTRUCTION = "Name the tool that the request needs."


def route(step: Step, *, looking_only: bool = False) -> str:
    """A tool's name, or that and a way to use it."""
    runtime = step.turn.session.runtime
    wording = generalised(_with_kinds(step.grounding))
    may_act = not (looking_only or is_question(step.text))
    fits = runtime.finder.fits(wording, partial(is_possible, step, may_act))
    verb = first_word(step.text)
    fits = [fit._replace(score=fit.score + _WEIGHT_OF_VERB * _share(verb, fit.use)) for fit in fits]
    fits = [fit for fit in sorted(fits, key=lambda fit: -fit.score) if _is_asked_for(step, fit)]
    if not fits:
        return CHAT
    close = [fit for fit in fits[:_OFFERED] if fits[0].score - fit.score < _CLOSE_CALL]
    if len(close) < 2:
        return fits[0].use
    examples = [(fit.nearest, {"tool": fit.use}) for fit in reversed(close)]
    schema = {"properties": {"tool": {"enum": [fit.use for fit in close]}}, "required": ["tool"]}
    chosen = step.turn.choose(_INSTRUCTION, examples, wording, schema, 30).get("tool")
    return next((fit.use for fit in close if fit.use == chosen), fits[0].use)


def _with_kinds(grounding: Grounding) -> str:
    """Names that don't look like paths are put as paths, which `generalised` turns into kinds."""
    text = grounding.text
    for subject in grounding.certain:
        if subject.typed:
            ending = subject.name.rpartition(".")[2] if "." in subject.name[1:] else "txt"
            stand_in = "name/" if subject.is_folder else f"name.{ending}"
            typed = rf"(?<![\w./-]){re.escape(subject.typed)}(?![\w/]|\.\w)(?: (?:file|folder|directory)\b)?"
            text = re.sub(typed, stand_in, text)
    return text


def _share(verb: str, use: str) -> float:
    """How typical of this use it is to start with this word."""
    rates = {
        name: sum(text.split()[0].lower() == verb for text in texts) / len(texts)
        for name, texts in wordings().items()
    }
    return rates.get(use, 0) / (sum(rates.values()) or 1)


def _is_asked_for(step: Step, fit: Fit) -> bool:
    """Likeness alone is no reason to change something: one of the tool's own words must be there."""
    tool = step.turn.session.runtime.catalogue.lookup(fit.use.partition("/")[0])
    if tool is None or tool.effect in LOOKS:
        return True
    openings = (text.split()[0] for text in wordings().get(fit.use, ()))
    own = set(words(" ".join([tool.name, tool.keywords, *openings]))) - _UNTELLING
    said = set(words(step.grounding.without_names("")))
    return bool(own & said) or fit.likeness > _SURE_LIKENESS


_UNTELLING = frozenset({"file", "the", "a", "i", "txt", "in", "my", "it", "to", "folder"})
_SURE_LIKENESS = 0.75
