"""Whether a step's own words ask for a tool. Likeness to other requests is not enough."""

import re
from collections import Counter, defaultdict
from functools import cache

from toolcrib.agent.guided.grammar import (
    LOOKING_WORDS,
    is_order,
    main_verb,
    only_asks,
    parts,
    states_a_wish,
    word_set,
)
from toolcrib.agent.guided.possible import LOOKS, has_a_new_target
from toolcrib.agent.guided.step import Step
from toolcrib.core.finding import Fit
from toolcrib.core.tool import Effect, Tool
from toolcrib.core.wordings import wordings
from toolcrib.text.ranking import FILLER, words

CHAT, CANNOT, QUESTION = "none/chat", "none/cannot", "file_search/question"
CLOSE_LIKENESS, SURE_LIKENESS = 0.45, 0.68
_EVERYDAY_WORDINGS = 12
_PERSONAL_QUESTION = re.compile(r"\b(?:what|when|where|which|who|how)\b.*\b(?:my|our|i|we)\b", re.I)
_UNWANTED = re.compile(
    r"\b(?:can go|junk|no longer (?:need|want)|n't (?:need|want)|done with)", re.I
)
_WISHED_FOR = word_set(
    "file_write file_write/append file_write/derived file_edit file_edit/remove file_move "
    "file_move/rename file_copy file_mkdir"
)
_UNTELLING = FILLER | word_set("file files folder text name")


def is_asked_for(step: Step, tool: Tool | None, fit: Fit, verb: str, said: str) -> bool:
    """Likeness alone is no reason to change something: one of the tool's own words is needed."""
    if tool is None:
        is_about_a_file = any(each.typed for each in step.grounding.certain)
        is_doubtful = is_about_a_file or _PERSONAL_QUESTION.search(said)
        return not (fit.use == CANNOT and is_doubtful) or fit.use in typicality(verb)
    is_everyday = len(wordings().get(fit.use, ())) >= _EVERYDAY_WORDINGS
    if (tool.effect in LOOKS and is_everyday) or tool.name == "api_call":
        return True
    own = set(words(f"{tool.name} {tool.keywords}")) - _UNTELLING
    spoken = set(words(said))
    spoken |= {re.sub(r"(?:d|s)$", "", word) for word in spoken}
    spoken |= {re.sub(r"(?:ed|ing)$", "", word) for word in spoken}
    verbs = [main_verb(part) for part in parts(step.text) if is_order(part)]
    # "Make" or "add" alone is no reason for a tool that few ask for.
    is_meant = is_everyday or fit.likeness >= SURE_LIKENESS or bool(own & spoken - {*verbs})
    if any(
        (fit.use in typicality(each) or each.split()[0] in own)
        and (is_meant or not _is_everyday_verb(each))
        for each in verbs
    ):
        return True
    # In "remind me to delete it", the word is there and the order is not.
    is_put_to_us = only_asks(step.text) or (not typicality(verb) and states_a_wish(step.text))
    if own & spoken and (tool.effect in LOOKS or (is_put_to_us and tool.name != "file_delete")):
        return True
    if tool.name == "file_delete":
        return not verb and _UNWANTED.search(said) is not None
    if tool.effect in LOOKS or (only_asks(step.text) and tool.effect is not Effect.CHANGES):
        return fit.likeness >= CLOSE_LIKENESS
    if fit.use == "file_write/derived" and has_a_new_target(step):
        return True
    return fit.use in _WISHED_FOR and _is_a_wish(step, verb) and fit.likeness >= CLOSE_LIKENESS


def wants_a_change(step: Step, verb: str) -> bool:
    """A file is named, and nothing says that it is to be looked at."""
    ground = step.grounding
    if not any("." in each.typed for each in ground.certain):
        return False
    catalogue = step.turn.session.runtime.catalogue
    tools = [catalogue.lookup(use.partition("/")[0]) for use in typicality(verb)]
    if tools and not any(tool and tool.effect in LOOKS for tool in tools):
        return True
    is_for_new_file = any(each.role != "object" for each in ground.missing)
    if tools and is_for_new_file and verb not in LOOKING_WORDS:
        return True
    return _is_a_wish(step, verb) and not re.match(r"(?:i )?(?:need|want) the\b", step.text, re.I)


@cache
def typicality(verb: str) -> dict[str, float]:
    """For each use, how usual it is for its requests to start with this word, up to 1."""
    counts = (_openings()[verb] or _openings()[verb.split()[0]]) if verb else Counter()
    most = max(counts.values(), default=1)
    return {use: (count / most) ** 0.5 for use, count in counts.items()}


@cache
def _openings() -> dict[str, Counter[str]]:
    openings: dict[str, Counter[str]] = defaultdict(Counter)
    for use, texts in wordings().items():
        for text in texts:
            openings[main_verb(text)][use] += 1
    return openings


def _is_everyday_verb(verb: str) -> bool:
    return any(share == 1 and use in _WISHED_FOR for use, share in typicality(verb).items())


def _is_a_wish(step: Step, verb: str) -> bool:
    """A change that is asked for with no known verb, as in "bung that on the list"."""
    if typicality(verb):
        return bool(step.grounding.missing) and states_a_wish(step.text)
    puts_something = verb and re.search(r"\b(?:it|that|them) (?:on|onto|to|in|into)\b", step.text)
    return bool(puts_something) or states_a_wish(step.text)
