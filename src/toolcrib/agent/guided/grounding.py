"""What one step of a request is about: the files, folders and pages that it names or hints at."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal

from toolcrib.agent.guided.grammar import DICTATION, POINTING_BACK, THAT_FILE, only_asks
from toolcrib.agent.guided.hints import KIND, hinted_files, singular
from toolcrib.agent.guided.sentences import Asked, without_remarks
from toolcrib.agent.mentions import mentioned_paths
from toolcrib.core.wordings import QUOTED
from toolcrib.guard.walking import walk
from toolcrib.guard.workspace import Workspace
from toolcrib.text.ranking import FILLER, words
from toolcrib.text.urls import find_urls

Role = Literal["object", "place", "destination"]
"""A place follows "in" or "from", so the request is about something inside it."""

_ENTRIES_SEARCHED = 5000
_PARTICLES = {"into", "up", "out", "away", "rid", "old", "folder", "under"}
_LEAD = (
    r"(?:(?:the|my|our|an?|new|existing|empty|text|(?:very )?(?:end|bottom|top|start) of"
    rf"|{KIND}|called|named),?\s+)*[\"'`]?(?:file:)?$"
)
_BEFORE_PLACE = re.compile(
    rf"(?<!rid )\b(?:in|from|out of|inside|within|under|of|off|on|according to)\s+{_LEAD}",
    re.IGNORECASE,
)
_BEFORE_ORIGIN = re.compile(rf"\b(?:from|out of|off|according to)\s+{_LEAD}", re.IGNORECASE)
_BEFORE_DESTINATION = re.compile(
    rf"(?:\b(?:(?<!according )to|into|onto|as|at(?= the (?:very )?(?:end|bottom) of))"
    rf"|->)\s+{_LEAD}",
    re.IGNORECASE,
)
_ONLY_WHERE = re.compile(
    r"(?:(?<=[,.?])|^)\s*(?:see|check|look|read|open|going by|using|it's|(?:it|that) (?:is"
    r"|should be)"
    r"|the \w+ (?:is|are))\s*(?:[,.?]|$|and\b)|\bgoing by\b",
    re.IGNORECASE,
)
_ON_THE_SITE = re.compile(
    r"\b(?:on|at|from) (?:the|their|this|our) (?:[\w']+ ){0,2}(?:web ?)?(?:site|page)\b", re.I
)
_THAT_THING = re.compile(
    r"^(?:delete|remove|move|rename|bin|trash) (?:that|this|the) (?!file|one|copy|folder|new|doc)"
    r"([a-z]{3,})(?:\W*$| (?:to|into|as)\b)",
    re.IGNORECASE,
)
INTO_THAT = re.compile(r"\b(?:(?:in|into|inside|to) (?:it|that folder)|there)\b| in\W*$", re.I)
_NEW_FOLDER = re.compile(
    r"\b(?:folder|directory|subfolder|dir)\s+(?:called|named)\s+(?:[\"'`]([^\"'`]+)[\"'`]"
    r"|([\w./-]*\w))"
    r"|\b(?:new|make|create|add)(?: a)? (?:folder|directory),? ([\w./-]*\w)\W*$"
    r"|\b(?:the|an?|new|my)\s+(?!new\b|empty\b|same\b"
    r"|current\b)[\"'`]?([\w/-]+)[\"'`]?\s+(?:folder|directory|subfolder)\b"
    r"(?!\s+(?:called|named))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Subject:
    name: str
    """A path that tools accept."""
    typed: str
    """The words that stand for it. Empty if an earlier step supplied it."""
    role: Role
    is_folder: bool
    exists: bool
    is_certain: bool = True
    """False for a guess from words that may mean something else."""
    is_origin: bool = False
    """Something is taken from it, so nothing is to be written to it."""

    @property
    def is_file(self) -> bool:
        return self.exists and not self.is_folder

    @property
    def is_spelled_out(self) -> bool:
        """Typed as a path, and not described."""
        is_exact = self.is_file and self.typed == self.name and not self.typed.islower()
        return "." in self.typed or "/" in self.typed or is_exact


class Grounding:
    def __init__(self, text: str, workspace: Workspace, earlier: Sequence[str] = ()) -> None:
        """`earlier` are the paths and URLs that "it" can mean."""
        self.text = text
        self.workspace = workspace
        self.urls = find_urls(text)
        named = [*self._named(), *self._new_folders()]
        self.subjects = list({each.name.rstrip("/"): each for each in reversed(named)}.values())
        self.subjects.sort(key=lambda each: text.find(each.typed))
        has_subject = self.urls or any(
            each.is_file and each.role != "destination" for each in named
        )
        if not has_subject:
            self._add_unnamed(earlier)
        elif not self.having("destination"):
            known = {each.name for each in self.subjects}
            hints = (each for each in self._hinted() if each.name not in known)
            self.subjects += [
                each for each in hints if each.is_certain and each.role == "destination"
            ]
        if has_subject and INTO_THAT.search(text):
            supplied = (self.subject(name, "") for name in earlier if not find_urls(name))
            self.subjects += [each for each in supplied if each.is_folder]

    @property
    def certain(self) -> list[Subject]:
        return [each for each in self.subjects if each.is_certain]

    @property
    def files(self) -> list[Subject]:
        return [each for each in self.subjects if each.is_file]

    @property
    def folders(self) -> list[Subject]:
        return [each for each in self.subjects if each.is_folder and each.exists]

    @property
    def missing(self) -> list[Subject]:
        return [each for each in self.subjects if not each.exists]

    def having(self, *roles: Role) -> list[Subject]:
        return [each for each in self.subjects if each.role in roles]

    @property
    def quotes(self) -> list[str]:
        """Quoted text that is not a name."""
        names = [
            *self.urls,
            *(each.typed for each in self.certain if " " not in each.typed or each.exists),
        ]
        quoted = (quote[0][1:-1] for quote in QUOTED.finditer(self.text))
        return [text for text in quoted if text not in names]

    @property
    def wish(self) -> str:
        """The request without the words that say where to look."""
        named = [each for each in self.certain if each.is_spelled_out]
        text = " ".join(self.without_phrase_of(*named))
        for url in self.urls:
            text = re.sub(rf"(?:\b(?:at|on|from|in|to) )?\(?{re.escape(url)}\)?", "", text)
        text = re.sub(rf"\b(?:in|from|on|of) {THAT_FILE}\b", "", text)
        text = _ONLY_WHERE.sub("", _ON_THE_SITE.sub("", text) if self.urls else text)
        return re.sub(r"\s+(?=[\s,.?])", "", text).strip(" ,:.-")

    @cached_property
    def asked(self) -> Asked:
        return without_remarks(self.wish)

    def without_names(self, stand_in: str = "it") -> str:
        text = self.text
        for name in (*self.urls, *(each.typed for each in self.certain if each.typed)):
            text = re.sub(rf"[\"'`]?(?<![\w/]){re.escape(name)}(?![\w/])[\"'`]?", stand_in, text)
        return text

    def without_phrase_of(self, *subjects: Subject) -> list[str]:
        """The stretches of the text around "to the file notes.txt" and the like."""
        spans = []
        for subject in subjects:
            if subject.typed and (at := _position(subject.typed, self.text)) >= 0:
                before = self.text[:at]
                lead = _BEFORE_DESTINATION.search(before) or _BEFORE_PLACE.search(before)
                lead = lead or re.search(rf"\b{_LEAD}", before, re.IGNORECASE)
                end = at + len(subject.typed)
                tail = re.match(rf"[\"'`]?(?:\s+{KIND}\b)?", self.text[end:], re.IGNORECASE)
                spans.append((lead.start() if lead else at, end + (tail.end() if tail else 0)))
        starts = [0, *(end for _, end in sorted(spans))]
        ends = [*(start for start, _ in sorted(spans)), len(self.text)]
        return [self.text[start:end].strip() for start, end in zip(starts, ends, strict=True)]

    def subject(self, name: str, typed: str, *, is_certain: bool = True) -> Subject:
        path = self.workspace.named(name)
        before = self.text[: max(_position(typed, self.text), 0)] if typed else ""
        role: Role = "place" if _BEFORE_PLACE.search(before) else "object"
        if _BEFORE_DESTINATION.search(before):
            role = "destination"
        is_origin = _BEFORE_ORIGIN.search(before) is not None
        is_folder = path.is_dir() or name.endswith("/")
        return Subject(name, typed, role, is_folder, os.path.lexists(path), is_certain, is_origin)

    def _named(self) -> Iterator[Subject]:
        for mention in mentioned_paths(self.text, self.workspace):
            subject = self.subject(mention.name, mention.name)
            if re.fullmatch(r"\*?\.\w+", mention.name) and not (
                subject.exists or f"called {mention.name}" in self.text
            ):
                continue  # A file type.
            if not subject.exists and re.fullmatch(r"[\w-]+(?:/[\w-]+)+", mention.name):
                subject = self.subject(f"{mention.name}/", mention.name)
            if subject.name.isalpha() and subject.name.islower():
                # A bare word such as "notes" may be a folder's name by chance.
                is_meant = subject.role != "object" or self._is_all_it_means(subject.typed)
                subject = replace(subject, is_certain=is_meant)
            yield subject if subject.exists else self._namesake(subject)

    def _new_folders(self) -> Iterator[Subject]:
        for match in _NEW_FOLDER.finditer(self.text):
            typed = match[1] or match[2] or match[3] or match[4]
            found = self._namesake(self.subject(typed, typed))
            yield (found if found.exists and match[4] else self.subject(f"{typed}/", typed))

    def _namesake(self, subject: Subject) -> Subject:
        """People leave out the folder, and type names in any letter case."""
        ending = "/" + subject.name.lower().rstrip("/")
        found = [path for path in self._entries if path.as_posix().lower().endswith(ending)]
        if len(found) != 1 or subject.exists:
            return subject
        return self.subject(self.workspace.shown(found[0]), subject.typed)

    def _add_unnamed(self, earlier: Sequence[str]) -> None:
        hints = [] if self.having("object", "place") and self.missing else self._hinted()
        # In "the game's credits", game is no folder of its own.
        phrases = [words(each.typed) for each in hints if each.is_certain and " " in each.typed]
        self.subjects = [
            each for each in self.subjects if not any(each.typed in said for said in phrases)
        ]
        points_back = POINTING_BACK.search(self.text) is not None
        # "That scan" is not just whatever came last.
        noun = _THAT_THING.search(self.text)
        if noun and earlier:
            earlier = [name for name in earlier if singular(noun[1].lower()) in name.lower()]
        # In "add that to my list", only the text comes from before.
        is_described = any(
            each.is_certain and (each.role != "object" or not points_back) for each in hints
        )
        if earlier and not is_described:
            self.urls = [name for name in earlier if find_urls(name)]
            paths = [name for name in earlier if name not in self.urls]
            known = {each.name for each in self.subjects}
            supplied = [
                self.subject(name, "", is_certain=points_back or not hints) for name in paths
            ]
            self.subjects += [each for each in supplied if each.exists and each.name not in known]
            self.subjects += [each for each in hints if each.name not in (*known, *paths)]
        else:
            self.subjects += hints

    def _hinted(self) -> list[Subject]:
        text = QUOTED.sub('""', self.text)
        for name in (*self.urls, *(each.typed for each in self.certain if each.is_spelled_out)):
            text = text.replace(name, '""')
        if marker := DICTATION.search(text):
            text = text[: marker.start()]
        hints = []
        for hint in hinted_files(text, self._entries, self.workspace.roots[0]):
            is_certain = hint.is_only and (hint.is_all_said or self._is_all_it_means(hint.typed))
            name = self.workspace.shown(hint.path)
            hints.append(self.subject(name, hint.typed, is_certain=is_certain))
        return hints

    def _is_all_it_means(self, typed: str) -> bool:
        """As in "the budget file", or in "delete the budget", where nothing else is said."""
        if re.search(
            rf"{re.escape(typed)}(?:\s+|(?<=\s)|\b)(?:{KIND})\b", self.text, re.IGNORECASE
        ):
            return True
        if re.search(rf"\s{KIND}$", typed, re.IGNORECASE):
            return True
        if only_asks(self.text) and not re.search(r"\b(?:in|says?)\b", self.text):
            return False
        rest = self.text.replace(typed, "")
        for mention in mentioned_paths(rest, self.workspace):
            rest = rest.replace(mention.name, "")
        return len([word for word in words(rest) if word not in FILLER | _PARTICLES]) <= 1

    @cached_property
    def _entries(self) -> list[Path]:
        entries = islice(walk(self.workspace.roots[0], ignored=False), _ENTRIES_SEARCHED)
        return [path for path in entries if not self.workspace.is_state(path)]


def _position(typed: str, text: str) -> int:
    found = re.search(rf"(?<![\w./-]){re.escape(typed)}(?![\w/]|\.\w)", text)
    return found.start() if found else text.find(typed)
