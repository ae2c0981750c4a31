"""Text that carries what an earlier step found, as in "add a note to ring him on that number"."""

import re

from toolcrib.agent.guided.grammar import topic
from toolcrib.agent.guided.step import Step
from toolcrib.core.wordings import QUOTED
from toolcrib.text.ranking import words

_GAP = re.compile(r"<[a-z][a-z ]+>")
_WITH_THAT = re.compile(
    r",? ?\b(?:(?:with|including|giving) (?:the|that|his|her|their|its)"
    r"|(?:on|at|of|for|by) that) (?!(?:text|words?|lines?|file|folder)\b)"
    r"\w+(?: \w+)??(?: in it| on it)?(?=\W*$| (?:to|in|at)\b)",
    re.IGNORECASE,
)
_THAT_PERSON = re.compile(
    r"\b(?:call|ring|phone|email|text|contact|chase) (?:him|her|them)\b", re.I
)
_PURPOSE = re.compile(r"\b(?:saying|reminding me to|reminder to|to) (?!the |my |our )(.+)", re.I)


def has_a_finding(step: Step) -> bool:
    return bool(step.earlier_words and step.before.value and not step.before.is_whole)


def refers_to_finding(step: Step, text: str) -> bool:
    unquoted = QUOTED.sub("", text)
    has_a_gap = any(map(_GAP.search, step.grounding.quotes))
    has_a_reference = _WITH_THAT.search(unquoted) or _THAT_PERSON.search(unquoted)
    return has_a_finding(step) and bool(has_a_gap or has_a_reference)


def with_finding(step: Step, text: str) -> str:
    """`text` is the request without the file's name."""
    value, quotes = step.before.value, step.grounding.quotes
    purpose = _PURPOSE.search(_WITH_THAT.sub("", text))
    purpose = purpose or re.search(f"({_THAT_PERSON.pattern}.*)", _WITH_THAT.sub("", text))
    own = next(iter(quotes), purpose[1].strip(" ,.?") if purpose else "")
    if _GAP.search(own):
        return _GAP.sub(lambda _: value, own, count=1)
    return f"{own}: {value}" if own else value


def part_of_finding(step: Step, wanted: str) -> str:
    """Only the columns that are asked for, as in "save their titles"."""
    columns = step.before.columns
    meant = [
        [name for name in columns if word.rstrip("s") in map(str.lower, words(name))]
        for word in topic(wanted)
    ]
    if not (meant and all(meant)):
        return step.before.value
    rows = zip(*(columns[names[0]] for names in meant), strict=True)
    return "\n".join(map(", ".join, rows))
