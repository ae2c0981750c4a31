"""What one call means to change, and the questions that the owner is asked about it."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.reading import Entry, Reader
from toolcrib.guard.runs_later import runs_later
from toolcrib.guard.steps import Step
from toolcrib.store import disk
from toolcrib.text.wording import byte_size, counted

_SUMMARIES_SHOWN = 12
_RUNS_LATER = "is something that other programs run by themselves"
_UNMASKS = "holds credentials that another name would unmask"


@dataclass(frozen=True)
class Intent:
    summary: str
    entries: tuple[Entry, ...]
    step: Callable[[], Step]
    detail: Callable[[], str] = str


@dataclass
class Plan:
    reader: Reader
    intents: list[Intent] = field(default_factory=list)
    _warnings: dict[tuple[Kind, Path], str] = field(default_factory=dict)
    _claimed: set[Path] = field(default_factory=set)
    _removals: list[tuple[Entry, int, int]] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = self._summaries()
        more = len(parts) - _SUMMARIES_SHOWN
        return "; ".join(parts[:_SUMMARIES_SHOWN]) + f"; and {more:,} more" * (more > 0)

    def add(self, intent: Intent) -> None:
        self.intents.append(intent)
        for entry in intent.entries:
            for path in filter(None, (entry.path, entry.linked_from)):
                self._note_runs_later(path)

    def claim(self, entry: Entry) -> None:
        if entry.path in self._claimed:
            raise ToolError(
                f"Two things would both become {entry.name}. "
                "Give each its own name; a folder's name ends in a slash."
            )
        self._claimed.add(entry.path)

    def warn(self, kind: Kind, entry: Entry, reason: str) -> None:
        self._warnings.setdefault((kind, entry.path), f"{entry.name} {reason}")

    def note_removal(self, entry: Entry, files: int, size: int) -> None:
        self._removals.append((entry, files, size))

    def note_new_name(self, source: Entry, target: Entry, stored_at: Path | None = None) -> None:
        """`source` will be at `target`: find what that unmasks or plants, at any depth.

        `stored_at` is where its content lies now, if that is the trash.
        """
        if self.reader.is_credential(source) and (not stored_at or source.path != target.path):
            self.warn(Kind.CREDENTIAL, source, _UNMASKS)
        top = stored_at or source.path
        for inner in (path.relative_to(top) for path in disk.entries_under(top) if path != top):
            old, new = self.reader.entry(source.path / inner), target.path / inner
            self._note_runs_later(new)
            if (Kind.CREDENTIAL, source.path) in self._warnings or (top / inner).is_dir():
                continue
            if self.reader.hides(old) and not self.reader.hides(self.reader.entry(new)):
                self.warn(Kind.CREDENTIAL, old, _UNMASKS)

    def authorise(self, summary: str, most_files: int, most_bytes: int) -> None:
        """Removing more than `most_files` or `most_bytes`, all told, is asked first."""
        self._weigh_removals(most_files, most_bytes)
        sentence = summary[0].upper() + summary[1:]
        asks = [
            (kind, str(path), f"{sentence}: {reason}")
            for (kind, path), reason in self._warnings.items()
        ]
        paths = [entry.path for intent in self.intents for entry in intent.entries]
        asks.append((Kind.CHANGE, _common_folder(paths), sentence))
        permit = self.reader.permit
        asks = [ask for ask in asks if not permit.allows(*ask[:2])]
        # Each warning shows the whole plan, so approving one approves the change too.
        if len(asks) > 1 and asks[-1][0] is Kind.CHANGE:
            asks.pop()
        detail = "\n".join(filter(None, self._details())) if asks else ""
        for kind, scope, question in asks:
            permit.require(Need(kind, scope, question, detail))

    def _summaries(self) -> list[str]:
        return [intent.summary for intent in self.intents if intent.summary]

    def _details(self) -> Iterator[str]:
        yield from self._summaries()[_SUMMARIES_SHOWN:]
        yield from (intent.detail() for intent in self.intents)

    def _weigh_removals(self, most_files: int, most_bytes: int) -> None:
        files = sum(count for _, count, _ in self._removals)
        size = sum(size for _, _, size in self._removals)
        if files <= most_files and size <= most_bytes:
            return
        verb = "holds" if len(self._removals) == 1 else "would lose"
        reason = f"{verb} {counted(files, 'file')}, {byte_size(size)}"
        if size > most_bytes:
            reason += ", more than the journal keeps: this can't be undone after the next change"
        place = _common_folder([entry.path for entry, _, _ in self._removals])
        self.warn(Kind.LARGE_DELETE, self.reader.entry(Path(place)), reason)

    def _note_runs_later(self, path: Path) -> None:
        root = self.reader.workspace.root_of(path) or path
        if not runs_later(path, root):
            return
        # One question covers a whole `.git` folder that the plan brings along.
        if not any((Kind.RUNS_LATER, folder) in self._warnings for folder in path.parents):
            self.warn(Kind.RUNS_LATER, self.reader.entry(path), _RUNS_LATER)


def _common_folder(paths: list[Path]) -> str:
    try:
        return os.path.commonpath(paths)
    except ValueError:  # They are on different drives.
        return os.pathsep.join(sorted({path.anchor for path in paths}))
