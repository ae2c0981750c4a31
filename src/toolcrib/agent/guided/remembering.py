"""Keeps a fact in the user's own words."""

import re

from toolcrib.agent.guided.grammar import REMEMBERING, as_question, topic
from toolcrib.agent.guided.step import Finding, Step

_AROUND_THE_FACT = re.compile(
    rf"^{REMEMBERING.pattern}[\s,:]*(?:that |this: )?|[\s,.]*{REMEMBERING.pattern}(?: that| this"
    r"| it)?\W*$",
    re.I,
)
_THAT = re.compile(
    rf"{REMEMBERING.pattern} (?:it|them|(?:that|this|the)(?: \w+){{0,2}}?)(?: for\b.*|,.*|\W*)$",
    re.I,
)


def remember(step: Step) -> Finding:
    fact = _AROUND_THE_FACT.sub("", step.text).strip()
    if step.pasted or len(fact.split()) < 3 or (step.before.value and _THAT.match(step.text)):
        fact = step.pasted or _found_before(step) or step.text
    return Finding.of(step.run("memory_save", text=fact))


def _found_before(step: Step) -> str:
    """A bare figure is kept with the question, or nobody could tell what it is."""
    value = step.before.value
    is_bare = value and len(topic(re.sub(r"\S*\d\S*", "", value))) < 2 and step.earlier_words
    return f"{as_question(step.earlier_words)} {value}" if is_bare else value
