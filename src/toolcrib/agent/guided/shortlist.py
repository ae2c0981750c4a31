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
    question = grounding.without_names(question)
    sentences = _SENTENCE_END.split(question)
    orders = " ".join(each for each in sentences if not _QUESTION_START.match(each))
    looking = [tool for tool in _suggested(catalogue, question) if tool.effect in _LOOKS]
    # A question never changes anything, whatever verbs it holds.
    acting = [tool for tool in _suggested(catalogue, orders) if tool.effect not in _LOOKS]
    names = {tool.name for tool in looking + acting} | _called_for(grounding)
    is_unknown_order = not (looking or acting or any(map(_QUESTION_START.match, sentences)))
    if is_unknown_order and grounding.named:
        names |= {"file_write", "file_edit"}
    if "file_delete" in names and set(grounding.files) & set(grounding.places):
        names.add("file_edit")
    tools = [tool for tool in catalogue if tool.name in names and tool.examples]
    return [tool for tool in tools if _has_its_subject(tool, question, grounding)]


def _suggested(catalogue: Catalogue, text: str) -> list[Tool]:
    telling = [word for word in words(text) if word not in _UNTELLING]
    return catalogue.find(" ".join(telling), _SUGGESTED)


def _called_for(grounding: Grounding) -> set[str]:
    by_ground = {
        "file_read": grounding.files or grounding.missing,
        "file_list": grounding.folders,
        "web_fetch": grounding.urls,
        "file_search": not (grounding.urls or grounding.named),
        "file_find": not (grounding.urls or grounding.files),
    }
    return {name for name, ground in by_ground.items() if ground}


def _has_its_subject(tool: Tool, question: str, grounding: Grounding) -> bool:
    required = {name for name, parameter in tool.parameters.items() if parameter.required}
    if "url" in required:
        return bool(grounding.urls)
    if "path" not in required or tool.effect in _LOOKS:
        return True
    if "content" in required:
        return bool(grounding.paths) or "file" in words(question)
    if "old" in required:
        return bool(grounding.files or grounding.missing)
    # With only a place named, a search may yet find what is meant, unless that place is a file.
    return bool(grounding.objects or not grounding.files)
