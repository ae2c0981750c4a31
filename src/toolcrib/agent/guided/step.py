"""One step of a request, and what it came to."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from toolcrib.agent.guided.grammar import POINTING_BACK, topic
from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.sentences import Asked
from toolcrib.agent.request import Request
from toolcrib.agent.turn import Turn
from toolcrib.core.results import Outcome
from toolcrib.text.tokens import shorten

_LONGEST_REMINDER = 40


@dataclass(frozen=True)
class Finding:
    said: str
    """For the user. After a change these are the tool's words, so "done" is never the model's."""
    ok: bool = True
    value: str = ""
    """What a later "save it" writes."""
    about: list[str] = field(default_factory=list)
    """The paths or URLs that a later "it" means."""
    is_whole: bool = False
    """The value is all of a file or page, not something picked from it."""
    is_cut: bool = False
    """It was too long, and the value is only its start."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The value by columns, where it is rows of a table."""

    @classmethod
    def of(cls, outcome: Outcome) -> "Finding":
        data = outcome.data
        path = data.get("to") or data.get("path")
        about = data.get("paths") or [path] * isinstance(path, str)
        value = "" if outcome.change else outcome.text
        return cls(outcome.text, outcome.ok, value, list(about))

    @classmethod
    def joined(cls, findings: list["Finding"]) -> "Finding":
        said = "\n".join(finding.said for finding in findings)
        about = dict.fromkeys(path for finding in findings for path in finding.about)
        is_cut = any(finding.is_cut for finding in findings)
        return cls(said, all(finding.ok for finding in findings), about=list(about), is_cut=is_cut)


@dataclass(frozen=True)
class Step:
    turn: Turn
    request: Request
    grounding: Grounding
    before: Finding
    """What the step before came to."""
    pasted: str = ""
    """Text that came with the request."""
    spared: list[str] = field(default_factory=list)
    """Paths that another part of the request says to leave alone."""
    earlier_words: str = ""
    """What the step before asked."""

    @property
    def text(self) -> str:
        return self.grounding.text

    @cached_property
    def asked(self) -> Asked:
        """A follow-up such as "how hot?" leans on the step before."""
        asked = self.grounding.asked
        asked = asked._replace(
            request=re.sub(r"^(?:work|figure) out ", "", asked.request, flags=re.I)
        )
        if asked.remarks and not topic(asked.request):
            return Asked(f"{asked.remarks} {asked.request}", "")
        if len(topic(asked.request)) > 1 and not POINTING_BACK.search(asked.request):
            return asked
        found = "" if self.before.is_whole else shorten(self.before.value, _LONGEST_REMINDER)
        earlier = f"{self.earlier_words} {found}" if self.earlier_words else ""
        return asked._replace(remarks=f"{earlier} {asked.remarks}".strip())

    def run(self, tool: str, /, **arguments: Any) -> Outcome:
        return self.turn.run_tool(tool, arguments)

    def look(self, tool: str, /, **arguments: Any) -> Outcome:
        """Like `run`, but a call that was just made is not made again."""
        last = self.turn.steps[-1] if self.turn.steps else None
        is_same = last and (last.tool, last.arguments) == (tool, arguments)
        return last if last and is_same else self.run(tool, **arguments)

    def reworded(self, text: str) -> "Step":
        return replace(self, grounding=Grounding(text, self.grounding.workspace, self.before.about))
