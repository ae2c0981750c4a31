"""One step of a request, and what it came to."""

from dataclasses import dataclass, field, replace
from typing import Any

from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.request import Request
from toolcrib.agent.turn import Turn
from toolcrib.core.results import Outcome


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
        return cls(said, all(finding.ok for finding in findings), about=list(about))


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

    @property
    def text(self) -> str:
        return self.grounding.text

    def run(self, tool: str, /, **arguments: Any) -> Outcome:
        return self.turn.run_tool(tool, arguments)

    def reworded(self, text: str) -> "Step":
        return replace(self, grounding=Grounding(text, self.grounding.workspace, self.before.about))
