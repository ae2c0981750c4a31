"""The few tools that a request could need. What is left out can't be picked by mistake."""

import re

from toolcrib.agent.guided.grounding import Grounding
from toolcrib.core.catalogue import Catalogue
from toolcrib.core.tool import Effect, Tool
from toolcrib.text.ranking import FILLER, words

_SUGGESTED = 3
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n|,? (?:and|then) ")
# "Can you…" and "Would you…" ask for something to be done, so they are not among these.
_QUESTION_START = re.compile(
    r"\W*(?:what|which|who|whose|when|where|why|how|is|are|was|were|do|does|did|has|have)\b",
    re.IGNORECASE,
)
# Nearly every tool is about these, so they suggest none.
_UNTELLING = FILLER | {"file", "files", "folder", "text", "name"}
_LOOKS = (Effect.READS, Effect.FETCHES)


def shortlist(catalogue: Catalogue, question: str, grounding: Grounding) -> list[Tool]:
    for mentioned in (*grounding.urls, *grounding.named):
        question = question.replace(mentioned, " ")
    sentences = _SENTENCE_END.split(question)
    orders = " ".join(each for each in sentences if not _QUESTION_START.match(each))
    looking = [tool for tool in _suggested(catalogue, question) if tool.effect in _LOOKS]
    # A question never changes anything, whatever verbs it holds.
    acting = [tool for tool in _suggested(catalogue, orders) if tool.effect not in _LOOKS]
    names = {tool.name for tool in looking + acting} | _called_for(grounding)
    if acting or (not looking and not any(map(_QUESTION_START.match, sentences))):
        names |= {"file_write", "file_edit"} if grounding.files else {"file_write"}
    tools = [tool for tool in catalogue if tool.name in names and tool.examples]
    return [tool for tool in tools if grounding.urls or not _needs_a_url(tool)]


def _suggested(catalogue: Catalogue, text: str) -> list[Tool]:
    telling = [word for word in words(text) if word not in _UNTELLING]
    return catalogue.find(" ".join(telling), _SUGGESTED)


def _called_for(grounding: Grounding) -> set[str]:
    by_ground = {
        "file_read": grounding.files or grounding.missing,
        "file_list": grounding.folders,
        "web_fetch": grounding.urls,
        "file_search": not (grounding.urls or grounding.named),
    }
    return {name for name, ground in by_ground.items() if ground}


def _needs_a_url(tool: Tool) -> bool:
    return "url" in tool.parameters and tool.parameters["url"].required
