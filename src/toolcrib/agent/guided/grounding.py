"""What a request is about: the files, folders and pages that it names or hints at."""

import os
import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from toolcrib.agent.mentions import instruction_part, mentioned_paths, typed_part
from toolcrib.agent.request import Request, text_of
from toolcrib.core.results import Outcome
from toolcrib.guard.walking import walk
from toolcrib.guard.workspace import Workspace
from toolcrib.text.ranking import FILLER, stem, words
from toolcrib.text.urls import find_urls

MAX_CHOICES = 8
_ENTRIES_SEARCHED = 5000
_MESSAGES_RECALLED = 2


@dataclass
class Grounding:
    workspace: Workspace
    named: list[str] = field(default_factory=list)
    """Paths that the request spells out, whether or not they exist."""
    likely: list[str] = field(default_factory=list)
    """Paths that it hints at, that the last exchange named, or that a step has found."""
    urls: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    """Paths after "in" or "from": the request is about something inside them."""
    destinations: list[str] = field(default_factory=list)
    """Paths after "to", "into" or "as"."""

    @classmethod
    def of(cls, request: Request, workspace: Workspace) -> "Grounding":
        question = instruction_part(typed_part(request.question))
        grounding = cls(workspace, urls=find_urls(question))
        for mention in mentioned_paths(question, workspace):
            # A bare word such as "notes" may be a folder's name by chance.
            is_spelled_out = not (mention.name.isalpha() and mention.name.islower())
            (grounding.named if is_spelled_out else grounding.likely).append(mention.name)
        grounding._add_namesakes(question)
        grounding.places = grounding._after("in|from|inside|within|under|of|off|on", question)
        grounding.destinations = grounding._after("to|into|as", question)
        if not grounding.paths and not grounding.urls:
            grounding._recall(request)
        return grounding

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys([*self.named, *self.likely]))[:MAX_CHOICES]

    @property
    def files(self) -> list[str]:
        return [name for name in self.paths if self.workspace.named(name).is_file()]

    @property
    def folders(self) -> list[str]:
        return [name for name in self.paths if self.workspace.named(name).is_dir()]

    @property
    def missing(self) -> list[str]:
        return [name for name in self.named if not os.path.lexists(self.workspace.named(name))]

    @property
    def objects(self) -> list[str]:
        """What a request to move or delete can mean."""
        others = (*self.places, *self.destinations)
        paths = [name for name in self.paths if name not in others]
        named = [name for name in paths if name in self.named]
        return [name for name in named if name not in self.missing] or paths

    def without_names(self, text: str) -> str:
        for name in (*self.urls, *self.named):
            text = text.replace(name, "it")
        return text

    def _after(self, prepositions: str, question: str) -> list[str]:
        lead = rf"(?<!rid )\b(?:{prepositions}) (?:(?:the|my|our|file|folder|directory) )*\W?"
        found = []
        for name in self.paths:
            spellings = "|".join(map(re.escape, (name, Path(name).stem)))
            if name in question:
                spellings = re.escape(name)
            if re.search(
                rf"{lead}(?:file:)?(?:{spellings})(?![\w/]|\.\w)", question, re.IGNORECASE
            ):
                found.append(name)
        return found

    def learn(self, outcome: Outcome) -> None:
        matches = [match["path"] for match in outcome.data.get("matches", [])]
        moved_to = [outcome.data["to"]] if "to" in outcome.data else []
        self.likely[:0] = [*moved_to, *outcome.data.get("paths", []), *matches][:MAX_CHOICES]

    def _add_namesakes(self, question: str) -> None:
        """Files in any folder that have a mentioned name, or one made of the request's words."""
        missing = {name.lower(): name for name in self.missing}
        said = {stem(word) for word in words(question) if word not in FILLER}
        wants_hints = not (self.files or self.urls)
        if not missing and not wants_hints:
            return
        hinted: list[Path] = []
        for path in islice(walk(self.workspace.roots[0], ignored=False), _ENTRIES_SEARCHED):
            if self.workspace.is_state(path):
                continue
            name_words = {stem(word) for word in words(path.stem) if word not in FILLER}
            if path.name.lower() in missing:
                self.likely.append(self.workspace.shown(path))
            elif wants_hints and name_words and name_words <= said:
                hinted.append(path)
        hinted.sort(key=lambda path: (-len(words(path.stem)), len(path.parts), path))
        self.likely += map(self.workspace.shown, hinted[:3])

    def _recall(self, request: Request) -> None:
        """In a follow-up, "it" is what the last exchange was about."""
        earlier = request.messages[: request.question_at][-_MESSAGES_RECALLED:]
        for message in reversed(earlier):
            if message["role"] != "system":
                mentions = mentioned_paths(typed_part(text_of(message)), self.workspace)
                self.likely += [each.name for each in mentions if each.path.is_file()]
