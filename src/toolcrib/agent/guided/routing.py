"""Decides which tool a step needs. Only the user's words count, never a file's or a page's."""

import re
from collections import Counter, defaultdict
from functools import cache, partial

from toolcrib.agent.guided.grammar import first_word, main_verb, only_asks, topic, word_set
from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.possible import LOOKS, is_possible
from toolcrib.agent.guided.step import Step
from toolcrib.core.finding import Fit
from toolcrib.core.tool import Tool
from toolcrib.core.wordings import QUOTED, generalised, wordings
from toolcrib.text.ranking import FILLER, stem, words

CHAT, CANNOT, QUESTION = "none/chat", "none/cannot", "file_search/question"
_WEIGHT_OF_VERB = 0.5
_COST_OF_STRAY_WORD = 0.12
_MOST_STRAY_WORDS = 3
_UNTELLING = FILLER | word_set("file files folder text name")
# A tool with only these has no way to use the other words of a request.
_NAMING_PARAMETERS = word_set("path paths to source url ref hash depth action by keep trash what")


def route(step: Step, *, looking_only: bool = False) -> str:
    """A tool's name, or that and a way to use it."""
    fits = ranked(step, looking_only=looking_only)
    return fits[0].use if fits else CHAT


def ranked(step: Step, *, looking_only: bool = False) -> list[Fit]:
    may_act = not (looking_only or only_asks(step.text))
    finder = step.turn.session.runtime.finder
    fits = finder.fits(_with_kinds(step.grounding), partial(is_possible, step, may_act))
    verb = "" if looking_only else main_verb(step.text)
    said = QUOTED.sub("", step.grounding.without_names(""))
    weighed = []
    for fit in fits:
        tool = step.turn.session.runtime.catalogue.lookup(fit.use.partition("/")[0])
        if tool is None or _is_asked_for(tool, fit.use, said):
            strays = _stray_words(tool, fit.use, said) if tool else 0
            bonus = _WEIGHT_OF_VERB * _typicality(verb).get(fit.use, 0)
            weighed.append(fit._replace(score=fit.score + bonus - _COST_OF_STRAY_WORD * strays))
    return sorted(weighed, key=lambda fit: -fit.score)


def _with_kinds(ground: Grounding) -> str:
    """Every subject written as a plain path, which the finder then takes as its kind."""
    text = ground.text
    for subject in ground.certain:
        ending = subject.name.rpartition(".")[2] if "." in subject.name[1:] else "txt"
        stand_in = "name/" if subject.is_folder else f"name.{ending}"
        if subject.typed:
            noun = r"(?: (?:file|folder|directory)\b)?"
            typed = rf"(?<![\w./-]){re.escape(subject.typed)}(?![\w/]|\.\w){noun}"
            text = re.sub(typed, stand_in, text)
    return text


@cache
def _typicality(verb: str) -> dict[str, float]:
    """For each use, how usual it is for its requests to start with this word, up to 1."""
    counts = _openings()[verb] if verb else Counter()
    most = max(counts.values(), default=1)
    return {use: (count / most) ** 0.5 for use, count in counts.items()}


@cache
def _openings() -> dict[str, Counter[str]]:
    openings: dict[str, Counter[str]] = defaultdict(Counter)
    for use, texts in wordings().items():
        for text in texts:
            openings[main_verb(text)][use] += 1
    return openings


def _is_asked_for(tool: Tool, use: str, said: str) -> bool:
    """Likeness alone is no reason to change something: one of the tool's own words is needed."""
    if tool.effect in LOOKS:
        return True
    verbs = (main_verb(text) for text in wordings().get(use, ()))
    own = set(words(" ".join([tool.name, tool.keywords, *verbs]))) - _UNTELLING
    spoken = set(words(said))
    spoken |= {re.sub(r"(?:d|ed|s)$", "", word) for word in spoken} | {w[:-1] for w in spoken}
    return bool(own & spoken) or first_word(said) in own


def _stray_words(tool: Tool, use: str, said: str) -> int:
    """In "how big is the deposit in lease.pdf", a tool that only tells sizes leaves one over."""
    listed = {name for name, parameter in tool.parameters.items() if parameter.listed}
    if not listed <= _NAMING_PARAMETERS:
        return 0
    known = " ".join([tool.name, tool.summary, tool.keywords, *wordings().get(use, ())])
    stems = {word[:4] for word in words(generalised(known))}
    strays = [word for word in topic(said) if stem(word)[:4] not in stems and word.isalpha()]
    return min(len(strays), _MOST_STRAY_WORDS)
