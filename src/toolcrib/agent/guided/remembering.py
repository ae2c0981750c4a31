"""Keeps a fact in the user's own words."""

import re

from toolcrib.agent.guided.grammar import REMEMBERING
from toolcrib.agent.guided.step import Finding, Step

_AROUND_THE_FACT = re.compile(
    rf"^{REMEMBERING.pattern}[\s,:]*(?:that |this: )?|[\s,.]*{REMEMBERING.pattern}(?: that| this"
    r"| it)?\W*$",
    re.I,
)


def remember(step: Step) -> Finding:
    fact = _AROUND_THE_FACT.sub("", step.text).strip()
    if step.pasted or len(fact.split()) < 3:
        fact = step.pasted or step.before.value or step.text
    return Finding.of(step.run("memory_save", text=fact))
